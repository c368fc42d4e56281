#include "analysis/collective_bound.hpp"

#include <algorithm>
#include <vector>

#include "analysis/least_latency.hpp"

namespace torfly {
namespace {

/// Rounds until `count` hold something, when each holder reaches `fanout` more in a round.
std::uint32_t rounds_to_reach(std::uint64_t count, std::uint64_t fanout) {
  std::uint32_t rounds = 0;
  for (std::uint64_t reached = 1; reached < count; reached *= fanout + 1) ++rounds;
  return rounds;
}

/// A schedule may cut or join its messages to reach any regime.
Nanoseconds least_startup(const Machine& machine) {
  if (machine.host.regimes.empty()) return machine.host.startup;
  return std::ranges::min(machine.host.regimes, {}, &Regime::startup).startup;
}

/// The ranks on one side of a cut, and what joins them to the rest, each way.
struct Side {
  double ranks = 0;
  bool has_root = false;
  double links = 0;
  Bandwidth capacity;
  /// In a rearrangement, the blocks that leave it. As many enter.
  double leaving = 0;

  void add(Bandwidth link) {
    ++links;
    capacity += link;
  }
};

class Bounder {
 public:
  Bounder(const Machine& machine, const Collective& collective, const BlockSizes& sizes)
      : machine_(&machine), collective_(collective), sizes_(&sizes) {}

  CollectiveBound compute() {
    const Machine& machine = *machine_;
    const std::uint32_t ranks = collective_.ranks;
    if (ranks == 1 || (rearranges() && std::ranges::is_sorted(*collective_.destinations)))
      return {.steps = 0};
    const std::uint32_t degree = cross_routers();
    for (const Cut& cut : machine.topology->cuts()) cross_cut(cut);

    const std::uint32_t local_ports = machine.topology->hosts_per_router() - (machine.host.ranks > 1 ? 0 : 1);
    const std::uint32_t ports = machine.host.ports.value_or(degree + local_ports);
    cross({.ranks = most_on_a_host(),
           .has_root = true,
           .capacity = machine.port_bandwidth() * ports,
           .leaving = most_leaving_a_host()});
    raise(farthest_pair(ports));
    // Each block has one destination, so nothing has to spread.
    if (rearranges()) {
      if (machine.ranks_per_router() == 1) bound_.steps = 1;
      return bound_;
    }

    // Receiving costs no start-up, so nothing has to spread when all data goes to one rank.
    if (collective_.op != Operation::gather && collective_.op != Operation::reduce) {
      raise(least_startup(machine) * rounds_to_reach(ranks, ports));
    }
    if (collective_.op == Operation::allreduce) add_up_everywhere(ports);
    if (machine.ranks_per_router() == 1) bound_.steps = rounds_to_reach(ranks, degree);
    return bound_;
  }

 private:
  void raise(Nanoseconds time) { bound_.time = std::max(bound_.time, time); }

  bool rearranges() const { return collective_.op == Operation::rearrange; }
  Rank destination(Rank block) const { return (*collective_.destinations)[raw(block)]; }

  /// The blocks of a rearrangement that start on the router and end outside the set.
  template <class Inside>
  double leaving(RouterId router, const Inside& inside) const {
    double blocks = 0;
    for (std::uint32_t slot = 0; rearranges() && slot < machine_->ranks_on(router); ++slot)
      blocks += inside(machine_->router_of(destination(machine_->rank_on(router, slot)))) ? 0 : 1;
    return blocks;
  }

  /// A mapping may leave every host short of `host.ranks`.
  double most_on_a_host() const {
    if (!machine_->mapping) return machine_->host.ranks;
    std::vector<std::uint32_t> ranks(machine_->topology->host_count());
    for (const HostId host : machine_->mapping->hosts()) ++ranks[raw(host)];
    return std::ranges::max(ranks);
  }

  double most_leaving_a_host() const {
    if (!rearranges()) return 0;
    std::vector<std::uint32_t> blocks(machine_->topology->host_count());
    for (const Rank rank : Each<Rank>{collective_.ranks}) {
      const HostId host = machine_->host_of(rank);
      blocks[raw(host)] += machine_->host_of(destination(rank)) == host ? 0 : 1;
    }
    return std::ranges::max(blocks);
  }

  /// The blocks that must enter a set of ranks from outside.
  double blocks_entering(double inside, bool has_root) const {
    const double all = collective_.ranks;
    switch (collective_.op) {
      case Operation::broadcast:
        return has_root ? 0 : 1;
      case Operation::scatter:
        return has_root ? 0 : inside;
      case Operation::gather:
        return has_root ? all - inside : 0;
      case Operation::allgather:
        return all - inside;
      case Operation::alltoall:
        return inside * (all - inside);
      case Operation::reduce:
        return has_root ? all : 0;
      case Operation::reduce_scatter:
        return inside;
      case Operation::allreduce:
        return all;
      case Operation::barrier:
      case Operation::rearrange:
        break;
    }
    return 0;
  }

