#include <algorithm>

#include "rings.hpp"

namespace torfly {
namespace {

/// The state is 1 + 2·dimension + class, because a packet keeps its class throughout a dimension.
class DimensionOrder final : public Routing {
 public:
  DimensionOrder(const Grid& grid, bool splits_ties)
      : Routing({.vc_classes = ring_classes(grid),
                 .states = static_cast<RouteState>(1 + (2 * grid.sides().size())),
                 .translation_invariant = grid.wraps(),
                 .minimal = true,
                 .proved = true}),
        grid_(&grid),
        splits_ties_(splits_ties) {}

  void next_hops(RouterId at, RouterId target, RouteState state, std::vector<Hop>& hops) const override {
    const std::size_t dimension = grid_->first_difference(at, target);
    const std::uint32_t here = grid_->coordinate(at, dimension);
    const std::uint32_t there = grid_->coordinate(target, dimension);
    // Selections rather than branches, since nothing here is predictable.
    const std::uint32_t above = here > there ? 1 : 0;
    if (!grid_->wraps()) {
      hops.push_back({.port = Grid::port(dimension, static_cast<Direction>(above)),
                      .repeats = std::max(here, there) - std::min(here, there) - 1});
      return;
    }
    const auto first_state = static_cast<RouteState>(1 + (2 * dimension));
    const auto next_state = static_cast<RouteState>(std::max<std::uint32_t>(state, first_state) +
                                                    (above & (state < first_state ? 1U : 0U)));
    const std::uint32_t side = grid_->sides()[dimension];
    const std::uint32_t ahead = there - here + (above * side);
    Hop hop{Grid::port(dimension, static_cast<Direction>(2 * ahead > side)),
            static_cast<VcClass>(next_state - first_state), next_state, 1, std::min(ahead, side - ahead) - 1};
    if (2 * ahead == side && splits_ties_ && grid_->has_two_ways(dimension)) {
      hop.probability = 0.5;
      hops.push_back(hop);
      hop.port = Grid::port(dimension, Direction::minus);
    }
    hops.emplace_back() = hop;
  }

 private:
  const Grid* grid_;
  bool splits_ties_;
};

std::shared_ptr<const Routing> build(const Topology& topology, const Arguments& arguments) {
  return std::make_shared<DimensionOrder>(require_grid(topology), arguments.is("ties", "split"));
}

const Registration<RoutingFactory> registration{
    {.name = "dor",
     .help =
         "Dimension order: the first dimension first, the shorter way round. On entering a ring, a packet "
         "takes the upper VC class if its coordinate is above the destination's, and keeps it for that ring.",
     .source = "As BookSim 2 implements it",
     .limits = "Tori (2 VCs) and meshes (1 VC)",
     .parameters = {ties_parameter()}},
    {build}};

}  // namespace
}  // namespace torfly
