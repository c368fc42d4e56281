#include <fmt/format.h>

#include "report/grid_panels.hpp"
#include "report/heat_map.hpp"

namespace torfly {

// Each link is an arrow from its router toward the next, on its own side of the line between them.
// A wraparound link points out of the grid, and a link to another plane runs diagonally.
Drawing draw_grid_heat_map(const SavedPoint& point, const std::string& title, const std::string& load_label) {
  const std::vector<NetworkShape::Axis>& axes = point.shape.axes;
  const bool planar = axes.size() == 2;
  const GridPanels grid(point.shape, {.least = planar ? 6.0 : 30.0,
                                      .most = planar ? 110.0 : 70.0,
                                      .room = planar ? Spot(900, 680) : Spot(1600, 1200),
                                      .folds = true,
                                      .reach = 0.85});
  const NetworkLayout& layout = grid.layout();
  const double cell = layout.cell;
  HeatMap page(point, title, layout.size);
  if (axes.size() == 3) {
    for (const char* way : {"+", "-"}) {
      const Spot heading = grid.heading(axes[2].name + way);
      const Spot middle = page.legend_entry(fmt::format("to the plane at {} {} 1", axes[2].name, way));
      page.line({Canvas::Layer::arrows, "#555555", 2}, {middle - (9.0 * heading), middle + (3.0 * heading)});
      page.arrowhead("#555555", middle + (10.0 * heading), heading, 9);
    }
  }

  const Spot corner = page.top_left() - Spot(0, layout.size.imag());
  grid.draw_captions_and_faults(page, corner);
  const bool headed = cell >= 24;
  for (const SavedPoint::Link& link : point.links) {
    const Spot step = cell * grid.heading(link.kind);
    const double width = cell / (headed ? 15 : 4.5);
    const Spot from = corner + layout.routers[link.from];
    if (step.real() != 0 && step.imag() != 0) {
      // Short, or two of them would meet and look like a link within the plane.
      page.heat_arrow(from + (0.24 * step), 0.34 * step, link.load, width, 0.12 * cell);
    } else {
      page.heat_arrow(from + (step * (0.18 + (0.1 * to_the_right))), 0.64 * step, link.load, width,
                      headed ? 0.16 * cell : 0);
    }
  }
  for (const NetworkShape::Link& link : point.shape.slow_links) {
    const Spot heading = grid.heading(link.kind);
    const bool diagonal = heading.real() != 0 && heading.imag() != 0;
    const Spot along = diagonal ? Spot(0.36) : 0.5 + (0.1 * to_the_right);
    page.slow_link(corner + layout.routers[link.from] + (cell * heading * along), heading,
                   std::max(0.2 * cell, 5.0));
  }
  for (std::uint32_t router = 0; router < point.shape.routers; ++router)
    page.node(router, corner + layout.routers[router], cell);
  return page.finish_with_scale(load_label);
}

}  // namespace torfly
