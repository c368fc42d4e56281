// Routing and VC allocation: a separable, input-first, round-robin allocator. Whether a head goes straight on
// is a coin toss, so heads are first sorted into two lists, and each list has a loop of its own.
#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/flit/kernel.hpp"

namespace torfly::flit {
namespace {

/// A head goes straight on if its routing has promised that. Returns how many do.
std::size_t sort_by_promise(std::span<const VcIndex> routed, const Vc* vcs, Head* heads, VcIndex* straight,
                            VcIndex* turning) {
  std::size_t on = 0;
  for (std::size_t i = 0; i < routed.size(); ++i) {
    const VcIndex in = straight[on] = turning[i - on] = routed[i];
    Head& head = heads[vcs[in].front];
    const std::uint16_t repeats = head.repeats > 0 ? 1 : 0;
    head.repeats -= repeats;
    on += repeats;
  }
  return on;
}

}  // namespace

template <bool options>
inline void Kernel::route(VcIndex in) {
  const Vc& buffer = vcs_[in];
  const PacketIndex index = buffer.front;
  const RouterId at = buffer.at;
  Packet& packet = packets_[index];
  Head& head = heads_[index];
  const auto aim_at = [&](ChannelIndex output) {
    const IndexRange allowed = fabric_->vcs_of(buffer.traffic_class(), packet.vc_class);
    head.first_vc = (output * vcs_per_channel_) + allowed.first - (raw(at) * vcs_per_router_);
    head.vc_count = static_cast<std::uint16_t>(allowed.count);
    __builtin_prefetch(&vcs_[(output * vcs_per_channel_) + allowed.first]);
  };
  if (packet.stage != Stage::last_leg) change_leg(packet, at);
  const bool planned = packet.stage == Stage::planned;
  if (planned ? routes_[index][packet.hops].port == end_of_route.port : at == packet.target)
    return aim_at(ejection_for(packet, buffer));
  if (options) {
    head.vc_count = 0;
    packet.undecided = none;
    return;
  }
  Port port{};
  std::uint32_t repeats = 0;
  if (planned) {
    port = routes_[index][packet.hops].port;
    packet.vc_class = routes_[index][packet.hops].vc_class;
  } else {
    const Hop& hop = chooser_.choose(at, packet.target, packet.state, packet.draw);
    port = hop.port;
    packet.vc_class = hop.vc_class;
    packet.state = hop.state;
    // Each router has its own choice of lanes.
    repeats = fabric_->is_built_of_lanes(port) ? 0 : std::min(hop.repeats, 0xffffU);
    if ((hop.state & replan_) != 0) packet.stage = Stage::needs_legs;
  }
  head.repeats = static_cast<std::uint16_t>(repeats);
  packet.hops += 1 + repeats;
  packet.global_hops += topology_->kind(port) == LinkKind::global ? 1 + repeats : 0;
  const IndexRange lanes = fabric_->lanes(at, port);
  aim_at(lanes.count == 1 ? lanes.first : emptiest(lanes));
}

void Kernel::change_leg(Packet& packet, RouterId at) {
  if (packet.stage == Stage::needs_legs) {
    const Legs legs = chooser_.legs(at, packet.target, packet.draw, packet.state, *this);
    const bool detours = legs.detours_from(at) && (packet.hops == 0 || at != packet.target);
    packet.stage = detours ? Stage::first_leg : Stage::last_leg;
    packet.state = detours ? legs.to_waypoint : legs.to_target;
    packet.last_leg_state = legs.to_target;
    if (detours) packet.target = legs.waypoint;
  } else if (packet.stage == Stage::first_leg && at == packet.target) {
    packet.stage = Stage::last_leg;
    packet.state = packet.last_leg_state;
    packet.target = topology_->router_of(packet.to);
  }
}

inline ChannelIndex Kernel::ejection_for(Packet& packet, const Vc& buffer) {
  const Machine& machine = fabric_->machine();
  if (packet.stage == Stage::planned || !machine.routing->traits().ejects_in_class) {
    packet.vc_class = any_vc_class;
  } else if (packet.hops == 0) {
    packet.vc_class = 0;
  }
  if (fabric_->is_engine(packet.to)) return fabric_->engine_channel(packet.to, Fabric::Role::ejection);
  const IndexRange ports = fabric_->ports(packet.to, buffer.at, Fabric::Role::ejection);
  if (machine.all_port()) return ports.first + raw(fabric_->entry_port(buffer.channel));
  return ports.count == 1 ? ports.first : emptiest(ports);
}

/// The lane or port that would finish one more packet soonest.
ChannelIndex Kernel::emptiest(IndexRange channels) {
  ChannelIndex best = channels.first;
  const auto backlog = [&](ChannelIndex channel) {
    return (assigned_[channel] + 1) * fabric_->period(channel).value();
  };
  for (ChannelIndex channel = best + 1; channel < channels.first + channels.count; ++channel) {
    if (backlog(channel) < backlog(best)) best = channel;
  }
  ++assigned_[best];
  return best;
}

std::span<const Bid> Kernel::bid_for_vcs() {
  std::span<const VcIndex> routed = routing_line_.take(round_);
  const std::size_t heads = bidders_.size() + routed.size();
  if (heads == 0) return {};
  changed_ = changed_ || !routed.empty();
  if (!assigned_.empty()) {
    // Each choice of a lane sways the next, so heads choose in the order of their buffers.
    in_order_.assign(routed.begin(), routed.end());
    std::ranges::sort(in_order_);
    routed = in_order_;
  }
  if (bids_.size() < heads) {
    bids_.resize(2 * heads);
    for (auto& list : sorted_) list.resize(2 * heads);
    if (keeps_options_) chosen_.resize(2 * heads);
  }
  const std::size_t bids = keeps_options_ ? collect_bids<true>(routed) : collect_bids<false>(routed);
  // Only now, so that no head sees what another has decided in the same round.
  if (!waiting_.empty()) note_waiting(routed);

  make_room_for_worms(worms_.size() + bids);
  return {bids_.data(), bids};
}

/// Before the switch runs, because its lists point to worms.
void Kernel::make_room_for_worms(std::size_t count) {
  if (count < movers_.size()) return;
  worms_.reserve(count);
  // The loops that fill these write one place ahead.
  for (auto* list : {&movers_, &contenders_, &finished_}) list->resize(count + 1);
  switch_bids_.resize(count);
}

void Kernel::allocate_vcs(std::span<const Bid> bids) {
  if (bids.empty()) return;
  Worm** const places = finished_.data();
  const std::size_t added = bids.size() - std::min(bids.size(), tails_);
  std::iota(places + tails_, places + tails_ + added, worms_.end());
  Worm** const unused =
      keeps_options_ || !paces_.empty() ? grant_vcs<true>(bids, places) : grant_vcs<false>(bids, places);
  const auto granted = static_cast<std::size_t>(unused - places);
  if (granted > 0) active_ = changed_ = true;
  const std::size_t reused = std::min(granted, tails_);
  worms_.resize(worms_.size() + granted - reused);
  std::shift_left(places, places + tails_, static_cast<std::ptrdiff_t>(reused));
  tails_ -= reused;
}

template <bool options>
std::size_t Kernel::collect_bids(std::span<const VcIndex> routed) {
  Vc* const vcs = vcs_.data();
  Head* const heads = heads_.data();
  const std::uint32_t vcs_per_router = vcs_per_router_;
  const bool whole_packets = whole_packets_;
  Bid* end = bids_.data();
  const auto bid = [&](VcIndex in) __attribute__((always_inline)) {
    const PacketIndex index = vcs[in].front;
    const Head& head = heads[index];
    if (options && head.vc_count == 0) {
      end += bid_among_options(in, *end) ? 1 : 0;
      return;
    }
    VcIndex wanted = (raw(vcs[in].at) * vcs_per_router) + head.first_vc;
    if (head.vc_count > 1 || whole_packets) {
      wanted = next_usable({wanted, head.vc_count}, vcs[in].next_wanted, head.length);
      if (whole_packets && lacks_room(wanted, head.length)) {
        *end++ = {index, in, wanted, none - 1};
        return;
      }
    }
    *end++ = {index, in, wanted, enter_bid(in, vcs[wanted])};
  };
  for (const VcIndex in : bidders_) bid(in);
  bidders_.clear();

  // In batches, so that on a large network the second visit still finds the records in the cache.
  constexpr std::size_t batch = 256;
  VcIndex* const straight = sorted_[0].data();
  VcIndex* const turning = sorted_[1].data();
  for (std::size_t first = 0; first < routed.size(); first += batch) {
    const std::size_t count = std::min(batch, routed.size() - first);
    const std::size_t on = sort_by_promise(routed.subspan(first, count), vcs, heads, straight, turning);
    for (const VcIndex in : std::span(turning, count - on)) __builtin_prefetch(&packets_[vcs[in].front]);
    for (const VcIndex in : std::span(straight, on)) bid(in);
    for (const VcIndex in : std::span(turning, count - on)) route<options>(in);
    for (const VcIndex in : std::span(turning, count - on)) bid(in);
  }
  return static_cast<std::size_t>(end - bids_.data());
}

/// The first from the pointer on that is free and has room, if there is one.
inline VcIndex Kernel::next_usable(IndexRange allowed, VcIndex pointer, Flits length) const {
  std::uint64_t best = std::numeric_limits<std::uint64_t>::max();
  for (VcIndex vc = allowed.first; vc < allowed.first + allowed.count; ++vc) {
    std::uint64_t unusable = vcs_[vc].held() ? 1 : 0;
    if (whole_packets_ && lacks_room(vc, length)) unusable = 1;
    best = std::min(best, (unusable << 32U) | (vc - pointer));
  }
  return pointer + static_cast<VcIndex>(best);
}

void Kernel::note_waiting(std::span<const VcIndex> routed) {
  for (const VcIndex in : routed) {
    if (const IndexRange allowed = allowed_vcs(in); allowed.count > 0)
      waiting_[vcs_[allowed.first].channel] += heads_[vcs_[in].front].length;
  }
}

/// A head whose VCs are all held sleeps until its output releases one. Any other bids again.
inline void Kernel::wait_for_vc(VcIndex in) {
  const IndexRange allowed = allowed_vcs(in);
  if (allowed.count == 0 || !std::ranges::all_of(std::span(&vcs_[allowed.first], allowed.count), &Vc::held))
    return bidders_.push_back(in);
  for (Vc& vc : std::span(&vcs_[allowed.first], allowed.count)) vc.awaited = true;
  next_parked_[in] = std::exchange(channels_[vcs_[allowed.first].channel].parked, in);
}

template <bool options_or_paces>
Worm** Kernel::grant_vcs(std::span<const Bid> bids, Worm** places) {
  Vc* const vcs = vcs_.data();
  Head* const heads = heads_.data();
  Users* const readers = readers_.data();
  Users* const writers = writers_.data();

  VcIndex* losers = sorted_[0].data();
  for (const Bid& entry : bids) {
    const Bid bid = entry;
    Vc& in = vcs[bid.in];
    Vc& out = vcs[bid.wanted];
    if (out.best_bid != bid.priority) [[unlikely]] {
      *losers++ = bid.in;
      continue;
    }
    **places++ = {bid.in,     bid.wanted,  in.channel,     out.channel,   0,         heads[bid.packet].length,
                  bid.packet, in.position, in.credit_line, out.flit_line, out.ejects};
    ++readers[in.channel];
    ++writers[out.channel];
    in.next_wanted = bid.wanted + 1;
    out.next_bidder = bid.in + 1;
    out.best_bid = taken;
    enqueue(bid.packet, out, heads);
    if (options_or_paces && !out.ejects) {
      if (!paces_.empty()) keep_pace(bid.packet, out.channel);
      if (keeps_options_) settle_on_option(bid, chosen_[static_cast<std::size_t>(&entry - bids.data())]);
    }
  }

  for (const VcIndex in : std::span(sorted_[0].data(), losers)) wait_for_vc(in);
  return places;
}

void Kernel::keep_pace(PacketIndex index, ChannelIndex channel) {
  const Fabric::Slot& slot = fabric_->slot(channel);
  Pace& pace = paces_[index];
  pace = {pace.head_arrival + fabric_->setup() + slot.flight,
          std::max(pace.period, fabric_->period(channel).value())};
}

}  // namespace torfly::flit
