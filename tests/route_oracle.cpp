#include "route_oracle.hpp"

#include <gtest/gtest.h>

namespace torfly::test {
namespace {

struct Walker {
  const Machine& machine;
  RouterId target;
  const std::function<void(const Route&, double)>& visit;
  Route route;

  void plan(RouterId at, RouteState state, double chance) {
    const LeggedRouting* legged = machine.routing->legged();
    if (legged == nullptr || (at == target && !legged->traits().detours_within_router))
      return walk(at, {}, state, chance);
    Choices choices;
    legged->for_each_legs(at, target, state, choices, [&](const Legs& legs, double share) {
      walk(at, legs, legs.waypoint != no_router ? legs.to_waypoint : legs.to_target, chance * share);
    });
  }

  void walk(RouterId at, const Legs& legs, RouteState state, double chance, const Hop* promise = nullptr) {
    if (at == legs.waypoint) return walk(at, {}, legs.to_target, chance);
    if (legs.waypoint == no_router && at == target) return visit(route, chance);
    if ((state & replan) != 0) return plan(at, state, chance);
    std::vector<Hop> hops;
    machine.routing->next_hops(at, legs.waypoint != no_router ? legs.waypoint : target, state, hops);
    if (promise != nullptr) {
      ASSERT_EQ(hops.size(), 1U);
      EXPECT_TRUE(hops[0].port == promise->port && hops[0].vc_class == promise->vc_class &&
                  hops[0].state == promise->state && hops[0].repeats + 1 == promise->repeats);
    }
    for (const Hop& hop : hops) {
      const Link link = machine.topology->link(at, hop.port);
      route.emplace_back(link.id, hop.vc_class);
      walk(link.to, legs, hop.state, chance * hop.probability, hop.repeats > 0 ? &hop : nullptr);
      route.pop_back();
    }
  }
};

}  // namespace

void for_each_route(const Machine& machine, RouterId from, RouterId to,
                    const std::function<void(const Route&, double)>& visit) {
  Walker{machine, to, visit}.plan(from, 0, 1);
}

std::vector<double> loads_by_enumeration(const Machine& machine, const Pattern& pattern) {
  std::vector<double> loads(machine.topology->link_slots());
  for (const Demand& demand : pattern.demands) {
    for (std::uint32_t to = raw(demand.first); to < demand.end(); ++to) {
      for_each_route(machine, machine.router_of(demand.source), machine.router_of(Rank{to}),
                     [&](const Route& route, double chance) {
                       for (const auto& [link, vc_class] : route) loads[raw(link)] += demand.each * chance;
                     });
    }
  }
  return loads;
}

Waits waits_by_enumeration(const Machine& machine) {
  Waits waits;
  const Each<RouterId> routers{machine.topology->router_count()};
  for (const RouterId from : routers) {
    for (const RouterId to : routers) {
      for_each_route(machine, from, to, [&](const Route& route, double /*chance*/) {
        for (std::size_t i = 1; i < route.size(); ++i) waits.after[route[i - 1]].insert(route[i]);
      });
    }
  }
  return waits;
}

}  // namespace torfly::test
