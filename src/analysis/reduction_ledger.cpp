#include <fmt/format.h>

#include <iterator>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "analysis/ledger.hpp"
#include "torfly/random.hpp"

namespace torfly {
namespace {

/// The ranks whose contributions a value holds.
class Contributors {
 public:
  Contributors() = default;
  explicit Contributors(Rank rank) : Contributors(RunSet::of(rank)) {}

  bool operator==(const Contributors& other) const { return *ranks_ == *other.ranks_; }
  std::optional<std::uint64_t> shared_with(const Contributors& other) const {
    return ranks_->first_shared(*other.ranks_);
  }
  std::optional<std::uint64_t> absent_from(const Contributors& all) const {
    return ranks_->first_missing(all.ranks_->runs().front());
  }
  Contributors operator+(const Contributors& other) const {
    RunSet sum = *ranks_;
    sum.add(other.ranks_->runs());
    return Contributors(std::move(sum));
  }

 private:
  explicit Contributors(RunSet ranks) : ranks_(std::make_shared<const RunSet>(std::move(ranks))) {}

  std::shared_ptr<const RunSet> ranks_;
};

/// A sum, modulo a prime, of a random number for each contribution. It cannot tell which one is at fault.
class Checksum {
 public:
  Checksum() = default;
  explicit Checksum(Rank rank) {
    const Draw draw(Seed{raw(rank)});
    sum_ = ((std::uint64_t{draw.of(0).below(1U << 31U)} << 31U) + draw.of(1).below(1U << 31U)) % prime;
  }

  bool operator==(const Checksum&) const = default;
  static std::optional<std::uint64_t> shared_with(const Checksum& /*other*/) { return std::nullopt; }
  std::optional<std::uint64_t> absent_from(const Checksum& all) const {
    return *this == all ? std::nullopt : std::optional<std::uint64_t>(0);
  }
  Checksum operator+(Checksum other) const {
    other.sum_ = (other.sum_ + sum_) % prime;
    return other;
  }

 private:
  static constexpr std::uint64_t prime = (std::uint64_t{1} << 62U) - 57;

  std::uint64_t sum_ = 0;
};

/// A value for each piece. Stretches of pieces share one, until there are so many that an array is the
/// smaller. That has a value for each grain: the most pieces that no run has cut apart.
template <class Value>
class PieceValues {
 public:
  PieceValues(std::uint64_t pieces, Value everywhere)
      : pieces_(pieces), grain_(pieces), stretches_{{0, std::move(everywhere)}} {}

  /// Visits (stretch, value) throughout `run`. A change to the value holds for just that stretch.
  template <class Visit>
  void for_each(PieceRun run, Visit visit) {
    if (run.first % grain_ != 0 || run.count % grain_ != 0) refine(std::gcd(run.first, run.count));
    // Values that own memory are better shared.
    if (std::is_trivially_copyable_v<Value> && stretches_.size() > 8 &&
        16 * stretches_.size() > pieces_ / grain_)
      spell_out();
    if (!by_grain_.empty()) {
      for (std::uint64_t piece = run.first, i = run.first / grain_; piece < run.end(); piece += grain_)
        visit(PieceRun{piece, grain_}, by_grain_[i++]);
      return;
    }
    auto at = std::prev(stretches_.upper_bound(run.first));
    at = stretches_.try_emplace(std::next(at), run.first, at->second);
    while (at->first < run.end()) {
      auto next = std::next(at);
      if (next == stretches_.end() || next->first > run.end())
        next = stretches_.try_emplace(next, run.end(), at->second);
      visit(PieceRun{at->first, next->first - at->first}, at->second);
      at = next;
    }
  }

 private:
  void spell_out() {
    by_grain_.reserve(pieces_ / grain_);
    for (auto at = stretches_.begin(); at != stretches_.end();) {
      const Value& value = at++->second;
      by_grain_.resize((at == stretches_.end() ? pieces_ : at->first) / grain_, value);
    }
    stretches_.clear();
  }

  void refine(std::uint64_t cut) {
    for (std::uint64_t i = 0; const Value& value : std::exchange(by_grain_, {}))
      stretches_.try_emplace(stretches_.end(), i++ * grain_, value);
    grain_ = std::gcd(grain_, cut);
  }

  std::uint64_t pieces_;
  std::uint64_t grain_;
  /// An entry's value stands up to the next entry's piece. Either these or the array is empty.
  std::map<std::uint64_t, Value> stretches_;
  std::vector<Value> by_grain_;
};

template <class Sum>
class ReductionLedger final : public Ledger {
 public:
  /// It keeps values for the first `kept_blocks`, whose last piece stands for all after it.
  ReductionLedger(const Followed& followed, std::uint64_t kept_blocks)
      : collective_(followed.collective),
        parts_(followed.parts),
        kept_(kept_blocks * parts_),
        all_pieces_(collective_.block_count() * parts_),
        blocks_(followed.ranks) {
    for (const Rank rank : Each<Rank>{collective_.ranks}) {
      vectors_.emplace_back(kept_, Value{Sum(rank)});
      all_ = rank == Rank{0} ? Sum(rank) : all_ + Sum(rank);
    }
  }

