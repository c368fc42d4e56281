#include "analysis/link_load.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "analysis/cut_load.hpp"
#include "analysis/legs.hpp"
#include "analysis/path_count.hpp"
#include "torfly/distances.hpp"
#include "torfly/grid.hpp"
#include "torfly/rank_grid.hpp"
#include "torfly/route_graph.hpp"

namespace torfly {
namespace {

using Arc = RouteGraph::Arc;

/// Where routes depend only on offsets, the graph toward router 0 serves every target.
struct SharedGraph {
  static constexpr RouteGraph::Vertex none = std::numeric_limits<RouteGraph::Vertex>::max();

  /// `sends` goes by router.
  SharedGraph(const Machine& machine, RouteState state, const std::vector<bool>& sends)
      : graph(*machine.topology, *machine.routing), starts(sends.size(), none) {
    graph.aim_at(RouterId{0});
    for (std::uint32_t router = 0; router < sends.size(); ++router) {
      if (sends[router]) starts[router] = graph.source(RouterId{router}, state);
    }
    arcs = graph.complete();
    count_paths(graph, arcs, paths);
    for (const Arc& arc : arcs) tails.push_back(raw(graph.router(arc.from)));
  }

  RouteGraph graph;
  /// By router: its vertex as a source.
  std::vector<RouteGraph::Vertex> starts;
  std::span<const Arc> arcs;
  std::vector<double> paths;
  /// By arc: the router that it leaves.
  std::vector<std::uint32_t> tails;
};

/// Pushes everything bound for one router, from one state, through the routing's graph at once.
class Spreader {
 public:
  Spreader(const Machine& machine, LinkLoads& loads, bool counts_paths)
      : machine_(&machine),
        topology_(machine.topology.get()),
        loads_(&loads),
        // A pair's legs are scattered over many calls, so its paths are not counted.
        counts_paths_(counts_paths && machine.routing->legged() == nullptr),
        graph_(*topology_, *machine.routing) {
    if (machine.routing->traits().translation_invariant && !topology_->has_faults())
      torus_ = std::make_unique<RankGrid>(require_grid(*topology_).sides());
  }

  void spread(RouterId target, RouteState state, std::span<const Source> sources) {
    Shortcut& shortcut = shortcuts_[state];
    const std::vector<double>& paths =
        sources.size() >= shortcut.crowd && find_shared_starts(target, state, sources, shortcut)
            ? by_shared_graph(target, sources, *shortcut.graph)
            : by_own_graph(target, state, sources, shortcut);
    for (std::size_t i = 0; i < sources.size() && counts_paths_; ++i) {
      traffic_ += sources[i].amount;
      weighted_paths_ += sources[i].amount * paths[starts_[i]];
      loads_->fewest_paths = std::min(loads_->fewest_paths, paths[starts_[i]]);
      loads_->most_paths = std::max(loads_->most_paths, paths[starts_[i]]);
    }
  }

  double mean_paths() const { return traffic_ > 0 ? static_cast<double>(weighted_paths_ / traffic_) : 0; }

 private:
  /// Past this, no further state gets a shared graph.
  static constexpr std::size_t most_arcs_held = std::size_t{1} << 21U;

  struct Shortcut {
    /// With this many sources, the shared graph is the quicker.
    std::size_t crowd = std::numeric_limits<std::size_t>::max();
    /// By offset from the target. A leg's state may make sense from some only, so they are learned from use.
    std::vector<bool> sends;
    std::unique_ptr<SharedGraph> graph;
    /// The crowds that the graph lacked a source for.
    std::uint32_t misses = 0;
  };

  template <class LinkOf>
  void push(std::span<const Source> sources, std::span<const Arc> arcs, std::size_t vertices,
            LinkOf link_of) {
    amounts_.assign(vertices, 0);
    for (std::size_t i = 0; i < sources.size(); ++i) amounts_[starts_[i]] += sources[i].amount;
    for (std::size_t i = 0; i < arcs.size(); ++i) {
      const double share = amounts_[arcs[i].from] * arcs[i].probability;
      loads_->by_link[link_of(i)] += share;
      amounts_[arcs[i].to] += share;
    }
  }

  const std::vector<double>& by_own_graph(RouterId target, RouteState state, std::span<const Source> sources,
                                          Shortcut& shortcut) {
    graph_.aim_at(target);
    starts_.clear();
    for (const Source& source : sources) starts_.push_back(graph_.source(source.router, state));
    const bool suits_all =
        machine_->routing->legged() == nullptr || graph_.size() == topology_->router_count();
    const std::span<const Arc> arcs = graph_.complete();
    push(sources, arcs, graph_.size(), [&](std::size_t i) { return raw(arcs[i].link); });
    if (counts_paths_) count_paths(graph_, arcs, paths_);
    // Following a ready graph is about ten times as quick as making one.
    if (torus_ && graph_.size() > topology_->router_count() / 8) {
      shortcut.crowd = std::min(shortcut.crowd, sources.size());
      if (suits_all || shortcut.sends.empty()) shortcut.sends.assign(torus_->size(), suits_all);
    }
    return paths_;
  }

