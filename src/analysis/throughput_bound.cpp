#include "analysis/throughput_bound.hpp"

#include <algorithm>
#include <vector>

#include "analysis/link_load.hpp"
#include "analysis/receipts.hpp"

namespace torfly {
namespace {

/// Cycles that the busiest host port needs for the pattern's amounts, taken as flits.
double port_cycles(const Machine& machine, const Pattern& pattern) {
  const Topology& topology = *machine.topology;
  std::vector<long double> sent(topology.host_count());
  std::vector<long double> within_router(topology.router_count());
  for (const Demand& demand : pattern.demands) {
    sent[raw(machine.host_of(demand.source))] += demand.each * demand.count;
    within_router[raw(machine.router_of(demand.source))] += demand.each * local_receivers(machine, demand);
  }
  const std::vector<long double> by_rank = received_by_rank(pattern.demands, machine.rank_count());
  std::vector<long double> received(sent.size());
  for (const Rank rank : Each<Rank>{machine.rank_count()})
    received[raw(machine.host_of(rank))] += by_rank[raw(rank)];
  long double cycles =
      std::max(std::ranges::max(sent), std::ranges::max(received)) / machine.ports_per_host();
  // An all-port host has just one port for each host of its own router.
  if (machine.all_port() && !machine.routing->traits().detours_within_router) {
    const double hosts = topology.hosts_per_router();
    cycles = std::max(cycles, std::ranges::max(within_router) / (hosts * hosts));
  }
  return static_cast<double>(cycles);
}

/// The same for the busiest link.
double link_cycles(const Machine& machine, const Pattern& pattern) {
  const Topology& topology = *machine.topology;
  if (machine.routing->traits().adaptive()) {
    Bandwidth fastest;
    for (const Port port : Each<Port>{topology.radix()})
      fastest = std::max(fastest, machine.spec(topology.kind(port)).bandwidth);
    return topology.radix() > 0 ? least_max_load(machine, pattern) * (machine.port_bandwidth() / fastest) : 0;
  }
  const std::vector<double> amounts = link_amounts(machine, pattern);
  double cycles = 0;
  topology.for_each_working_link([&](const Link& link) {
    cycles = std::max(cycles, amounts[raw(link.id)] * (machine.port_bandwidth() / machine.bandwidth(link)));
  });
  return cycles;
}

}  // namespace

std::optional<double> throughput_bound(const Machine& machine, const Pattern& pattern, double most_work) {
  double total = 0;
  for (const Demand& demand : pattern.demands) total += demand.each * demand.count;
  if (total == 0 || link_load_work(machine, pattern) > most_work) return std::nullopt;
  return total / machine.populated_hosts() /
         std::max(port_cycles(machine, pattern), link_cycles(machine, pattern));
}

}  // namespace torfly
