// Layouts of a grid of ranks on the grid of slots that only regroup the digits of the coordinates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "slots.hpp"

namespace torfly::mappings {

/// A factor of one axis of the ranks, and of one level of the slots.
struct Digit {
  std::uint32_t radix = 1;
  std::size_t axis = 0;
  std::size_t level = 0;
  /// Among the digits of that axis or level, those with a higher place change faster.
  double place_in_axis = 0;
  double place_in_level = 0;
  /// Whether it counts back down, rather than starting again, when a slower digit changes.
  bool snakes_in_axis = true;
  bool snakes_in_level = true;
};
using Fold = std::vector<Digit>;

/// The slot of each cell of the grid of ranks.
Slots slots_of(const Fold& fold);

// The sides and the shape must have the same product.

/// Gives each host, router and group a block as near to a cube as may be, and lays the blocks along the
/// dimensions of a torus or mesh with few turns.
Fold blocked_fold(const Sides& sides, const SlotShape& shape);
Fold random_fold(const Sides& sides, const SlotShape& shape, Draw draws);
/// With one small change.
Fold varied(Fold fold, Draw draws);

}  // namespace torfly::mappings
