#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "primitives/codes.hpp"
#include "primitives/subgroups.hpp"
#include "torfly/balls.hpp"

namespace torfly::covering {
namespace {

/// AlBdaiwi and Bose's k resources on k x k nodes: the multiples of (a, a + 1).
struct Block {
  explicit Block(std::uint32_t side) : k(side) {
    while ((2 * (a + 1) * (a + 1)) + 2 <= k) ++a;
  }

  std::uint32_t radius() const { return k <= (2 * a * (a + 1)) + 1 ? a : a + 1; }
  Placement tiled(const Grid& torus) const {
    Placement placement = classified(torus, Congruence{{a + 1, k - a}, k}.nodes(torus));
    placement.remark += fmt::format(", from the {0}x{0} block", k);
    return placement;
  }

  std::uint32_t k;
  std::uint32_t a = 0;
};

/// The side of the largest square that tiles the torus; 1 unless it has two dimensions.
std::uint32_t largest_block(const Grid& torus) {
  const std::vector<std::size_t> dimensions = torus.linked_dimensions();
  return dimensions.size() == 2 ? std::gcd(torus.sides()[dimensions[0]], torus.sides()[dimensions[1]]) : 1;
}

Placement from_subgroup(const Grid& torus, const Subgroup& subgroup, const Work& work) {
  Placement placement = classified(torus, subgroup.members());
  placement.remark +=
      work.remains() ? ", from the best subgroup of its size" : ", from the best of the subgroups tried";
  return placement;
}

Placement with_count(const Grid& torus, std::uint32_t count) {
  const std::uint32_t nodes = torus.router_count();
  if (nodes % count != 0) {
    const std::vector<std::uint32_t> counts = subgroup_indices(torus);
    const auto above = std::ranges::upper_bound(counts, count);
    throw NotApplicable(fmt::format(
        "needs a count that divides the {} nodes of this {}; use {}{}, or `search` for {}", nodes,
        torus.name(), *std::prev(above), above != counts.end() ? fmt::format(" or {}", *above) : "", count));
  }
  const std::uint32_t index = nodes / count;
  if (index > 1 && largest_block(torus) % index == 0) return Block(index).tiled(torus);
  Work work(subgroup_steps);
  const std::optional<Subgroup> best = best_subgroup(torus, index, work);
  if (!best)
    throw NotApplicable(
        fmt::format("found no subgroup of {} nodes on this {}; use `search`", count, torus.name()));
  return from_subgroup(torus, *best, work);
}

Placement with_radius(const Grid& torus, std::uint32_t t) {
  std::vector<std::uint32_t> indices = subgroup_indices(torus);
  const std::uint32_t inner = built_ball(torus, t);
  const std::uint32_t outer = built_ball(torus, t + 1);
  std::erase_if(indices, [&](std::uint32_t index) { return index < inner || index > outer; });
  // The fewest resources come first.
  std::ranges::reverse(indices);
  for (const std::uint32_t k : indices) {
    if (k > 1 && largest_block(torus) % k == 0 && Block(k).radius() == t + 1) return Block(k).tiled(torus);
  }
  // Disjoint balls leave the least total distance, so if any subgroup has them the best one does.
  std::uint64_t within = 0;
  for (const RouterId router : Each<RouterId>{torus.router_count()}) {
    if (const std::uint32_t hops = torus.distance(RouterId{0}, router); hops <= t) within += hops;
  }
  Work work(subgroup_steps);
  for (const std::uint32_t index : indices) {
    const std::optional<Subgroup> best = best_subgroup(torus, index, work);
    if (!best) continue;
    const Subgroup::Reach reach = best->reach(work);
    if (reach.radius <= t + 1 && reach.total_distance == within + (std::uint64_t{index - inner} * (t + 1)))
      return from_subgroup(torus, *best, work);
  }
  throw NotApplicable(fmt::format(
      "has no construction for t = {} on this {}: no block or subgroup{} is quasi-perfect; give a "
      "count for the best subgroup of that size, or use {}`search`",
      t, torus.name(), work.remains() ? "" : " tried", perfect_congruence(torus, t) ? "`relaxed` or " : ""));
}

Placement build(const Site& site, const Arguments& arguments) {
  if (arguments.has("t") && arguments.has("count"))
    throw arguments.error("count", "and t each decide the other; give only one");
  const Grid& torus = require_wraparound(site.topology);
  if (arguments.has("t")) return with_radius(torus, arguments.count("t"));
  if (arguments.has("count")) return with_count(torus, arguments.count("count"));
  if (const std::uint32_t k = largest_block(torus); k > 1) return Block(k).tiled(torus);
  throw NotApplicable(fmt::format("has no square block that tiles this {}; give t or count", torus.name()));
}

const Registration<ResourceFactory> registration{
    {.name = "quasi-perfect",
     .help = "Balls of radius `t` are disjoint, and every node is within t + 1 hops of a resource. In 2D it "
             "tiles a block of k resources on k x k nodes, and where none fits it takes the best subgroup. "
             "With `count` that may fall short of quasi-perfect, and the note then says so.",
     .source = "AlBdaiwi and Bose, for the block. Reconstruction of their placements for 3D and other shapes",
     .limits = "Tori. The count must divide the number of nodes",
     .parameters = {{.name = "count",
                     .help = "The number of resources",
                     .derived_default = "from t, or else from the largest block",
                     .least = 1},
                    {.name = "t",
                     .help = "The radius of the disjoint balls",
                     .derived_default = "from count",
                     .most = most_radius}}},
    {build}};

}  // namespace
}  // namespace torfly::covering
