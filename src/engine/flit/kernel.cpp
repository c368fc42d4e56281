// The kernel's clock, and the flits that enter from hosts and wires.
#include "engine/flit/kernel.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace torfly::flit {

Kernel::Kernel(const Fabric& fabric, Stepping stepping)
    : fabric_(&fabric),
      stepping_(stepping),
      topology_(fabric.machine().topology.get()),
      chooser_(*fabric.machine().routing),
      vcs_per_channel_(fabric.vcs()),
      vcs_per_router_(fabric.vcs() * fabric.stride()),
      whole_packets_(fabric.machine().router.switching == Switching::cut_through),
      keeps_options_(fabric.machine().routing->traits().selects_hops ||
                     fabric.scheme(TrafficClass::process).flow_control != FlowControl::credits ||
                     fabric.scheme(TrafficClass::process).escape_classes > 0),
      queues_outputs_(fabric.speedup() > 1),
      legged_(fabric.machine().routing->legged() != nullptr),
      replan_(fabric.machine().routing->traits().selects_legs ? replan : 0),
      flits_(std::size_t{fabric.channel_count()} * fabric.vcs(), awaiting_head),
      credits_(flits_.size(), static_cast<std::int32_t>(fabric.buffer())),
      readers_(fabric.channel_count()),
      writers_(fabric.channel_count()),
      next_parked_(flits_.size()),
      at_outputs_(fabric.channel_count()),
      heads_(nobody + 1),
      packets_(nobody + 1),
      flit_lines_(1, DelayLine(never)),
      routing_line_(std::max<Cycles>(0, fabric.setup_rounds() - 1)) {
  const Machine& machine = fabric.machine();
  for (const Fabric::Slot& slot : fabric.slots()) {
    const bool ejects = slot.role == Fabric::Role::ejection;
    if (ejects) (slot.of_engine ? engine_ejection_flight_ : ejection_flight_) = slot.flight;
    const bool has_choice = ejects ? machine.host.ports.value_or(1) > 1
                                   : slot.role == Fabric::Role::link && fabric.is_built_of_lanes(slot.port);
    if (has_choice) assigned_.resize(fabric.channel_count());
  }
  if (machine.routing->traits().adaptive()) waiting_.resize(fabric.channel_count());
  if (keeps_options_ || !waiting_.empty()) unsettled_.resize(fabric.channel_count());
  if (queues_outputs_) output_queues_.resize(fabric.channel_count());
  if (keeps_options_) {
    asleep_.resize(topology_->router_count(), none);
    wakes_at_.resize(flits_.size(), unlimited);
  }
  lay_out_channels();
}

void Kernel::lay_out_channels() {
  const Fabric& fabric = *fabric_;
  std::vector<Vc> of_one_router;
  for (const Fabric::Slot& slot : fabric.slots()) {
    Vc& vc = of_one_router.emplace_back();
    const bool is_link = slot.role == Fabric::Role::link;
    vc.ejects = slot.role == Fabric::Role::ejection;
    vc.global = is_link && topology_->kind(slot.port) == LinkKind::global;
    vc.flit_line = vc.ejects ? 0 : line_for(flit_lines_, slot.flight);
    vc.credit_line = line_for(credit_lines_, slot.credit_return);
    one_kind_of_link_ = one_kind_of_link_ && vc.credit_line == 0 && (!is_link || vc.flit_line == 1);
  }
  channels_.reserve(fabric.channel_count());
  at_inputs_.reserve(fabric.channel_count());
  vcs_.reserve(flits_.size());
  for (const RouterId router : Each<RouterId>{topology_->router_count()}) {
    for (std::size_t i = 0; i < of_one_router.size(); ++i) {
      const Fabric::Slot& slot = fabric.slots()[i];
      Vc vc = of_one_router[i];
      vc.at = slot.role == Fabric::Role::link ? topology_->link(router, slot.port).to : router;
      add_channel(vc);
    }
  }
}

void Kernel::add_channel(Vc vc) {
  const Fabric& fabric = *fabric_;
  vc.channel = static_cast<ChannelIndex>(channels_.size());
  const Period period = fabric.period(vc.channel);
  const bool slow = period.cycles > period.flits;
  channels_.push_back({.flit_line = vc.flit_line, .slow = slow});
  at_inputs_.push_back({request(raw(vc.at) * fabric.stride(), 0)});
  if (slow) {
    // A slow link always looks shared, so that its pace is checked with the arbitration.
    writers_[vc.channel] = 1;
    free_from_.resize(fabric.channel_count());
    paces_.resize(packets_.size());
  }
  if (queues_outputs_) vc.flit_line = 0;
  for (std::uint32_t position = 0; position < vcs_per_channel_; ++position) {
    vc.position = static_cast<std::uint8_t>(position);
    vc.is_io = position >= fabric.vcs_of(TrafficClass::process).count;
    if (vc.ejects && !queues_outputs_) credits_[vcs_.size()] = unlimited;
    vcs_.push_back(vc);
  }
}

