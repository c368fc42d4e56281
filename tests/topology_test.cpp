#include <map>

#include "route_oracle.hpp"
#include "support.hpp"
#include "torfly/dragonfly.hpp"
#include "torfly/grid.hpp"

namespace torfly::test {
namespace {

std::vector<std::uint32_t> neighbors(const Topology& topology, std::uint32_t router) {
  std::vector<std::uint32_t> found;
  topology.for_each_link_from(RouterId{router}, [&](const Link& link) { found.push_back(raw(link.to)); });
  return found;
}

TEST(Grid, NumbersNodesWithTheLastCoordinateFastest) {
  const Grid torus({4, 6}, true);
  EXPECT_EQ(torus.router_count(), 24U);
  EXPECT_EQ(neighbors(torus, 0), (std::vector<std::uint32_t>{6, 18, 1, 5}));
  EXPECT_EQ(neighbors(Grid({4, 6}, false), 5), (std::vector<std::uint32_t>{11, 4}));
}

TEST(Grid, SideOfTwoHasTwoCablesAndSideOfOneNone) {
  EXPECT_EQ(neighbors(Grid({1, 2}, true), 0), (std::vector<std::uint32_t>{1, 1}));
  EXPECT_EQ(neighbors(Grid({1, 2}, false), 0), (std::vector<std::uint32_t>{1}));
  EXPECT_EQ(neighbors(Grid({2, 2, 2, 2, 2, 2, 2, 3}, true), 7).size(), 16U);
}

TEST(Dragonfly, WiringsLeadWhereTheirDefinitionsSay) {
  const auto groups_reached = [](Dragonfly::Wiring wiring) {
    const Dragonfly dragonfly({1, 3, 2, 7, wiring});
    std::vector<std::uint32_t> groups;
    for (std::uint32_t router = 6; router < 9; ++router) {
      for (const std::uint32_t next : neighbors(dragonfly, router)) {
        if (next / 3 != 2) groups.push_back(next / 3);
      }
    }
    return groups;
  };
  EXPECT_EQ(groups_reached(Dragonfly::Wiring::absolute), (std::vector<std::uint32_t>{0, 1, 3, 4, 5, 6}));
  EXPECT_EQ(groups_reached(Dragonfly::Wiring::relative), (std::vector<std::uint32_t>{3, 4, 5, 6, 0, 1}));
  EXPECT_EQ(groups_reached(Dragonfly::Wiring::circulant), (std::vector<std::uint32_t>{3, 1, 4, 0, 5, 6}));
}

TEST(Dragonfly, FewerGroupsGetEqualBundlesOfGlobalLinks) {
  for (std::uint32_t groups = 2; groups <= 9; ++groups) {
    const Dragonfly dragonfly({1, 4, 2, groups, Dragonfly::Wiring::circulant});
    std::map<std::pair<GroupId, GroupId>, std::uint32_t> links;
    dragonfly.for_each_link([&](const Link& link) {
      if (link.kind == LinkKind::global)
        ++links[{dragonfly.group_of(link.from), dragonfly.group_of(link.to)}];
    });
    EXPECT_EQ(links.size(), groups * (groups - 1));
    for (const auto& [pair, count] : links) EXPECT_EQ(count, 8 / (groups - 1));
  }
}

TEST(Topology, CablesRunBothWaysAndDistancesMatchBruteForce) {
  check_property(150, [] { expect_cables_and_distances(*machine_of(pick_topology()).topology); });
}

TEST(Routing, EveryPathArrivesPromptlyAndNoChannelsWaitInACycle) {
  check_property(120, [] {
    std::string yaml = pick_topology();
    if (yaml.find("dragonfly") == std::string::npos) {
      yaml +=
          "routing: " + pick({"dor", "dor", "udr", "udr-clear"}) + "\nprocessors: {name: random, count: 1}";
    }
    const Machine machine = machine_of(yaml);
    const Topology& topology = *machine.topology;
    for (const RouterId from : Each<RouterId>{topology.router_count()}) {
      for (const RouterId to : Each<RouterId>{topology.router_count()}) {
        // Minimal dragonfly routing passes up paths over two global links.
        const std::uint32_t shortest = topology.distance(from, to);
        const std::uint32_t most = topology.default_routing() == "minimal" && shortest == 2 ? 3 : shortest;
        double total = 0;
        for_each_route(machine, from, to, [&](const Route& route, double chance) {
          EXPECT_LE(route.size(), most);
          for (const auto& [link, vc_class] : route)
            EXPECT_LT(vc_class, machine.routing->traits().vc_classes);
          total += chance;
        });
        EXPECT_NEAR(total, 1, 1e-12);
      }
    }
    EXPECT_FALSE(waits_by_enumeration(machine).has_cycle()) << topology.name();
  });
}

TEST(Topology, ClassesForArbitraryRoutesNeverFormACycle) {
  check_property(40, [] { expect_safe_classes(*machine_of(pick_topology()).topology); });
}

}  // namespace
}  // namespace torfly::test
