// The places that ranks can take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "torfly/machine.hpp"

namespace torfly::mappings {

/// A slot has the number of the rank that `linear` puts there, so a MappingSite's machine says where it is.
using Slot = std::uint32_t;
/// By rank.
using Slots = std::vector<Slot>;
using Sides = std::vector<std::uint32_t>;

std::vector<HostId> hosts_of(const Machine& machine, const Slots& slots);

/// The slots as a grid, with the last level fastest.
struct SlotShape {
  /// The last two are a router's hosts and a host's ranks.
  Sides levels;
  /// The first so many are the dimensions of a torus or mesh. The others only nest.
  std::size_t dimensions = 0;
};

/// Processors that fill neither a box of a grid nor a dragonfly's groups evenly are one level.
SlotShape shape_of(const Machine& machine);

}  // namespace torfly::mappings
