#include "study/job_pool.hpp"

#include <sched.h>

#include "study/memory.hpp"

namespace torfly {

unsigned width_for(unsigned jobs) {
  if (jobs > 0) return jobs;
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

std::vector<ChildResult> run_jobs(const std::vector<Job>& jobs, unsigned width,
                                  const std::function<void(std::size_t)>& report) {
  std::vector<ChildResult> results(jobs.size());
  std::vector<ChildProcess> children;
  std::vector<std::size_t> running;
  double memory = 0;
  for (std::size_t started = 0, finished = 0; finished < jobs.size(); report(finished)) {
    while (started < jobs.size() && running.size() < width &&
           (running.empty() || memory + jobs[started].memory_bytes <= memory_limit())) {
      children.emplace_back(jobs[started].work);
      memory += jobs[started].memory_bytes;
      running.push_back(started++);
    }
    if (const auto position = ChildProcess::wait_for_any(children, 1000)) {
      const std::size_t job = running[*position];
      results[job] = children[*position].finish();
      memory -= jobs[job].memory_bytes;
      ++finished;
      children.erase(children.begin() + static_cast<std::ptrdiff_t>(*position));
      running.erase(running.begin() + static_cast<std::ptrdiff_t>(*position));
    }
  }
  return results;
}

}  // namespace torfly
