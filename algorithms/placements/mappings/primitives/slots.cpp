#include "slots.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "torfly/dragonfly.hpp"
#include "torfly/grid.hpp"

namespace torfly::mappings {
namespace {

SlotShape shape_of_routers(const Topology& topology, const std::vector<RouterId>& routers) {
  const auto count = static_cast<std::uint32_t>(routers.size());
  if (const Grid* grid = topology.coordinate_grid()) {
    Sides box;
    std::size_t volume = 1;
    for (std::size_t dimension = 0; dimension < grid->sides().size(); ++dimension) {
      std::set<std::uint32_t> used;
      for (const RouterId router : routers) used.insert(grid->coordinate(router, dimension));
      volume *= box.emplace_back(static_cast<std::uint32_t>(used.size()));
    }
    if (volume == count) return {box, box.size()};
  } else if (const auto* dragonfly = dynamic_cast<const Dragonfly*>(&topology)) {
    std::map<GroupId, std::uint32_t> members;
    for (const RouterId router : routers) ++members[dragonfly->group_of(router)];
    const auto groups = static_cast<std::uint32_t>(members.size());
    if (groups > 0 &&
        std::ranges::all_of(members, [&](const auto& group) { return group.second * groups == count; })) {
      return {{groups, count / groups}};
    }
  }
  return {{count}};
}

}  // namespace

std::vector<HostId> hosts_of(const Machine& machine, const Slots& slots) {
  std::vector<HostId> hosts(slots.size());
  std::ranges::transform(slots, hosts.begin(), [&](Slot slot) { return machine.host_of(Rank{slot}); });
  return hosts;
}

SlotShape shape_of(const Machine& machine) {
  std::vector<RouterId> routers;
  for (Slot slot = 0; slot < machine.rank_count(); slot += machine.ranks_per_router())
    routers.push_back(machine.router_of(Rank{slot}));
  SlotShape shape = shape_of_routers(*machine.topology, routers);
  shape.levels.push_back(machine.topology->hosts_per_router());
  shape.levels.push_back(machine.host.ranks);
  return shape;
}

}  // namespace torfly::mappings
