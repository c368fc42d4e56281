// The traffic of one or more jobs in a kernel.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/traffic/traffic_meter.hpp"

namespace torfly {

/// `port` is one that the kernel has freed, for either traffic class.
inline HostId host_of_port(const Fabric& fabric, std::uint32_t port) {
  return HostId{port % fabric.port_count() / fabric.machine().ports_per_host()};
}

/// Every job goes on sending after it has its result, and packets of other hosts are left alone.
class TrafficMix {
 public:
  /// No two jobs share a host. All must outlive the mix.
  TrafficMix(const Fabric& fabric, Kernel& kernel, std::span<const TrafficJob> jobs);

  bool runs_on(HostId host) const { return by_host_[raw(host)] != nullptr; }
  /// The first cycle in which a job has something to do, or `end` if that is sooner.
  Cycles next_before(Cycles end);
  /// Moves the kernel as its own `advance_to` does, or less far. Throws Deadlock, as do the next two.
  void step(Cycles end);
  void run_until(Cycles end);
  /// Runs until every job has its result.
  std::vector<TrafficResult> finish();

  /// See TrafficMeter::measure_for.
  void measure_for(Cycles length);

 private:
  const Fabric* fabric_;
  Kernel* kernel_;
  std::vector<TrafficMeter> jobs_;
  std::vector<TrafficMeter*> by_host_;
};

}  // namespace torfly
