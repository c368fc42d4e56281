#include "process_grid.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "../factors.hpp"
#include "torfly/grid.hpp"

namespace torfly::programs {
namespace {

/// The network's own sides if the ranks fit them, and otherwise as many near-equal ones, or three.
std::vector<std::uint32_t> usual_sides(const ProgramSite& site) {
  const Grid* grid = site.machine.topology->coordinate_grid();
  if (grid != nullptr && grid->router_count() == site.most_ranks) return grid->sides();
  std::vector<std::uint32_t> sides =
      near_equal_factors(site.most_ranks, grid != nullptr ? grid->sides().size() : 3);
  std::ranges::sort(sides, std::greater());
  return sides;
}

}  // namespace

ProcessGrid::ProcessGrid(const ProgramSite& site, const Arguments& arguments)
    : sides_(arguments.has("dims") ? arguments.counts("dims") : usual_sides(site)),
      periodic_(arguments.flag("periodic")) {
  const double cells = std::accumulate(sides_.begin(), sides_.end(), 1.0, std::multiplies());
  if (cells > site.most_ranks)
    throw NotApplicable("has a grid of more than this machine's " + std::to_string(site.most_ranks) +
                        " ranks; give it smaller dims");
  ranks_ = static_cast<std::uint32_t>(cells);
  std::erase(sides_, 1);
}

Parameter ProcessGrid::dims_parameter() {
  return {.name = "dims",
          .type = ParameterType::counts,
          .help = "The sides of the grid of ranks, numbered with the last axis fastest",
          .derived_default = "those of the torus or mesh if the ranks fit them; else near-equal ones",
          .least = 1};
}

Parameter ProcessGrid::periodic_parameter() {
  return {.name = "periodic",
          .type = ParameterType::flag,
          .help = "Whether the grid wraps round",
          .fallback = "true"};
}

Rank ProcessGrid::neighbor(Rank rank, std::uint32_t face) const {
  const std::uint32_t side = sides_[face / 2];
  const std::uint32_t stride =
      std::accumulate(sides_.begin() + (face / 2) + 1, sides_.end(), 1U, std::multiplies());
  const std::uint32_t along = raw(rank) / stride % side;
  const bool up = face % 2 == 0;
  if (!periodic_ && along == (up ? side - 1 : 0)) return null_process;
  return Rank{raw(rank) - (along * stride) + ((along + (up ? 1 : side - 1)) % side * stride)};
}

}  // namespace torfly::programs
