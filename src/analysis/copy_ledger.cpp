#include <fmt/format.h>

#include <boost/dynamic_bitset.hpp>
#include <utility>
#include <vector>

#include "analysis/ledger.hpp"

namespace torfly {
namespace {

/// What a rank holds. Adding to a RunSet costs its whole size, so scattered pieces gather in a small one
/// first. Once a bit for each piece is the smaller, it keeps that instead.
class Holding {
 public:
  explicit Holding(std::uint64_t pieces) : pieces_(pieces) {}

  void add(std::span<const PieceRun> runs) {
    if (!lacking_.empty()) return mark(runs);
    recent_.add(runs);
    const std::size_t waiting = recent_.runs().size();
    if (waiting * waiting <= 4 * settled_.runs().size()) return;
    settled_.add(std::exchange(recent_, {}).runs());
    if (settled_.runs().size() < 8 + (pieces_ / (8 * sizeof(PieceRun)))) return;
    lacking_.resize(pieces_, true);
    mark(std::exchange(settled_, {}).runs());
  }

  std::optional<std::uint64_t> first_missing(PieceRun run) const {
    if (!lacking_.empty() && run.count > 0) {
      if (lacking_[run.first]) return run.first;
      const std::uint64_t next = run.count > 1 ? lacking_.find_next(run.first) : run.end();
      return next < run.end() ? std::optional(next) : std::nullopt;
    }
    while (const auto unsettled = settled_.first_missing(run)) {
      const auto missing = recent_.first_missing({*unsettled, run.end() - *unsettled});
      if (!missing || missing == unsettled) return missing;
      run = {*missing, run.end() - *missing};
    }
    return std::nullopt;
  }

 private:
  void mark(std::span<const PieceRun> runs) {
    for (const PieceRun& run : runs) lacking_.reset(run.first, run.count);
  }

  std::uint64_t pieces_;
  RunSet settled_;
  RunSet recent_;
  boost::dynamic_bitset<> lacking_;
};

class CopyLedger final : public Ledger {
 public:
  explicit CopyLedger(const Followed& followed)
      : collective_(followed.collective),
        parts_(followed.parts),
        origins_(followed.ranks),
        held_(collective_.ranks, Holding(collective_.block_count() * parts_)),
        arriving_(collective_.ranks) {
    for (std::uint32_t rank = 0; rank < held_.size(); ++rank) {
      const PieceRun own = at_start(rank);
      held_[rank].add(RunSet::range(own.first, own.count).runs());
    }
  }

  void play(std::size_t index, const Step& step) override {
    std::vector<std::uint32_t> receivers;
    for (std::size_t i = 0; i < step.size(); ++i) {
      const Message message = step[i];
      check_sender(index, message);
      std::vector<PieceRun>& arriving = arriving_[raw(message.to)];
      if (arriving.empty()) receivers.push_back(raw(message.to));
      arriving.insert(arriving.end(), message.pieces.begin(), message.pieces.end());
    }
    for (const std::uint32_t receiver : receivers) {
      held_[receiver].add(arriving_[receiver]);
      arriving_[receiver].clear();
    }
  }

  void check_outcome() const override {
    for (std::uint32_t rank = 0; rank < held_.size(); ++rank) {
      if (collective_.op == Operation::broadcast || collective_.op == Operation::scatter) {
        expect(rank, blocks(collective_.op == Operation::scatter ? rank : 0, 1));
      } else if (collective_.op == Operation::rearrange) {
        expect(raw((*collective_.destinations)[rank]), blocks(rank, 1));
      } else if (collective_.op != Operation::gather || Rank{rank} == collective_.root) {
        for (const PieceRun& origins : origins_.runs()) expect_from(origins, rank);
      }
    }
  }

 private:
  PieceRun blocks(std::uint64_t first, std::uint64_t count) const { return {first * parts_, count * parts_}; }

  PieceRun at_start(std::uint32_t rank) const {
    if (collective_.op == Operation::alltoall)
      return blocks(std::uint64_t{rank} * collective_.ranks, collective_.ranks);
    if (collective_.op != Operation::broadcast && collective_.op != Operation::scatter)
      return blocks(rank, 1);
    return blocks(0, Rank{rank} == collective_.root ? collective_.block_count() : 0);
  }

  void check_sender(std::size_t index, const Message& message) const {
    if (message.reduces) {
      throw ScheduleError(fmt::format("step {}: rank {} sends a reducing message, but {} only copies", index,
                                      raw(message.from), name_of(collective_.op)));
    }
    for (const PieceRun& run : message.pieces) {
      if (const auto piece = held_[raw(message.from)].first_missing(run)) {
        throw ScheduleError(fmt::format("step {}: rank {} sends {} to rank {} before it holds it", index,
                                        raw(message.from), piece_name(*piece, parts_), raw(message.to)));
      }
    }
  }

  void expect_from(PieceRun origins, std::uint32_t rank) const {
    if (collective_.op != Operation::alltoall) return expect(rank, blocks(origins.first, origins.count));
    for (std::uint64_t source = origins.first; source < origins.end(); ++source) {
      expect(rank, blocks((source * collective_.ranks) + rank, 1));
    }
  }

  void expect(std::uint32_t rank, PieceRun run) const {
    if (const auto piece = held_[rank].first_missing(run)) {
      throw ScheduleError(
          fmt::format("after the last step, rank {} lacks {}", rank, piece_name(*piece, parts_)));
    }
  }

  Collective collective_;
  std::uint64_t parts_;
  RunSet origins_;
  std::vector<Holding> held_;
  std::vector<std::vector<PieceRun>> arriving_;
};

}  // namespace

std::unique_ptr<Ledger> make_copy_ledger(const Followed& followed) {
  return std::make_unique<CopyLedger>(followed);
}

}  // namespace torfly
