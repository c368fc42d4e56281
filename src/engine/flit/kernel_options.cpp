// Heads that adapt, or that flow control may turn away. They choose afresh in every round until a grant,
// and sleep while nothing is open to them.
#include <algorithm>
#include <utility>

#include "engine/flit/kernel.hpp"

namespace torfly::flit {

double Kernel::used_credits(RouterId at, Port port) const {
  const IndexRange lanes = fabric_->lanes(at, port);
  std::int64_t used = 0;
  for (const std::int32_t credits : std::span(credits_).subspan(
           std::size_t{lanes.first} * vcs_per_channel_, std::size_t{lanes.count} * vcs_per_channel_)) {
    used += std::int64_t{fabric_->buffer()} - credits;
  }
  if (!unsettled_.empty()) {
    for (const Flits flits : std::span(unsettled_).subspan(lanes.first, lanes.count)) used += flits;
  }
  return static_cast<double>(used);
}

double Kernel::waiting(RouterId at, Port port) const {
  const IndexRange lanes = fabric_->lanes(at, port);
  std::uint64_t flits = 0;
  for (const std::uint64_t of_lane : std::span(waiting_).subspan(lanes.first, lanes.count)) flits += of_lane;
  return static_cast<double>(flits);
}

inline std::int32_t Kernel::room_for(PacketIndex index, const Hop& hop, const VcScheme& scheme) const {
  const Packet& packet = packets_[index];
  const Flits length = heads_[index].length;
  Flits room = whole_packets_ ? length : 0;
  if (scheme.shares_buffers()) {
    room = fabric_->buffer();
  } else if (hop.vc_class >= scheme.escape_classes) {
    // Behind another packet it could not reach its escape, so it must not hold other buffers meanwhile.
    if (scheme.escape_classes > 0) room = std::min(length, fabric_->buffer());
  } else if (scheme.flow_control == FlowControl::bubble) {
    const bool straight_on =
        packet.hops > 0 && Port{packet.port} == hop.port && packet.vc_class == hop.vc_class;
    room = fabric_->longest_packet() * (straight_on ? 1 : 2);
  }
  return static_cast<std::int32_t>(room);
}

inline std::span<const Option> Kernel::list_options(const Vc& in) {
  const PacketIndex index = in.front;
  const Packet& packet = packets_[index];
  const RouterId at = in.at;
  const Routing& routing = *fabric_->machine().routing;
  const TrafficClass traffic_class = in.traffic_class();
  const VcScheme& scheme = fabric_->scheme(traffic_class);
  hops_.clear();
  if (packet.stage == Stage::planned) {
    // The last class is the one that is no escape, or that is safe.
    const PlannedHop& hop = routes_[index][packet.hops];
    hops_.push_back({hop.port, std::min(hop.vc_class, static_cast<VcClass>(scheme.classes - 1))});
  } else if (routing.traits().selects_hops) {
    routing.next_hops(at, packet.target, packet.state, hops_);
    if (hops_.empty()) refuse_dead_end(at, packet.target);
  } else {
    hops_.push_back(chooser_.choose(at, packet.target, packet.state, packet.draw));
  }
  std::size_t count = 0;
  for (const Hop& hop : hops_) {
    const IndexRange lanes = fabric_->lanes(at, hop.port);
    const IndexRange allowed = fabric_->vcs_of(traffic_class, hop.vc_class);
    if (listed_.size() < count + lanes.count) listed_.resize(count + lanes.count);
    for (ChannelIndex lane = lanes.first; lane < lanes.first + lanes.count; ++lane) {
      const VcIndex first = (lane * vcs_per_channel_) + allowed.first;
      __builtin_prefetch(&vcs_[first]);
      __builtin_prefetch(&credits_[first]);
      listed_[count++] = {first,
                          room_for(index, hop, scheme),
                          static_cast<std::uint16_t>(allowed.count),
                          static_cast<std::uint16_t>(hop.port),
                          hop.vc_class,
                          hop.state,
                          hop.vc_class < scheme.escape_classes,
                          scheme.flow_control == FlowControl::safe_buffers && hop.vc_class == 0};
    }
  }
  return {listed_.data(), count};
}

template <class Room>
VcIndex Kernel::open_vc(const Option& option, VcIndex pointer, Room room_in) const {
  if (option.count == 1 && !option.must_spare)
    return room_in(option.first) >= option.room ? option.first : none;
  VcIndex wanted = none;
  std::uint32_t free_or_safe = 0;
  for (VcIndex vc = option.first; vc < option.first + option.count; ++vc) {
    const bool free = room_in(vc) >= option.room;
    free_or_safe += free || vcs_[vc].safe ? 1 : 0;
    if (free && (wanted == none || vc - pointer < wanted - pointer)) wanted = vc;
  }
  return option.must_spare && free_or_safe < 2 ? none : wanted;
}

bool Kernel::can_ever_take(const Option& option) const {
  return open_vc(option, 0, [&](VcIndex vc) { return eventual_room(vc) > 0 ? eventual_room(vc) : -1; }) !=
         none;
}

bool Kernel::bid_among_options(VcIndex in, Bid& bid) {
  const Vc& buffer = vcs_[in];
  const Packet& packet = packets_[buffer.front];
  const std::span<const Option> options =
      packet.undecided == none ? list_options(buffer) : undecided_[packet.undecided].options;
  // Under the safety rule all heads want a link's first free buffer, so that two cannot take its last two.
  const VcIndex pointer = fabric_->scheme(buffer.traffic_class()).flow_control == FlowControl::safe_buffers
                              ? 0
                              : buffer.next_wanted;
  const auto room_in = [&](VcIndex vc) { return credits_[vc] | -static_cast<std::int32_t>(vcs_[vc].held()); };
  if (open_options_.size() < options.size()) open_options_.resize(options.size());
  std::size_t open = 0;
  for (int escapes = 0; escapes < 2 && open == 0; ++escapes) {
    for (const Option& option : options) {
      const VcIndex vc = open_vc(option, pointer, room_in);
      open_options_[open] = {&option, vc};
      open += static_cast<std::size_t>(vc != none) &
              static_cast<std::size_t>(static_cast<int>(option.escape) == escapes);
    }
  }
  if (open == 0) {
    put_to_sleep(in, options);
    return false;
  }
  std::size_t best = 0;
  if (open > 1) {
    hops_.clear();
    for (const auto& [option, vc] : std::span(open_options_).first(open))
      hops_.emplace_back() = {Port{option->port}, option->vc_class, option->state};
    best = std::min(open - 1, fabric_->machine().routing->select(
                                  buffer.at, hops_, *this, packet.draw.of(raw(buffer.at)).of(packet.state)));
  }
  const auto [chosen, wanted] = open_options_[best];
  chosen_[static_cast<std::size_t>(&bid - bids_.data())] = *chosen;
  bid = {buffer.front, in, wanted, enter_bid(in, vcs_[wanted])};
  return true;
}

void Kernel::put_to_sleep(VcIndex in, std::span<const Option> options) {
  Packet& packet = packets_[vcs_[in].front];
  if (packet.undecided == none) {
    packet.undecided = static_cast<std::uint32_t>(undecided_.acquire());
    undecided_[packet.undecided].options.assign(options.begin(), options.end());
  }
  Undecided& head = undecided_[packet.undecided];
  head.in = in;
  head.watched = 0;
  for (const Option& option : options) {
    for (VcIndex vc = option.first; vc < option.first + option.count; ++vc) {
      head.watched |= std::uint64_t{1} << (vc % 64);
      wakes_at_[vc] = std::min(wakes_at_[vc], option.room);
    }
  }
  head.next_asleep = std::exchange(asleep_[raw(vcs_[in].at)], packet.undecided);
}

/// The VC is not held, and has the credits that some head waits for.
void Kernel::wake_for(VcIndex vc) {
  wakes_at_[vc] = unlimited;
  for (std::uint32_t* link = &asleep_[vcs_[vc].channel / fabric_->stride()]; *link != none;) {
    Undecided& head = undecided_[*link];
    if (((head.watched >> (vc % 64)) & 1U) == 0) {
      link = &head.next_asleep;
      continue;
    }
    bidders_.push_back(head.in);
    *link = head.next_asleep;
  }
}

void Kernel::receive_credits_and_wake() {
  for (DelayLine& line : credit_lines_) {
    for (const VcIndex vc : line.take(now_)) {
      if (++credits_[vc] >= wakes_at_[vc] && !vcs_[vc].held()) wake_for(vc);
    }
  }
}

void Kernel::settle_on_option(const Bid& bid, const Option& option) {
  Packet& packet = packets_[bid.packet];
  const Flits length = heads_[bid.packet].length;
  Vc& out = vcs_[bid.wanted];
  packet.port = option.port;
  packet.vc_class = option.vc_class;
  packet.state = option.state;
  ++packet.hops;
  packet.global_hops += out.global ? 1 : 0;
  if ((option.state & replan_) != 0) packet.stage = Stage::needs_legs;
  out.safe = option.vc_class > 0;
  credits_[bid.wanted] -= static_cast<std::int32_t>(padding(bid.wanted, length));
  if (!waiting_.empty()) waiting_[out.channel] += length;
  if (packet.undecided != none) undecided_.release(packet.undecided);
}

// Were packets to count as they are, short ones could cut a ring's last bubble into useless pieces.
std::uint32_t Kernel::padding(VcIndex vc, Flits length) const {
  if (length >= fabric_->longest_packet()) return 0;
  const Vc& buffer = vcs_[vc];
  const VcScheme& scheme = fabric_->scheme(buffer.traffic_class());
  if (scheme.flow_control != FlowControl::bubble || fabric_->slot(buffer.channel).role != Fabric::Role::link)
    return 0;
  const IndexRange last =
      fabric_->vcs_of(buffer.traffic_class(), static_cast<VcClass>(scheme.escape_classes - 1));
  return vc % vcs_per_channel_ < last.first + last.count ? fabric_->longest_packet() - length : 0;
}

void Kernel::release_options(Worms finished) {
  for (const Worm* const worm : finished) {
    if (!worm->ejects && credits_[worm->out] >= wakes_at_[worm->out]) wake_for(worm->out);
    const std::uint32_t places = padding(worm->in, heads_[worm->packet].length);
    if (places == 0) continue;
    DelayLine& line = credit_lines_[worm->credit_line];
    line.close(std::fill_n(line.open(places), places, worm->in), now_);
  }
}

}  // namespace torfly::flit
