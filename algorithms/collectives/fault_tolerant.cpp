#include <algorithm>
#include <optional>

#include "primitives/binomial_tree.hpp"
#include "primitives/matching.hpp"
#include "primitives/moves.hpp"
#include "torfly/compose.hpp"
#include "torfly/distances.hpp"

namespace torfly {
namespace {

/// Where the faults leave a torus whole, seen along one dimension.
class Damage {
 public:
  Damage(const Grid& torus, std::size_t axis)
      : torus_(&torus), axis_(axis), planes_(torus.sides()[axis]), rings_(torus.router_count()) {
    torus.for_each_link([&](const Link& link) {
      if (torus.works(link)) return;
      const bool along = Grid::dimension_of(link.port) == axis;
      if (along) rings_[ring_of(link.from)] = true;
      if (!along || !torus.works(link.from)) planes_[torus.coordinate(link.from, axis)] = true;
    });
  }

  bool in_whole_plane(RouterId router) const { return !planes_[torus_->coordinate(router, axis_)]; }
  bool in_whole_ring(RouterId router) const { return !rings_[ring_of(router)]; }

 private:
  std::size_t ring_of(RouterId router) const {
    Grid::Offset back{};
    back.at(axis_) = -std::int64_t{torus_->coordinate(router, axis_)};
    return raw(torus_->shifted(router, back));
  }

  const Grid* torus_;
  std::size_t axis_;
  std::vector<bool> planes_;
  std::vector<bool> rings_;
};

/// Writes a broadcast in which no node sends two messages in a step, or receives twice.
class Planner {
 public:
  /// `distances` have been searched from the root.
  Planner(const Grid& torus, const Distances& distances, bool cuts_through)
      : torus_(&torus), distances_(&distances), cuts_through_(cuts_through), informed_(torus.router_count()) {
    informed_[raw(distances.reached().front())] = true;
  }

  /// To the nearest whole plane across the axis, through that plane, and along the whole rings. It does
  /// nothing and returns false if there is no such plane.
  bool use_whole_parts(std::size_t axis) {
    const Damage damage(*torus_, axis);
    const auto entry = std::ranges::find_if(distances_->reached(),
                                            [&](RouterId router) { return damage.in_whole_plane(router); });
    if (entry == distances_->reached().end()) return false;
    go_to(*entry);
    std::vector<RouterId> holders{*entry};
    for (const std::size_t dimension : torus_->linked_dimensions()) {
      if (dimension != axis) fill_rings(dimension, holders);
    }
    std::erase_if(holders, [&](RouterId router) { return !damage.in_whole_ring(router); });
    fill_rings(axis, holders);
    return true;
  }

  /// In each further step, as many of the remaining nodes as possible hear from a neighbour.
  std::vector<Step> finish() {
    std::vector<RouterId> waiting(distances_->reached().begin(), distances_->reached().end());
    while (true) {
      std::erase_if(waiting, [&](RouterId router) { return informed_[raw(router)]; });
      if (waiting.empty()) break;
      GrowingMatching matching;
      for (const RouterId router : waiting) matching.add(informed_neighbors(router));
      Step& step = steps_.emplace_back();
      for (const auto& [sender, seeker] : matching.taken()) {
        const Port back = std::ranges::find(distances_->neighbors(waiting[seeker]), RouterId{sender},
                                            &Distances::Neighbor::router)
                              ->port;
        send(RouterId{sender}, waiting[seeker], {torus_->link(waiting[seeker], back).far_port}, step);
      }
    }
    std::erase_if(steps_, [](const Step& step) { return step.size() == 0; });
    return std::move(steps_);
  }

 private:
  std::vector<std::uint32_t> informed_neighbors(RouterId router) const {
    std::vector<std::uint32_t> senders;
    for (const Distances::Neighbor& neighbor : distances_->neighbors(router)) {
      if (informed_[raw(neighbor.router)]) senders.push_back(raw(neighbor.router));
    }
    return senders;
  }

  void send(RouterId from, RouterId to, const std::vector<Port>& route, Step& step) {
    if (informed_[raw(to)]) return;
    informed_[raw(to)] = true;
    step.send(Rank{raw(from)}, Rank{raw(to)}).along(route).carrying(0);
  }

