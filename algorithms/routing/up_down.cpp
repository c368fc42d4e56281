#include "down_then_up.hpp"
#include "shortest_path.hpp"

namespace torfly {
namespace {

std::shared_ptr<const Routing> build(const Topology& topology, const Arguments& arguments) {
  require_room_for_table(topology);
  std::uint32_t root = arguments.has("root") ? arguments.count("root") : 0;
  while (!arguments.has("root") && !topology.works(RouterId{root})) ++root;
  if (root >= topology.router_count() || !topology.works(RouterId{root}))
    throw NotApplicable("needs a working node of this " + topology.name() + " as its root; give another");
  Distances tree(topology);
  tree.search_from(RouterId{root});
  return down_then_up(topology, {tree.reached().begin(), tree.reached().end()}, false);
}

const Registration<RoutingFactory> registration{
    {.name = "up-down",
     .help = "Routers are ordered by a breadth-first search from the root. A route goes toward the root and "
             "then away from it, as briefly as that allows, with equal chances for the hops that keep it so.",
     .source = "Schroeder and others' Autonet, 1991",
     .limits = "Any network and faults, up to 16,384 routers (1 VC)",
     .parameters = {{.name = "root", .help = "A node's number", .derived_default = "the first that works"}}},
    {build}};

}  // namespace
}  // namespace torfly
