#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "primitives/codes.hpp"
#include "primitives/farthest_first.hpp"
#include "torfly/coverage.hpp"

namespace torfly::covering {
namespace {

/// Each residue costs a few searches of the whole network.
constexpr std::uint32_t most_nodes_searched = 1U << 26U;

Placement build(const Site& site, const Arguments& arguments) {
  const Grid& grid = require_grid(site.topology);
  const std::uint32_t t = arguments.count("t");
  const std::optional<Congruence> congruence = perfect_congruence(grid, t);
  if (!congruence) {
    throw NotApplicable(fmt::format(
        "has no perfect pattern for t = {} to start from on this {}; use t = 1, `quasi-perfect` or `search`",
        t, grid.name()));
  }
  const std::uint32_t routers = grid.router_count();
  const std::vector<std::uint32_t> residues = congruence->residues(grid);
  std::map<std::uint32_t, std::vector<RouterId>> starts;
  for (const RouterId router : Each<RouterId>{routers}) starts[residues[raw(router)]].push_back(router);
  const std::size_t all = starts.size();
  while (starts.size() > most_nodes_searched / routers) starts.erase(std::prev(starts.end()));

  const Distances links(grid, Links::as_built);
  std::vector<RouterId> best;
  std::pair<std::size_t, std::uint64_t> least{std::size_t{routers} + 1, 0};
  for (auto& [residue, nodes] : starts) {
    add_farthest(nodes, links, routers, 0, t + 1);
    const std::pair cost{nodes.size(), coverage_of(links, routers, nodes).total_distance};
    if (cost >= least) continue;
    least = cost;
    best = std::move(nodes);
  }
  Placement placement = classified(grid, std::move(best));
  if (starts.size() < all)
    placement.remark += fmt::format("; the best of {} of the {} shifts", starts.size(), all);
  return placement;
}

const Registration<ResourceFactory> registration{
    {.name = "relaxed",
     .help = "The perfect pattern for `t` on sides that it does not fit, with resources added until every "
             "node is within t + 1 hops of one. Balls may overlap.",
     .source = "Reconstruction of the relaxed quasi-perfect placement of Azeez, Kim and colleagues",
     .limits = "Tori and meshes of any sides. In 3 dimensions or more, only t = 1",
     .parameters = {{.name = "t",
                     .help = "The radius of the pattern",
                     .fallback = "1",
                     .least = 1,
                     .most = most_radius}}},
    {build}};

}  // namespace
}  // namespace torfly::covering
