// Switch allocation and traversal. These loops run once a flit and hop, so they avoid branches.
#include <algorithm>
#include <bit>
#include <utility>

#include "engine/flit/kernel.hpp"

namespace torfly::flit {

namespace {

/// Visits the worms whose bits are set. Sets of 64 worms are kept like this, because a list costs a store
/// for each worm, and stores are what limits these loops.
template <class Visit>
[[gnu::always_inline]] inline void for_each_in(Worm* first, std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(first[static_cast<std::uint32_t>(std::countr_zero(bits))]);
}

/// A difference's sign costs less than a comparison.
void append_sign(std::uint64_t& bits, std::uint32_t difference) {
  bits = (2 * bits) + (difference >> 31U);
}

/// The worms that a crossbar takes at once. Their records stay in the nearest cache until their release.
constexpr std::size_t batch = 256;

/// What a batch has written to each line, in one register. In memory, each count would wait for the last.
class LineCounts {
 public:
  static constexpr unsigned width = 12;

  std::size_t operator[](std::size_t line) const { return (packed_ >> (line * width)) % (1U << width); }
  /// Returns the count before.
  std::size_t add(std::size_t line) {
    const std::size_t before = (*this)[line];
    packed_ += std::uint64_t{1} << (line * width);
    return before;
  }

 private:
  std::uint64_t packed_ = 0;
};

}  // namespace

/// Moves flits for one batch of worms. With `one_kind` of link, it writes to only two lines.
template <bool one_kind>
class Kernel::Crossbar {
 public:
  [[gnu::always_inline]] explicit Crossbar(Kernel& kernel)
      : kernel_(&kernel), finished_(kernel.finished_.data() + kernel.tails_) {
    if constexpr (one_kind) {
      sent_[0] = kernel.flit_lines_[1].open(batch);
      returned_[0] = kernel.credit_lines_[0].open(batch);
    } else {
      for (std::size_t i = 0; i < kernel.flit_lines_.size(); ++i)
        sent_[i] = kernel.flit_lines_[i].open(batch);
      for (std::size_t i = 0; i < kernel.credit_lines_.size(); ++i)
        returned_[i] = kernel.credit_lines_[i].open(batch);
    }
  }

  [[gnu::always_inline]] void move(Worm& worm) {
    const Worm before = worm;
    worm.unsettled = before.unsettled + 1;
    if constexpr (one_kind) {
      *sent_[0] = before.out;
      sent_[0] += before.flit_line;
      *returned_[0]++ = before.in;
    } else {
      sent_[before.flit_line][sent_counts_.add(before.flit_line)] = before.out;
      returned_[before.credit_line][returned_counts_.add(before.credit_line)] = before.in;
    }
    *finished_ = &worm;
    finished_ += before.unsettled + 1 == before.remaining ? 1 : 0;
  }

  [[gnu::always_inline]] void close() {
    Kernel& kernel = *kernel_;
    if constexpr (one_kind) {
      kernel.flit_lines_[1].close(sent_[0], kernel.now_);
      kernel.active_ |= kernel.credit_lines_[0].close(returned_[0], kernel.now_);
    } else {
      for (std::size_t i = 1; i < kernel.flit_lines_.size(); ++i)
        kernel.flit_lines_[i].close(sent_[i] + sent_counts_[i], kernel.now_);
      for (std::size_t i = 0; i < kernel.credit_lines_.size(); ++i)
        kernel.active_ |= kernel.credit_lines_[i].close(returned_[i] + returned_counts_[i], kernel.now_);
    }
    const Worms finished(kernel.finished_.data() + kernel.tails_, finished_);
    kernel.tails_ += finished.size();
    if (!finished.empty()) kernel.release(finished);
  }

 private:
  static_assert(max_lines * LineCounts::width <= 64 && batch < 1U << LineCounts::width);
  using Cursors = std::array<std::uint32_t*, one_kind ? 1 : max_lines>;

