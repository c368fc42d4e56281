// Switch allocation and traversal. These loops run once a flit and hop, so they avoid branches.
#include <algorithm>
#include <utility>

#include "engine/flit/kernel.hpp"

namespace torfly::flit {

namespace {

/// 1 or 0. The compiler would turn a comparison into a branch.
std::uint32_t is_negative(std::int32_t value) { return static_cast<std::uint32_t>(value) >> 31U; }

}  // namespace

/// Moves flits for one batch of worms. With `one_kind` of link, its two cursors stay in registers.
template <bool one_kind>
class Kernel::Crossbar {
 public:
  Crossbar(Kernel& kernel, std::size_t worms)
      : kernel_(&kernel), levels_(kernel.levels_.data()), finished_(kernel.finished_.data() + kernel.tails_) {
    if constexpr (one_kind) {
      flits_[0] = kernel.flit_lines_[1].open(worms);
      credits_[0] = kernel.credit_lines_[0].open(worms);
    } else {
      for (std::size_t i = 0; i < kernel.flit_lines_.size(); ++i)
        flits_[i] = kernel.flit_lines_[i].open(worms);
      for (std::size_t i = 0; i < kernel.credit_lines_.size(); ++i)
        credits_[i] = kernel.credit_lines_[i].open(worms);
    }
  }

  /// `flits` is 1, or 0 for a worm that stays.
  void move(Worm& worm, WormIndex index, std::uint32_t flits) {
    const VcIndex in = worm.in;
    const VcIndex out = worm.out;
    const std::uint32_t flit_line = worm.flit_line;
    std::uint32_t*& sent = flits_[one_kind ? 0 : flit_line];
    std::uint32_t*& returned = credits_[one_kind ? 0 : worm.credit_line];
    const Flits remaining = worm.remaining -= flits;
    levels_[in].flits -= static_cast<std::int32_t>(flits);
    levels_[out].credits -= static_cast<std::int32_t>(flits);
    *sent = out;
    sent += one_kind ? flits & flit_line : flits;
    *returned = in;
    returned += flits;
    *finished_ = index;
    finished_ += remaining == 0 ? 1 : 0;
  }

  [[gnu::always_inline]] void close() {
    Kernel& kernel = *kernel_;
    if constexpr (one_kind) {
      kernel.flit_lines_[1].close(flits_[0], kernel.now_);
      kernel.active_ |= kernel.credit_lines_[0].close(credits_[0], kernel.now_);
    } else {
      for (std::size_t i = 1; i < kernel.flit_lines_.size(); ++i)
        kernel.flit_lines_[i].close(flits_[i], kernel.now_);
      for (std::size_t i = 0; i < kernel.credit_lines_.size(); ++i)
        kernel.active_ |= kernel.credit_lines_[i].close(credits_[i], kernel.now_);
    }
    const std::span<const WormIndex> finished(kernel.finished_.data() + kernel.tails_, finished_);
    kernel.tails_ += finished.size();
    if (!finished.empty()) kernel.release(finished);
  }

 private:
  using Cursors = std::array<std::uint32_t*, one_kind ? 1 : max_lines>;