  void go_to(RouterId target) {
    const Distances& hops = *distances_;
    std::vector<Link> path;
    for (RouterId at = target; hops[at] > 0; at = path.front().from) {
      const Distances::Neighbor nearer = std::ranges::min(
          hops.neighbors(at), {}, [&](const Distances::Neighbor& one) { return hops[one.router]; });
      path.insert(path.begin(), torus_->link(nearer.router, torus_->link(at, nearer.port).far_port));
    }
    std::vector<Port> route;
    for (const Link& link : path) {
      route.push_back(link.port);
      if (!cuts_through_) send(link.from, link.to, {link.port}, steps_.emplace_back());
    }
    send(hops.reached().front(), target, route, steps_.emplace_back());
  }

  /// By halving under cut-through, and otherwise hop by hop both ways.
  void fill_rings(std::size_t dimension, std::vector<RouterId>& holders) {
    const std::int64_t side = torus_->sides()[dimension];
    const std::size_t rings = holders.size();
    const auto in_every_ring = [&](std::int64_t from, std::int64_t to) {
      const std::vector<Port> route = move_by(*torus_, {{dimension, shorter_way(to - from, side)}}).route;
      Grid::Offset sender{};
      Grid::Offset receiver{};
      sender.at(dimension) = from;
      receiver.at(dimension) = to;
      for (std::size_t ring = 0; ring < rings; ++ring) {
        holders.push_back(torus_->shifted(holders[ring], receiver));
        send(torus_->shifted(holders[ring], sender), holders.back(), route, steps_.back());
      }
    };
    for (std::size_t index = 0; cuts_through_ && index < binomial_steps(torus_->sides()[dimension]);
         ++index) {
      steps_.emplace_back();
      for_each_binomial_send(torus_->sides()[dimension], index, in_every_ring);
    }
    for (std::int64_t hop = 0; !cuts_through_ && 2 * hop < side; ++hop) {
      steps_.emplace_back();
      if (hop < side / 2) in_every_ring(hop, hop + 1);
      if (hop > 0) in_every_ring(1 - hop, -hop);
    }
  }

  const Grid* torus_;
  const Distances* distances_;
  bool cuts_through_;
  std::vector<bool> informed_;
  std::vector<Step> steps_;
};

Schedule build(const Machine& machine, const Collective& collective, const Arguments& arguments) {
  const Grid& torus = require_torus(*machine.topology);
  const bool cuts_through = arguments.is("switching", "cut-through");
  Distances distances(torus);
  distances.search_from(machine.router_of(collective.root));
  const bool damaged = torus.first_failed_link().has_value();
  std::vector<Step> best;
  for (const std::size_t axis : torus.linked_dimensions()) {
    Planner planner(torus, distances, cuts_through);
    if (!planner.use_whole_parts(axis)) continue;
    if (std::vector<Step> steps = planner.finish(); best.empty() || steps.size() < best.size())
      best = std::move(steps);
    if (!damaged) break;
  }
  const bool no_whole_plane = best.empty() && damaged;
  if (no_whole_plane) best = Planner(torus, distances, cuts_through).finish();
  Schedule schedule = stored_schedule(best.size(), [best] { return best; });
  if (no_whole_plane) schedule.remark = "faults touch every plane, so the message spreads hop by hop";
  return through_working_routers(schedule, machine, collective);
}

const Registration<CollectiveFactory> registration{
    {.name = "fault-tolerant",
     .help = "A one-port broadcast round known faults, which delivers to no node twice. It goes to a plane "
             "without faults, fills that plane and then the rings without faults that cross it, and copies "
             "sideways into the damaged rings. With up to 2d - 2 failed nodes, sides of at least 3 and one "
             "side of at least 2d - 1, it takes at most 3 steps more than the sum of ceil(log2 k) by "
             "cut-through, or d + 1 more than the sum of ceil(k/2) by store-and-forward.",
     .source = "Reconstruction of AlBdaiwi's thesis, from its abstract",
     .limits = "Tori. It delivers under any faults that leave the network connected",
     .parameters = {{.name = "switching",
                     .type = ParameterType::choice,
                     .help = "Under `store-and-forward` every message goes one hop",
                     .fallback = "cut-through",
                     .words = {"cut-through", "store-and-forward"}}}},
    {.operations = {Operation::broadcast}, .build = build, .broadcasts_by_tree = true}};

}  // namespace
}  // namespace torfly
