// The least load of the busiest link by trying everything, for checking the searches against.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <string>
#include <vector>

#include "analysis/link_load.hpp"
#include "support.hpp"

namespace torfly::test {

/// From the keys of a study, without its `study`.
inline LinkLoads loads_of(const std::string& yaml) {
  const Scenario scenario = scenario_of(yaml);
  return link_loads(scenario.machine, pattern_of(scenario));
}

inline double least_load_of_any_mapping(const std::string& yaml) {
  const Scenario scenario = scenario_of(yaml);
  const Pattern pattern = pattern_of(scenario);
  Machine machine = scenario.machine;
  std::vector<HostId> hosts;
  for (const Rank rank : Each<Rank>{machine.rank_count()}) hosts.push_back(machine.host_of(rank));
  double least = link_loads(machine, pattern).max;
  while (std::ranges::next_permutation(hosts).found) {
    machine.mapping = std::make_shared<Mapping>(*machine.topology, hosts);
    least = std::min(least, link_loads(machine, pattern).max);
  }
  return least;
}

inline double least_load_of_any_processors(const std::string& yaml, int count) {
  const std::uint32_t sets = 1U << machine_of(yaml).topology->router_count();
  double least = std::numeric_limits<double>::infinity();
  for (std::uint32_t set = 0; set < sets; ++set) {
    if (std::popcount(set) != count) continue;
    std::vector<int> nodes;
    for (std::uint32_t rest = set; rest != 0; rest &= rest - 1) nodes.push_back(std::countr_zero(rest));
    const std::string processors =
        fmt::format("processors: {{name: list, nodes: [{}]}}", fmt::join(nodes, ", "));
    least = std::min(least, loads_of(yaml + processors).max);
  }
  return least;
}

}  // namespace torfly::test