double Kernel::memory(const Fabric& fabric, Flits packet) {
  // Very deep buffers stand for unlimited ones, and a run ends as saturated long before they fill.
  const double packets_a_vc = std::min(256.0, 1 + (static_cast<double>(fabric.buffer()) / packet));
  const Routing::Traits& traits = fabric.machine().routing->traits();
  const double options =
      traits.selects_hops ? sizeof(Undecided) + (fabric.machine().topology->radix() * sizeof(Option)) : 0;
  const double queued = fabric.speedup() > 1 ? packets_a_vc * packet * sizeof(Queued) : 0;
  const double vc = (2 * sizeof(std::int32_t)) + sizeof(VcIndex) + sizeof(Vc) + sizeof(Worm) + queued +
                    options + (packets_a_vc * (sizeof(Head) + sizeof(Packet)));
  return fabric.channel_count() *
         ((2 * (sizeof(Users) + sizeof(Arbiter))) + sizeof(Channel) + (fabric.vcs() * vc));
}

std::uint8_t Kernel::line_for(std::vector<DelayLine>& lines, Cycles delay) {
  const auto position =
      static_cast<std::size_t>(std::ranges::find(lines, delay, &DelayLine::delay) - lines.begin());
  if (position == max_lines) throw std::logic_error("the fabric has more kinds of channel than the kernel");
  if (position == lines.size()) lines.emplace_back(delay);
  return static_cast<std::uint8_t>(position);
}

Cycles Kernel::next_cycle() const {
  if (active_) return now_;
  Cycles next = routing_line_.next_due();
  if (queues_outputs_ && next != never) next /= fabric_->speedup();
  for (const DelayLine& line : flit_lines_) next = std::min(next, line.next_due());
  for (const DelayLine& line : credit_lines_) next = std::min(next, line.next_due());
  return next;
}

void Kernel::inject(const Injection& injection) {
  if (unused_packet_ == none) {
    unused_packet_ = static_cast<PacketIndex>(packets_.size());
    packets_.emplace_back();
    heads_.emplace_back();
    if (!paces_.empty()) paces_.emplace_back();
  }
  const PacketIndex index = unused_packet_;
  unused_packet_ = heads_[index].behind;
  const Topology& topology = *topology_;
  // In place, because a copy of a whole record would wait for the stores that built it.
  std::construct_at(&heads_[index])->length = injection.length;
  Packet& packet = *std::construct_at(&packets_[index]);
  packet.draw = injection.draw;
  packet.tag = injection.tag;
  packet.target = topology.router_of(injection.to);
  packet.from = injection.from;
  packet.to = injection.to;
  if (injection.route != nullptr) {
    packet.stage = Stage::planned;
    routes_.resize(packets_.size());
    routes_[index] = injection.route;
  } else if (legged_) {
    packet.stage = Stage::needs_legs;
  }
  if (!paces_.empty()) paces_[index] = {now_ - fabric_->setup()};
  active_ = true;
  if (injection.length >= long_worm) looks_for_periods_ = stepping_ == Stepping::skips_periods;
  note_change_from_outside();
  if (fabric_->is_engine(injection.from)) {
    return engine_sources_.push_back(
        {fabric_->engine_channel(injection.from, Fabric::Role::injection),
         (2 * fabric_->port_count()) + fabric_->engine_port_number(injection.from), index, none,
         injection.length, injection.traffic_class});
  }

  const IndexRange ports =
      fabric_->ports(injection.from, topology.router_of(injection.from), Fabric::Role::injection);
  std::uint32_t port = (raw(injection.from) * ports.count) + raw(injection.port);
  if (injection.traffic_class == TrafficClass::io) port += fabric_->port_count();
  sources_.push_back(
      {ports.first + raw(injection.port), port, index, none, injection.length, injection.traffic_class});
}

void Kernel::advance_to(Cycles end) {
  freed_ports_.clear();
  deliveries_.clear();
  while (freed_ports_.empty() && deliveries_.empty()) {
    if (now_ < recurrence_.until) skip_periods(end);
    now_ = std::min(next_cycle(), std::max(now_, end));
    if (now_ >= end) return;
    run_cycle();
    ++now_;
    if (looks_for_periods_) look_for_period();
  }
}

