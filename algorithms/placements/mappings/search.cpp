#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "../../factors.hpp"
#include "../../orders.hpp"
#include "primitives/anneal.hpp"
#include "primitives/find_grid.hpp"
#include "primitives/fold.hpp"
#include "torfly/placement.hpp"

namespace torfly::mappings {
namespace {

constexpr std::uint32_t most_ranks = 1U << 21U;
constexpr std::uint32_t most_links = 1U << 24U;
constexpr std::uint64_t most_hops = 1U << 27U;
/// At an effort of 1.
constexpr double work_a_rank = 2e6;
constexpr double most_work = 8e8;

/// For a pattern in which no grid was found: one that its rank numbers might follow.
Sides random_sides(std::uint32_t ranks, Draw draws) {
  Sides sides(1 + draws.below(4), 1);
  std::uint64_t item = 0;
  for (const std::uint32_t prime : prime_factors(ranks))
    sides[draws.of(item++).below(static_cast<std::uint32_t>(sides.size()))] *= prime;
  return sides;
}

/// However low the effort, the loads under `linear` must be added up once.
void require_few_hops(const Machine& machine, const RankGraph& graph) {
  std::uint64_t hops = 0;
  for (const Rank rank : Each<Rank>{graph.rank_count()}) {
    for (const RankGraph::Partner& partner : graph.partners(rank)) {
      if (partner.sent > 0)
        hops += machine.topology->distance(machine.router_of(rank), machine.router_of(partner.rank));
    }
  }
  if (hops > most_hops) {
    throw NotApplicable(
        fmt::format("is limited to routes of {} hops in all, and the pattern has {}; use blocked, or a file",
                    most_hops, hops));
  }
}

class Search {
 public:
  Search(const MappingSite& site, const RankGraph& graph)
      : meter_(site.machine, graph), draws_(draws_for(DrawPurpose::mapping, site.seed)) {
    offer(in_order(graph.rank_count()));
  }

  const Slots& run(Work work) {
    // How many times it can afford to add up all loads, as it has just done for `linear`.
    const Work passes = work / meter_.work();
    try_folds(work / 5);
    if (passes < 4) return best_;
    // A random start is lost work unless every rank can move many times.
    const bool from_scratch = passes > 200;
    level(best_, from_scratch ? work / 5 : work * 4 / 5, 0.01);
    if (!from_scratch || is_least()) return best_;
    const std::uint32_t ranks = meter_.graph().rank_count();
    Slots slots = shuffled(ranks, draw());
    shorten_routes(meter_, slots, {work / 4, 0.15, draw()});
    level(slots, work / 5, 0.02);
    // Short routes are not always level ones: on a dragonfly they crowd into a few global links.
    level(shuffled(ranks, draw()), work * 3 / 20, 0.2);
    return best_;
  }

 private:
  Draw draw() { return draws_.of(drawn_++); }

  /// Whether no mapping can do better. With one rank a router, all traffic crosses a link.
  bool is_least() const {
    const Machine& machine = meter_.machine();
    return score_.max <=
           (machine.ranks_per_router() > 1 ? 0 : meter_.graph().total() / machine.topology->link_slots());
  }

  /// Keeps the mapping if it is the best so far, by loads that are added up afresh.
  bool offer(const Slots& slots) {
    const bool any_will_do = best_.empty() || score_.blocked;
    const auto loads = any_will_do ? meter_.loads(slots) : meter_.loads(slots, score_.max * (1 + 1e-9));
    if (!loads) return false;
    const Score score = meter_.score(*loads);
    if (!best_.empty() && !score.beats(score_)) return false;
    best_ = slots;
    score_ = score;
    return true;
  }

  void try_folds(Work work) {
    const std::uint32_t ranks = meter_.graph().rank_count();
    const SlotShape shape = shape_of(meter_.machine());
    const std::optional<FoundGrid> grid = find_grid(meter_.graph());
    const auto sides = [&] { return grid ? grid->sides : random_sides(ranks, draw()); };
    Fold best = blocked_fold(sides(), shape);
    Fold fold = best;
    for (const Work end = meter_.work() + work; meter_.work() < end && !is_least();) {
      const Slots by_cell = slots_of(fold);
      Slots slots = by_cell;
      for (std::size_t cell = 0; grid && cell < ranks; ++cell) slots[raw(grid->ranks[cell])] = by_cell[cell];
      meter_.charge(1000 + (2 * fold.size() * ranks));
      if (offer(slots)) best = fold;
      if (draw().fraction() < 0.5) {
        const Sides next = sides();
        fold = random_fold(next, shape, draw());
      } else {
        fold = best;
        for (std::uint32_t changes = 1 + draw().below(3); changes > 0; --changes)
          fold = varied(std::move(fold), draw());
      }
    }
  }

  /// A low power moves freely, and higher ones then work on the few heaviest links.
  void level(Slots slots, Work work, double heat) {
    for (const auto& [squarings, part] : {std::pair(2, 2), std::pair(3, 4), std::pair(5, 4)}) {
      if (is_least()) return;
      offer(level_loads(meter_, slots, {work / part, heat, draw()}, squarings));
      offer(slots);
      heat = std::min(heat, 0.02);
    }
  }

  LoadMeter meter_;
  Draw draws_;
  std::uint64_t drawn_ = 0;
  Slots best_;
  Score score_;
};

std::vector<HostId> build(const MappingSite& site, const Arguments& arguments) {
  const Machine& machine = site.machine;
  const std::uint32_t ranks = machine.rank_count();
  if (ranks > most_ranks || machine.topology->link_slots() > most_links) {
    throw NotApplicable(
        fmt::format("is limited to {} ranks and {} links; use blocked, or a file", most_ranks, most_links));
  }
  Pattern pattern = site.pattern();
  if (pattern.by_position) {
    throw NotApplicable(
        "cannot change the loads of a pattern that goes by where ranks sit; use linear, or a pattern on "
        "ranks, such as halo or matrix");
  }
  const RankGraph graph(std::move(pattern), ranks);
  if (graph.total() == 0 || ranks <= machine.ranks_per_router()) return hosts_of(machine, in_order(ranks));
  require_few_hops(machine, graph);
  const double work = arguments.number("effort") * std::min(most_work, work_a_rank * ranks);
  return hosts_of(machine, Search(site, graph).run(static_cast<Work>(work)));
}

const Registration<MappingFactory> registration{
    {.name = "search",
     .help = "Looks for the least largest link load under the study's traffic.pattern and routing, by "
             "folding and annealing. It depends on the seed, and is never worse than linear.",
     .source = "Our own",
     .limits =
         "Patterns on rank numbers; 2^21 ranks, 2^23 pairs of them, 2^27 hops between those and 2^24 links",
     .parameters = {{.name = "effort",
                     .type = ParameterType::number,
                     .help = "Scales the work done; 1 takes a few seconds",
                     .fallback = "1",
                     .least = 0.001,
                     .most = 10000}}},
    {build}};

}  // namespace
}  // namespace torfly::mappings
