// What the kernel keeps for each channel, buffer and packet. Records are split by how often they are touched,
// so that the loops which run once a flit or once a hop stay within the nearest caches.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "engine/flit/fabric.hpp"
#include "torfly/random.hpp"

namespace torfly::flit {

using VcIndex = std::uint32_t;
using PacketIndex = std::uint32_t;

/// A number of worms at one channel.
using Users = std::uint16_t;
inline constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
/// A record that is no packet. It is the `back` of every empty buffer, so that joining one needs no branch.
inline constexpr PacketIndex nobody = 0;
/// The level of an empty buffer whose next flit will be a head.
inline constexpr std::int32_t awaiting_head = -1;
/// 1 or 0. No other level is negative, and a sign costs less than a comparison.
constexpr std::uint32_t awaits_head(std::int32_t level) {
  return static_cast<std::uint32_t>(level) >> 31U;
}
inline constexpr std::int32_t unlimited = std::numeric_limits<std::int32_t>::max();
/// The `best_bid` of a VC that a worm holds. It beats every real one.
inline constexpr std::uint32_t taken = 0;

/// What changes with every packet, and copies of all that a new worm needs from the channel.
struct alignas(32) Vc {
  ChannelIndex channel = 0;
  /// The router that holds its buffer.
  RouterId at{};
  PacketIndex front = none;
  PacketIndex back = nobody;
  /// Round-robin pointers: among the VCs that it bids for, and among those that bid for it.
  VcIndex next_wanted = 0;
  VcIndex next_bidder = 0;
  std::uint32_t best_bid = none;
  /// Among its channel's.
  std::uint8_t position = 0;
  std::uint8_t credit_line = 0;
  std::uint8_t flit_line = 0;
  bool is_io : 1 = false;
  bool ejects : 1 = false;
  bool global : 1 = false;
  /// Under safe buffers: whether the last packet to take it is safe there.
  bool safe : 1 = false;
  /// Whether a head may be parked until its release.
  bool awaited : 1 = false;

  bool held() const { return best_bid == taken; }
  TrafficClass traffic_class() const { return is_io ? TrafficClass::io : TrafficClass::process; }
};

/// One of the switch allocator's, at an input or an output.
struct Arbiter {
  /// The round-robin pointer. At an output it is an input, and at an input a `request`.
  std::uint32_t next = 0;
  /// In this cycle.
  std::uint32_t best_bid = none;
};

struct Channel {
  /// The first buffer whose head waits for one of its VCs to be released.
  VcIndex parked = none;
  std::uint8_t flit_line = 0;
  bool slow = false;
};

/// All of a packet that is needed where it goes straight on.
struct Head {
  /// The VCs that it may take, counted from its router's first. None while it has options.
  std::uint32_t first_vc = 0;
  std::uint16_t vc_count = 0;
  /// How often the routing has promised to repeat the last hop.
  std::uint16_t repeats = 0;
  Flits length = 0;
  /// The packet behind it in the buffer that holds its tail, or the next unused record.
  PacketIndex behind = none;
};

enum class Stage : std::uint8_t { last_leg, first_leg, needs_legs, planned };

struct alignas(64) Packet {
  Draw draw;
  std::uint64_t tag = 0;
  /// The end of the leg that it is on.
  RouterId target{};
  HostId from{};
  HostId to{};

  /// While it has options: their record, if it has one.
  std::uint32_t undecided = none;
  /// Both include the hops that are promised.
  std::uint32_t hops = 0;
  std::uint16_t global_hops = 0;
  RouteState state = 0;
  RouteState last_leg_state = 0;
  /// Of the last hop.
  VcClass vc_class = any_vc_class;
  std::uint16_t port = 0;
  Stage stage = Stage::last_leg;
};

/// A packet's hold on the path through one router.
struct alignas(32) Worm {
  VcIndex in;
  VcIndex out;
  ChannelIndex input;
  ChannelIndex output;
  /// Of the flits that remain, those that have moved but are not yet in the Books. While it is alone no other
  /// worm reads its entries there, so it settles only once it has company, or ends.
  Flits unsettled;
  Flits remaining;
  PacketIndex packet;
  std::uint8_t input_vc;
  std::uint8_t credit_line;
  std::uint8_t flit_line;
  bool ejects;
};

using Worms = std::span<Worm* const>;

/// A worm's priorities at the two stages of the switch allocator.
struct SwitchBid {
  Arbiter* input;
  Arbiter* output;
  std::uint32_t at_input;
  std::uint32_t at_output;
};

/// What an input chooses among: an output, and then one of its own VCs.
constexpr std::uint32_t request(ChannelIndex output, std::uint32_t input_vc) {
  return (output << 8U) | (input_vc & 0xffU);
}

/// What a flit changes by crossing the switch.
struct Books {
  std::int32_t* flits;
  std::int32_t* credits;
  Arbiter* inputs;
  Arbiter* outputs;

  /// At least one of its flits has moved.
  void settle(Worm& worm) const {
    const Worm moved = worm;
    worm.unsettled = 0;
    worm.remaining = moved.remaining - moved.unsettled;
    flits[moved.in] -= static_cast<std::int32_t>(moved.unsettled);
    credits[moved.out] -= static_cast<std::int32_t>(moved.unsettled);
    move_pointers(moved);
  }
  void move_pointers(const Worm& worm) const {
    inputs[worm.input].next = request(worm.output + 1, worm.input_vc + 1);
    outputs[worm.output].next = worm.input + 1;
  }
};

struct Source {
  ChannelIndex channel;
  std::uint32_t port;
  PacketIndex packet;
  VcIndex vc;
  Flits remaining;
  TrafficClass traffic_class;
};

struct Bid {
  PacketIndex packet;
  VcIndex in;
  VcIndex wanted;
  std::uint32_t priority;
};

/// A packet's time if it met no other; kept only where some link is slow.
struct Pace {
  Cycles head_arrival = 0;
  double period = 1;
};

/// A hop on one lane, with the VCs that it may take and the free places that it needs there.
struct Option {
  VcIndex first;
  std::int32_t room;
  std::uint16_t count;
  std::uint16_t port;
  VcClass vc_class;
  RouteState state;
  bool escape;
  /// Under the safety rule: whether it must leave a buffer to safe packets.
  bool must_spare;
};

/// A head that has found none of its options open.
struct Undecided {
  std::vector<Option> options;
  VcIndex in;
  /// While it sleeps: the next at its router, and bit vc % 64 for each VC that could wake it.
  std::uint32_t next_asleep;
  std::uint64_t watched;
};

/// A flit that has crossed the switch ahead of its link.
struct Queued {
  VcIndex vc;
  /// The packet that it completes by reaching the host, or `none`.
  PacketIndex delivers;
  std::uint32_t next;
};

struct OutputQueue {
  std::uint32_t front = none;
  std::uint32_t back = 0;
};

static_assert(sizeof(Packet) == 64 && sizeof(Vc) == 32 && sizeof(Worm) == 32 && sizeof(Head) == 16);

}  // namespace torfly::flit