  Kernel* kernel_;
  Level* levels_;
  WormIndex* finished_;
  Cursors flits_{};
  Cursors credits_{};
};

void Kernel::run_switches(std::size_t eligible) {
  if (movers_.size() <= eligible) {
    for (auto* list : {&movers_, &contenders_, &finished_}) list->resize((2 * eligible) + 1);
  }
  // The link counters must see the whole network before anything moves.
  const bool lists = counters_ || queues_outputs_;
  const auto [contending, alone] = lists               ? find_ready<false, false>(eligible)
                                   : one_kind_of_link_ ? find_ready<true, true>(eligible)
                                                       : find_ready<true, false>(eligible);
  std::size_t moving = alone;
  if (contending > 0) {
    active_ = true;
    moving = fabric_->sharing() == Sharing::process_first ? arbitrate<true>(contending, moving)
                                                          : arbitrate<false>(contending, moving);
  }
  const std::span<const WormIndex> movers(movers_.data(), moving);
  if (counters_) {
    count_moves(movers);
    if (!queues_outputs_) count_starved(eligible);
  }
  if (queues_outputs_) queue_flits(movers);
  if (moving > 0) one_kind_of_link_ ? forward<true>(movers) : forward<false>(movers);
  if (tails_ > 0) remove_finished();
}

// A worm with its input and output to itself affects no other, and so can move `at_once`. Batches keep its
// records in the nearest cache until its release.
template <bool at_once, bool one_kind>
Kernel::Ready Kernel::find_ready(std::size_t eligible) {
  constexpr std::size_t batch = 256;
  Worm* const worms = worms_.data();
  const Level* const levels = levels_.data();
  const Users* const users = users_.data();
  WormIndex* contenders = contenders_.data();
  WormIndex* movers = movers_.data();
  for (std::size_t first = 0; first < eligible; first += batch) {
    const auto end = static_cast<WormIndex>(std::min(eligible, first + batch));
    Crossbar<one_kind> crossbar(*this, batch);
    for (auto i = static_cast<WormIndex>(first); i < end; ++i) {
      Worm& worm = worms[i];
      const std::uint32_t ready = is_negative(-std::min(levels[worm.in].flits, levels[worm.out].credits));
      const std::uint32_t alone = is_negative(users[worm.input].readers + users[worm.output].writers - 3);
      if (((worm.announced ^ worm.remaining) & (alone - 1)) != 0) [[unlikely]]
        announce(worm, channels_.data());
      *contenders = i;
      contenders += ready & ~alone;
      if constexpr (at_once) {
        crossbar.move(worm, i, ready & alone);
      } else {
        *movers = i;
        movers += ready & alone;
      }
    }
    crossbar.close();
  }
  return {static_cast<std::size_t>(contenders - contenders_.data()),
          static_cast<std::size_t>(movers - movers_.data())};
}

template <bool one_kind>
void Kernel::forward(std::span<const WormIndex> movers) {
  Worm* const worms = worms_.data();
  Channel* const channels = channels_.data();
  Crossbar<one_kind> crossbar(*this, movers.size());
  for (const WormIndex i : movers) {
    crossbar.move(worms[i], i, 1);
    announce(worms[i], channels);
  }
  crossbar.close();
}

/// Each input picks an output, and a VC among those that want it; then each output picks an input.
/// Appends the winners to the movers, and returns their new number.
template <bool process_first>
std::size_t Kernel::arbitrate(std::size_t contenders, std::size_t movers) {
  const Worm* const worms = worms_.data();
  Channel* const channels = channels_.data();
  std::span<WormIndex> bidding(contenders_.data(), contenders);
  const bool paces_links = !free_from_.empty() && !queues_outputs_;
  if (paces_links) {
    const auto link_busy = [&](WormIndex i) { return link_is_busy(worms[i].output); };
    bidding = bidding.first(contenders - std::ranges::remove_if(bidding, link_busy).size());
  }
  // Two VCs a channel leave at most 2^30 channels, so the class fits above the distance past a pointer.
  const auto with_class = [&](const Worm& worm, std::uint32_t distance) -> std::uint32_t {
    if (!process_first) return distance & (none / 2);
    return (distance & (none / 4)) | (std::uint32_t{raw(vcs_[worm.in].traffic_class())} << 30U);
  };
  const auto at_input = [&](const Worm& worm) {
    const Channel& input = channels[worm.input];
    return with_class(worm,
                      ((worm.output - input.next_output) << 8U) | ((worm.input_vc - input.next_vc) & 0xffU));
  };
  const auto at_output = [&](const Worm& worm) {
    return with_class(worm, worm.input - channels[worm.output].next_input);
  };

  for (const WormIndex i : bidding) {
    std::uint32_t& best = channels[worms[i].input].best_as_input;
    best = std::min(best, at_input(worms[i]));
  }
  // A winner clears the best bid, which no later bid can then equal.
  std::size_t finalists = 0;
  for (const WormIndex i : bidding) {
    std::uint32_t& best = channels[worms[i].input].best_as_input;
    const std::uint32_t wins = best == at_input(worms[i]) ? 1 : 0;
    best |= 0 - wins;
    std::uint32_t& best_at_output = channels[worms[i].output].best_as_output;
    best_at_output = std::min(best_at_output, at_output(worms[i]) | (wins - 1));
    bidding[finalists] = i;
    finalists += wins;
  }
  const std::size_t first_winner = movers;
  WormIndex* const winners = movers_.data();
  for (const WormIndex i : bidding.first(finalists)) {
    std::uint32_t& best = channels[worms[i].output].best_as_output;
    const std::uint32_t wins = best == at_output(worms[i]) ? 1 : 0;
    best |= 0 - wins;
    winners[movers] = i;
    movers += wins;
  }
  for (std::size_t i = first_winner; paces_links && i < movers; ++i) occupy_link(worms[winners[i]].output);
  return movers;
}

void Kernel::occupy_link(ChannelIndex channel) {
  if (channels_[channel].slow) free_from_[channel].carry(now_, fabric_->period(channel));
}

void Kernel::count_moves(std::span<const WormIndex> movers) {
  if (!counters_) return;
  for (const WormIndex i : movers) {
    const Worm& worm = worms_[i];
    if (!queues_outputs_) counters_->carried(worm.output);
    if (counters_->watches(worm.output))
      counters_->crossed(packets_[worm.packet].from, packets_[worm.packet].to);
  }
}

void Kernel::count_starved(std::size_t eligible) {
  if (!counters_) return;
  for (const Worm& worm : std::span(worms_.data(), eligible)) {
    if (levels_[worm.in].flits > 0 && levels_[worm.out].credits == 0) counters_->starved(worm.output);
  }
}

}  // namespace torfly::flit
