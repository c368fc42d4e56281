// The fixed part of the flit model: how channels are numbered, and their timing in cycles.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/flit/period.hpp"
#include "torfly/machine.hpp"

namespace torfly {

/// A link, a lane of a fast link, or one direction of a host port.
using ChannelIndex = std::uint32_t;

enum class TrafficClass : std::uint8_t { process, io };

/// Whether I/O shares the network with process traffic, and on what terms. It has VCs of its own on either.
enum class Sharing : std::uint8_t { process_only, equal, process_first };

constexpr std::uint32_t traffic_classes(Sharing sharing) {
  return sharing == Sharing::process_only ? 1 : 2;
}

/// Each router owns `stride()` consecutive channels: its links, then its hosts' ejection and injection ports,
/// and then those of its collective engine, if it has one.
class Fabric {
 public:
  enum class Role : std::uint8_t { link, ejection, injection };
  struct Slot {
    Role role = Role::link;
    Port port{};
    /// From winning the switch, or leaving the host, to the far end.
    Cycles flight = 1;
    /// From leaving the buffer at the far end to a usable credit.
    Cycles credit_return = 1;
    /// Without faults: over a cycle on a slow global link.
    Period period;
    bool of_engine = false;
  };

  /// The machine is in whole cycles, and its `vcs` is set. They are shared out among the traffic classes, and
  /// each share by the scheme. Only bubble flow control needs to know the longest packet.
  Fabric(const Machine& machine, const VcScheme& scheme, Sharing sharing = Sharing::process_only,
         Flits longest_packet = 1, bool has_engines = false);

  /// `router.buffer`, or else 8 flits or the longest credit loop.
  static Flits buffer_of(const Machine& machine);

  const Machine& machine() const { return machine_; }
  Sharing sharing() const { return sharing_; }
  std::uint32_t vcs() const { return vcs_; }
  Flits buffer() const { return buffer_; }
  Flits longest_packet() const { return longest_packet_; }
  /// What is in force for a traffic class, on the VCs that it has.
  const VcScheme& scheme(TrafficClass traffic_class) const { return schemes_[raw(traffic_class)]; }
  std::uint32_t speedup() const { return machine_.router.speedup; }
  /// A head's set-up, in rounds of allocation and in the whole cycles that those fill.
  Cycles setup_rounds() const { return setup_rounds_; }
  Cycles setup() const { return setup_; }
  std::uint32_t stride() const { return stride_; }
  std::uint32_t channel_count() const { return stride() * machine_.topology->router_count(); }
  const std::vector<Slot>& slots() const { return slots_; }
  const Slot& slot(ChannelIndex channel) const { return slots_[channel % stride()]; }

  Period period(ChannelIndex channel) const {
    return periods_.empty() ? slot(channel).period : periods_[channel];
  }

  /// A link faster than a flit a cycle is several lanes, each at most that fast.
  IndexRange lanes(RouterId router, Port port) const {
    const IndexRange local = lanes_[raw(port)];
    const ChannelIndex first = (raw(router) * stride()) + local.first;
    return {first, local.count == 1 || lanes_in_use_.empty() ? local.count : lanes_in_use_[first]};
  }
  bool is_built_of_lanes(Port port) const { return lanes_[raw(port)].count > 1; }
  /// A host's ports in one direction.
  IndexRange ports(HostId host, RouterId router, Role role) const {
    const std::uint32_t position = raw(host) - (raw(router) * hosts_per_router_);
    const std::uint32_t first = role == Role::ejection ? first_ejection_ : first_injection_;
    return {(raw(router) * stride()) + first + (position * host_ports_), host_ports_};
  }
  /// Those of all hosts, in one direction.
  std::uint32_t port_count() const { return machine_.topology->host_count() * host_ports_; }
  /// Packets name the engines' ports as if they were further hosts.
  HostId engine(RouterId router, Port port) const {
    return HostId{hosts_ + (raw(router) * engine_ports_) + raw(port)};
  }
  bool is_engine(HostId end) const { return raw(end) >= hosts_; }
  std::uint32_t engine_port_number(HostId end) const { return raw(end) - hosts_; }
  std::uint32_t engine_port_count() const { return machine_.topology->router_count() * engine_ports_; }
  ChannelIndex engine_channel(HostId end, Role role) const {
    const std::uint32_t number = engine_port_number(end);
    const std::uint32_t from_the_end = role == Role::ejection ? 2 * engine_ports_ : engine_ports_;
    return (((number / engine_ports_) + 1) * stride()) - from_the_end + (number % engine_ports_);
  }
  IndexRange vcs_of(TrafficClass traffic_class, VcClass vc_class = any_vc_class) const {
    return class_vcs_[static_cast<VcClass>(vc_class + 1)][raw(traffic_class)];
  }

  /// The link that a link channel belongs to.
  Link link(ChannelIndex channel) const {
    return machine_.topology->link(RouterId{channel / stride()}, slot(channel).port);
  }
  /// On an all-port host, the port that receives what came to the router over `arrival`.
  HostPort entry_port(ChannelIndex arrival) const;

 private:
  void share_out_vcs(const VcScheme& scheme);
  void slow_down_links();

  Machine machine_;
  Sharing sharing_;
  std::uint32_t vcs_;
  Flits buffer_;
  Flits longest_packet_;
  std::array<VcScheme, 2> schemes_;
  Cycles setup_rounds_;
  Cycles setup_;
  std::uint32_t host_ports_;
  std::uint32_t hosts_per_router_;
  std::uint32_t hosts_;
  /// Of each router.
  std::uint32_t engine_ports_;
  std::uint32_t stride_ = 0;
  std::uint32_t first_ejection_ = 0;
  std::uint32_t first_injection_ = 0;
  std::vector<Slot> slots_;
  std::vector<IndexRange> lanes_;
  /// By channel, where faults slow some links.
  std::vector<Period> periods_;
  /// Likewise, at each link's first lane.
  std::vector<std::uint8_t> lanes_in_use_;
  /// By routing class, after `any_vc_class`, which wraps round to the first place; then by traffic class.
  std::vector<std::array<IndexRange, 2>> class_vcs_;
};

}  // namespace torfly
