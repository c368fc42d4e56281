#include "report/grid_panels.hpp"

#include <set>
#include <utility>

namespace torfly {
namespace {

SavedNetwork network_of(const NetworkShape& shape) {
  std::set<std::pair<std::uint32_t, std::string>> failed;
  for (const NetworkShape::Link& link : shape.failed_links) failed.emplace(link.from, link.kind);
  SavedNetwork network{.failed = std::vector<bool>(shape.routers)};
  for (const std::uint32_t router : shape.failed_routers) network.failed[router] = true;
  std::uint32_t stride = shape.routers;
  for (const auto& [name, side, wraps] : shape.axes) {
    stride /= side;
    for (std::uint32_t from = 0; from < shape.routers; ++from) {
      const bool last = from / stride % side == side - 1;
      const std::uint32_t to = last ? from - ((side - 1) * stride) : from + stride;
      if ((last && !wraps) || network.failed[from] || network.failed[to]) continue;
      network.links.push_back({.from = RouterId{from},
                               .to = RouterId{to},
                               .axis = network.axes.size(),
                               .failed = failed.contains({from, name + "+"})});
    }
    network.axes.push_back({name, side});
  }
  return network;
}

Stroke moved(const Stroke& stroke, Spot by) {
  return {stroke.front() + by, stroke.back() + by};
}

}  // namespace

GridPanels::GridPanels(const NetworkShape& shape, GridSpacing spacing)
    : network_(network_of(shape)), layout_(lay_out_grid(network_, spacing)) {}

Spot GridPanels::heading(const std::string& kind) const {
  for (std::size_t axis = 0; axis < network_.axes.size(); ++axis) {
    if (kind.starts_with(network_.axes[axis].name))
      return direction({}, grid_stubs.at(axis)) * (kind.ends_with('+') ? 1.0 : -1.0);
  }
  return {};
}

void GridPanels::draw_working_cables(Page& page, Spot corner) const {
  for (std::size_t i = 0; i < network_.links.size(); ++i) {
    if (network_.links[i].failed || network_.links[i].axis == 2) continue;
    for (const Stroke& stroke : layout_.links[i]) page.cable(moved(stroke, corner), false, false);
  }
}

void GridPanels::draw_captions_and_faults(Page& page, Spot corner) const {
  page.captions(layout_, corner);
  if (network_.axes.size() > 1) {
    page.caption(network_.axes[0].name, corner + Spot(layout_.size.real() - 12, 16));
    page.caption(network_.axes[1].name, corner + Spot(16, layout_.size.imag() - 14));
  }
  for (std::size_t i = 0; i < network_.links.size(); ++i) {
    if (!network_.links[i].failed) continue;
    const std::vector<Stroke>& strokes = layout_.links[i];
    if (strokes.size() == 1) {
      page.cable(moved(strokes[0], corner), true, true);
      continue;
    }
    // The middle of a stub can lie under its node.
    for (const Stroke& stub : strokes) page.cable(moved(stub, corner), true, false);
    for (const Spot tip : {strokes[0].back(), strokes[1].front()}) page.cross(corner + tip, 3);
  }
}

}  // namespace torfly
