#include "analysis/path_count.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <utility>

namespace torfly {
namespace {

using Arc = RouteGraph::Arc;
using Vertex = RouteGraph::Vertex;

/// Where several arcs take one link, the paths go on from all their ends together.
class JointCounter {
 public:
  JointCounter(const RouteGraph& graph, const std::vector<double>& paths) : graph_(&graph), paths_(&paths) {}

  /// Every vertex that it leads to has been counted.
  double paths_from(Vertex vertex) {
    // Paths can be millions of links long, so this keeps its own stack.
    while (true) {
      const double sum =
          sum_over_links(pending_.empty() ? std::span(&vertex, 1) : std::span(pending_.back()));
      if (!unknown_.empty()) {
        std::ranges::move(unknown_, std::back_inserter(pending_));
        unknown_.clear();
      } else if (pending_.empty()) {
        return sum;
      } else {
        known_.emplace(std::move(pending_.back()), sum);
        pending_.pop_back();
      }
    }
  }

 private:
  /// Vertices of one router, in ascending order.
  using Place = std::vector<Vertex>;

  /// The sum lacks the places that it adds to `unknown_`.
  double sum_over_links(std::span<const Vertex> place) {
    exits_.clear();
    for (const Vertex vertex : place) {
      for (const Arc& arc : graph_->arcs_from(vertex)) exits_.emplace_back(arc.link, arc.to);
    }
    if (exits_.empty()) return 1;
    std::ranges::sort(exits_);
    exits_.erase(std::unique(exits_.begin(), exits_.end()), exits_.end());
    double sum = 0;
    for (std::size_t i = 0; i < exits_.size();) {
      next_.clear();
      for (const LinkId link = exits_[i].first; i < exits_.size() && exits_[i].first == link; ++i)
        next_.push_back(exits_[i].second);
      if (next_.size() == 1) {
        sum += (*paths_)[next_.front()];
      } else if (const auto entry = known_.find(next_); entry != known_.end()) {
        sum += entry->second;
      } else {
        unknown_.push_back(next_);
      }
    }
    return sum;
  }

  const RouteGraph* graph_;
  const std::vector<double>* paths_;
  std::map<Place, double> known_;
  std::vector<Place> pending_;
  std::vector<Place> unknown_;
  std::vector<std::pair<LinkId, Vertex>> exits_;
  Place next_;
};

}  // namespace

void count_paths(const RouteGraph& graph, std::span<const Arc> arcs, std::vector<double>& paths) {
  paths.assign(graph.size(), 1);
  JointCounter joint(graph, paths);
  while (!arcs.empty()) {
    const Vertex vertex = arcs.back().from;
    const std::span<const Arc> own = graph.arcs_from(vertex);
    arcs = arcs.first(arcs.size() - own.size());
    const bool links_differ = std::ranges::adjacent_find(own, std::greater_equal(), &Arc::link) == own.end();
    if (links_differ) {
      paths[vertex] = 0;
      for (const Arc& arc : std::views::reverse(own)) paths[vertex] += paths[arc.to];
    } else {
      paths[vertex] = joint.paths_from(vertex);
    }
  }
}

}  // namespace torfly
