#include "report/heat_map.hpp"

#include <algorithm>

#include "report/roles.hpp"

namespace torfly {
namespace {

using Role = SavedPoint::Role;

constexpr double scale_width = 130;
constexpr double shortest_scale = 170;

}  // namespace

HeatMap::HeatMap(const SavedPoint& point, const std::string& title, Spot size)
    : Page(title, size.real() + scale_width), point_(&point), size_(size) {
  for (const auto& [role, name] : role_names) {
    if (std::ranges::count(point.nodes, role, &SavedPoint::Node::role) > 0)
      mark_role(role, legend_entry(name), 7);
  }
  if (std::ranges::count(point.links, 0.0, &SavedPoint::Link::load) > 0)
    heat_square(legend_entry("no load"), 13, 0);
  if (!point.shape.failed_routers.empty()) legend_failed_node();
  if (!point.shape.failed_links.empty()) legend_failed_link();
  if (!point.shape.slow_links.empty()) slow_link(legend_entry("slow link"), 1, 12);
}

void HeatMap::slow_link(Spot centre, Spot heading, double width) {
  const Spot half = width / 2 * heading * to_the_right;
  for (const double side : {-0.17, 0.17}) {
    const Spot middle = centre + (side * width * heading);
    // The white edge keeps it apart from the darkest links.
    line({Layer::outlines, "#ffffff", width / 3}, {middle - half, middle + half});
    line({Layer::marks, "#000000", width / 7}, {middle - half, middle + half});
  }
}

void HeatMap::mark_role(Role role, Spot centre, double radius) {
  if (role == Role::router) return mark(Layer::routers, Marker::diamond, 0x999999, centre, 0.55 * radius);
  // A white ring keeps it apart from the darkest links.
  mark(Layer::outlines, marker_of(role), 0xffffff, centre, 1.2 * radius);
  mark(Layer::routers, marker_of(role), role == Role::processor ? 0x1b608e : 0x000000, centre, radius);
}

void HeatMap::node(std::uint32_t router, Spot centre, double cell) {
  const double radius = std::max(0.15 * cell, std::min(0.3 * cell, 4.5));
  if (point_->shape.failed_routers.contains(router)) {
    cross(centre, radius);
  } else if (point_->nodes.empty()) {
    disc(Layer::routers, 0x555555, centre, 0.06 * cell);
  } else if (point_->nodes[router].role != Role::failed) {
    mark_role(point_->nodes[router].role, centre, radius);
  }
}

Drawing HeatMap::finish_with_scale(const std::string& load_label) {
  const double heaviest = std::ranges::max(point_->links, {}, &SavedPoint::Link::load).load;
  const double length = std::clamp(size_.imag() - 60, shortest_scale, 600.0);
  heat_scale({load_label,
              heaviest > 0 ? heaviest : 1,
              top_left() + Spot(size_.real() + 14, -length - 24),
              {18, length}});
  return finish("heat-map", std::max(size_.imag(), length + 40));
}

Drawing draw_heat_map(const SavedPoint& point, const std::string& title, const std::string& load_label) {
  return point.shape.group_size > 0 ? draw_dragonfly_heat_map(point, title, load_label)
                                    : draw_grid_heat_map(point, title, load_label);
}

}  // namespace torfly
