#include "torfly/balls.hpp"

#include <algorithm>

namespace torfly {

std::span<const Balls::Member> Balls::around(RouterId centre, std::uint32_t radius) {
  for (const Member& member : members_) inside_[raw(member.router)] = 0;
  members_.assign(1, {centre, 0});
  inside_[raw(centre)] = 1;
  for (std::size_t i = 0; i < members_.size() && members_[i].hops < radius; ++i) {
    const Member from = members_[i];
    for (const Distances::Neighbor& next : links_.neighbors(from.router)) {
      if (inside_[raw(next.router)] != 0) continue;
      inside_[raw(next.router)] = 1;
      members_.push_back({next.router, from.hops + 1});
    }
  }
  return members_;
}

std::uint32_t built_ball(const Grid& grid, std::uint32_t radius) {
  // No node of a mesh has more nodes near it than the middle one.
  Grid::Offset halfway{};
  std::ranges::transform(grid.sides(), halfway.begin(), [](std::uint32_t side) { return side / 2; });
  const RouterId middle = grid.shifted(RouterId{0}, halfway);
  std::uint32_t size = 0;
  for (const RouterId router : Each<RouterId>{grid.router_count()})
    size += grid.distance(middle, router) <= radius ? 1 : 0;
  return size;
}

std::uint32_t largest_ball(const Topology& topology, const Distances& links, std::uint32_t radius) {
  constexpr std::uint64_t most_steps = 1U << 27U;
  const auto* grid = dynamic_cast<const Grid*>(&topology);
  const auto working = static_cast<std::uint32_t>(list_working_routers(topology).size());
  const std::uint32_t ceiling = grid != nullptr ? std::min(working, built_ball(*grid, radius)) : working;
  if (grid != nullptr && !topology.has_faults()) return ceiling;

  Balls balls(links, topology.router_count());
  std::uint32_t largest = 0;
  std::uint64_t steps = 0;
  for (const RouterId router : Each<RouterId>{topology.router_count()}) {
    if (largest == ceiling || steps > most_steps) return ceiling;
    const auto ball = balls.around(router, radius);
    largest = std::max(largest, static_cast<std::uint32_t>(ball.size()));
    for (const Balls::Member& member : ball)
      steps += member.hops < radius ? links.neighbors(member.router).size() : 0;
  }
  return largest;
}

std::uint32_t counting_bound(std::uint32_t nodes, std::uint32_t ball, std::uint32_t cover) {
  const std::uint64_t served = std::uint64_t{ball} - 1 + cover;
  return static_cast<std::uint32_t>(((std::uint64_t{cover} * nodes) + served - 1) / served);
}

std::vector<std::uint32_t> cover_counts(const Distances& links, std::uint32_t routers,
                                        std::span<const RouterId> resources, std::uint32_t radius) {
  std::vector<std::uint32_t> counts(routers);
  Balls balls(links, routers);
  for (const RouterId resource : resources) {
    for (const Balls::Member& member : balls.around(resource, radius)) ++counts[raw(member.router)];
  }
  return counts;
}

}  // namespace torfly
