#include "model/symmetry.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "torfly/grid.hpp"

namespace torfly {
namespace {

std::uint64_t product(const std::vector<std::uint32_t>& sides) {
  return std::accumulate(sides.begin(), sides.end(), std::uint64_t{1}, std::multiplies());
}

RankGrid checked_grid(const Schedule& schedule, const Collective& collective) {
  const auto divides = [](std::uint32_t period, std::uint32_t side) {
    return period > 0 && side % period == 0;
  };
  if (collective.op == Operation::rearrange) throw ScheduleError("a rearrangement has no symmetry");
  if (has_root(collective.op) || !schedule.block_bytes.empty() ||
      product(schedule.symmetry) != collective.ranks ||
      (!schedule.period.empty() && !std::ranges::equal(schedule.period, schedule.symmetry, divides))) {
    throw ScheduleError(
        "a symmetric schedule has no root and no block sizes of its own, its sides cover all ranks, and its "
        "period divides them");
  }
  return RankGrid(schedule.symmetry, schedule.period);
}

}  // namespace

Translations::Translations(const Schedule& schedule, const Collective& collective)
    : grid_(checked_grid(schedule, collective)),
      parts_(schedule.parts),
      blocks_are_pairs_(collective.op == Operation::alltoall) {}

std::uint64_t Translations::moved(std::uint64_t block, Rank offset) const {
  const auto shifted = [&](std::uint64_t rank) -> std::uint64_t {
    return raw(grid_.add(Rank{static_cast<std::uint32_t>(rank)}, offset));
  };
  const std::uint64_t ranks = grid_.size();
  return blocks_are_pairs_ ? (shifted(block / ranks) * ranks) + shifted(block % ranks) : shifted(block);
}

void Translations::carry_moved(std::span<const PieceRun> pieces, Rank offset, Step& step) const {
  for (const PieceRun& run : pieces) {
    // A whole vector moves onto itself.
    if (!blocks_are_pairs_ && run.first == 0 && run.count == grid_.size() * parts_) {
      step.carrying(run.first, run.count);
      continue;
    }
    for_each_block(run, parts_, [&](std::uint64_t block, PieceRun within) {
      step.carrying((moved(block, offset) * parts_) + within.first, within.count);
    });
  }
}

void Translations::write_anchored(const Step& share, Step& step) const {
  for (std::size_t i = 0; i < share.size(); ++i) {
    const Message message = share[i];
    Rank last_corner{grid_.size()};
    Rank back{};
    const auto add = [&](std::uint64_t block, PieceRun within) {
      const Rank anchor{static_cast<std::uint32_t>(blocks_are_pairs_ ? block / grid_.size() : block)};
      if (const Rank corner = grid_.corner(anchor); corner != last_corner) {
        last_corner = corner;
        back = grid_.subtract(Rank{0}, corner);
        step.send(grid_.add(message.from, back), grid_.add(message.to, back)).reducing(message.reduces);
      }
      step.carrying((moved(block, back) * parts_) + within.first, within.count);
    };
    for (const PieceRun& run : message.pieces) for_each_block(run, parts_, add);
  }
}

std::uint64_t cell_size(const Schedule& schedule) {
  return product(schedule.period);
}

bool shares_symmetry(const Machine& machine, const Schedule& schedule) {
  const auto* grid = dynamic_cast<const Grid*>(machine.topology.get());
  return grid != nullptr && grid->wraps() && grid->sides() == schedule.symmetry && !machine.mapping;
}

}  // namespace torfly