  /// Returns whether the shared graph has them all. It is made anew only after several misses.
  bool find_shared_starts(RouterId target, RouteState state, std::span<const Source> sources,
                          Shortcut& shortcut) {
    starts_.clear();
    bool complete = shortcut.graph != nullptr;
    for (const Source& source : sources) {
      const std::uint32_t offset = raw(torus_->subtract(Rank{raw(source.router)}, Rank{raw(target)}));
      starts_.push_back(offset);
      shortcut.sends[offset] = true;
      complete = complete && shortcut.graph->starts[offset] != SharedGraph::none;
    }
    if (!complete) {
      if (shortcut.misses++ % 4 != 0 || (!shortcut.graph && arcs_held_ >= most_arcs_held)) return false;
      if (shortcut.graph) arcs_held_ -= shortcut.graph->arcs.size();
      shortcut.graph = std::make_unique<SharedGraph>(*machine_, state, shortcut.sends);
      arcs_held_ += shortcut.graph->arcs.size();
    }
    for (RouteGraph::Vertex& start : starts_) start = shortcut.graph->starts[start];
    return true;
  }

  const std::vector<double>& by_shared_graph(RouterId target, std::span<const Source> sources,
                                             const SharedGraph& shared) {
    moved_.resize(torus_->size());
    for (const Rank router : Each<Rank>{torus_->size()})
      moved_[raw(router)] = (raw(torus_->add(router, Rank{raw(target)})) - raw(router)) * topology_->radix();
    push(sources, shared.arcs, shared.graph.size(),
         [&](std::size_t i) { return raw(shared.arcs[i].link) + moved_[shared.tails[i]]; });
    return shared.paths;
  }

  const Machine* machine_;
  const Topology* topology_;
  LinkLoads* loads_;
  bool counts_paths_;
  RouteGraph graph_;
  /// Null unless routes move with their pairs.
  std::unique_ptr<RankGrid> torus_;
  /// By router: what its links' numbers gain when router 0 moves to the target in hand.
  std::vector<std::uint32_t> moved_;
  std::size_t arcs_held_ = 0;
  std::map<RouteState, Shortcut> shortcuts_;
  /// By source: its vertex.
  std::vector<RouteGraph::Vertex> starts_;
  std::vector<double> amounts_;
  std::vector<double> paths_;
  long double traffic_ = 0;
  long double weighted_paths_ = 0;
};

/// Ranks of one router that send to the same ranks load the links as one would.
Pattern joined_by_router(const Machine& machine, const Pattern& pattern) {
  Pattern joined;
  for (const Demand& demand : pattern.demands) {
    Demand* last = joined.demands.empty() ? nullptr : &joined.demands.back();
    if (last != nullptr && last->first == demand.first && last->count == demand.count &&
        machine.router_of(last->source) == machine.router_of(demand.source)) {
      last->each += demand.each;
    } else {
      joined.demands.push_back(demand);
    }
  }
  return joined;
}

/// Visits (target, its sources) for every router, or for router 0 alone where that stands for all.
template <class Visit>
void for_each_target(const Machine& machine, const Pattern& pattern, bool symmetric, Visit visit) {
  const DemandIndex demands = machine.ranks_per_router() > 1
                                  ? DemandIndex(machine, joined_by_router(machine, pattern))
                                  : DemandIndex(machine, pattern);
  std::vector<Source> sources;
  for (const RouterId target : Each<RouterId>{symmetric ? 1 : machine.topology->router_count()}) {
    list_sources(machine, demands, target, sources);
    if (!sources.empty()) visit(target, std::span<const Source>(sources));
  }
}

/// The sum of amount times shortest distance.
class DistanceSum {
 public:
  /// If it is `symmetric`, one target stands for all.
  DistanceSum(const Topology& topology, bool symmetric)
      : topology_(&topology), repeats_(symmetric ? topology.router_count() : 1) {
    if (topology.first_failed_link()) detours_.emplace(topology);
  }

  void add(RouterId target, std::span<const Source> sources) {
    if (detours_) detours_->search_from(target);
    for (const Source& source : sources)
      sum_ += source.amount *
              (detours_ ? (*detours_)[source.router] : topology_->distance(source.router, target));
  }
  double total() const { return static_cast<double>(sum_) * repeats_; }

