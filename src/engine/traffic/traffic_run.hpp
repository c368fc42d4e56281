// One point of a latency curve.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/flit/link_counters.hpp"
#include "engine/flit/rounding.hpp"
#include "engine/traffic/traffic_settings.hpp"
#include "engine/traffic/window.hpp"
#include "torfly/pattern.hpp"

namespace torfly {

/// For I/O, a packet is a request with its reply.
struct ClassResult {
  struct Latency {
    Estimate cycles;
    Cycles p99 = 0;
    double hops = 0;
    /// The rest is for process traffic. These four add up to the mean, in cycles.
    double in_source_queue = 0;
    double on_wires = 0;
    double in_routers = 0;
    double blocked = 0;
    /// The share of packets.
    double non_minimal = 0;
  };

  bool saturated = false;
  /// Why it is saturated, or what to beware of.
  std::string note;
  /// Flits a host and cycle.
  double accepted = 0;
  /// Empty when saturated, or when too few packets were created in the window.
  std::optional<Latency> latency;
};

struct TrafficResult {
  const ClassResult& of(TrafficClass traffic_class) const { return classes[raw(traffic_class)]; }
  ClassResult& of(TrafficClass traffic_class) { return classes[raw(traffic_class)]; }
  bool saturated() const { return classes[0].saturated || classes[1].saturated; }

  std::array<ClassResult, 2> classes;
  Cycles measured_cycles = 0;
  Cycles simulated_cycles = 0;
  /// Of process traffic.
  std::uint64_t flit_hops = 0;
  /// Flits a cycle, of the host with process traffic that gets least through.
  double slowest_source = 0;
  std::vector<LinkActivity> links;
  HostFlows watched_flows;
};

/// The machine is in whole cycles. Throws Deadlock.
TrafficResult run_traffic(const Machine& machine, const Pattern& pattern, const TrafficSettings& settings);

/// Jobs on hosts of their own, all at once.
std::vector<TrafficResult> run_traffic(const Fabric& fabric, std::span<const TrafficJob> jobs);

/// That of a packet, or of a request with its reply if there are any and they take longer.
Cycles longest_lone_latency(const Machine& machine, const TrafficSettings& settings);

/// The paths from the network's outermost routers, for judging what rounding does to a packet.
RoundingCheck traffic_rounding(const Machine& machine, Flits packet);

}  // namespace torfly