  void play(std::size_t index, const Step& step) override {
    parcels_.clear();
    ends_.clear();
    for (std::size_t i = 0; i < step.size(); ++i) pack(step[i]);
    for (std::size_t i = 0, next = 0; i < step.size(); ++i) {
      const Message message = step[i];
      for (; next < ends_[i]; ++next) {
        const Parcel& parcel = parcels_[next];
        vectors_[raw(message.to)].for_each(parcel.pieces, [&](PieceRun stretch, Value& value) {
          receive(static_cast<StepNumber>(index), message, parcel.sum, stretch.first, value);
        });
      }
    }
  }

  void check_outcome() const override {
    for (const Rank rank : Each<Rank>{collective_.ranks}) {
      if (collective_.op == Operation::reduce_scatter) {
        if (!blocks_.first_missing({raw(rank), 1})) expect_complete(rank, {raw(rank), 1});
      } else if (collective_.op == Operation::allreduce || rank == collective_.root) {
        for (const PieceRun& blocks : blocks_.runs()) expect_complete(rank, blocks);
      }
    }
  }

 private:
  using StepNumber = std::uint32_t;
  static constexpr StepNumber never = std::numeric_limits<StepNumber>::max();

  struct Value {
    Sum sum;
    /// The last step that changed it, and whether that was by overwriting.
    StepNumber changed_in = never;
    bool overwritten = false;
  };
  /// A value as its sender held it when the step began.
  struct Parcel {
    PieceRun pieces;
    Sum sum;
  };

  PieceRun kept_of(PieceRun run) const {
    if (run.end() < kept_) return run;
    if (run.first >= kept_ || run.end() < all_pieces_) throw ScheduleError("the blocks do not travel as one");
    return {run.first, kept_ - run.first};
  }

  void pack(const Message& message) {
    for (const PieceRun& run : message.pieces) {
      vectors_[raw(message.from)].for_each(kept_of(run), [&](PieceRun stretch, const Value& value) {
        if (stretch.first > run.first && parcels_.back().sum == value.sum) {
          parcels_.back().pieces.count += stretch.count;
        } else {
          parcels_.push_back({stretch, value.sum});
        }
      });
    }
    ends_.push_back(parcels_.size());
  }

  void expect_complete(Rank rank, PieceRun blocks) const {
    vectors_[raw(rank)].for_each(
        kept_of({blocks.first * parts_, blocks.count * parts_}), [&](PieceRun stretch, const Value& value) {
          if (const auto absent = value.sum.absent_from(all_)) {
            throw ScheduleError(
                fmt::format("after the last step, {} of rank {} lacks the contribution of rank {}",
                            piece_name(stretch.first, parts_), raw(rank), *absent));
          }
        });
  }

  void receive(StepNumber index, const Message& message, const Sum& sum, std::uint64_t piece,
               Value& value) const {
    const bool repeats = value.overwritten && !message.reduces && value.sum == sum;
    if (value.changed_in == index && (value.overwritten || !message.reduces) && !repeats) {
      throw ScheduleError(
          fmt::format("step {}: {} of rank {} is overwritten while another message changes it, so "
                      "the result depends on which arrives first",
                      index, piece_name(piece, parts_), raw(message.to)));
    }
    if (!message.reduces) {
      value = {sum, index, true};
      return;
    }
    if (const auto twice = value.sum.shared_with(sum)) {
      throw ScheduleError(
          fmt::format("step {}: the message from rank {} adds the contribution of rank {} twice to {} "
                      "of rank {}",
                      index, raw(message.from), *twice, piece_name(piece, parts_), raw(message.to)));
    }
    value = {value.sum + sum, index, false};
  }

  Collective collective_;
  std::uint64_t parts_;
  std::uint64_t kept_;
  std::uint64_t all_pieces_;
  RunSet blocks_;
  Sum all_;
  /// By rank. Reading cuts stretches, and changes no value.
  mutable std::vector<PieceValues<Value>> vectors_;
  /// Those of the step in hand, and by message where its own end.
  std::vector<Parcel> parcels_;
  std::vector<std::size_t> ends_;
};

}  // namespace

std::unique_ptr<Ledger> make_reduction_ledger(const Followed& followed) {
  return std::make_unique<ReductionLedger<Contributors>>(followed, followed.collective.block_count());
}

std::unique_ptr<Ledger> make_checksum_ledger(const Followed& followed) {
  return std::make_unique<ReductionLedger<Checksum>>(
      followed, followed.is_one_block ? 1 : followed.collective.block_count());
}

}  // namespace torfly
