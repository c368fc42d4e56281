#include "analysis/slab_load.hpp"

#include <algorithm>
#include <vector>

#include "analysis/receipts.hpp"

namespace torfly {
namespace {

using Matrix = std::vector<std::vector<long double>>;

/// By the sender's layer, and then the receiver's.
Matrix traffic_between_layers(const Machine& machine, const Pattern& pattern, const Grid& grid,
                              std::size_t dimension) {
  const std::uint32_t side = grid.sides()[dimension];
  std::vector<std::uint32_t> layer_of;
  for (const Rank rank : Each<Rank>{machine.rank_count()})
    layer_of.push_back(grid.coordinate(machine.router_of(rank), dimension));
  Matrix traffic(side, std::vector<long double>(side));
  std::vector<std::vector<Demand>> wide(side);
  for (const Demand& demand : pattern.demands) {
    const std::uint32_t from = layer_of[raw(demand.source)];
    if (demand.count == 1) traffic[from][layer_of[raw(demand.first)]] += demand.each;
    if (demand.count > 1) wide[from].push_back(demand);
  }
  for (std::uint32_t from = 0; from < side; ++from) {
    if (wide[from].empty()) continue;
    const std::vector<long double> received = received_by_rank(wide[from], machine.rank_count());
    for (std::size_t rank = 0; rank < layer_of.size(); ++rank)
      traffic[from][layer_of[rank]] += received[rank];
  }
  return traffic;
}

}  // namespace

double heaviest_slab_load(const Machine& machine, const Pattern& pattern, const Grid& grid,
                          std::size_t dimension) {
  const std::uint32_t side = grid.sides()[dimension];
  std::vector<double> links_after(side);
  for (const RouterId router : Each<RouterId>{grid.router_count()}) {
    const Link link = grid.link(router, Grid::port(dimension, Direction::plus));
    if (grid.works(link)) links_after[grid.coordinate(router, dimension)] += 1 / grid.slowdown(link);
  }
  const Matrix traffic = traffic_between_layers(machine, pattern, grid, dimension);
  std::vector<long double> sent(side);
  std::vector<long double> received(side);
  for (std::uint32_t from = 0; from < side; ++from) {
    for (std::uint32_t to = 0; to < side; ++to) {
      sent[from] += traffic[from][to];
      received[to] += traffic[from][to];
    }
  }

  // A slab that wraps round is the rest of one that does not, so those need no turn of their own.
  long double heaviest = 0;
  // By layer: its traffic, both ways, with the layers from `first` up to itself.
  std::vector<long double> with_earlier(side);
  for (std::uint32_t first = side; first-- > 0;) {
    long double leaving = 0;
    long double entering = 0;
    for (std::uint32_t last = first; last < side && last - first + 1 < side; ++last) {
      with_earlier[last] += traffic[first][last] + (last > first ? traffic[last][first] : 0);
      leaving += sent[last] - with_earlier[last];
      entering += received[last] - with_earlier[last];
      const double links = links_after[last] + links_after[(first + side - 1) % side];
      if (links > 0) heaviest = std::max(heaviest, std::max(leaving, entering) / links);
    }
  }
  return static_cast<double>(heaviest);
}

}  // namespace torfly
