#include "engine/mpi/switch_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "engine/network.hpp"
#include "torfly/distances.hpp"

namespace torfly {
namespace {

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
constexpr double most_packet_hops = 0x1p28;

void require_offered(Operation op) {
  constexpr std::array offered{Operation::broadcast, Operation::reduce, Operation::allreduce,
                               Operation::barrier};
  if (std::ranges::count(offered, op) == 0)
    throw NotApplicable("does only broadcast, reduce, allreduce and barrier; use another algorithm");
}

/// By router: the link by which the last search first came to it.
std::vector<Link> ways_in(const Topology& topology, const Distances& hops) {
  std::vector<Link> ways(topology.router_count(), Link{.to = no_router});
  for (const RouterId at : hops.reached()) {
    for (const Distances::Neighbor& next : hops.neighbors(at)) {
      Link& way = ways[raw(next.router)];
      if (!way.exists()) way = topology.link(at, next.port);
    }
  }
  return ways;
}

/// The distance to any one of `routers` is a floor under the distance to the farthest, so the router with the
/// lowest floor is tried next. On a torus floors rise slowly, but there all routers are alike.
RouterId centre_of(const Topology& topology, Distances& hops, std::span<const RouterId> routers) {
  constexpr int most_tries = 16;
  RouterId best = routers.front();
  std::uint32_t radius = Distances::unreachable;
  std::vector<std::uint32_t> floors(topology.router_count());
  RouterId next = best;
  for (int tries = 0; tries < most_tries && floors[raw(next)] < radius; ++tries) {
    hops.search_from(next);
    const RouterId far = std::ranges::max(routers, {}, [&](RouterId router) { return hops[router]; });
    if (hops[far] == Distances::unreachable) break;
    if (hops[far] < radius) best = next;
    radius = std::min(radius, hops[far]);
    hops.search_from(far);
    for (const RouterId router : Each<RouterId>{topology.router_count()})
      floors[raw(router)] = std::max(floors[raw(router)], hops[router]);
    next = RouterId{static_cast<std::uint32_t>(std::ranges::min_element(floors) - floors.begin())};
  }
  return best;
}

/// The root first, and each router after its parent.
std::vector<RouterId> on_the_way(const Topology& topology, const Distances& hops,
                                 const std::vector<Link>& way_in, std::span<const RouterId> routers) {
  std::vector<bool> needed(topology.router_count());
  needed[raw(hops.reached().front())] = true;
  for (RouterId at : routers) {
    if (hops[at] == Distances::unreachable)
      throw NotApplicable(fmt::format("finds no working path from node {} to node {}; use fewer faults",
                                      topology.router_name(hops.reached().front()),
                                      topology.router_name(at)));
    for (; !needed[raw(at)]; at = way_in[raw(at)].from) needed[raw(at)] = true;
  }
  std::vector<RouterId> kept(hops.reached().begin(), hops.reached().end());
  std::erase_if(kept, [&](RouterId router) { return !needed[raw(router)]; });
  return kept;
}

}  // namespace

SwitchTree::SwitchTree(const Machine& machine, std::uint32_t ranks_a_core, Operation op, Rank root,
                       Bytes packet)
    : op_(op), root_(root), packet_(packet), seats_(machine.rank_count()) {
  const bool goes_up = op != Operation::broadcast;
  const bool goes_down = op != Operation::reduce;
  require_offered(op);
  const Topology& topology = *machine.topology;
  std::map<HostId, std::vector<Rank>> hosts;
  for (const Rank rank : Each<Rank>{machine.rank_count()}) hosts[machine.host_of(rank)].push_back(rank);
  std::vector<RouterId> routers;
  for (const auto& [host, ranks] : hosts) routers.push_back(topology.router_of(host));
  Distances hops(topology);
  const RouterId top = has_root(op) ? machine.router_of(root) : centre_of(topology, hops, routers);
  hops.search_from(top);
  const std::vector<Link> way_in = ways_in(topology, hops);

  std::vector<NodeIndex> up(topology.router_count());
  std::vector<NodeIndex> down(topology.router_count());
  up[raw(top)] = down[raw(top)] = add_node(top);
  for (const RouterId at : on_the_way(topology, hops, way_in, routers)) {
    if (at == top) continue;
    const Link& link = way_in[raw(at)];
    if (goes_up) add_leg(up[raw(at)] = add_node(at), up[raw(link.from)], link.far_port);
    if (goes_down) add_leg(down[raw(link.from)], down[raw(at)] = add_node(at), link.port);
  }
  for (const auto& [host, ranks] : hosts) {
    const RouterId at = topology.router_of(host);
    const Port port = engine_port_for(topology, host);
    const bool of_root = host == machine.host_of(root);
    NodeIndex sender = none;
    NodeIndex receiver = none;
    if (goes_up || of_root) add_leg(sender = add_node(at, ranks), up[raw(at)], port);
    if (goes_up ? goes_down || of_root : !of_root)
      add_leg(down[raw(at)], receiver = add_node(at, ranks), port);
    for (const Rank rank : ranks) {
      seats_[raw(rank)] = {sender, gets_result(rank) && receiver != none ? receiver : sender,
                           Core{raw(rank) / ranks_a_core}};
    }
  }
}

SwitchTree::NodeIndex SwitchTree::add_node(RouterId router, const std::vector<Rank>& ranks) {
  nodes_.push_back({.router = router, .ranks = ranks});
  return static_cast<NodeIndex>(nodes_.size() - 1);
}

void SwitchTree::add_leg(NodeIndex from, NodeIndex to, Port port) {
  nodes_[from].legs_out.push_back(static_cast<std::uint32_t>(legs_.size()));
  ++nodes_[to].inputs;
  legs_.push_back({from, to, port});
}

void SwitchTree::require_feasible(Bytes size) const {
  if (const double hops = size / packet_ * static_cast<double>(legs_.size()); hops > most_packet_hops)
    throw NotApplicable(fmt::format(
        "would pass on {:.2g} packets of {} B, and the limit is 2^28; use larger ones", hops, packet_.value));
}

std::uint32_t SwitchTree::packets_in(Bytes size) const {
  return std::max(1U, static_cast<std::uint32_t>(std::ceil(size / packet_)));
}

Bytes SwitchTree::size_of_packet(Bytes size, std::uint32_t index) const {
  return std::min(packet_, size - (packet_ * index));
}

bool SwitchTree::gets_result(Rank rank) const {
  return op_ == Operation::reduce ? rank == root_ : op_ != Operation::broadcast || rank != root_;
}

}  // namespace torfly