void Kernel::run_cycle() {
  active_ = false;
  round_ = now_ * fabric_->speedup();
  if (counters_) counters_->begin_cycle(now_);
  receive_credits();
  if (!sources_.empty()) run_sources(sources_);
  if (!engine_sources_.empty()) run_sources(engine_sources_);
  receive_flits();
  for (const Cycles end = round_ + fabric_->speedup(); round_ < end; ++round_) {
    const std::span<const Bid> bids = bid_for_vcs();
    // A new worm that cannot move yet is made after the switch has run, in the place of one that has ended.
    const bool moves_at_once = fabric_->setup_rounds() == 0;
    if (moves_at_once) allocate_vcs(bids);
    run_switches();
    if (!moves_at_once) allocate_vcs(bids);
    if (tails_ > 0) remove_finished();
  }
  if (queues_outputs_) drain_outputs();
}

void Kernel::receive_credits() {
  if (keeps_options_) return receive_credits_and_wake();
  std::int32_t* const credits = credits_.data();
  for (DelayLine& line : credit_lines_) {
#pragma GCC unroll 4
    for (const VcIndex vc : line.take(now_)) ++credits[vc];
  }
}

void Kernel::run_sources(std::vector<Source>& sources) {
  DelayLine& line = flit_lines_[channels_[sources.front().channel].flit_line];
  std::uint32_t* const first = line.open(sources.size());
  std::uint32_t* sent = first;
  const std::size_t waiting = fabric_->sharing() == Sharing::process_only ? 0 : share_ports(sources);
  for (std::size_t i = sources.size(); i-- > waiting;) {
    Source& source = sources[i];
    if (source.vc == none && !start_source(source)) continue;
    std::int32_t& credits = credits_[source.vc];
    const int sends = credits > 0 ? 1 : 0;
    credits -= sends;
    source.remaining -= sends;
    *sent = source.vc;
    sent += sends;
    if (source.remaining == 0) {
      changed_ = true;
      freed_ports_.push_back(source.port);
      source = sources.back();
      sources.pop_back();
    }
  }
  active_ = active_ || sent != first;
  line.close(sent, now_);
}

/// A port sends one flit a cycle, of either class. Moves the sources that must wait to the front, and returns
/// their number.
std::size_t Kernel::share_ports(std::vector<Source>& sources) {
  // An injection channel is never an output of the switch, so that arbiter is free for the host's use.
  const auto priority = [&](const Source& source) {
    return raw(source.traffic_class) ^ at_outputs_[source.channel].next;
  };
  for (Source& source : sources) {
    if ((source.vc == none && !start_source(source)) || credits_[source.vc] == 0) continue;
    std::uint32_t& best = at_outputs_[source.channel].best_bid;
    best = std::min(best, priority(source));
  }
  std::size_t waiting = 0;
  for (Source& source : sources) {
    Arbiter& port = at_outputs_[source.channel];
    if (port.best_bid != priority(source)) {
      std::swap(source, sources[waiting++]);
      continue;
    }
    port.best_bid = none;
    if (fabric_->sharing() == Sharing::equal) port.next = raw(source.traffic_class) ^ 1U;
  }
  return waiting;
}

bool Kernel::start_source(Source& source) {
  const std::int32_t room = room_needed(heads_[source.packet].length);
  const IndexRange allowed = fabric_->vcs_of(source.traffic_class);
  const VcIndex first = (source.channel * vcs_per_channel_) + allowed.first;
  const auto has_room = [&](std::uint32_t vc) { return credits_[first + vc] >= room; };
  // No head bids for an injection VC, so that pointer is free for the host's use.
  VcIndex& next_vc = vcs_[first].next_bidder;
  std::uint32_t vc = next_vc;
  for (std::uint32_t tried = 1; !has_room(vc); ++tried) {
    if (tried == allowed.count) return false;
    vc = vc + 1 == allowed.count ? 0 : vc + 1;
  }
  changed_ = true;
  if (fabric_->machine().routing->traits().injection == Routing::Injection::random) {
    active_ = true;
    vc = packets_[source.packet].draw.of(~static_cast<std::uint64_t>(now_)).below(allowed.count);
    if (!has_room(vc)) return false;
  }
  next_vc = vc + 1 == allowed.count ? 0 : vc + 1;
  source.vc = first + vc;
  enqueue(source.packet, vcs_[source.vc], heads_.data());
  if (!paces_.empty()) keep_pace(source.packet, source.channel);
  return true;
}

void Kernel::receive_flits() {
  std::int32_t* const flits = flits_.data();
  for (DelayLine& line : flit_lines_) {
    const std::span<const VcIndex> arrivals = line.take(now_);
    if (arrivals.empty()) continue;
    std::uint32_t* heads = routing_line_.open(arrivals.size());
#pragma GCC unroll 4
    for (const VcIndex vc : arrivals) {
      const std::uint32_t is_head = awaits_head(flits[vc]);
      flits[vc] += static_cast<std::int32_t>(1 + is_head);
      *heads = vc;
      heads += is_head;
    }
    routing_line_.close(heads, round_);
  }
}

}  // namespace torfly::flit
