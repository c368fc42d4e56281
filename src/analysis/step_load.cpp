#include "analysis/step_load.hpp"

#include <algorithm>
#include <utility>

namespace torfly {

void StepLoad::Uses::add(std::size_t resource, Nanoseconds busy, Nanoseconds rest, double volume) {
  Use& use = by_resource[resource];
  if (use.messages++ == 0) {
    touched.push_back(resource);
    use.least_rest = rest;
  }
  use.busy += busy;
  use.least_rest = std::min(use.least_rest, rest);
  use.volume += volume;
  busiest = std::max(busiest, use.busy);
}

void StepLoad::Uses::repeat(const Uses& first) {
  for (std::size_t start = 0; start < by_resource.size(); start += first.by_resource.size()) {
    for (const std::size_t resource : first.touched)
      by_resource[touched.emplace_back(start + resource)] = first.by_resource[resource];
  }
  busiest = first.busiest;
}

bool StepLoad::Uses::finish(Totals& totals) {
  bool shared = false;
  for (const std::size_t resource : touched) {
    const Use use = std::exchange(by_resource[resource], {});
    totals.time = std::max(totals.time, use.busy + use.least_rest);
    totals.volume = std::max(totals.volume, use.volume);
    shared = shared || use.messages > 1;
  }
  touched.clear();
  busiest = {};
  return shared;
}

StepLoad::StepLoad(const Machine& machine, const RankGrid* fold) : machine_(&machine), fold_(fold) {
  const Topology& topology = *machine.topology;
  const std::size_t routers = fold != nullptr ? fold->cell().size() : topology.router_count();
  links_.by_resource.resize(routers * topology.radix());
  sending_.by_resource.resize(routers * topology.hosts_per_router() * machine.ports_per_host());
  receiving_.by_resource.resize(sending_.by_resource.size());
}

double StepLoad::memory(const Machine& machine) {
  const double ports = 2.0 * machine.topology->host_count() * machine.ports_per_host();
  return (machine.topology->link_slots() + ports) * (sizeof(Use) + sizeof(std::size_t));
}

std::size_t StepLoad::first_port(Rank rank) const {
  const std::size_t host = fold_ != nullptr ? fold_->place_in_cell(rank) : raw(machine_->host_of(rank));
  return host * machine_->ports_per_host();
}

// Numbered ports take messages in schedule order, each as it becomes free.
std::size_t StepLoad::sending_port(const Transfer& transfer, PathTracer& tracer) const {
  const std::size_t first = first_port(transfer.from);
  if (machine_->all_port()) return first + raw(tracer.exit_port(transfer));
  std::size_t soonest = first;
  for (std::size_t port = first + 1; port < first + machine_->ports_per_host(); ++port) {
    if (sending_.by_resource[port].busy < sending_.by_resource[soonest].busy) soonest = port;
  }
  return soonest;
}

void StepLoad::add(const Transfer& transfer, std::span<const Link> path, PathTracer& tracer) {
  const Machine& machine = *machine_;
  const Bytes bytes = machine.on_the_wire(transfer.bytes);
  const Nanoseconds latency = machine.latency(path);
  const Regime regime = machine.regime(transfer.bytes);
  const Nanoseconds startup = regime.startup;
  totals_.time = std::max(totals_.time, machine.lone_time(path, transfer.bytes));
  ++totals_.messages;
  for (const Link& link : path) {
    const std::uint32_t resource =
        fold_ != nullptr
            ? (fold_->place_in_cell(Rank{raw(link.from)}) * machine.topology->radix()) + raw(link.port)
            : raw(link.id);
    links_.add(resource, bytes / machine.bandwidth(link), startup + latency, transfer.volume);
  }

  const Nanoseconds in_port = bytes / machine.port_bandwidth();
  const Nanoseconds leaving = regime.rate ? std::max(in_port, bytes / *regime.rate) : in_port;
  sending_.add(sending_port(transfer, tracer), startup + leaving, latency);
  const std::size_t receiver = first_port(transfer.to);
  if (machine.all_port()) {
    receiving_.add(receiver + raw(tracer.entry_port(transfer, path)), in_port, startup + latency);
  } else {
    receiving_.add(receiver, in_port / machine.ports_per_host(), startup + latency);
  }
}

void StepLoad::unfold(StepLoad& folded) {
  links_.repeat(folded.links_);
  sending_.repeat(folded.sending_);
  receiving_.repeat(folded.receiving_);
  totals_.time = folded.totals_.time;
  totals_.messages = folded.finish().messages;
}

Nanoseconds StepLoad::at_least() const {
  return std::max({totals_.time, links_.busiest, sending_.busiest, receiving_.busiest});
}

StepLoad::Totals StepLoad::finish() {
  totals_.shares_links = links_.finish(totals_);
  totals_.shares_ports = sending_.finish(totals_);
  totals_.shares_ports = receiving_.finish(totals_) || totals_.shares_ports;
  if (fold_ != nullptr) totals_.messages *= fold_->size() / fold_->cell().size();
  return std::exchange(totals_, {});
}

}  // namespace torfly
