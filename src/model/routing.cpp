#include "torfly/routing.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace torfly {
namespace {

/// Hops key their draws by state, so this stays clear of every state.
constexpr std::uint64_t legs_item = std::uint64_t{1} << 16U;

}  // namespace

std::size_t Routing::select(RouterId at, std::span<const Hop> open, const Queues& queues, Draw draw) const {
  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < open.size(); ++i) {
    const double used = queues.used_credits(at, open[i].port) + draw.of(i).fraction();
    best = used < least ? i : best;
    least = std::min(least, used);
  }
  return best;
}

void LeggedRouting::refuse_undeclared_selection() {
  throw std::logic_error("the routing chooses legs by_queues, so its traits must say selects_legs");
}

void require_oblivious(const Routing& routing, std::string_view who) {
  if (!routing.traits().adaptive()) return;
  throw NotApplicable("routing",
                      fmt::format("adapts to the queues, and {} has none; use an oblivious routing, "
                                  "or a traffic or collective study with model: flit",
                                  who));
}

void refuse_dead_end(RouterId at, RouterId target) {
  throw NotApplicable(
      "routing",
      fmt::format("has no route from node {} to node {}; use routing: shortest-path", raw(at), raw(target)));
}

Parameter ties_parameter() {
  return {.name = "ties",
          .type = ParameterType::choice,
          .help = "Which way an offset of half a torus side goes: either with equal chance, or always up",
          .fallback = "split",
          .words = {"split", "plus"}};
}

Legs HopChooser::draw_legs(RouterId from, RouterId to, Draw packet, RouteState state,
                           const Queues& queues) const {
  if (from == to && !routing_->traits().detours_within_router) return {};
  Choices choices(packet.of(raw(from)).of(legs_item), queues);
  const Legs legs = legged_->legs(from, to, state, choices);
  if (choices.read_queues() && !routing_->traits().selects_legs) LeggedRouting::refuse_undeclared_selection();
  return legs;
}

std::optional<Port> HopChooser::first_port(RouterId from, RouterId to, Draw packet) {
  const Legs planned = legs(from, to, packet);
  if (planned.detours_from(from)) return choose(from, planned.waypoint, planned.to_waypoint, packet).port;
  if (from == to) return std::nullopt;
  return choose(from, to, planned.to_target, packet).port;
}

const Hop& HopChooser::pick(RouterId at, RouterId target, Draw draw) const {
  if (hops_.empty()) refuse_dead_end(at, target);
  if (routing_->traits().selects_hops) return hops_[draw.below(static_cast<std::uint32_t>(hops_.size()))];
  double left = draw.fraction();
  for (const Hop& hop : hops_) {
    left -= hop.probability;
    if (left < 0) return hop;
  }
  return hops_.back();
}

}  // namespace torfly
