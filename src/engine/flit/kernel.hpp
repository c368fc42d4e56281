// The cycle-level wormhole network.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/flit/delay_line.hpp"
#include "engine/flit/fabric.hpp"
#include "engine/flit/link_counters.hpp"
#include "engine/flit/records.hpp"
#include "engine/flit/recurrence.hpp"
#include "engine/flit/table.hpp"
#include "engine/slab.hpp"
#include "torfly/random.hpp"

namespace torfly {

/// The message names a cycle of channels, each waiting for the next.
class Deadlock : public std::runtime_error {
 public:
  /// The channels are links, each with one of its VCs.
  explicit Deadlock(std::span<const std::pair<Link, std::uint32_t>> channels);
};

/// One hop of a route that is fixed in advance. A route ends with `end_of_route`.
struct PlannedHop {
  Port port;
  VcClass vc_class;
};
inline constexpr PlannedHop end_of_route{Port{std::numeric_limits<std::uint32_t>::max()}, any_vc_class};

namespace flit {

/// It stores no flits: a buffer is a count and a list of packets, and a cycle is a few passes over the worms
/// that hold a path through some router. So a cycle costs what is moving, whatever the network's size, and no
/// result depends on the order within a pass.
class Kernel final : private Queues {
 public:
  struct Injection {
    HostId from{};
    HostPort port{};
    HostId to{};
    Flits length = 1;
    Draw draw;
    /// Comes back with the delivery.
    std::uint64_t tag = 0;
    /// Null to follow the routing, which serves only hosts. It must outlive the packet.
    const PlannedHop* route = nullptr;
    TrafficClass traffic_class = TrafficClass::process;
  };
  struct Delivery {
    std::uint64_t tag;
    /// When the tail reaches the host, which may be a little after now().
    Cycles at;
    std::uint32_t hops;
    std::uint32_t global_hops = 0;
    HostId from{};
    HostId to{};
    /// The cycles that its flits take at the pace of its slowest link.
    Cycles serialisation = 0;
  };

  /// Both give the same results.
  enum class Stepping : std::uint8_t { skips_periods, every_cycle };

  /// The fabric must outlive the kernel.
  explicit Kernel(const Fabric& fabric, Stepping stepping = Stepping::skips_periods);

  /// What a kernel holds for that fabric with its buffers full of packets of that length, in bytes.
  static double memory(const Fabric& fabric, Flits packet);

  /// The next cycle to be simulated.
  Cycles now() const { return now_; }
  /// Without an injection, no port is freed and no packet delivered before this cycle, which may be `never`.
  Cycles next_event() const { return std::max(next_cycle(), recurrence_.until); }
  /// Those in which flits moved, and that were not simulated one by one.
  Cycles skipped_cycles() const { return skipped_cycles_; }
  /// Starts a packet in cycle now(), on a port that is not sending one of its traffic class.
  void inject(const Injection& injection);
  /// Simulates the cycles before `end`, but stops after one that frees a port or delivers a packet.
  void advance_to(Cycles end);

  /// From the last advance_to: the ports whose packet has left, as host·ports + port. For I/O
  /// packets the numbers go on from the fabric's `port_count()`, and for the engines' ports from twice that.
  std::span<const std::uint32_t> freed_ports() const { return freed_ports_; }
  std::span<const Delivery> deliveries() const { return deliveries_; }

  /// Throws Deadlock if some packets can never move again, even while others still do.
  void check_for_deadlock();

  /// Starts counting afresh.
  void count_links(std::optional<Link> watched = {}) {
    settle_all();
    counters_.emplace(*fabric_, now_, watched);
    note_change_from_outside();
  }
  /// Empty unless links are being counted.
  std::vector<LinkActivity> link_activity() const {
    return counters_ ? counters_->by_link(now_) : std::vector<LinkActivity>{};
  }
  HostFlows watched_flows() const { return counters_ ? counters_->flows() : HostFlows{}; }

 private:
  static constexpr std::size_t max_lines = 5;
  /// Shorter worms end before a period could be found.
  static constexpr Flits long_worm = 32;

  static std::uint8_t line_for(std::vector<DelayLine>& lines, Cycles delay);
  std::int32_t room_needed(Flits length) const {
    return whole_packets_ ? static_cast<std::int32_t>(length) : 1;
  }

  void lay_out_channels();
  void add_channel(Vc vc);
  /// The first cycle in which anything moves without an injection, or `never`.
  Cycles next_cycle() const;
  void run_cycle();
  void receive_credits();
  void run_sources(std::vector<Source>& sources);
  std::size_t share_ports(std::vector<Source>& sources);
  bool start_source(Source& source);
  void receive_flits();

