// The search for the load at which a latency curve ends.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "engine/traffic/traffic_run.hpp"

namespace torfly {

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
