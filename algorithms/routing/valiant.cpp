#include <utility>

#include "torfly/routing.hpp"

namespace torfly {
namespace {

Routing::Traits twice(Routing::Traits traits, const Topology& topology) {
  traits.vc_classes *= 2;
  traits.states *= 2;
  traits.minimal = false;
  traits.avoids_faults = traits.avoids_faults && !topology.first_failed_link();
  // So a host's traffic to itself counts like any other, and the loads are the same for every permutation.
  traits.detours_within_router = topology.hosts_per_router() == 1;
  return traits;
}

/// The last leg has the upper half of the classes and of the states.
class Valiant final : public LeggedRouting {
 public:
  Valiant(const Topology& topology, std::shared_ptr<const Routing> each_leg)
      : LeggedRouting(twice(each_leg->traits(), topology)),
        routers_(topology.router_count()),
        each_leg_(std::move(each_leg)) {}

  Legs legs(RouterId /*from*/, RouterId /*to*/, RouteState /*state*/, Choices& choices) const override {
    return {RouterId{choices.below(routers_)}, 0, each_leg_->traits().states};
  }
  RouterId kin(RouterId /*router*/) const override { return RouterId{0}; }

  void next_hops(RouterId at, RouterId target, RouteState state, std::vector<Hop>& hops) const override {
    const Traits& own = each_leg_->traits();
    if (state < own.states) return each_leg_->next_hops(at, target, state, hops);
    each_leg_->next_hops(at, target, state - own.states, hops);
    for (Hop& hop : hops) {
      hop.vc_class += own.vc_classes;
      hop.state += own.states;
    }
  }

 private:
  std::uint32_t routers_;
  std::shared_ptr<const Routing> each_leg_;
};

const Registration<RoutingFactory> registration{
    {.name = "valiant",
     .help = "To any router, with equal chances, and from there to the target, each leg by the topology's "
             "default routing on VCs of its own. Where a router has one host, even its traffic to itself "
             "goes that way.",
     .source = "Valiant and Brebner, 1981",
     .limits =
         "Any network. Twice the VCs of the default routing: 4 on tori and dragonflies, and 2 on meshes",
     .parameters = {ties_parameter()}},
    {[](const Topology& topology, const Arguments& arguments) {
      const RoutingFactory& usual = factories<RoutingFactory>().at(topology.default_routing());
      return std::make_shared<Valiant>(topology, usual.build(topology, arguments));
    }}};

}  // namespace
}  // namespace torfly
