#include "detours.hpp"

namespace torfly {
namespace {

class ValiantGroup final : public Detours {
 public:
  explicit ValiantGroup(const Dragonfly& dragonfly) : Detours(dragonfly, Via::group, Decides::by_chance) {}

  Legs legs(RouterId from, RouterId to, RouteState state, Choices& choices) const override {
    const Legs around = detour(from, to, choices);
    return around.waypoint != no_router ? around : direct(from, to, state);
  }
};

const Registration<RoutingFactory> registration{
    {.name = "valiant-group",
     .help = "Minimally to any third group, with equal chances, and from where it enters that minimally to "
             "the target. Traffic within a group is minimal.",
     .source = "Kim, Dally, Scott and Abts, 2008",
     .limits = "Dragonflies (3 VCs)"},
    {[](const Topology& topology, const Arguments&) {
      return std::make_shared<ValiantGroup>(require_dragonfly(topology));
    }}};

}  // namespace
}  // namespace torfly
