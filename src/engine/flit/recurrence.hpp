// The search for a period in the kernel's state, by Brent's method: each state is compared with one that is
// kept afresh whenever the time since the last change has doubled.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/flit/fabric.hpp"

namespace torfly::flit {

using WormState = std::array<std::int64_t, 6>;

struct Recurrence {
  /// The first look comes late enough to cost little where changes follow each other closely.
  void restart(Cycles now) {
    changed_at = now;
    next_look = now + 4;
    kept_at = -1;
    period = 0;
    until = 0;
  }

  Cycles changed_at = 0;
  Cycles next_look = 0;

  /// The state that is kept, in the order of what it costs to compare.
  Cycles kept_at = -1;
  std::size_t in_flight = 0;
  std::vector<WormState> worms;
  std::vector<std::int64_t> rest;
  /// The worm that differed last, and so probably does again.
  std::size_t suspect = 0;
  /// The channels that the worms write to, each once.
  std::vector<ChannelIndex> outputs;

  /// The counts that only ever grow or shrink: as kept, and once the period is known, their change in it.
  std::vector<std::int64_t> totals;
  Cycles period = 0;
  /// No tail moves before this cycle.
  Cycles until = 0;
};

}  // namespace torfly::flit
