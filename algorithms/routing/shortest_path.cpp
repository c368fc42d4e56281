#include "shortest_path.hpp"

#include "torfly/dragonfly.hpp"

namespace torfly {
namespace {

std::shared_ptr<const Routing> shortest_paths(const Topology& topology, Links links) {
  const auto* grid = dynamic_cast<const Grid*>(&topology);
  if (grid != nullptr && (links == Links::as_built || !topology.first_failed_link()))
    return shortest_paths_on_grid(*grid);
  return shortest_paths_by_table(topology, links);
}

const Registration<RoutingFactory> shortest_path{
    {.name = "shortest-path",
     .help =
         "All shortest paths over the links that work are equally likely. Routers are ordered by a "
         "breadth-first search, and a packet drops a VC class wherever its path turns back in that order. On "
         "a whole torus or mesh it is `minimal`.",
     .source = "A usual baseline; the VC classes are ours",
     .limits =
         "16,384 routers, or a torus or mesh of any size without faults. At most 1 + diameter/2 VCs; on "
         "large networks, a safe estimate of up to 1 + diameter"},
    {[](const Topology& topology, const Arguments&) { return shortest_paths(topology, Links::working); }}};

const Registration<RoutingFactory> minimal{
    {.name = "minimal",
     .help = "On a dragonfly: at most one local, one global and one local hop. Among parallel global links, "
             "those that make the route shortest are equally likely. VC class 0 comes before the global "
             "link, and class 1 from it on. Elsewhere: all shortest paths of the network as built are "
             "equally likely. It does not avoid faults.",
     .source = "On dragonflies, Kim, Dally, Scott and Abts, 2008; VC classes as in BookSim 2. Elsewhere the "
               "VC classes are ours",
     .limits =
         "Dragonflies (2 VCs; 1 with a single group). Meshes of n dimensions (2^(n-1) VCs) and tori (n + 1 "
         "times that), or 1 + diameter/2 VCs if that is fewer. Graphs as for `shortest-path`"},
    {[](const Topology& topology, const Arguments&) {
      const auto* dragonfly = dynamic_cast<const Dragonfly*>(&topology);
      return dragonfly != nullptr ? minimal_routing(*dragonfly) : shortest_paths(topology, Links::as_built);
    }}};

}  // namespace
}  // namespace torfly