  // kernel_heads.cpp: what the head at the front of buffer `in` does at each router.
  template <bool options>
  void route(VcIndex in);
  void change_leg(Packet& packet, RouterId at);
  ChannelIndex ejection_for(Packet& packet, const Vc& buffer);
  ChannelIndex emptiest(IndexRange channels);
  IndexRange allowed_vcs(VcIndex in) const {
    const Head& head = heads_[vcs_[in].front];
    return {(raw(vcs_[in].at) * vcs_per_router_) + head.first_vc, head.vc_count};
  }
  /// Valid until the next call.
  std::span<const Bid> bid_for_vcs();
  void make_room_for_worms(std::size_t count);
  void allocate_vcs(std::span<const Bid> bids);
  template <bool options>
  std::size_t collect_bids(std::span<const VcIndex> routed);

  bool lacks_room(VcIndex vc, Flits length) const {
    return credits_[vc] < room_needed(length) && !vcs_[vc].ejects;
  }
  VcIndex next_usable(IndexRange allowed, VcIndex pointer, Flits length) const;
  /// Returns the bid's priority. Here and in the switch, that is the distance past a round-robin pointer.
  /// Unsigned subtraction wraps, which puts whatever lies before the pointer last.
  static std::uint32_t enter_bid(VcIndex in, Vc& wanted) {
    // Indices stay below the top bit, so without it every priority lies between `taken` and `none`.
    const std::uint32_t priority = 1 + ((in - wanted.next_bidder) & (none / 2));
    wanted.best_bid = std::min(wanted.best_bid, priority);
    return priority;
  }
  void note_waiting(std::span<const VcIndex> routed);
  void wait_for_vc(VcIndex in);
  template <bool options_or_paces>
  Worm** grant_vcs(std::span<const Bid> bids, Worm** places);
  /// A VC is granted only once the last packet's tail is in it, so one `behind` link a packet is enough.
  static void enqueue(PacketIndex index, Vc& buffer, Head* heads) {
    heads[buffer.back].behind = index;
    buffer.front &= index | (buffer.front == none ? 0 : none);
    buffer.back = index;
  }
  void keep_pace(PacketIndex index, ChannelIndex channel);

  // kernel_options.cpp: heads that adapt, or that flow control may turn away.
  Flits buffer() const override { return fabric_->buffer(); }
  double used_credits(RouterId at, Port port) const override;
  double waiting(RouterId at, Port port) const override;
  /// Valid until the next call.
  std::span<const Option> list_options(const Vc& in);
  /// The free places that the head needs in a VC, to take that hop.
  std::int32_t room_for(PacketIndex index, const Hop& hop, const VcScheme& scheme) const;
  /// `room_in(vc)` gives the free places of a VC. Returns `none` if no VC will take the head.
  template <class Room>
  VcIndex open_vc(const Option& option, VcIndex pointer, Room room_in) const;
  bool can_ever_take(const Option& option) const;
  /// Puts the head to sleep, and returns false, when no option is open.
  bool bid_among_options(VcIndex in, Bid& bid);
  void put_to_sleep(VcIndex in, std::span<const Option> options);
  void wake_for(VcIndex vc);
  void receive_credits_and_wake();
  void settle_on_option(const Bid& bid, const Option& option);
  /// The places that a packet takes in that VC beyond its length.
  std::uint32_t padding(VcIndex vc, Flits length) const;
  void release_options(Worms finished);

  // kernel_outputs.cpp: the queues between a switch that is sped up and its links.
  void queue_flits(Worms movers);
  void drain_outputs();

  // kernel_switch.cpp: what every flit does at each router.
  template <bool one_kind>
  class Crossbar;
  /// How many worms that could move are listed in `contenders_`, and in `movers_`.
  struct Ready {
    std::size_t contending;
    std::size_t alone;
  };
  void run_switches();
  /// Bit i is for the ith of at most 64 worms.
  struct Survey {
    std::uint64_t ready = 0;
    std::uint64_t alone = 0;
    std::uint64_t settled = 0;
  };
  Survey survey(const Worm* first, const Worm* end) const;
  template <bool one_kind>
  Ready find_ready();
  template <bool process_first>
  std::size_t arbitrate(std::size_t contenders, std::size_t movers);
  template <bool one_kind>
  void forward(Worms movers);
  Books books() { return {flits_.data(), credits_.data(), at_inputs_.data(), at_outputs_.data()}; }
  void settle(Worm& worm) {
    if (!unsettled_.empty()) unsettled_[worm.output] = 0;
    books().settle(worm);
  }
  void settle_all();
  void count_moves(Worms movers);
  void count_starved();
  bool link_is_busy(ChannelIndex channel) const { return free_from_[channel].cycle > now_; }
  void occupy_link(ChannelIndex channel);

  // kernel_tails.cpp
  void release(Worms finished);
  static void dequeue(Vc& buffer, Head& front) {
    const PacketIndex next = std::exchange(front.behind, none);
    buffer.front = next;
    static_assert(nobody == 0);
    buffer.back &= next == none ? 0 : none;
  }
  void wake_parked(std::span<const VcIndex> released);
  void release_backlog(Worms finished);
  void remove_finished();
  void deliver(PacketIndex index);

