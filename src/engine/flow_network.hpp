// The flow model: SimGrid shares the links max-min fairly, along our routes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/fair_shares.hpp"
#include "engine/network.hpp"
#include "engine/slab.hpp"

namespace torfly {

class FlowNetwork final : public Network {
 public:
  enum class Solving : std::uint8_t {
    /// The solver gets only the flows that a change reaches.
    affected_flows,
    /// SimGrid runs every flow by itself. The other is tested against this.
    all_flows,
  };

  FlowNetwork(const Machine& machine, Simulator& simulator, Solving solving = Solving::affected_flows);

  /// What it and SimGrid hold for the machine with every port sending, in bytes.
  static double memory(const Machine& machine);

  Ticks ticks(Nanoseconds time) const override { return time.value; }
  Nanoseconds time(Ticks ticks) const override { return {ticks}; }
  bool caps_rates() const override { return true; }
  void transmit(const Transfer& transfer, HostPort port, MessageTag message) override;
  void relay(RouterId at, Port port, Bytes bytes, MessageTag packet) override;

 private:
  struct Flow {
    MessageTag message = 0;
    Nanoseconds latency;
    std::vector<PipeId> pipes;
    bool relayed = false;
    Bandwidth rate_alone;
  };

  PipeId add_pipe(double bytes_a_tick);
  std::size_t open_flow(std::span<const Link> path, MessageTag message, std::optional<Bandwidth> cap);
  void end_at(Flow& flow, HostId host, HostPort all_port_entry) const;
  void start(std::size_t index, Bytes payload);
  void drained(std::size_t index);

  const Machine* machine_;
  Simulator* simulator_;
  /// Absent under `all_flows`.
  std::optional<FairShares> shares_;
  PathTracer tracer_;
  /// A sending port carries one message at a time, so it only caps that message's rate. So does a regime.
  /// Under `all_flows` a cap is a pipe.
  std::map<Bandwidth, PipeId> caps_;
  /// By LinkId, and by host and port. A receiving port that can never be the bottleneck has none.
  std::vector<PipeId> link_pipes_;
  std::vector<std::optional<PipeId>> receiving_pipes_;
  Slab<Flow> flows_;
};

}  // namespace torfly
