// Going round a ring in a given direction, however long the way, and choosing that direction.
#pragma once

#include <algorithm>
#include <cstdint>

#include "torfly/grid.hpp"
#include "torfly/routing.hpp"

namespace torfly {

/// The hops that a dimension takes in that direction.
inline std::uint32_t hops_along(const Grid& grid, RouterId at, RouterId target, std::size_t dimension,
                                Direction direction) {
  const std::uint32_t here = grid.coordinate(at, dimension);
  const std::uint32_t there = grid.coordinate(target, dimension);
  const std::uint32_t ahead = direction == Direction::plus ? there - here : here - there;
  return ahead < grid.sides()[dimension] ? ahead : ahead + grid.sides()[dimension];
}

/// Visits (direction, how many there are) for the shortest ways along a dimension in which the two differ.
template <class Visit>
void for_each_short_way(const Grid& grid, RouterId at, RouterId target, std::size_t dimension,
                        bool splits_ties, Visit visit) {
  if (!grid.wraps())
    return visit(grid.coordinate(at, dimension) < grid.coordinate(target, dimension) ? Direction::plus
                                                                                     : Direction::minus,
                 1);
  const std::uint32_t twice = 2 * hops_along(grid, at, target, dimension, Direction::plus);
  const std::uint32_t side = grid.sides()[dimension];
  const bool both = twice == side && splits_ties && grid.has_two_ways(dimension);
  visit(twice <= side ? Direction::plus : Direction::minus, both ? 2 : 1);
  if (both) visit(Direction::minus, 2);
}

/// The classes that one pass through the rings takes.
inline VcClass ring_classes(const Grid& grid) {
  return grid.wraps() ? 2 : 1;
}

/// A hop in the `pass`th set of `ring_classes`. It has the upper class up to and on the wraparound link, and
/// so neither class can close the ring.
inline Hop dateline_hop(const Grid& grid, RouterId at, RouterId target, std::size_t dimension,
                        Direction direction, std::uint32_t pass = 0) {
  const std::uint32_t here = grid.coordinate(at, dimension);
  const std::uint32_t there = grid.coordinate(target, dimension);
  const bool plus = direction == Direction::plus;
  const bool wraps_ahead = plus ? here > there : here < there;
  const std::uint32_t to_edge = plus ? grid.sides()[dimension] - 1 - here : here;
  return {.port = Grid::port(dimension, direction),
          .vc_class = static_cast<VcClass>((pass * ring_classes(grid)) + (wraps_ahead ? 1 : 0)),
          .repeats = wraps_ahead ? to_edge : std::max(here, there) - std::min(here, there) - 1};
}

}  // namespace torfly