  Kernel* kernel_;
  Worm** finished_;
  Cursors sent_{};
  Cursors returned_{};
  LineCounts sent_counts_;
  LineCounts returned_counts_;
};

void Kernel::run_switches() {
  const auto [contending, alone] = one_kind_of_link_ ? find_ready<true>() : find_ready<false>();
  std::size_t moving = alone;
  if (contending > 0) {
    active_ = true;
    moving = fabric_->sharing() == Sharing::process_first ? arbitrate<true>(contending, moving)
                                                          : arbitrate<false>(contending, moving);
  }
  const Worms movers(movers_.data(), moving);
  if (counters_) {
    count_moves(movers);
    if (!queues_outputs_) count_starved();
  }
  if (queues_outputs_) queue_flits(movers);
  if (moving > 0) one_kind_of_link_ ? forward<true>(movers) : forward<false>(movers);
}

inline Kernel::Survey Kernel::survey(const Worm* first, const Worm* end) const {
  const std::int32_t* const flits = flits_.data();
  const std::int32_t* const credits = credits_.data();
  const Users* const readers = readers_.data();
  const Users* const writers = writers_.data();
  Survey found;
  for (const Worm* worm = end; worm-- != first;) {
    const Flits moved = worm->unsettled;
    append_sign(found.ready, (moved - flits[worm->in]) & (moved - credits[worm->out]));
    append_sign(found.alone, readers[worm->input] + writers[worm->output] - 3U);
    append_sign(found.settled, moved - 1);
  }
  return found;
}

// A worm with its input and output to itself affects no other, and so can move at once.
template <bool one_kind>
Kernel::Ready Kernel::find_ready() {
  const std::size_t eligible = worms_.size();
  // The link counters must see the whole network before anything moves.
  const bool lists_movers = counters_ || queues_outputs_;
  Worm** contenders = contenders_.data();
  Worm** movers = movers_.data();
  for (std::size_t next = 0; next < eligible;) {
    Crossbar<one_kind> crossbar(*this);
    for (const std::size_t end = std::min(eligible, next + batch); next < end; next += 64) {
      Worm* const first = worms_.data() + next;
      const std::size_t count = std::min<std::size_t>(64, end - next);
      const auto [ready, alone, settled] = survey(first, first + count);
      for_each_in(first, ~(alone | settled) & (~std::uint64_t{0} >> (64 - count)),
                  [&](Worm& worm) { settle(worm); });
      for_each_in(first, ready & ~alone, [&](Worm& worm) { *contenders++ = &worm; });
      if (lists_movers) {
        for_each_in(first, ready & alone, [&](Worm& worm) { *movers++ = &worm; });
        continue;
      }
      if (!unsettled_.empty())
        for_each_in(first, ready & alone, [&](Worm& worm) { ++unsettled_[worm.output]; });
      for_each_in(first, ready & alone, [&](Worm& worm) { crossbar.move(worm); });
    }
    crossbar.close();
  }
  return {static_cast<std::size_t>(contenders - contenders_.data()),
          static_cast<std::size_t>(movers - movers_.data())};
}

template <bool one_kind>
void Kernel::forward(Worms movers) {
  const Books books = this->books();
  for (std::size_t first = 0; first < movers.size(); first += batch) {
    Crossbar<one_kind> crossbar(*this);
    for (Worm* const worm : movers.subspan(first, std::min(batch, movers.size() - first))) {
      crossbar.move(*worm);
      books.settle(*worm);
    }
    crossbar.close();
  }
}

void Kernel::settle_all() {
  for (Worm& worm : worms_) {
    if (worm.unsettled > 0) settle(worm);
  }
}

/// Each input picks an output, and a VC among those that want it; then each output picks an input.
/// Appends the winners to the movers, and returns their new number.
template <bool process_first>
std::size_t Kernel::arbitrate(std::size_t contenders, std::size_t movers) {
  const Books books = this->books();
  std::span<Worm*> bidding(contenders_.data(), contenders);
  const bool paces_links = !free_from_.empty() && !queues_outputs_;
  if (paces_links) {
    const auto link_busy = [&](const Worm* worm) { return link_is_busy(worm->output); };
    bidding = bidding.first(contenders - std::ranges::remove_if(bidding, link_busy).size());
  }
  // Two VCs a channel leave at most 2^30 channels, so the class fits above the distance past a pointer.
  const auto with_class = [&](const Worm& worm, std::uint32_t distance) -> std::uint32_t {
    if (!process_first) return distance & (none / 2);
    return (distance & (none / 4)) | (std::uint32_t{raw(vcs_[worm.in].traffic_class())} << 30U);
  };

  SwitchBid* const bids = switch_bids_.data();
  for (std::size_t i = 0; i < bidding.size(); ++i) {
    const Worm& worm = *bidding[i];
    Arbiter& input = books.inputs[worm.input];
    Arbiter& output = books.outputs[worm.output];
    const std::uint32_t at_input =
        with_class(worm, request(worm.output - (input.next >> 8U), worm.input_vc - input.next));
    bids[i] = {&input, &output, at_input, with_class(worm, worm.input - output.next)};
    input.best_bid = std::min(input.best_bid, at_input);
  }
  // A winner clears the best bid, which no later bid can then equal.
  for (SwitchBid& bid : std::span(bids, bidding.size())) {
    const std::uint32_t wins = bid.input->best_bid == bid.at_input ? none : 0;
    bid.input->best_bid |= wins;
    bid.at_output |= ~wins;
    bid.output->best_bid = std::min(bid.output->best_bid, bid.at_output);
  }
  Worm** winners = movers_.data() + movers;
  for (std::size_t i = 0; i < bidding.size(); ++i) {
    std::uint32_t& best = bids[i].output->best_bid;
    const std::uint32_t wins = static_cast<std::uint32_t>(best == bids[i].at_output) & (~best >> 31U);
    best |= 0 - wins;
    *winners = bidding[i];
    winners += wins;
  }
  if (paces_links) {
    for (const Worm* const worm : std::span(movers_.data() + movers, winners)) occupy_link(worm->output);
  }
  return static_cast<std::size_t>(winners - movers_.data());
}

void Kernel::occupy_link(ChannelIndex channel) {
  if (channels_[channel].slow) free_from_[channel].carry(now_, fabric_->period(channel));
}

void Kernel::count_moves(Worms movers) {
  if (!counters_) return;
  for (const Worm* const worm : movers) {
    if (!queues_outputs_) counters_->carried(worm->output);
    if (counters_->watches(worm->output))
      counters_->crossed(packets_[worm->packet].from, packets_[worm->packet].to);
  }
}

void Kernel::count_starved() {
  if (!counters_) return;
  for (const Worm& worm : worms_) {
    if (flits_[worm.in] > 0 && credits_[worm.out] == 0) counters_->starved(worm.output);
  }
}

}  // namespace torfly::flit
