#include "engine/flow_network.hpp"

#include <algorithm>
#include <utility>

namespace torfly {

FlowNetwork::FlowNetwork(const Machine& machine, Simulator& simulator, Solving solving)
    : machine_(&machine),
      simulator_(&simulator),
      tracer_(machine),
      link_pipes_(machine.topology->link_slots()) {
  const auto on_drained = [this](std::uint64_t index) { drained(index); };
  if (solving == Solving::all_flows) {
    simulator.on_drained(on_drained);
    caps_.emplace(machine.port_bandwidth(), simulator.add_pipe(machine.port_bandwidth().value, false));
    for (const Regime& regime : machine.host.regimes) {
      if (regime.rate) caps_.emplace(*regime.rate, simulator.add_pipe(regime.rate->value, false));
    }
  } else {
    shares_.emplace(simulator, on_drained);
  }
  const Topology& topology = *machine.topology;
  const Bandwidth port = machine.port_bandwidth();
  topology.for_each_link(
      [&](const Link& link) { link_pipes_[raw(link.id)] = add_pipe(machine.bandwidth(link).value); });
  for (std::uint32_t host = 0; host < topology.host_count(); ++host) {
    if (!machine.all_port()) {
      receiving_pipes_.emplace_back(add_pipe(port.value * machine.ports_per_host()));
      continue;
    }
    // A port for a neighbouring host hears only from that host's one port, and a link limits its own port.
    for (const Port link : Each<Port>{machine.ports_per_host()}) {
      const bool narrows = raw(link) < topology.radix() && machine.spec(topology.kind(link)).bandwidth > port;
      receiving_pipes_.push_back(narrows ? std::optional(add_pipe(port.value)) : std::nullopt);
    }
  }
}

PipeId FlowNetwork::add_pipe(double bytes_a_tick) {
  return shares_ ? shares_->add_pipe(bytes_a_tick) : simulator_->add_pipe(bytes_a_tick, true);
}

double FlowNetwork::memory(const Machine& machine) {
  constexpr double pipe_bytes = 300;
  constexpr double flow_bytes = 2500;
  const double hosts = machine.topology->host_count();
  return (pipe_bytes * (machine.topology->link_slots() + hosts)) +
         (flow_bytes * hosts * machine.ports_per_host());
}

void FlowNetwork::transmit(const Transfer& transfer, HostPort /*port*/, MessageTag message) {
  const Machine& machine = *machine_;
  const bool to_engine = ends_in_router(*machine.topology, transfer);
  const std::span<const Link> path = to_engine ? std::span<const Link>() : tracer_.path(transfer);
  const std::size_t index =
      open_flow(path, message, to_engine ? std::nullopt : machine.regime(transfer.bytes).rate);
  Flow& flow = flows_[index];
  if (to_engine) {
    flow.latency = flow.latency - machine.host.latency;
  } else {
    end_at(flow, machine.host_of(transfer.to),
           machine.all_port() ? tracer_.entry_port(transfer, path) : HostPort{});
  }
  start(index, transfer.bytes);
}

void FlowNetwork::relay(RouterId at, Port port, Bytes bytes, MessageTag packet) {
  const Topology& topology = *machine_->topology;
  const bool to_host = raw(port) >= topology.radix();
  const Link link = to_host ? Link{} : topology.link(at, port);
  const std::size_t index = open_flow({&link, to_host ? 0U : 1U}, packet, std::nullopt);
  Flow& flow = flows_[index];
  flow.relayed = true;
  flow.latency = flow.latency - (machine_->host.latency * (to_host ? 1 : 2));
  if (to_host) end_at(flow, host_at(topology, at, port), HostPort{raw(port)});
  start(index, bytes);
}

std::size_t FlowNetwork::open_flow(std::span<const Link> path, MessageTag message,
                                   std::optional<Bandwidth> cap) {
  const Machine& machine = *machine_;
  const std::size_t index = flows_.acquire();
  Flow& flow = flows_[index];
  flow.message = message;
  flow.relayed = false;
  flow.latency = machine.latency(path);
  flow.rate_alone = std::min(machine.bottleneck(path), cap.value_or(machine.port_bandwidth()));
  flow.pipes.clear();
  for (const Link& link : path) flow.pipes.push_back(link_pipes_[raw(link.id)]);
  return index;
}

void FlowNetwork::end_at(Flow& flow, HostId host, HostPort all_port_entry) const {
  std::size_t receiver = raw(host);
  if (machine_->all_port()) receiver = (receiver * machine_->ports_per_host()) + raw(all_port_entry);
  if (const std::optional<PipeId> pipe = receiving_pipes_[receiver]) flow.pipes.push_back(*pipe);
}

void FlowNetwork::start(std::size_t index, Bytes payload) {
  Flow& flow = flows_[index];
  const double bytes = machine_->on_the_wire(payload).value;
  if (shares_)
    return shares_->start(static_cast<std::uint32_t>(index), flow.pipes, flow.rate_alone.value, bytes);
  // Any other rate is that of a link on its path.
  if (const auto cap = caps_.find(flow.rate_alone); cap != caps_.end()) flow.pipes.push_back(cap->second);
  simulator_->start_flow(flow.pipes, bytes, index);
}

void FlowNetwork::drained(std::size_t index) {
  const Flow& flow = flows_[index];
  listener(flow.relayed).left(flow.message);
  listener(flow.relayed).arrives(flow.message, simulator_->now() + ticks(flow.latency));
  flows_.release(index);
}

}  // namespace torfly
