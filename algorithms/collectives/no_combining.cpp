#include <algorithm>
#include <set>
#include <utility>

#include "primitives/every_rank.hpp"
#include "primitives/matching.hpp"
#include "torfly/compose.hpp"
#include "torfly/grid.hpp"

namespace torfly {
namespace {

/// Grows a tree from router 0 that uses each direction at most once in a step, so that its translates never
/// meet.
class TreeGrower {
 public:
  explicit TreeGrower(const Grid& torus)
      : torus_(&torus), informed_(torus.router_count()), reachable_(torus.radix()) {
    inform(RouterId{0});
  }

  std::vector<Step> grow() {
    std::vector<Step> steps;
    for (std::vector<Target> targets = nearest_targets(); !targets.empty(); targets = nearest_targets()) {
      GrowingMatching matching;
      for (std::size_t i = 0; i < targets.size() && matching.taken().size() < torus_->radix(); ++i) {
        std::vector<std::uint32_t> directions;
        for (std::uint32_t port = 0; port < torus_->radix(); ++port) {
          if (reachable_[port].contains(targets[i])) directions.push_back(port);
        }
        matching.add(directions);
      }
      Step& step = steps.emplace_back();
      for (const auto& [port, seeker] : matching.taken()) {
        const RouterId target = targets[seeker].second;
        step.send(Rank{raw(torus_->link(target, Port{port ^ 1U}).to)}, Rank{raw(target)})
            .along(Port{port})
            .carrying(0);
        inform(target);
      }
    }
    return steps;
  }

 private:
  /// With its distance from router 0, by which it sorts.
  using Target = std::pair<std::uint32_t, RouterId>;

  Target target(RouterId router) const { return {torus_->distance(RouterId{0}, router), router}; }

  void inform(RouterId router) {
    informed_[raw(router)] = true;
    for (std::set<Target>& targets : reachable_) targets.erase(target(router));
    torus_->for_each_link_from(router, [&](const Link& link) {
      if (!informed_[raw(link.to)]) reachable_[raw(link.port)].insert(target(link.to));
    });
  }

  /// No direction has to look further than there are directions.
  std::vector<Target> nearest_targets() const {
    std::set<Target> nearest;
    for (const std::set<Target>& targets : reachable_) {
      nearest.insert(targets.begin(), std::ranges::next(targets.begin(), torus_->radix(), targets.end()));
    }
    return {nearest.begin(), nearest.end()};
  }

  const Grid* torus_;
  std::vector<bool> informed_;
  /// By port: the routers that it leads to from an informed one.
  std::vector<std::set<Target>> reachable_;
};

Schedule build(const Machine& machine, const Collective& collective, const Arguments& /*arguments*/) {
  const Grid& torus = require_torus(*machine.topology);
  // Every step informs a router, and steps that stay empty cost nothing.
  Schedule tree = stored_schedule(torus.router_count() - 1, [&torus] { return TreeGrower(torus).grow(); });
  return through_router_leaders(from_every_rank(std::make_shared<RankGrid>(torus.sides()), collective.op,
                                                [tree](Rank) { return tree; }),
                                machine, collective);
}

const Registration<CollectiveFactory> registration{
    {.name = "no-combining",
     .help = "Every message is one block over one link. All nodes run translates of one tree, grown by "
             "matching directions to new nodes, nearest first. In the cases tried it takes the fewest steps "
             "possible: ceil((N - 1) / 2d), or the diameter if that is more.",
     .source = "Reconstruction of Šoch and Tvrdík, 1999, from its abstract; theirs also needs only three "
               "buffers a node",
     .limits = "Tori"},
    {{Operation::allgather}, build}};

}  // namespace
}  // namespace torfly
