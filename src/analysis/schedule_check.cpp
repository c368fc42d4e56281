#include "analysis/schedule_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/ledger.hpp"
#include "model/symmetry.hpp"

namespace torfly {
namespace {

/// The pieces that the move ledger would hold; 0 where it does not apply, or they are too many.
double moves_to_follow(const Collective& collective, const Schedule& schedule) {
  const double sources =
      schedule.symmetry.empty() ? collective.ranks : static_cast<double>(cell_size(schedule));
  const double pieces = sources * collective.ranks * static_cast<double>(schedule.parts);
  return collective.op == Operation::alltoall && pieces <= 0x1p28 ? pieces : 0;
}

bool has_all_in_first_block(const Schedule& schedule) {
  const std::vector<Bytes>& sizes = schedule.block_bytes;
  return !sizes.empty() &&
         std::all_of(sizes.begin() + 1, sizes.end(), [](Bytes size) { return size.value == 0; });
}

void check_route(const Machine& machine, std::size_t index, const Message& message) {
  RouterId at = machine.router_of(message.from);
  for (const Port port : message.route) {
    at = raw(port) < machine.topology->radix() ? machine.topology->link(at, port).to : no_router;
    if (at == no_router) break;
  }
  if (at != machine.router_of(message.to)) {
    throw ScheduleError(fmt::format(
        "step {}: the route from rank {} to rank {} {}", index, raw(message.from), raw(message.to),
        at == no_router ? "uses a link that does not exist" : "ends at another router"));
  }
}

void check_message(const Machine& machine, std::uint64_t pieces, std::size_t index, const Message& message) {
  for (const Rank rank : {message.from, message.to}) {
    if (raw(rank) >= machine.rank_count()) {
      throw ScheduleError(fmt::format("step {}: there is no rank {}; the last is {}", index, raw(rank),
                                      machine.rank_count() - 1));
    }
  }
  for (const PieceRun& run : message.pieces) {
    if (run.first >= pieces || run.count > pieces - run.first) {
      throw ScheduleError(fmt::format("step {}: rank {} sends piece {}, but the last is {}", index,
                                      raw(message.from), std::max(run.first, pieces), pieces - 1));
    }
  }
  if (!message.route.empty()) check_route(machine, index, message);
}

/// Plays a schedule into ledgers. Under symmetry they follow only the blocks of the first cell.
class Checker {
 public:
  Checker(const Machine& machine, const Collective& collective, const Schedule& schedule)
      : machine_(&machine),
        schedule_(&schedule),
        followed_{collective, schedule.parts, RunSet::range(0, collective.ranks),
                  has_all_in_first_block(schedule)} {
    if (schedule.symmetry.empty()) return;
    std::vector<PieceRun> cell;
    for (const Rank rank : translations_.emplace(schedule, collective).grid().cell())
      cell.push_back({raw(rank), 1});
    followed_.ranks = RunSet(cell);
  }

  void check() const {
    const Collective& collective = followed_.collective;
    if (is_reduction(collective.op)) {
      if (!accepts(*make_checksum_ledger(followed_))) play(*make_reduction_ledger(followed_));
    } else if (collective.op == Operation::barrier && !translations_) {
      play(*make_barrier_ledger(collective));
    } else if (moves_to_follow(collective, *schedule_) == 0 || !accepts(*make_move_ledger(followed_))) {
      play(*make_copy_ledger(followed_));
    }
  }

 private:
  bool accepts(Ledger& ledger) const {
    try {
      play(ledger);
      return true;
    } catch (const ScheduleError&) {
      return false;
    }
  }

  void play(Ledger& ledger) const {
    Step step;
    Step anchored;
    for (std::size_t index = 0; index < schedule_->steps; ++index) {
      step.clear();
      schedule_->write(index, step);
      for (std::size_t i = 0; i < step.size(); ++i) {
        check_message(*machine_, followed_.collective.block_count() * followed_.parts, index, step[i]);
        if (translations_) check_share(translations_->grid(), index, step[i]);
      }
      anchored.clear();
      if (translations_) translations_->write_anchored(step, anchored);
      ledger.play(index, translations_ ? anchored : step);
    }
    ledger.check_outcome();
  }

  void check_share(const RankGrid& grid, std::size_t index, const Message& message) const {
    if (grid.corner(message.from) != Rank{0} ||
        (!message.route.empty() && !shares_symmetry(*machine_, *schedule_))) {
      throw ScheduleError(
          fmt::format("step {}: a symmetric schedule lists only its first cell's messages, and gives routes "
                      "only when its symmetry is that of the torus",
                      index));
    }
  }

  const Machine* machine_;
  const Schedule* schedule_;
  Followed followed_;
  std::optional<Translations> translations_;
};

}  // namespace

std::string piece_name(std::uint64_t piece, std::uint64_t parts) {
  return parts == 1 ? fmt::format("piece {}", piece)
                    : fmt::format("piece {} (block {})", piece, piece / parts);
}

void check_schedule(const Machine& machine, const Collective& collective, const Schedule& schedule) {
  if (schedule.parts == 0 || collective.block_count() > (std::uint64_t{1} << 62U) / schedule.parts) {
    throw ScheduleError("a schedule needs at least one part a block, and at most 2^62 pieces in all");
  }
  if (collective.op == Operation::rearrange &&
      (!collective.destinations || collective.destinations->size() != collective.ranks)) {
    throw ScheduleError("a rearrangement needs a destination for each rank");
  }
  Checker(machine, collective, schedule).check();
}

double check_memory(const Collective& collective, const Schedule& schedule) {
  constexpr double rank_bytes = 200;
  const double ranks = rank_bytes * collective.ranks;
  if (const double moves = moves_to_follow(collective, schedule); moves > 0) {
    // Only one step is held, and the widest is taken to be three times the mean.
    const double widest = schedule.total_runs * std::min(1.0, 3.0 / static_cast<double>(schedule.steps + 1));
    return ranks + (sizeof(Rank) * moves) + (4 * sizeof(PieceRun) * widest);
  }
  return ranks + ((is_reduction(collective.op) ? 4 : 2) * sizeof(PieceRun) * schedule.total_runs);
}

}  // namespace torfly
