// Long worms. Between one head or tail and the next, the network soon repeats itself: every cycle where worms
// stream or stand still, and with a longer period where they share links or wait for credits. Whole periods
// are then skipped, with the same result to the cycle.
#include <algorithm>
#include <type_traits>
#include <utility>

#include "engine/flit/kernel.hpp"

namespace torfly::flit {

// A VC's flits, credits and entries in the delay lines add up to its size, so one end of each is enough.
WormState Kernel::settled_state_of(Worm& worm) {
  if (worm.unsettled > 0) settle(worm);

  const FreeFrom link = free_from_.empty() ? FreeFrom{} : free_from_[worm.output].since(now_);
  const bool counts_credits = !worm.ejects || queues_outputs_;
  return {flits_[worm.in],
          counts_credits ? credits_[worm.out] : 0,
          at_inputs_[worm.input].next,
          at_outputs_[worm.output].next,
          link.cycle,
          link.parts};
}

std::size_t Kernel::in_flight() const {
  std::size_t entries = 0;
  for (const auto* lines : {&flit_lines_, &credit_lines_}) {
    for (const DelayLine& line : *lines) entries += line.size();
  }
  return entries;
}

// Each list starts with its length, so that two different states cannot read the same.
std::vector<std::int64_t> Kernel::state_beside_worms() const {
  std::vector<std::int64_t> state{active_ ? 1 : 0, std::ssize(bidders_), std::ssize(draining_)};
  state.insert(state.end(), bidders_.begin(), bidders_.end());
  for (const ChannelIndex channel : draining_) {
    const FreeFrom link = free_from_.empty() ? FreeFrom{} : free_from_[channel].since(now_);
    state.insert(state.end(), {channel, link.cycle, link.parts});
    for (std::uint32_t entry = output_queues_[channel].front; entry != none; entry = queued_[entry].next)
      state.insert(state.end(), {queued_[entry].vc, queued_[entry].delivers});
    state.push_back(-1);
  }
  for (const auto* sources : {&sources_, &engine_sources_}) {
    for (const Source& source : *sources) {
      state.insert(state.end(), {source.port, source.vc, at_outputs_[source.channel].next,
                                 source.vc == none ? 0 : credits_[source.vc]});
    }
  }
  for (const auto* lines : {&flit_lines_, &credit_lines_}) {
    for (const DelayLine& line : *lines) line.describe(now_, state);
  }
  if (counters_) counters_->describe(recurrence_.outputs, now_, state);
  return state;
}

/// The flits that remain are the only totals of type Flits.
template <class Visit>
void Kernel::for_each_total(Visit visit) {
  for (Worm& worm : worms_) visit(worm.remaining);
  for (auto* sources : {&sources_, &engine_sources_}) {
    for (Source& source : *sources) visit(source.remaining);
  }
  if (counters_) counters_->for_each_total(recurrence_.outputs, visit);
}

void Kernel::keep_state() {
  Recurrence& kept = recurrence_;
  kept.kept_at = now_;
  kept.next_look = now_ + (now_ - kept.changed_at);
  kept.in_flight = in_flight();
  kept.suspect = 0;
  kept.worms.clear();
  kept.outputs.clear();
  for (Worm& worm : worms_) {
    kept.worms.push_back(settled_state_of(worm));
    if (counters_ || channels_[worm.output].slow) kept.outputs.push_back(worm.output);
  }
  std::ranges::sort(kept.outputs);
  kept.outputs.erase(std::ranges::unique(kept.outputs).begin(), kept.outputs.end());
  kept.rest = state_beside_worms();
  kept.totals.clear();
  for_each_total([&](auto total) { kept.totals.push_back(static_cast<std::int64_t>(total)); });
}

bool Kernel::is_in_kept_state() {
  Recurrence& kept = recurrence_;
  if (kept.kept_at < 0 || kept.in_flight != in_flight()) return false;
  for (std::size_t checked = 0; checked < worms_.size(); ++checked) {
    if (settled_state_of(worms_[kept.suspect]) != kept.worms[kept.suspect]) return false;
    if (++kept.suspect == worms_.size()) kept.suspect = 0;
  }
  return state_beside_worms() == kept.rest;
}

void Kernel::look_for_period() {
  Recurrence& kept = recurrence_;
  if (std::exchange(changed_, false) || routing_line_.size() > 0) return kept.restart(now_);
  if (kept.period > 0) return;
  if (!is_in_kept_state()) {
    if (now_ >= kept.next_look) keep_state();
    return;
  }
  kept.period = now_ - kept.kept_at;
  std::int64_t periods = never;
  auto change = kept.totals.begin();
  for_each_total([&]<class Total>(Total total) {
    *change = static_cast<std::int64_t>(total) - *change;
    if (std::is_same_v<Total, Flits> && *change < 0)
      periods = std::min(periods, (static_cast<std::int64_t>(total) - 1) / -*change);
    ++change;
  });
  if (periods != never) kept.until = now_ + (periods * kept.period);
}

// Lists are in the order of the totals only at the point of the period where those were taken.
void Kernel::skip_periods(Cycles end) {
  const Recurrence& kept = recurrence_;
  const std::int64_t periods = (std::min(end, kept.until) - now_) / kept.period;
  if (periods <= 0 || (now_ - kept.kept_at) % kept.period != 0) return;
  settle_all();
  auto change = kept.totals.begin();
  for_each_total([&]<class Total>(Total& total) {
    total = static_cast<Total>(static_cast<std::int64_t>(total) + (periods * *change++));
  });
  const Cycles skipped = periods * kept.period;
  now_ += skipped;
  skipped_cycles_ += skipped;
  for (auto* lines : {&flit_lines_, &credit_lines_}) {
    for (DelayLine& line : *lines) line.postpone(skipped);
  }
  if (!free_from_.empty()) {
    for (const ChannelIndex channel : kept.outputs) free_from_[channel].cycle += skipped;
  }
  if (counters_) counters_->postpone(kept.outputs, skipped);
}

}  // namespace torfly::flit
