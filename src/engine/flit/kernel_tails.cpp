// What a tail sets free as it leaves a router.
#include <cmath>
#include <utility>

#include "engine/flit/kernel.hpp"

namespace torfly::flit {

void Kernel::release(std::span<const WormIndex> finished) {
  changed_ = true;
  if (keeps_options_) release_options(finished);
  if (!assigned_.empty() || !waiting_.empty()) release_backlog(finished);
  Worm* const worms = worms_.data();
  Vc* const vcs = vcs_.data();
  Head* const heads = heads_.data();
  Level* const levels = levels_.data();
  Users* const users = users_.data();
  Channel* const channels = channels_.data();
  if (sorted_[0].size() < finished.size()) {
    for (auto& list : sorted_) list.resize(2 * finished.size());
  }
  std::uint32_t* fronts = routing_line_.open(finished.size());
  ChannelIndex* awaited = sorted_[0].data();
  WormIndex* ejected = sorted_[1].data();
  for (const WormIndex i : finished) {
    Worm worm = worms[i];
    announce(worm, channels);
    --users[worm.input].readers;
    --users[worm.output].writers;
    vcs[worm.out].best_bid = none;
    *awaited = worm.output;
    awaited += channels[worm.output].parked != none ? 1 : 0;
    *ejected = i;
    ejected += static_cast<std::size_t>(worm.ejects);

    Vc& in = vcs[worm.in];
    in.front = std::exchange(heads[worm.packet].behind, none);
    static_assert(nobody == 0);
    in.back &= in.front == none ? 0 : none;
    const int head_waits = levels[worm.in].flits > 0 ? 1 : 0;
    levels[worm.in].flits += head_waits + awaiting_head;
    *fronts = worm.in;
    fronts += head_waits;
  }
  routing_line_.close(fronts, round_ + 1);

  for (const ChannelIndex output : std::span(sorted_[0].data(), awaited)) {
    for (VcIndex& in = channels[output].parked; in != none; in = packets_[vcs[in].front].next_parked)
      bidders_.push_back(in);
  }
  for (const WormIndex i : std::span(sorted_[1].data(), ejected)) {
    vcs[worms[i].out].front = none;
    vcs[worms[i].out].back = nobody;
    if (queues_outputs_) continue;
    // A host takes whatever arrives.
    levels[worms[i].out].credits = unlimited;
    deliver(worms[i].packet);
  }
}

void Kernel::release_backlog(std::span<const WormIndex> finished) {
  for (const WormIndex i : finished) {
    const Worm& worm = worms_[i];
    if (!assigned_.empty() && assigned_[worm.output] > 0) --assigned_[worm.output];
    if (!waiting_.empty()) waiting_[worm.output] -= heads_[worm.packet].length;
  }
}

/// The last worms that go on fill the places of those that have finished.
void Kernel::remove_finished() {
  Worm* const worms = worms_.data();
  const std::size_t kept = worms_.size() - tails_;
  WormIndex* const holes = finished_.data();
  WormIndex* const fillers = movers_.data();
  std::size_t hole_count = 0;
  std::size_t filler_count = 0;
  for (std::size_t i = 0; i < tails_; ++i) {
    const WormIndex finished = holes[hole_count] = finished_[i];
    hole_count += finished < kept ? 1 : 0;
    fillers[filler_count] = static_cast<WormIndex>(kept + i);
    filler_count += worms[kept + i].remaining > 0 ? 1 : 0;
  }
  for (std::size_t i = 0; i < hole_count; ++i) worms[holes[i]] = worms[fillers[i]];
  worms_.shrink_to(kept);
  tails_ = 0;
}

void Kernel::deliver(PacketIndex index) {
  const Packet& packet = packets_[index];
  const Flits length = heads_[index].length;
  const Cycles flight = fabric_->is_engine(packet.to) ? engine_ejection_flight_ : ejection_flight_;
  Cycles at = now_ + flight;
  Cycles serialisation = length;
  if (!paces_.empty()) {
    // Body flits skip the set-up, so beyond a slow link they would gain on the head and beat that link's
    // rate.
    const Pace& pace = paces_[index];
    serialisation = static_cast<Cycles>(std::ceil((length * pace.period) - 1e-6));
    at = std::max(at, pace.head_arrival + fabric_->setup() + flight + serialisation - 1);
  }
  deliveries_.push_back(
      {packet.tag, at, packet.hops, packet.global_hops, packet.from, packet.to, serialisation});
  heads_[index].behind = unused_packet_;
  unused_packet_ = index;
}

}  // namespace torfly::flit
