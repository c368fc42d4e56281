// How many different paths a routing allows.
#pragma once

#include <span>
#include <vector>

#include "torfly/route_graph.hpp"

namespace torfly {

/// By vertex: the sequences of links that lead from there to the target. Routes that differ only in their
/// states or VC classes are one path. `arcs` are those that completing the graph gave.
void count_paths(const RouteGraph& graph, std::span<const RouteGraph::Arc> arcs, std::vector<double>& paths);

}  // namespace torfly
