#include "study/point_runner.hpp"

#include <sys/resource.h>
#include <sys/time.h>

#include <csignal>
#include <map>

#include "engine/simgrid/simulator.hpp"
#include "study/job_pool.hpp"

namespace torfly {
namespace {

/// Whichever way a stage ends, its processes are gone before this clears up after them.
struct Unfinished {
  const PointStore& store;
  std::size_t writer;
  std::vector<std::string> keys;

  ~Unfinished() {
    for (const std::string& key : keys) store.clear_workspace(key, writer);
  }
};

}  // namespace

std::string PointRunner::work_within_limits(const Point& point) const {
  if (const std::optional<Bytes> memory = options_->memory) {
    const rlimit limit{static_cast<rlim_t>(memory->value), static_cast<rlim_t>(memory->value)};
    setrlimit(RLIMIT_DATA, &limit);
  }
  if (const std::optional<Nanoseconds> timeout = options_->timeout) {
    const auto microseconds = 1 + static_cast<std::int64_t>(timeout->value / 1000);
    const itimerval timer{{}, {microseconds / 1000000, microseconds % 1000000}};
    std::signal(SIGALRM, SIG_DFL);
    setitimer(ITIMER_REAL, &timer, nullptr);
  }
  std::string rows = encode(point.work(store_->workspace(point.key, writer())));
  const itimerval off{};
  setitimer(ITIMER_REAL, &off, nullptr);
  store_->keep(point.key, writer(), rows);
  return rows;
}

std::vector<std::vector<Row>> PointRunner::run(const std::string& stage, const std::vector<Point>& points) {
  std::map<std::string, std::vector<Row>> rows;
  Unfinished missing{*store_, writer(), {}};
  std::vector<Job> jobs;
  reused_ = 0;
  for (const Point& point : points) {
    keys_.insert(point.key);
    const auto [entry, fresh] = rows.try_emplace(point.key);
    if (!fresh) continue;
    if (auto stored = store_->find(point.key)) {
      entry->second = std::move(*stored);
      ++reused_;
      continue;
    }
    store_->clear_workspace(point.key, writer());
    missing.keys.push_back(point.key);
    if (point.needs.simgrid) load_simgrid();
    jobs.push_back({[this, &point] { return work_within_limits(point); }, point.needs.memory_bytes});
  }
  const auto report = [&](std::size_t done) {
    if (options_->on_progress && !jobs.empty()) options_->on_progress({stage, done, jobs.size()});
  };
  report(0);
  const std::vector<ChildResult> results = run_jobs(jobs, width_for(options_->jobs), report);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::optional<std::string>& failure = results[i].failure;
    const bool late = failure && options_->timeout && failure->find("SIGALRM") != std::string::npos;
    rows[missing.keys[i]] = failure
                                ? std::vector<Row>{{{"status", "error"},
                                                    {"note", late ? "took longer than --timeout" : *failure}}}
                                : decode(results[i].output);
  }
  std::vector<std::vector<Row>> by_point;
  by_point.reserve(points.size());
  for (const Point& point : points) by_point.push_back(rows.at(point.key));
  return by_point;
}

}  // namespace torfly
