// Any hop that leads closer, with dimension order as the escape.
#pragma once

#include "rings.hpp"

namespace torfly {

/// The escape classes come first, and one class after them serves all other hops.
inline Routing::Traits escaping_traits(const Grid& grid, FlowControl flow_control) {
  const VcClass escapes = flow_control == FlowControl::bubble ? 1 : ring_classes(grid);
  return {.vc_classes = static_cast<VcClass>(escapes + 1),
          .selects_hops = true,
          .escape_classes = escapes,
          .flow_control = flow_control,
          .proved = true};
}

/// `for_each_way(dimension, visit)` gives the directions that are allowed.
template <class Ways>
[[gnu::always_inline]] inline void add_adaptive_hops(const Grid& grid, VcClass escapes, RouterId at,
                                                     RouterId target, std::vector<Hop>& hops,
                                                     Ways for_each_way) {
  const std::size_t first = grid.first_difference(at, target);
  for (std::size_t dimension = first; dimension < grid.sides().size(); ++dimension) {
    if (grid.coordinate(at, dimension) == grid.coordinate(target, dimension)) continue;
    for_each_way(dimension, [&](Direction direction) {
      const Port port = Grid::port(dimension, direction);
      hops.emplace_back() = {port, escapes};
      if (dimension == first)
        hops.emplace_back() = {
            port, escapes > 1 ? dateline_hop(grid, at, target, dimension, direction).vc_class : VcClass{0}};
    });
  }
}

class MinimalAdaptive final : public Routing {
 public:
  MinimalAdaptive(const Grid& grid, FlowControl flow_control)
      : Routing(minimal(escaping_traits(grid, flow_control))), grid_(&grid) {}

  [[gnu::flatten]] void next_hops(RouterId at, RouterId target, RouteState /*state*/,
                                  std::vector<Hop>& hops) const override {
    add_adaptive_hops(*grid_, traits().escape_classes, at, target, hops,
                      [&](std::size_t dimension, auto visit) {
                        for_each_short_way(*grid_, at, target, dimension, true,
                                           [&](Direction direction, int /*ways*/) { visit(direction); });
                      });
  }

 private:
  static Traits minimal(Traits traits) {
    traits.minimal = true;
    return traits;
  }

  const Grid* grid_;
};

}  // namespace torfly
