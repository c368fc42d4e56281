// Universal globally adaptive load balance: the minimal route against one detour, drawn by chance.
#include <optional>

#include "detours.hpp"

namespace torfly {
namespace {

enum class Sees : std::uint8_t { own_router, whole_route };

class Ugal final : public Detours {
 public:
  Ugal(const Dragonfly& dragonfly, const Arguments& arguments, Sees sees, Decides decides)
      : Detours(dragonfly, arguments.is("via", "router") ? Via::router : Via::group, decides), sees_(sees) {
    if (arguments.has("threshold")) threshold_ = arguments.number("threshold");
  }

  Legs legs(RouterId from, RouterId to, RouteState state, Choices& choices) const override {
    const Legs straight = direct(from, to, state);
    const Legs around = detour(from, to, choices);
    if (around.waypoint == no_router) return straight;
    const bool stays = choices.by_queues([&](const Queues& queues) {
      const double own = backlog(from, to, straight.to_target, queues);
      const double threshold = threshold_.value_or(queues.buffer() / 8.0);
      if (own <= threshold) return true;
      const double first = backlog(from, around.waypoint, around.to_waypoint, queues);
      return own <= first +
                        (sees_ == Sees::own_router ? first
                                                   : backlog(around.waypoint, to, around.to_target, queues)) +
                        threshold;
    });
    return stays ? straight : around;
  }

 private:
  /// Where parallel global links leave a choice, it judges by the first.
  double backlog(RouterId at, RouterId end, RouteState state, const Queues& queues) const {
    double flits = 0;
    while (at != end) {
      hops_.clear();
      next_hops(at, end, state, hops_);
      const Hop& hop = hops_.front();
      flits += queues.used_credits(at, hop.port);
      if (sees_ == Sees::own_router) break;
      flits += queues.waiting(at, hop.port);
      state = hop.state;
      at = dragonfly().link(at, hop.port).to;
    }
    return flits;
  }

  Sees sees_;
  std::optional<double> threshold_;
  mutable std::vector<Hop> hops_;
};

std::vector<Parameter> parameters() {
  return {
      {.name = "threshold",
       .type = ParameterType::number,
       .help = "T, in flits: the bias toward the minimal route. BookSim has 30",
       .derived_default = "an eighth of router.buffer"},
      {.name = "via",
       .type = ParameterType::choice,
       .help = "The detour is that of `valiant-group`, or, as in BookSim, by any router outside the source's "
               "group. That takes one more VC",
       .fallback = "group",
       .words = {"group", "router"}}};
}

RoutingFactory factory(Sees sees, Detours::Decides decides) {
  return {[=](const Topology& topology, const Arguments& arguments) {
    return std::make_shared<Ugal>(require_dragonfly(topology), arguments, sees, decides);
  }};
}

const Registration<RoutingFactory> local{
    {.name = "ugal-l",
     .help =
         "The source router draws one detour, and goes minimally if q(minimal) <= 2 q(detour) + T. q is the "
         "credits in use, over all VCs, of the route's first link. Traffic within a group is minimal.",
     .source = "Singh, 2005; Kim, Dally, Scott and Abts, 2008; the rule is BookSim 2's",
     .limits = "The flit model. Dragonflies (3 VCs)",
     .parameters = parameters()},
    factory(Sees::own_router, Detours::Decides::at_source)};

const Registration<RoutingFactory> global{
    {.name = "ugal-g",
     .help = "As `ugal-l`, but it goes minimally if Q(minimal) <= Q(detour) + T. Q adds up, over every link "
             "of the route, the credits in use and the flits of the packets that wait for it. No real router "
             "knows that much.",
     .source = "Kim, Dally, Scott and Abts, 2008, who read only the global links; the measure Q is ours",
     .limits = "The flit model. Dragonflies (3 VCs)",
     .parameters = parameters()},
    factory(Sees::whole_route, Detours::Decides::at_source)};

const Registration<RoutingFactory> progressive{
    {.name = "par",
     .help = "Progressive adaptive routing: as `ugal-l`, but a packet that has gone minimally to another "
             "router of its group decides there once more, with a new detour.",
     .source = "Jiang, Kim and Dally, 2009",
     .limits = "The flit model. Dragonflies (4 VCs)",
     .parameters = parameters()},
    factory(Sees::own_router, Detours::Decides::until_global_link)};

}  // namespace
}  // namespace torfly
