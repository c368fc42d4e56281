// One point of a latency curve, and the search for where the curve ends.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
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

/// Three digits read well in a table, and are enough finer than 2% for bisection to end.
double rounded_load(double load);

/// Two loads within 2% of each other, and the runs that found them.
struct Saturation {
  double stable = 0;
  double saturated = 0;
  /// By load. It lacks `saturated` if no host could offer that much.
  std::map<double, TrafficResult> runs;
  /// The loads at which a long run has checked the search.
  std::set<double> checked;
  /// Of all that the search simulated.
  Cycles cycles = 0;
  std::uint64_t flit_hops = 0;
};

/// Varies the load of one class, to find where either saturates. Nothing if the other does so alone.
/// With `checks`, the stable load is so under long windows too. Throws Deadlock.
std::optional<Saturation> find_saturation(const Machine& machine, const Pattern& pattern,
                                          TrafficSettings settings, TrafficClass varied, bool checks);

}  // namespace torfly
