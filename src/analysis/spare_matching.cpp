#include "analysis/spare_matching.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/successive_shortest_path_nonnegative_weights.hpp>
#include <utility>

namespace torfly {
namespace {

/// Boost adds up the largest value for a vertex out of reach, which would overflow a whole number.
using Cost = double;
using Arc = boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::directedS>::edge_descriptor;
using FlowGraph = boost::adjacency_list<
    boost::vecS, boost::vecS, boost::directedS, boost::no_property,
    boost::property<boost::edge_capacity_t, int,
                    boost::property<boost::edge_residual_capacity_t, int,
                                    boost::property<boost::edge_reverse_t, Arc,
                                                    boost::property<boost::edge_weight_t, Cost>>>>>;

struct Option {
  std::uint32_t hops;
  std::uint32_t spare;

  auto operator<=>(const Option&) const = default;
};
/// By failed node, nearest first.
using Options = std::vector<std::vector<Option>>;

Arc connect(FlowGraph& graph, std::size_t from, std::size_t to, Cost cost) {
  const Arc forward = add_edge(from, to, graph).first;
  const Arc back = add_edge(to, from, graph).first;
  put(boost::edge_capacity, graph, forward, 1);
  put(boost::edge_weight, graph, forward, cost);
  put(boost::edge_weight, graph, back, -cost);
  put(boost::edge_reverse, graph, forward, back);
  put(boost::edge_reverse, graph, back, forward);
  return forward;
}

/// The cheapest of the largest matchings without a move beyond `longest`, in the order of the failed nodes.
std::vector<Option> cheapest_matching(const Options& options, std::size_t spares, std::uint32_t longest) {
  const std::size_t source = options.size() + spares;
  const std::size_t sink = source + 1;
  FlowGraph graph(sink + 1);
  std::vector<std::pair<Arc, Option>> arcs;
  for (std::size_t node = 0; node < options.size(); ++node) {
    connect(graph, source, node, 0);
    for (const Option& option : options[node]) {
      if (option.hops <= longest)
        arcs.emplace_back(connect(graph, node, options.size() + option.spare, option.hops), option);
    }
  }
  for (std::size_t spare = 0; spare < spares; ++spare) connect(graph, options.size() + spare, sink, 0);
  boost::successive_shortest_path_nonnegative_weights(graph, source, sink);
  std::vector<Option> taken;
  for (const auto& [arc, option] : arcs) {
    if (get(boost::edge_residual_capacity, graph, arc) == 0) taken.push_back(option);
  }
  return taken;
}

}  // namespace

std::vector<Takeover> match_spares(Distances& distances, std::span<const RouterId> failed,
                                   std::span<const RouterId> spares) {
  Options options;
  std::uint32_t shortest = 0;
  for (const RouterId node : failed) {
    distances.search_from(node);
    std::vector<Option> all;
    for (std::uint32_t spare = 0; spare < spares.size(); ++spare)
      all.push_back({distances[spares[spare]], spare});
    // Among as many spares as there are failures, one is always free.
    std::ranges::partial_sort_copy(all, options.emplace_back(failed.size()));
    shortest = std::max(shortest, options.back().front().hops);
  }

  // Short limits make small graphs, so the limit gallops up before it is bisected.
  std::vector<Option> best;
  std::uint32_t longest = shortest;
  for (std::uint32_t step = 1;
       (best = cheapest_matching(options, spares.size(), longest)).size() < failed.size(); step *= 2) {
    shortest = longest + 1;
    longest += step;
  }
  while (shortest < longest) {
    const std::uint32_t middle = (shortest + longest) / 2;
    if (std::vector<Option> taken = cheapest_matching(options, spares.size(), middle);
        taken.size() == failed.size()) {
      best = std::move(taken);
      longest = middle;
    } else {
      shortest = middle + 1;
    }
  }
  std::vector<Takeover> moves;
  for (std::size_t node = 0; node < failed.size(); ++node)
    moves.push_back({failed[node], spares[best[node].spare], best[node].hops});
  return moves;
}

double matching_memory(double failed) {
  constexpr double bytes_an_option = 256;
  return bytes_an_option * failed * failed;
}

}  // namespace torfly
