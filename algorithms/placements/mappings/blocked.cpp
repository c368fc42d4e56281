#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "../../factors.hpp"
#include "../../traffic/halo.hpp"
#include "primitives/fold.hpp"
#include "torfly/placement.hpp"

namespace torfly::mappings {
namespace {

Sides default_sides(const MappingSite& site, const SlotShape& shape) {
  const std::uint32_t ranks = site.machine.rank_count();
  if (const auto sides = halo_sides(site.pattern(), ranks)) return *sides;
  Sides sides(shape.dimensions > 0 ? shape.dimensions : 3, 1);
  std::copy_n(shape.levels.begin(), shape.dimensions, sides.begin());
  const Sides growth =
      near_equal_factors(shape.dimensions > 0 ? site.machine.ranks_per_router() : ranks, sides.size());
  std::ranges::transform(sides, growth, sides.begin(), std::multiplies());
  return sides;
}

/// Block after block and then rank after rank, both with the last axis fastest.
Fold fold_of_blocks(const Sides& sides, const Sides& block) {
  if (!std::ranges::equal(sides, block,
                          [](std::uint32_t side, std::uint32_t part) { return side % part == 0; })) {
    throw NotApplicable(
        fmt::format("cannot cut a {} grid of ranks into blocks of {}; give the block a side for each axis, "
                    "which divides it",
                    fmt::join(sides, "x"), fmt::join(block, "x")));
  }
  Fold fold;
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    const auto place = static_cast<double>(axis);
    fold.push_back({sides[axis] / block[axis], axis, 0, 0, place, false, false});
    fold.push_back({block[axis], axis, 1, 1, place, false, false});
  }
  return fold;
}

std::vector<HostId> build(const MappingSite& site, const Arguments& arguments) {
  const Machine& machine = site.machine;
  if (machine.rank_count() == 0) return {};
  const SlotShape shape = shape_of(machine);
  const Sides sides = arguments.has("dims") ? arguments.counts("dims") : default_sides(site, shape);
  const double cells = std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies());
  if (cells != machine.rank_count()) {
    throw NotApplicable(fmt::format(
        "has a grid of {:.0f} ranks, and the processors have {} slots; give it dims with that product", cells,
        machine.rank_count()));
  }
  return hosts_of(machine, slots_of(arguments.has("block") ? fold_of_blocks(sides, arguments.counts("block"))
                                                           : blocked_fold(sides, shape)));
}

const Registration<MappingFactory> registration{
    {.name = "blocked",
     .help = "Cuts a grid of ranks into blocks, so that neighbours share a host or lie close.",
     .source = "A usual baseline; the default blocks are our own",
     .parameters = {{.name = "dims",
                     .type = ParameterType::counts,
                     .help = "The sides of the grid of ranks, numbered with the last axis fastest",
                     .derived_default = "those of the study's halo; else the torus or mesh, grown by a "
                                        "router's ranks; else three near-equal sides",
                     .least = 1},
                    {.name = "block",
                     .type = ParameterType::counts,
                     .help = "The sides of a block. One block after another then fills the slots in order",
                     .derived_default =
                         "a compact one for each host, router and group, folded onto a torus or mesh",
                     .least = 1}}},
    {build}};

}  // namespace
}  // namespace torfly::mappings
