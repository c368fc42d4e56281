#include "engine/fair_shares.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace torfly {
namespace {

/// Rates and times that differ by less than these shares differ only by rounding.
constexpr double rate_rounding = 1e-10;
constexpr double time_rounding = 1e-12;
/// A smaller change of rate is not made, so that flows that are due together stay so.
constexpr double least_change = 1e-14;

}  // namespace

FairShares::FairShares(Simulator& simulator, std::function<void(std::uint32_t)> drained)
    : simulator_(&simulator), drained_(std::move(drained)) {
  simulator.attach(*this);
}

PipeId FairShares::add_pipe(double bytes_a_tick) {
  Pipe& pipe = pipes_.emplace_back();
  pipe.capacity = pipe.spare = bytes_a_tick;
  return PipeId{static_cast<std::uint32_t>(pipes_.size() - 1)};
}

void FairShares::start(std::uint32_t index, std::span<const PipeId> pipes, double cap, double bytes) {
  if (index >= flows_.size()) flows_.resize(index + 1);
  Flow& flow = flows_[index];
  const Ticks now = simulator_->now();
  flow.cap = cap;
  flow.bytes = bytes;
  flow.updated = now;
  flow.hops.clear();
  double spare = cap;
  for (const PipeId id : pipes) {
    Pipe& pipe = pipes_[static_cast<std::uint32_t>(id)];
    const bool crosses_again = !pipe.users.empty() && pipe.users.back().flow == index;
    spare = crosses_again ? 0 : std::min(spare, pipe.spare);
    pipe.users.push_back({index, static_cast<std::uint32_t>(flow.hops.size())});
    flow.hops.push_back({static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(pipe.users.size() - 1)});
  }
  // One that finds room for its cap changes nothing for the others. The solver sees to paths that loop.
  const bool fits = spare >= cap * (1 - rate_rounding);
  flow.rate = fits ? cap : 0;
  ends_.add({fits ? now + (bytes / cap) : never, index});
  if (!fits) return enlist(index);
  for (const Hop hop : flow.hops) pipes_[hop.pipe].spare -= cap;
}

/// SimGrid asks once everything at this time has happened.
Ticks FairShares::next_event() {
  const Ticks now = simulator_->now();
  if (!enlisted_.empty() || !suspects_.empty()) settle(now);
  return ends_.empty() ? -1 : ends_.first().time;
}

void FairShares::advance_to(Ticks now) {
  ended_.clear();
  for (; !ends_.empty() && ends_.first().time <= now * (1 + time_rounding); ends_.remove_first())
    ended_.push_back(ends_.first().item);
  std::ranges::sort(ended_);
  for (const std::uint32_t index : ended_) remove(index);
  for (const std::uint32_t index : ended_) drained_(index);
}

void FairShares::remove(std::uint32_t index) {
  Flow& flow = flows_[index];
  bind(flow, none);
  for (const Hop& hop : flow.hops) {
    Pipe& pipe = pipes_[hop.pipe];
    const User last = pipe.users.back();
    pipe.users[hop.place] = last;
    flows_[last.flow].hops[last.hop].place = hop.place;
    pipe.users.pop_back();
    pipe.spare = pipe.users.empty() ? pipe.capacity : pipe.spare + flow.rate;
    suspect(hop.pipe);
  }
}

void FairShares::bind(Flow& flow, std::uint32_t bottleneck) {
  if (flow.bottleneck != none) --pipes_[flow.bottleneck].limits;
  flow.bottleneck = bottleneck;
  if (bottleneck != none) ++pipes_[bottleneck].limits;
}

void FairShares::suspect(std::uint32_t pipe) {
  if (pipes_[pipe].limits > 0 && !std::exchange(pipes_[pipe].suspect, true)) suspects_.push_back(pipe);
}

void FairShares::enlist(std::uint32_t index) {
  if (!std::exchange(flows_[index].enlisted, true)) enlisted_.push_back(index);
}

void FairShares::free_slots() {
  for (const std::uint32_t pipe : slots_) pipes_[pipe].slot = none;
  slots_.clear();
}

void FairShares::settle(Ticks now) {
  make_way_for_newcomers();
  for (std::size_t solved = 0;; solved = enlisted_.size()) {
    for (const std::uint32_t pipe : suspects_) examine(pipe);
    suspects_.clear();
    if (enlisted_.size() == solved) break;
    enter_competition();
    competition_.solve(*simulator_);
    for (std::size_t i = 0; i < enlisted_.size(); ++i) {
      const std::uint32_t slot = competition_.bottleneck(i);
      bind(flows_[enlisted_[i]], slot == none ? none : slots_[slot]);
      if (slot != none) suspect(slots_[slot]);
      set_rate(enlisted_[i], competition_.rate(i), now);
    }
    free_slots();
  }
  for (const std::uint32_t index : enlisted_) flows_[index].enlisted = false;
  enlisted_.clear();
}

