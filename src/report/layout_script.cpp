// A layout's picture: what each node is, with its distance to a resource or its colour.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "report/grid_panels.hpp"
#include "report/roles.hpp"

namespace torfly {
namespace {

using Layer = Canvas::Layer;
using Marker = Canvas::Marker;
using Role = SavedPoint::Role;
using Quantity = SavedPoint::Quantity;

constexpr std::uint32_t processor_fill = 0x1b608e;
constexpr std::uint32_t resource_fill = 0x7a0c0c;
constexpr std::uint32_t router_fill = 0xd9d9d9;
constexpr double smallest_legible_font = 8;
constexpr std::uint32_t most_swatches = 16;

/// After ColorBrewer's yellow, green and blue, which darken steadily and so keep their order in grey.
std::uint32_t shade(double share) {
  constexpr std::array<std::uint32_t, 5> stops{0xfff3a8, 0xa1dab4, 0x41b6c4, 0x2c7fb8, 0x253494};
  const double place = share * (stops.size() - 1);
  const std::size_t lower = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  std::uint32_t rgb = 0;
  for (const std::uint32_t shift : {0U, 8U, 16U}) {
    const double level = std::lerp((stops.at(lower) >> shift) & 0xffU, (stops.at(lower + 1) >> shift) & 0xffU,
                                   place - static_cast<double>(lower));
    rgb |= static_cast<std::uint32_t>(std::lround(level)) << shift;
  }
  return rgb;
}

/// Green makes up most of a colour's brightness.
bool is_dark(std::uint32_t rgb) {
  return ((rgb >> 8U) & 0xffU) < 150;
}

class LayoutPicture {
 public:
  LayoutPicture(const SavedPoint& point, const NetworkLayout& layout, const std::string& title)
      : point_(&point), layout_(&layout), page_(title, layout.size.real()) {
    for (const SavedPoint::Node& node : point.nodes) largest_ = std::max(largest_, node.value.value_or(0));
    add_legend();
    corner_ = page_.top_left() - Spot(0, layout.size.imag());
  }

  /// `grid` is null for a dragonfly.
  Drawing draw(const GridPanels* grid) {
    const double cell = layout_->cell;
    if (grid == nullptr) {
      page_.captions(*layout_, corner_);
    } else {
      // Any closer, the nodes hide them.
      if (cell >= 16) grid->draw_working_cables(page_, corner_);
      grid->draw_captions_and_faults(page_, corner_);
    }
    for (Stroke frame : layout_->frames) {
      for (Spot& spot : frame) spot += corner_;
      page_.line({Layer::links, "#b0b0b0"}, frame);
    }
    for (std::size_t router = 0; router < point_->nodes.size(); ++router)
      add_node(point_->nodes[router], corner_ + layout_->routers[router],
               std::max(0.34 * cell, std::min(0.42 * cell, 9.5)));
    return page_.finish("layout", layout_->size.imag());
  }

 private:
  std::uint32_t fill_of(const SavedPoint::Node& node) const {
    if (point_->quantity == Quantity::colour && node.value)
      return shade(*node.value / std::max<double>(1, largest_));
    if (node.role == Role::resource) return resource_fill;
    // Distances stay light, so that the resources stand out.
    if (node.value) return shade(0.7 * std::max(0.0, *node.value - 1.0) / std::max(2.0, largest_ - 1.0));
    if (point_->quantity != Quantity::none) return 0xffffff;
    return node.role == Role::processor ? processor_fill : router_fill;
  }

  void add_node(const SavedPoint::Node& node, Spot centre, double radius) {
    if (node.role == Role::failed) return page_.cross(centre, 0.7 * radius);
    const std::uint32_t fill = fill_of(node);
    const Marker marker = marker_of(node.role);
    const double diamond = point_->quantity == Quantity::none ? 0.6 : 1.18;
    const double reach = radius * (marker == Marker::diamond ? diamond : 1);
    const bool outlined = radius >= 6;
    if (outlined) page_.mark(Layer::outlines, marker, 0x555555, centre, reach);
    page_.mark(Layer::routers, marker, fill, centre, reach - (outlined ? 0.9 : 0));
    const auto digits = static_cast<double>(std::to_string(largest_).size());
    const double font = std::min({14.0, 1.3 * radius, 2.6 * radius / digits});
    if (node.value && font >= smallest_legible_font) page_.number(*node.value, centre, font, is_dark(fill));
  }

  void add_legend() {
    constexpr double radius = 9.5;
    std::set<Role> roles;
    for (const SavedPoint::Node& node : point_->nodes) roles.insert(node.role);
    for (const auto& [role, name] : role_names) {
      if (roles.contains(role)) add_node({role}, page_.legend_entry(name), radius);
    }
    if (roles.contains(Role::failed)) page_.legend_failed_node();
    if (!point_->shape.axes.empty() && !point_->shape.failed_links.empty()) page_.legend_failed_link();

    const bool colours = point_->quantity == Quantity::colour;
    if (point_->quantity == Quantity::none || (!colours && largest_ == 0)) return;
    std::uint32_t least = largest_;
    for (const SavedPoint::Node& node : point_->nodes) {
      if (colours || node.role != Role::resource) least = std::min(least, node.value.value_or(least));
    }
    const std::uint32_t swatches = std::min(largest_ - least + 1, largest_ < 100 ? most_swatches : 8);
    const double pitch = largest_ < 100 ? 22 : 32;
    const Spot middle =
        page_.legend_entry(colours ? "colour" : "hops to the nearest resource", pitch * swatches);
    for (std::uint32_t i = 0; i < swatches; ++i) {
      add_node({Role::processor, least + (i * (largest_ - least) / std::max(1U, swatches - 1))},
               middle + (pitch * (i - ((swatches - 1) / 2.0))), (pitch / 2) - 0.5);
    }
  }

  const SavedPoint* point_;
  const NetworkLayout* layout_;
  Page page_;
  Spot corner_;
  std::uint32_t largest_ = 0;
};

}  // namespace

Drawing draw_layout(const SavedPoint& point, const std::string& title) {
  const NetworkShape& shape = point.shape;
  if (shape.group_size > 0) {
    const NetworkLayout groups = lay_out_groups(shape.routers / shape.group_size, shape.group_size);
    return LayoutPicture(point, groups, title).draw(nullptr);
  }
  // Nodes have room for a number unless that would make the picture huge.
  const bool numbered = shape.axes.size() != 2 || std::max(shape.axes[0].side, shape.axes[1].side) <= 64;
  const GridPanels grid(shape, {.least = numbered ? 23.0 : 6.0,
                                .most = 44,
                                .room = {shape.axes.size() == 3 ? 1600.0 : 1400.0, numbered ? 900.0 : 1400.0},
                                .folds = true});
  return LayoutPicture(point, grid.layout(), title).draw(&grid);
}

}  // namespace torfly
