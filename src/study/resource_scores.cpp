#include "study/resource_scores.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "study/spare_scores.hpp"
#include "torfly/balls.hpp"
#include "torfly/coverage.hpp"

namespace torfly {
namespace {

/// Counting covers visits every resource's ball.
constexpr std::uint64_t most_visits = 1U << 29U;

/// The least and most resources within the radius of a node that is none.
void add_covers(Row& row, const Distances& links, const Placement& resources, const Coverage& coverage,
                std::uint32_t radius) {
  const auto routers = static_cast<std::uint32_t>(coverage.distance.size());
  const std::vector<std::uint32_t> counts = cover_counts(links, routers, resources.nodes, radius);
  std::vector<std::uint32_t> others;
  for (std::uint32_t router = 0; router < routers; ++router) {
    const std::uint32_t distance = coverage.distance[router];
    if (distance > 0 && distance != Distances::unreachable) others.push_back(counts[router]);
  }
  if (others.empty()) return;
  const auto [least, most] = std::ranges::minmax(others);
  row["min_cover"] = std::to_string(least);
  row["max_cover"] = std::to_string(most);
  if (least < resources.cover) {
    add_note(row, fmt::format("nodes that miss the target of {} within distance {}: {}", resources.cover,
                              radius, std::ranges::count_if(others, [&](std::uint32_t count) {
                                return count < resources.cover;
                              })));
  }
}

}  // namespace

std::vector<std::string> resource_columns() {
  return {"resources",  "resources_bound", "radius",    "mean_distance",
          "separation", "target_radius",   "min_cover", "max_cover"};
}

Row score_resources(const Scenario& scenario) {
  const Topology& topology = *scenario.machine.topology;
  const Placement& resources = scenario.layout.resources;
  const Distances links(topology);
  const Coverage coverage = coverage_of(links, topology.router_count(), resources.nodes);
  const std::uint32_t radius = resources.radius.value_or(coverage.radius);
  const std::uint32_t ball = largest_ball(topology, links, radius);
  const auto working = static_cast<std::uint32_t>(list_working_routers(topology).size());
  const std::uint32_t bound =
      std::max(counting_bound(working, ball, resources.cover), resources.proved_least);
  Row row{{"resources", std::to_string(resources.nodes.size())},
          {"resources_bound", std::to_string(bound)},
          {"radius", std::to_string(coverage.radius)},
          {"mean_distance", coverage.mean_distance ? decimal(*coverage.mean_distance) : ""},
          {"separation", coverage.separation ? std::to_string(*coverage.separation) : ""},
          {"target_radius", std::to_string(radius)}};
  if (resources.nodes.size() * ball <= most_visits) {
    add_covers(row, links, resources, coverage, radius);
  } else {
    add_note(row, "the balls are too many and too large to count min_cover and max_cover");
  }
  row.merge(score_spares(scenario));
  return row;
}

}  // namespace torfly
