#include "path_oracle.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <optional>

namespace torfly::test {
namespace {

double chance_of(const Machine& machine, const Path& path, RouterId target, Waits& waits) {
  double chance = 1;
  RouteState state = 0;
  std::optional<Waits::Channel> held;
  for (const LinkId id : path) {
    const Link link = machine.topology->link(id);
    std::vector<Hop> hops;
    machine.routing->next_hops(link.from, target, state, hops);
    double total = 0;
    for (const Hop& hop : hops) total += hop.probability;
    EXPECT_NEAR(total, 1, 1e-12);
    const auto hop = std::ranges::find(hops, link.port, &Hop::port);
    if (hop == hops.end()) return 0;
    EXPECT_LT(hop->vc_class, machine.routing->traits().vc_classes);
    if (held) waits.after[*held].insert({id, hop->vc_class});
    held = {id, hop->vc_class};
    state = hop->state;
    chance *= hop->probability;
  }
  return chance;
}

}  // namespace

PathOracle::PathOracle(const Topology& topology) : topology_(&topology) {
  const std::uint32_t count = topology.router_count();
  hops_.assign(count, std::vector(count, count));
  topology.for_each_working_link([&](const Link& link) { hops_[raw(link.from)][raw(link.to)] = 1; });
  for (std::uint32_t via = 0; via < count; ++via) {
    hops_[via][via] = 0;
    for (std::vector<std::uint32_t>& row : hops_) {
      for (std::uint32_t to = 0; to < count; ++to) row[to] = std::min(row[to], row[via] + hops_[via][to]);
    }
  }
}

std::vector<Path> PathOracle::paths(RouterId from, RouterId to) const {
  if (from == to) return {Path()};
  std::vector<Path> found;
  topology_->for_each_working_link_from(from, [&](const Link& link) {
    if (distance(link.to, to) >= distance(from, to)) return;
    for (Path& rest : paths(link.to, to)) {
      rest.insert(rest.begin(), link.id);
      found.push_back(std::move(rest));
    }
  });
  return found;
}

bool Waits::has_cycle() const {
  auto left = after;
  const auto can_finish = [&](const auto& entry) {
    return std::ranges::none_of(entry.second, [&](const Channel& next) { return left.contains(next); });
  };
  while (std::erase_if(left, can_finish) > 0) {
  }
  return !left.empty();
}

void expect_all_shortest_paths(const Machine& machine) {
  const Topology& topology = *machine.topology;
  const PathOracle oracle(topology);
  Waits waits;
  std::uint32_t diameter = 0;
  for (const RouterId from : Each<RouterId>{topology.router_count()}) {
    for (const RouterId to : Each<RouterId>{topology.router_count()}) {
      if (!topology.works(from) || !topology.works(to)) continue;
      diameter = std::max(diameter, oracle.distance(from, to));
      const std::vector<Path> paths = oracle.paths(from, to);
      for (const Path& path : paths) {
        ASSERT_NEAR(chance_of(machine, path, to, waits) * static_cast<double>(paths.size()), 1, 1e-12)
            << topology.name();
      }
    }
  }
  EXPECT_FALSE(waits.has_cycle()) << topology.name();
  EXPECT_LE(machine.routing->traits().vc_classes, 1 + (diameter / 2)) << topology.name();
}

void expect_cables_and_distances(const Topology& topology) {
  SCOPED_TRACE(topology.name());
  topology.for_each_link([&](const Link& link) {
    const Link back = topology.link(link.to, link.far_port);
    EXPECT_TRUE(back.to == link.from && back.far_port == link.port);
    EXPECT_EQ(topology.link_between(link.from, link.to, topology.lane(link)).id, link.id);
  });
  const PathOracle oracle(topology);
  for (const RouterId from : Each<RouterId>{topology.router_count()}) {
    for (const RouterId to : Each<RouterId>{topology.router_count()})
      ASSERT_EQ(topology.distance(from, to), oracle.distance(from, to));
  }
}

void expect_safe_classes(const Topology& topology) {
  Waits waits;
  topology.for_each_link([&](const Link& link) {
    topology.for_each_link_from(link.to, [&](const Link& next) {
      for (VcClass held = 0; held < 4; ++held)
        waits.after[{link.id, held}].insert({next.id, topology.class_after(link, next, held)});
    });
  });
  EXPECT_FALSE(waits.has_cycle()) << topology.name();
}

}  // namespace torfly::test