double FairShares::likely_rate(const Flow& flow) const {
  double rate = flow.cap;
  for (const Hop hop : flow.hops) {
    const Pipe& pipe = pipes_[hop.pipe];
    if (pipe.spare < rate)
      rate = std::min(rate, std::max(pipe.spare, pipe.capacity / static_cast<double>(pipe.users.size())));
  }
  return rate;
}

/// A guess at whom they will slow down, which saves rounds.
void FairShares::make_way_for_newcomers() {
  claims_.clear();
  for (const std::uint32_t index : enlisted_) {
    const double rate = likely_rate(flows_[index]);
    for (const Hop hop : flows_[index].hops) {
      std::uint32_t& slot = pipes_[hop.pipe].slot;
      if (slot == none) {
        slot = static_cast<std::uint32_t>(slots_.size());
        slots_.push_back(hop.pipe);
        claims_.push_back({.least_rate = rate});
      }
      claims_[slot].extra += rate;
      claims_[slot].least_rate = std::min(claims_[slot].least_rate, rate);
    }
  }
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const Pipe& pipe = pipes_[slots_[slot]];
    if (claims_[slot].extra <= pipe.spare + (rate_rounding * pipe.capacity)) continue;
    for (const User user : pipe.users) {
      if (flows_[user.flow].rate > claims_[slot].least_rate * (1 + rate_rounding)) enlist(user.flow);
    }
  }
  free_slots();
}

/// Enlists the flows that it limits, and any faster ones, unless it is still their bottleneck.
void FairShares::examine(std::uint32_t index) {
  Pipe& pipe = pipes_[index];
  pipe.suspect = false;
  if (pipe.limits == 0) return;
  double slowest = pipe.capacity;
  double fastest = 0;
  for (const User user : pipe.users) {
    const Flow& flow = flows_[user.flow];
    fastest = std::max(fastest, flow.rate);
    if (flow.bottleneck == index) slowest = std::min(slowest, flow.rate);
  }
  const double fair = slowest * (1 + rate_rounding);
  if (fastest <= fair && pipe.spare <= rate_rounding * slowest) return;
  for (const User user : pipe.users) {
    Flow& flow = flows_[user.flow];
    if (flow.bottleneck == index && !flow.enlisted && fastest <= fair) find_other_bottleneck(flow);
    if (flow.bottleneck == index || flow.rate > fair) enlist(user.flow);
  }
}

/// Regular traffic often has several.
void FairShares::find_other_bottleneck(Flow& flow) {
  const double rounding = rate_rounding * flow.rate;
  const auto is_faster = [&](User user) { return flows_[user.flow].rate > flow.rate + rounding; };
  for (const Hop hop : flow.hops) {
    const Pipe& pipe = pipes_[hop.pipe];
    if (pipe.spare <= rounding && std::ranges::none_of(pipe.users, is_faster)) return bind(flow, hop.pipe);
  }
}

void FairShares::enlist_limited_by(std::uint32_t pipe) {
  for (const User user : pipes_[pipe].users) {
    if (flows_[user.flow].bottleneck == pipe) enlist(user.flow);
  }
}

/// A change of rate passes on to the flows that the pipes on the way limit, so those are enlisted too.
void FairShares::enter_competition() {
  competition_.clear();
  for (std::size_t entered = 0; entered < enlisted_.size();) {
    const Flow& flow = flows_[enlisted_[entered++]];
    competition_.add_flow(flow.cap);
    for (const Hop hop : flow.hops) {
      Pipe& pipe = pipes_[hop.pipe];
      if (pipe.slot == none) {
        pipe.slot = competition_.add_pipe(pipe.spare);
        slots_.push_back(hop.pipe);
        if (pipe.limits > 0) enlist_limited_by(hop.pipe);
      }
      competition_.cross(pipe.slot, flow.rate);
    }
  }
}

void FairShares::set_rate(std::uint32_t index, double rate, Ticks now) {
  Flow& flow = flows_[index];
  const double gain = rate - flow.rate;
  if (std::abs(gain) <= least_change * rate) return;
  for (const Hop hop : flow.hops) {
    pipes_[hop.pipe].spare -= gain;
    suspect(hop.pipe);
  }
  flow.bytes = std::max(0.0, flow.bytes - (flow.rate * (now - flow.updated)));
  flow.updated = now;
  flow.rate = rate;
  ends_.change({rate > 0 ? now + (flow.bytes / rate) : never, index});
}

}  // namespace torfly
