#include "study/load_scores.hpp"

#include <fmt/format.h>

#include "analysis/blocked_pair.hpp"
#include "core/text.hpp"
#include "study/links_file.hpp"
#include "study/memory.hpp"

namespace torfly {

void require_working_routes(const Scenario& scenario, const Pattern& pattern) {
  const Machine& machine = scenario.machine;
  const std::optional<BlockedPairs> blocked = find_blocked_pairs(machine, pattern);
  if (!blocked) return;
  const auto describe = [&](Rank rank) {
    return fmt::format("rank {} on node {}", raw(rank),
                       machine.topology->router_name(machine.router_of(rank)));
  };
  const std::string pair = fmt::format("from {} to {}", describe(blocked->from), describe(blocked->to));
  std::vector<std::string> some;
  for (const auto& [from, to] : blocked->some) some.push_back(fmt::format("{}->{}", raw(from), raw(to)));
  if (blocked->count != some.size()) some.emplace_back("...");
  throw NotApplicable(
      "routing",
      fmt::format("{} {}; use routing: shortest-path. Pairs of nodes that it cannot serve{}: {}",
                  scenario.arguments.component("routing").name,
                  blocked->link.exists()
                      ? "sends " + pair + " over " + machine.topology->failed_part(blocked->link)
                      : "has no route " + pair,
                  blocked->count ? fmt::format(", {} in all", *blocked->count) : "", fmt::join(some, ", ")));
}

std::vector<std::string> keys_of_timing() {
  return {"collective",     "model",          "link",           "router",         "host.startup",
          "host.regimes",   "host.latency",   "host.ports",     "host.packet",    "traffic.load",
          "traffic.packet", "traffic.warmup", "traffic.cycles", "traffic.windows"};
}

Needs prepare_link_load(const Scenario& scenario) {
  require_oblivious(*scenario.machine.routing, "a " + scenario.arguments.component("study").name + " study");
  const Needs needs{.memory_bytes = link_load_memory(scenario.machine)};
  require_memory(needs.memory_bytes);
  require_working_routes(scenario, pattern_of(scenario));
  return needs;
}

Row score_loads(const Scenario& scenario, const LinkLoads& loads, const std::filesystem::path& folder) {
  if (scenario.saves("links")) write_links(folder, *scenario.machine.topology, loads.by_link);
  return {{"max_load", decimal(loads.max)},
          {"mean_load", decimal(loads.mean)},
          {"total_load", decimal(loads.total)},
          {"bound", decimal(loads.bound)},
          {"throughput", loads.max > 0 ? decimal(1 / loads.max) : ""},
          {"note", loads.max > 0 ? "" : "no traffic crosses a link"}};
}

}  // namespace torfly
