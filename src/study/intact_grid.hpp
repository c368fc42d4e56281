// What the studies of a grid's structure share. They send nothing, so only the topology matters.
#pragma once

#include <string>
#include <vector>

#include "study/scenario.hpp"
#include "torfly/grid.hpp"

namespace torfly {

/// `require` says which grids the study takes. Throws NotApplicable, also for failed parts.
inline const Grid& intact_grid(const Scenario& scenario, const Grid& (*require)(const Topology&)) {
  const std::string study = "the " + scenario.arguments.component("study").name + " study ";
  const Topology& topology = *scenario.machine.topology;
  if (topology.first_failed_link()) throw NotApplicable("faults", study + "needs a network without faults");
  try {
    return require(topology);
  } catch (const NotApplicable& error) {
    throw NotApplicable("topology", study + error.problem());
  }
}

inline std::vector<std::string> keys_of_communication() {
  return {"collective",     "traffic", "model",   "routing",           "link",
          "router",         "host",    "mapping", "faults.slow_links", "faults.random_slow_links",
          "faults.slowdown"};
}

}  // namespace torfly
