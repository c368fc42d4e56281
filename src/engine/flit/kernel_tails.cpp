// What a tail sets free as it leaves a router.
#include <cmath>
#include <utility>

#include "engine/flit/kernel.hpp"

namespace torfly::flit {

void Kernel::release(Worms finished) {
  changed_ = true;
  if (!assigned_.empty() || !unsettled_.empty()) release_backlog(finished);
  const Books books = this->books();
  Vc* const vcs = vcs_.data();
  Head* const heads = heads_.data();
  Users* const readers = readers_.data();
  Users* const writers = writers_.data();
  if (ejected_.size() < finished.size()) {
    ejected_.resize(2 * finished.size());
    awaited_.resize(ejected_.size());
  }
  // Two loops, so that each keeps its arrays in registers.
  Worm** ejected = ejected_.data();
  VcIndex* awaited = awaited_.data();
  for (Worm* const finisher : finished) {
    const Worm worm = *finisher;
    books.move_pointers(worm);
    books.credits[worm.out] -= static_cast<std::int32_t>(worm.unsettled);
    --readers[worm.input];
    --writers[worm.output];
    vcs[worm.out].best_bid = none;
    *ejected = finisher;
    ejected += static_cast<std::size_t>(worm.ejects);
    *awaited = worm.out;
    awaited += static_cast<std::size_t>(vcs[worm.out].awaited);
  }
  wake_parked({awaited_.data(), awaited});
  std::uint32_t* fronts = routing_line_.open(finished.size());
  for (const Worm* const worm : finished) {
    const VcIndex vc = worm->in;
    const std::int32_t left = books.flits[vc] - static_cast<std::int32_t>(worm->unsettled);
    const int head_waits = left > 0 ? 1 : 0;
    dequeue(vcs[vc], heads[worm->packet]);
    books.flits[vc] = left + head_waits + awaiting_head;
    *fronts = vc;
    fronts += head_waits;
  }
  routing_line_.close(fronts, round_ + 1);
  if (keeps_options_) release_options(finished);

  for (const Worm* const worm : std::span(ejected_.data(), ejected)) {
    vcs[worm->out].front = none;
    vcs[worm->out].back = nobody;
    if (queues_outputs_) continue;
    // A host takes whatever arrives.
    books.credits[worm->out] = unlimited;
    deliver(worm->packet);
  }
}

// The list of bidders is its own queue, so that how many wait at a channel decides no branch.
void Kernel::wake_parked(std::span<const VcIndex> released) {
  std::size_t next = bidders_.size();
  for (const VcIndex vc : released) {
    vcs_[vc].awaited = false;
    if (const VcIndex in = std::exchange(channels_[vcs_[vc].channel].parked, none); in != none)
      bidders_.push_back(in);
  }
  for (std::size_t end = bidders_.size(); next < end; end = bidders_.size()) {
    bidders_.resize(end + (end - next));
    std::size_t added = end;
    for (; next < end; ++next) {
      const VcIndex in = bidders_[added] = next_parked_[bidders_[next]];
      added += in != none ? 1 : 0;
    }
    bidders_.resize(added);
  }
}

void Kernel::release_backlog(Worms finished) {
  for (const Worm* const worm : finished) {
    if (!assigned_.empty() && assigned_[worm->output] > 0) --assigned_[worm->output];
    if (!unsettled_.empty()) unsettled_[worm->output] = 0;
    if (!waiting_.empty()) waiting_[worm->output] -= heads_[worm->packet].length;
  }
}

/// The last worms that go on fill the places of those that have finished.
void Kernel::remove_finished() {
  const std::size_t kept = worms_.size() - tails_;
  Worm* const end = worms_.data() + kept;
  Worm** hole = finished_.data();
  Worm** filler = movers_.data();
  Worm* last = end;
  for (Worm* const finished : std::span(finished_).first(tails_)) {
    *hole = finished;
    hole += finished < end ? 1 : 0;
    *filler = last;
    filler += last->remaining > last->unsettled ? 1 : 0;
    ++last;
  }
  while (hole != finished_.data()) **--hole = **--filler;
  worms_.resize(kept);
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
