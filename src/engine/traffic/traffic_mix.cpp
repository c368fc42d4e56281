#include "engine/traffic/traffic_mix.hpp"

#include <algorithm>

namespace torfly {

TrafficMix::TrafficMix(const Fabric& fabric, Kernel& kernel, std::span<const TrafficJob> jobs)
    : fabric_(&fabric), kernel_(&kernel), by_host_(fabric.machine().topology->host_count()) {
  jobs_.reserve(jobs.size());
  for (const TrafficJob& job : jobs) {
    TrafficMeter& added = jobs_.emplace_back(fabric, kernel, job);
    const Machine& machine = job.settings.io ? job.settings.io->machine : job.machine;
    for (const Rank rank : Each<Rank>{machine.rank_count()}) by_host_[raw(machine.host_of(rank))] = &added;
  }
}

Cycles TrafficMix::next_before(Cycles end) {
  for (TrafficMeter& job : jobs_) end = job.driver().next_before(std::min(end, job.due()));
  return end;
}

void TrafficMix::step(Cycles end) {
  for (TrafficMeter& job : jobs_) job.keep_up();
  for (TrafficMeter& job : jobs_) job.driver().start_due(job.windows());
  kernel_->advance_to(next_before(end));
  for (const std::uint32_t port : kernel_->freed_ports()) {
    if (TrafficMeter* job = by_host_[raw(host_of_port(*fabric_, port))]) job->driver().note_free(port);
  }
  for (const Kernel::Delivery& delivery : kernel_->deliveries()) {
    if (TrafficMeter* job = by_host_[raw(delivery.from)])
      job->driver().note_delivered(delivery, job->windows());
  }
}

void TrafficMix::run_until(Cycles end) {
  while (kernel_->now() < end) step(end);
}

std::vector<TrafficResult> TrafficMix::finish() {
  std::vector<TrafficResult> results;
  for (TrafficMeter& job : jobs_) {
    for (job.keep_up(); job.due() != never; job.keep_up()) run_until(job.due());
    results.push_back(job.result());
  }
  return results;
}

void TrafficMix::measure_for(Cycles length) {
  for (TrafficMeter& job : jobs_) job.measure_for(length);
}

}  // namespace torfly
