#include "minimal_adaptive.hpp"
#include "quadrant.hpp"

namespace torfly {
namespace {

/// The state is the quadrant.
class Goal final : public LeggedRouting {
 public:
  explicit Goal(const Grid& torus)
      : LeggedRouting(escaping_traits(torus, FlowControl::credits)), torus_(&torus) {}

  Legs legs(RouterId from, RouterId to, RouteState /*state*/, Choices& choices) const override {
    return {.to_target = static_cast<RouteState>(choose_quadrant(*torus_, from, to, 0, choices))};
  }

  [[gnu::flatten]] void next_hops(RouterId at, RouterId target, RouteState state,
                                  std::vector<Hop>& hops) const override {
    add_adaptive_hops(*torus_, traits().escape_classes, at, target, hops,
                      [&](std::size_t dimension, auto visit) { visit(direction_in(state, dimension)); });
    for (Hop& hop : hops) hop.state = state;
  }

 private:
  const Grid* torus_;
};

const Registration<RoutingFactory> registration{
    {.name = "goal",
     .help = "Globally oblivious, adaptive locally: directions as in `rlb`, and then as `min-adaptive` "
             "within that quadrant.",
     .source = "Singh, Dally, Gupta and Towles, 2003",
     .limits = "The flit model. Tori (3 VCs); further VCs are adaptive"},
    {[](const Topology& topology, const Arguments&) {
      return std::make_shared<Goal>(require_torus(topology));
    }}};

}  // namespace
}  // namespace torfly
