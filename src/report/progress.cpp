#include "report/progress.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>

namespace torfly {
namespace {

/// Pieces that a rank holds equally far: wholly, or in a reduction with that share of the contributions.
struct Stretch {
  PieceRun pieces;
  double share = 0;
};

constexpr PieceRun everything{0, std::numeric_limits<std::uint64_t>::max()};

class Holdings {
 public:
  /// Leaves out what is not held at all.
  std::vector<Stretch> within(PieceRun run) const {
    std::vector<Stretch> held;
    for (auto at = std::prev(shares_.upper_bound(run.first)); at->first < run.end(); ++at) {
      const std::uint64_t first = std::max(at->first, run.first);
      if (at->second > 0)
        held.push_back({{first, std::min(std::next(at)->first, run.end()) - first}, at->second});
    }
    return held;
  }

  void take(const Stretch& stretch, bool adds) {
    const auto end = split_at(stretch.pieces.end());
    for (auto at = split_at(stretch.pieces.first); at != end; ++at)
      at->second = std::min(1.0, stretch.share + (adds ? at->second : 0));
  }

 private:
  using Shares = std::map<std::uint64_t, double>;

  Shares::iterator split_at(std::uint64_t piece) {
    return shares_.emplace(piece, std::prev(shares_.upper_bound(piece))->second).first;
  }

  /// Each share lasts until the next key.
  Shares shares_{{everything.first, 0}, {everything.end(), 0}};
};

class Replay {
 public:
  explicit Replay(const SavedSchedule& schedule)
      : schedule_(&schedule),
        holdings_(schedule.network.router_of_rank.size()),
        vector_(holdings_.size() * schedule.parts) {
    for (std::size_t rank = 0; rank < holdings_.size(); ++rank) holdings_[rank].take(at_start(rank), false);
  }

  void run(const SavedStep& step) {
    // Every message carries what its sender had when the step began.
    std::vector<std::pair<const SavedMessage*, Stretch>> deliveries;
    const std::vector<PieceRun> all_news{everything};
    for (const SavedMessage& message : step) {
      for (const PieceRun run : schedule_->op == Operation::barrier ? all_news : message.pieces) {
        for (const Stretch& stretch : holdings_[raw(message.from)].within(run))
          deliveries.emplace_back(&message, stretch);
      }
    }
    for (const auto& [message, stretch] : deliveries)
      holdings_[raw(message->to)].take(stretch, message->reduces);
  }

  NodeProgress progress() const {
    const SavedNetwork& network = schedule_->network;
    NodeProgress means(network.router_count());
    std::vector<double> ranks(network.router_count());
    for (std::size_t rank = 0; rank < holdings_.size(); ++rank) {
      const std::uint32_t router = raw(network.router_of_rank[rank]);
      const double mean = means[router].value_or(0);
      means[router] = mean + ((share_of(rank) - mean) / ++ranks[router]);
    }
    return means;
  }

 private:
  Stretch at_start(std::size_t rank) const {
    const Operation op = schedule_->op;
    if (is_reduction(op)) return {{0, vector_}, 1 / static_cast<double>(holdings_.size())};
    if (op == Operation::alltoall) return {{rank * vector_, vector_}, 1};
    if (op == Operation::broadcast || op == Operation::scatter)
      return {{0, piece_count()}, rank == raw(schedule_->root) ? 1.0 : 0.0};
    return {{rank * schedule_->parts, schedule_->parts}, 1};
  }

  std::uint64_t piece_count() const {
    return Collective{schedule_->op, static_cast<std::uint32_t>(holdings_.size())}.block_count() *
           schedule_->parts;
  }

  /// How many of the pieces before `end` count towards the rank's progress.
  std::uint64_t counted_before(std::uint64_t end, std::size_t rank) const {
    const Operation op = schedule_->op;
    if (op != Operation::scatter && op != Operation::alltoall && op != Operation::reduce_scatter &&
        op != Operation::rearrange)
      return end;
    const std::uint64_t parts = schedule_->parts;
    const std::uint64_t first = parts * (op == Operation::rearrange ? raw(schedule_->awaited[rank]) : rank);
    return (end / vector_ * parts) + std::clamp(end % vector_, first, first + parts) - first;
  }

  double share_of(std::size_t rank) const {
    double held = 0;
    for (const auto& [pieces, share] : holdings_[rank].within(everything))
      held += share *
              static_cast<double>(counted_before(pieces.end(), rank) - counted_before(pieces.first, rank));
    return held / static_cast<double>(counted_before(piece_count(), rank));
  }

  const SavedSchedule* schedule_;
  std::vector<Holdings> holdings_;
  /// The pieces in one block for each rank.
  std::uint64_t vector_;
};

}  // namespace

std::vector<NodeProgress> progress_of(const SavedSchedule& schedule) {
  Replay replay(schedule);
  std::vector<NodeProgress> progress;
  for (const SavedStep& step : schedule.steps) {
    progress.push_back(replay.progress());
    if (&step != &schedule.steps.back()) replay.run(step);
  }
  return progress;
}

std::string_view meaning_of_progress(Operation op) {
  switch (op) {
    case Operation::broadcast:
      return "share of the message held";
    case Operation::scatter:
      return "share of its own block held";
    case Operation::gather:
    case Operation::allgather:
      return "share of all blocks held";
    case Operation::alltoall:
    case Operation::rearrange:
      return "share of the blocks meant for it held";
    case Operation::reduce:
    case Operation::allreduce:
      return "share of the contributions summed in its vector";
    case Operation::reduce_scatter:
      return "share of the contributions summed in its own block";
    case Operation::barrier:
      break;
  }
  return "share of the ranks heard from";
}

}  // namespace torfly