  void cross(const Side& side) {
    const double outside = collective_.ranks - side.ranks;
    if (outside == 0 || side.ranks == 0) return;
    const double blocks = std::max(
        {side.leaving, blocks_entering(side.ranks, side.has_root), blocks_entering(outside, !side.has_root)});
    const auto all = static_cast<double>(collective_.block_count());
    const Bytes bytes = sizes_->least_of(blocks);
    raise(bytes / side.capacity);
    if (side.links == 0) return;
    const double volume = collective_.size.value > 0 ? bytes / collective_.size
                                                     : blocks / (is_reduction(collective_.op) ? all : 1);
    bound_.volume = std::max(bound_.volume, volume / side.links);
  }

  /// For every one of n parties to learn a sum, each element takes 2(n - 1) trips between them.
  void add_up_everywhere(std::uint32_t ports) {
    const Machine& machine = *machine_;
    const double vector = collective_.size.value > 0 ? sizes_->all_blocks() / collective_.size : 1;
    if (populated_ < 2) return;
    bound_.volume = std::max(bound_.volume, vector * 2 * (populated_ - 1) / whole_.links);
    const Bytes bytes = sizes_->all_blocks() * (2 * (populated_ - 1));
    raise(bytes / std::min(whole_.capacity, machine.port_bandwidth() * ports *
                                                (populated_ * machine.topology->hosts_per_router())));
  }

  /// Returns the largest degree.
  std::uint32_t cross_routers() {
    double degree = 0;
    for (const RouterId router : Each<RouterId>{machine_->topology->router_count()}) {
      Side side{static_cast<double>(machine_->ranks_on(router)),
                router == machine_->router_of(collective_.root)};
      machine_->topology->for_each_working_link_from(router, [&](const Link& link) {
        side.add(machine_->bandwidth(link));
        whole_.add(machine_->bandwidth(link));
      });
      if (side.ranks == 0) continue;
      ++populated_;
      side.leaving = leaving(router, [&](RouterId other) { return other == router; });
      cross(side);
      degree = std::max(degree, side.links);
    }
    return static_cast<std::uint32_t>(degree);
  }

  void cross_cut(const Cut& inside) {
    Side side{.has_root = inside(machine_->router_of(collective_.root))};
    for (const RouterId router : Each<RouterId>{machine_->topology->router_count()}) {
      if (!inside(router)) continue;
      side.ranks += machine_->ranks_on(router);
      side.leaving += leaving(router, inside);
      machine_->topology->for_each_working_link_from(router, [&](const Link& link) {
        if (!inside(link.to)) side.add(machine_->bandwidth(link));
      });
    }
    cross(side);
  }

  /// Of a rearrangement's longest trip, over the network as built and at its quickest link's latency.
  Nanoseconds longest_trip() const {
    const Machine& machine = *machine_;
    const Topology& topology = *machine.topology;
    std::uint32_t hops = 0;
    for (const Rank rank : Each<Rank>{collective_.ranks})
      hops = std::max(hops, topology.distance(machine.router_of(rank), machine.router_of(destination(rank))));
    Nanoseconds link = machine.local.latency;
    for (const Port port : Each<Port>{topology.radix()})
      link = std::min(link, machine.spec(topology.kind(port)).latency);
    return machine.latency({}) + (link + machine.router.delay) * hops;
  }

  /// Between the farthest two ranks that must communicate.
  Nanoseconds longest_latency() const {
    if (rearranges()) return longest_trip();
    const Machine& machine = *machine_;
    std::vector<RouterId> sources;
    if (!has_root(collective_.op)) sources = machine.topology->outermost_routers();
    std::erase_if(sources, [&](RouterId router) { return machine.ranks_on(router) == 0; });
    if (sources.empty()) sources.push_back(machine.router_of(collective_.root));
    return farthest_latency(machine, sources);
  }

  Nanoseconds farthest_pair(std::uint32_t ports) const {
    const Machine& machine = *machine_;
    const bool whole_vector = collective_.op == Operation::reduce || collective_.op == Operation::allreduce;
    const Bytes data = whole_vector ? sizes_->all_blocks() : sizes_->smallest_block();
    // A few bytes, spread over the ports, take less time than the flit that an empty message is charged.
    const Bytes least =
        sizes_->all_blocks().value == 0 ? machine.router.flit : std::min(machine.router.flit, data / ports);
    return least_startup(machine) + longest_latency() + least / machine.port_bandwidth();
  }

  const Machine* machine_;
  Collective collective_;
  const BlockSizes* sizes_;
  CollectiveBound bound_;
  /// The routers that have ranks, and all working links.
  double populated_ = 0;
  Side whole_;
};

}  // namespace

CollectiveBound bound_of(const Machine& machine, const Collective& collective, const BlockSizes& sizes) {
  return Bounder(machine, collective, sizes).compute();
}

}  // namespace torfly