  // kernel_skip.cpp
  WormState settled_state_of(Worm& worm);
  std::size_t in_flight() const;
  std::vector<std::int64_t> state_beside_worms() const;
  template <class Visit>
  void for_each_total(Visit visit);
  void keep_state();
  bool is_in_kept_state();
  void look_for_period();
  void skip_periods(Cycles end);
  void note_change_from_outside() {
    changed_ = true;
    recurrence_.until = 0;
  }

  // kernel_deadlock.cpp
  using Waits = std::unordered_map<VcIndex, std::vector<VcIndex>>;
  Waits waits_by_vc() const;
  std::vector<VcIndex> obstacles_of_head(VcIndex in) const;
  /// Once the credits on their way are back.
  std::int32_t eventual_room(VcIndex vc) const {
    return static_cast<std::int32_t>(fabric_->buffer()) - std::max(0, flits_[vc]);
  }

  const Fabric* fabric_;
  Stepping stepping_;
  const Topology* topology_;
  HopChooser chooser_;
  std::uint32_t vcs_per_channel_;
  std::uint32_t vcs_per_router_;
  bool whole_packets_;
  /// Whether heads keep their options until they are granted a VC.
  bool keeps_options_;
  bool queues_outputs_;
  bool legged_;
  /// Whether worms use only flit line 1 and credit line 0.
  bool one_kind_of_link_ = true;
  /// The bit `replan`, if the routing can use it.
  RouteState replan_;
  Cycles now_ = 0;
  /// Rounds of allocation so far, which are the clock of the routing line.
  Cycles round_ = 0;
  /// Whether the last cycle changed anything, so that the next cannot be skipped.
  bool active_ = false;
  /// Whether a head or a tail has done anything since the last look for a period.
  bool changed_ = false;
  bool looks_for_periods_ = false;
  Recurrence recurrence_;
  Cycles skipped_cycles_ = 0;

  /// By VC: what its buffer holds at the far end, and the credits for it at the near end.
  Table<std::int32_t> flits_;
  Table<std::int32_t> credits_;
  /// By channel: the worms that read its buffers, and that write to it. One that has both to itself needs no
  /// arbitration.
  Table<Users> readers_;
  Table<Users> writers_;
  Table<Vc> vcs_;
  /// By VC, while its head is parked: the next that waits for the same channel.
  Table<VcIndex> next_parked_;
  Table<Channel> channels_;
  Table<Arbiter> at_inputs_;
  Table<Arbiter> at_outputs_;
  Table<Head> heads_;
  Table<Packet> packets_;
  PacketIndex unused_packet_ = none;
  Roster<Worm> worms_;
  /// Apart, because those of one list share a delay line.
  std::vector<Source> sources_;
  std::vector<Source> engine_sources_;
  /// The buffers whose heads bid again in the next round.
  std::vector<VcIndex> bidders_;

  /// VCs on their way to a flit, to a credit, and through routing. Flit line 0 is for ejection, and is never
  /// sent.
  std::vector<DelayLine> flit_lines_;
  std::vector<DelayLine> credit_lines_;
  DelayLine routing_line_;

  /// By channel, where there is a choice of lanes or ports: the packets routed to it.
  std::vector<std::uint32_t> assigned_;
  /// By channel and by packet, where some link is slow.
  std::vector<FreeFrom> free_from_;
  std::vector<Pace> paces_;
  /// By packet, where it is planned.
  std::vector<const PlannedHop*> routes_;
  /// Heads with options; by router, the first that sleeps; and by VC, the least credits that one waits for.
  Slab<Undecided> undecided_;
  std::vector<std::uint32_t> asleep_;
  std::vector<std::int32_t> wakes_at_;
  std::vector<Hop> hops_;
  std::vector<Option> listed_;
  std::vector<std::pair<const Option*, VcIndex>> open_options_;
  /// By bid: the option that it is for.
  std::vector<Option> chosen_;
  /// By channel, under an adaptive routing: what Queues::waiting counts.
  std::vector<std::uint64_t> waiting_;
  /// By channel, where heads may look at the credits: the unsettled flits of its lone worm.
  std::vector<Flits> unsettled_;
  /// By channel, under speed-up; their entries; and the channels that have any.
  std::vector<OutputQueue> output_queues_;
  Slab<Queued> queued_;
  std::vector<ChannelIndex> draining_;
  std::optional<LinkCounters> counters_;
  Cycles ejection_flight_ = 0;
  Cycles engine_ejection_flight_ = 0;

  std::vector<Bid> bids_;
  /// Room for a pass to sort what it visits into two lists.
  std::array<std::vector<std::uint32_t>, 2> sorted_;
  std::vector<SwitchBid> switch_bids_;
  std::vector<Worm*> movers_;
  std::vector<Worm*> contenders_;
  /// The first `tails_` are the worms whose tail has moved in this cycle.
  std::vector<Worm*> finished_;
  std::size_t tails_ = 0;
  std::vector<Worm*> ejected_;
  std::vector<VcIndex> awaited_;
  std::vector<VcIndex> in_order_;
  std::vector<std::uint32_t> freed_ports_;
  std::vector<Delivery> deliveries_;
};

}  // namespace flit

using flit::Kernel;

}  // namespace torfly
