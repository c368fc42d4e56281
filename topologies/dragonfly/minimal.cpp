#include "minimal.hpp"

namespace torfly {
namespace {

class Minimal final : public Routing {
 public:
  explicit Minimal(const Dragonfly& dragonfly)
      : Routing({.vc_classes = static_cast<VcClass>(dragonfly.group_count() > 1 ? 2 : 1),
                 .states = minimal_states,
                 .injection = Injection::random,
                 .ejects_in_class = true,
                 .minimal = true,
                 .proved = true}),
        dragonfly_(&dragonfly) {}

  void next_hops(RouterId at, RouterId target, RouteState state, std::vector<Hop>& hops) const override {
    add_minimal_hops(*dragonfly_, at, target, state, hops);
  }

 private:
  const Dragonfly* dragonfly_;
};

}  // namespace

void add_minimal_hops(const Dragonfly& dragonfly, RouterId at, RouterId target, RouteState state,
                      std::vector<Hop>& hops, bool lands_on_target) {
  const GroupId here = dragonfly.group_of(at);
  const GroupId there = dragonfly.group_of(target);
  if (here == there) {
    hops.push_back({dragonfly.local_port(at, target), static_cast<VcClass>(state == in_last_group), state});
    return;
  }
  int fewest_local_hops = 2;
  for (std::uint32_t which = 0; which < dragonfly.links_per_group_pair(); ++which) {
    const Link bridge = dragonfly.global_link(here, there, which);
    const bool own = bridge.from == at;
    const int local_hops = (own ? 0 : 1) + (bridge.to == target ? 0 : 1);
    if (local_hops > fewest_local_hops || (state == at_gateway && !own) ||
        (lands_on_target && bridge.to != target))
      continue;
    if (local_hops < fewest_local_hops) hops.clear();
    fewest_local_hops = local_hops;
    hops.push_back(own ? Hop{bridge.port, 1, in_last_group}
                       : Hop{dragonfly.local_port(at, bridge.from), 0, at_gateway});
  }
  if (hops.size() == 1) return;
  for (Hop& hop : hops) hop.probability = 1.0 / static_cast<double>(hops.size());
}

std::shared_ptr<const Routing> minimal_routing(const Dragonfly& dragonfly) {
  return std::make_shared<Minimal>(dragonfly);
}

}  // namespace torfly
