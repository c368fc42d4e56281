#include "load_meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace torfly::mappings {
namespace {

constexpr std::uint64_t most_routes = std::uint64_t{1} << 20U;
constexpr std::size_t most_shares = std::size_t{1} << 22U;
/// The background takes a pass over the network for each router.
constexpr std::uint32_t most_routers_with_background = 1U << 13U;

}  // namespace

bool Score::beats(const Score& other) const {
  if (blocked != other.blocked) return other.blocked;
  // Equal loads differ by the order in which they were added up.
  if (std::abs(max - other.max) > 1e-13 * other.max) return max < other.max;
  return crowding < other.crowding * (1 - 1e-9);
}

LoadMeter::LoadMeter(const Machine& machine, const RankGraph& graph)
    : machine_(&machine),
      graph_(&graph),
      route_graph_(*machine.topology, *machine.routing),
      background_(machine.topology->link_slots()) {
  const Topology& topology = *machine.topology;
  const std::uint64_t routers = topology.router_count();
  routes_.resize(std::min(most_routes, std::bit_ceil(routers * routers)));
  // Where not all pairs fit, an odd multiplier scatters those of neighbouring routers.
  row_ = routers * routers <= most_routes ? routers : 0x9e3779b1;
  for (const Rank rank : Each<Rank>{machine.rank_count()}) routers_.push_back(machine.router_of(rank));
  topology.for_each_link([&](const Link& link) {
    if (!topology.works(link)) failed_.push_back(link.id);
  });
  if (graph.background() > 0) spread_background();
}

double LoadMeter::weight(LinkId link) const {
  if (std::ranges::binary_search(failed_, link)) return 16;
  const Topology& topology = *machine_->topology;
  return topology.has_slow_links() ? topology.slowdown(topology.link(link)) : 1;
}

void LoadMeter::spread_background() {
  if (machine_->topology->router_count() > most_routers_with_background) {
    throw NotApplicable(
        fmt::format("is limited to {} routers where every rank sends to every other; use blocked, or a file",
                    most_routers_with_background));
  }
  if (machine_->routing->legged() != nullptr || machine_->routing->traits().adaptive()) {
    throw NotApplicable(
        "needs an oblivious routing without waypoints where every rank sends to every other; use blocked, or "
        "a file");
  }
  const std::uint32_t each = machine_->ranks_per_router();
  std::vector<RouteGraph::Start> starts;
  for (Slot slot = 0; slot < routers_.size(); slot += each)
    starts.push_back({routers_[slot], 0, graph_->background() * each * each});
  for (const RouteGraph::Start& target : starts)
    route_graph_.push(starts, target.router,
                      [&](LinkId link, double share) { background_[raw(link)] += share; });
  machine_->topology->for_each_working_link(
      [&](const Link& link) { background_[raw(link.id)] *= weight(link.id); });
}

LoadMeter::Route LoadMeter::trace(RouterId from, RouterId to, std::uint64_t pair) {
  if (shares_.size() > most_shares) {
    shares_.clear();
    std::ranges::fill(routes_, Route{});
  }
  const auto first = static_cast<std::uint32_t>(shares_.size());
  route_graph_.for_each_share(from, to, [&](LinkId link, double share) {
    shares_.push_back({link, share * weight(link)});
  });
  const auto count = static_cast<std::uint32_t>(shares_.size() - first);
  charge(30 + (std::size_t{12} * count));
  return {pair, first, count};
}

std::optional<std::vector<double>> LoadMeter::loads(const Slots& slots, double ceiling) {
  std::vector<double> loads = background_;
  charge(loads.size() + slots.size());
  for (const Rank rank : Each<Rank>{graph_->rank_count()}) {
    for (const RankGraph::Partner& partner : graph_->partners(rank)) {
      if (partner.sent == 0) continue;
      for (const Share& share : route(router_of(slots[raw(rank)]), router_of(slots[raw(partner.rank)]))) {
        if ((loads[raw(share.link)] += share.amount * partner.sent) > ceiling) return std::nullopt;
      }
    }
    charge(graph_->partners(rank).size());
  }
  return loads;
}

Score LoadMeter::score(const std::vector<double>& loads) const {
  Score score{.blocked = std::ranges::any_of(failed_, [&](LinkId link) { return loads[raw(link)] > 0; })};
  for (const double load : loads) score.max = std::max(score.max, load);
  if (score.max == 0) return score;
  for (const double load : loads) score.crowding += squared(load / score.max, 2);
  return score;
}

}  // namespace torfly::mappings