 private:
  const Topology* topology_;
  double repeats_;
  std::optional<Distances> detours_;
  long double sum_ = 0;
};

/// Every router is a target like router 0, so a link carries what all links of its direction carry to that
/// one.
void sum_by_port(std::vector<double>& by_link, std::uint32_t radix) {
  std::vector<long double> by_port(radix);
  for (std::size_t link = 0; link < by_link.size(); ++link) by_port[link % radix] += by_link[link];
  for (std::size_t link = 0; link < by_link.size(); ++link)
    by_link[link] = static_cast<double>(by_port[link % radix]);
}

/// Fills in the links. Unless `distance` is null, it adds to that and counts the paths too.
LinkLoads spread(const Machine& machine, const Pattern& pattern, DistanceSum* distance) {
  require_oblivious(*machine.routing, "an exact analysis of loads");
  const Topology& topology = *machine.topology;
  LinkLoads loads{.by_link = std::vector<double>(topology.link_slots())};
  std::optional<RankGrid> translations;
  if (looks_the_same_everywhere(machine, pattern)) translations.emplace(require_grid(topology).sides());
  Spreader spreader(machine, loads, distance != nullptr);
  LegMerger legs(machine, std::bind_front(&Spreader::spread, &spreader),
                 translations ? &*translations : nullptr);
  for_each_target(machine, pattern, translations.has_value(),
                  [&](RouterId target, std::span<const Source> sources) {
                    if (distance != nullptr) distance->add(target, sources);
                    legs.add(target, sources);
                  });
  legs.finish();
  loads.mean_paths = spreader.mean_paths();
  if (translations) sum_by_port(loads.by_link, topology.radix());
  return loads;
}

}  // namespace

bool has_same_traffic_everywhere(const Machine& machine, const Pattern& pattern) {
  const auto* grid = dynamic_cast<const Grid*>(machine.topology.get());
  return pattern.translation_invariant && grid != nullptr && grid->wraps() && !grid->has_faults() &&
         !machine.mapping;
}

bool looks_the_same_everywhere(const Machine& machine, const Pattern& pattern) {
  return machine.routing->traits().translation_invariant && has_same_traffic_everywhere(machine, pattern);
}

std::vector<double> link_amounts(const Machine& machine, const Pattern& pattern) {
  return spread(machine, pattern, nullptr).by_link;
}

double least_max_load(const Machine& machine, const Pattern& pattern) {
  const bool symmetric = has_same_traffic_everywhere(machine, pattern);
  DistanceSum distance(*machine.topology, symmetric);
  for_each_target(machine, pattern, symmetric, std::bind_front(&DistanceSum::add, &distance));
  double capacity = 0;
  machine.topology->for_each_working_link(
      [&](const Link& link) { capacity += 1 / machine.topology->slowdown(link); });
  if (capacity == 0) return 0;
  return std::max({heaviest_router_load(machine, pattern), distance.total() / capacity,
                   heaviest_cut_load(machine, pattern)});
}

LinkLoads link_loads(const Machine& machine, const Pattern& pattern) {
  const Topology& topology = *machine.topology;
  DistanceSum distances(topology, looks_the_same_everywhere(machine, pattern));
  LinkLoads loads = spread(machine, pattern, &distances);
  const double distance = distances.total();
  double links = 0;
  double capacity = 0;
  long double total = 0;
  topology.for_each_working_link([&](const Link& link) {
    ++links;
    capacity += 1 / topology.slowdown(link);
    loads.by_link[raw(link.id)] *= topology.slowdown(link);
    total += loads.by_link[raw(link.id)];
    loads.max = std::max(loads.max, loads.by_link[raw(link.id)]);
  });
  if (links == 0) return loads;
  loads.total = static_cast<double>(total);
  loads.mean = loads.total / links;
  loads.source_bound = heaviest_router_load(machine, pattern);
  loads.mean_bound = distance / capacity;
  loads.cut_bound = heaviest_cut_load(machine, pattern);
  loads.bound = std::max({loads.source_bound, loads.mean_bound, loads.cut_bound});
  return loads;
}

double link_load_memory(const Machine& machine) {
  constexpr double router_bytes = 200;
  constexpr double rank_bytes = 4 * sizeof(Demand);
  const Topology& topology = *machine.topology;
  const double routers = topology.router_count();
  const double leg_bytes =
      machine.routing->legged() == nullptr
          ? 0
          : 2 * sizeof(Source) * std::min<double>(LegMerger::most_sources_held, routers * routers * routers);
  const double link_bytes =
      sizeof(double) + (2 * sizeof(Arc)) + (topology.has_faults() ? sizeof(Distances::Neighbor) : 0);
  return (link_bytes * topology.link_slots()) + (rank_bytes * machine.rank_count()) +
         (router_bytes * topology.router_count()) + leg_bytes;
}

}  // namespace torfly
