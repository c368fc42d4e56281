#include "analysis/cut_load.hpp"

#include <algorithm>
#include <vector>

#include "analysis/receipts.hpp"
#include "analysis/slab_load.hpp"

namespace torfly {
namespace {

double cut_load(const Machine& machine, const Pattern& pattern, const Cut& inside) {
  std::vector<std::uint32_t> inside_before{0};
  for (const Rank rank : Each<Rank>{machine.rank_count()}) {
    inside_before.push_back(inside_before.back() + (inside(machine.router_of(rank)) ? 1 : 0));
  }
  long double leaving = 0;
  long double entering = 0;
  for (const Demand& demand : pattern.demands) {
    const std::uint32_t receivers_inside = inside_before[demand.end()] - inside_before[raw(demand.first)];
    if (inside(machine.router_of(demand.source))) {
      leaving += demand.each * (demand.count - receivers_inside);
    } else {
      entering += demand.each * receivers_inside;
    }
  }
  double links = 0;
  machine.topology->for_each_working_link([&](const Link& link) {
    links += inside(link.from) && !inside(link.to) ? 1 / machine.topology->slowdown(link) : 0;
  });
  // Faults can leave nothing on one side.
  return links > 0 ? static_cast<double>(std::max(leaving, entering)) / links : 0;
}

}  // namespace

double heaviest_router_load(const Machine& machine, const Pattern& pattern) {
  std::vector<double> leaving(machine.topology->router_count());
  std::vector<long double> entering(leaving.size());
  for (const Demand& demand : pattern.demands) {
    const RouterId router = machine.router_of(demand.source);
    const std::uint32_t local = local_receivers(machine, demand);
    entering[raw(router)] -= demand.each * local;
    leaving[raw(router)] += demand.each * (demand.count - local);
  }
  const std::vector<long double> received = received_by_rank(pattern.demands, machine.rank_count());
  for (const Rank rank : Each<Rank>{machine.rank_count()})
    entering[raw(machine.router_of(rank))] += received[raw(rank)];
  double heaviest = 0;
  for (std::uint32_t router = 0; router < leaving.size(); ++router) {
    double degree = 0;
    machine.topology->for_each_working_link_from(
        RouterId{router}, [&](const Link& link) { degree += 1 / machine.topology->slowdown(link); });
    if (degree > 0)
      heaviest =
          std::max(heaviest, std::max(leaving[router], static_cast<double>(entering[router])) / degree);
  }
  // With nothing leaving any router, what is left of the running sums is rounding.
  return std::ranges::max(leaving) > 0 ? heaviest : 0;
}

double heaviest_cut_load(const Machine& machine, const Pattern& pattern) {
  double heaviest = 0;
  // Ranks that do not fill the grid in order can crowd anywhere, so more than its halves are worth trying.
  const auto* grid = machine.mapping ? dynamic_cast<const Grid*>(machine.topology.get()) : nullptr;
  for (const std::size_t dimension :
       grid != nullptr ? grid->linked_dimensions() : std::vector<std::size_t>()) {
    constexpr std::uint32_t longest_side = 2048;
    if (grid->sides()[dimension] > longest_side) continue;
    heaviest = std::max(heaviest, heaviest_slab_load(machine, pattern, *grid, dimension));
  }
  for (const Cut& cut : machine.topology->cuts())
    heaviest = std::max(heaviest, cut_load(machine, pattern, cut));
  return heaviest;
}

}  // namespace torfly
