// A dragonfly's loads as matrices: one between the groups, and one within each.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/heat_map.hpp"

namespace torfly {
namespace {

/// The room left of a matrix and above it, for its numbers and its heading.
constexpr Spot gutter{44, 46};
constexpr double heading_height = 22;

/// A row for each sender, from the top, and a column for each receiver.
struct Matrix {
  Spot top_left;
  std::uint32_t order = 0;
  double cell = 0;

  double side() const { return order * cell; }
  Spot centre(std::uint32_t from, std::uint32_t to) const {
    return top_left + (cell * Spot(to + 0.5, -0.5 - from));
  }
};

void add_numbers(Page& page, const Matrix& matrix) {
  std::uint32_t every = 1;
  for (const std::uint32_t wider : {2U, 5U, 10U}) {
    if (every * matrix.cell < text_width(std::to_string(matrix.order - 1)) + 6) every = wider;
  }
  for (std::uint32_t i = 0; i < matrix.order; i += every) {
    page.caption(std::to_string(i), {matrix.centre(0, i).real(), matrix.top_left.imag() + 10});
    page.caption(std::to_string(i), {matrix.top_left.real() - 14, matrix.centre(i, 0).imag()});
  }
}

class DragonflyMatrices {
 public:
  explicit DragonflyMatrices(const NetworkShape& shape)
      : members_(shape.group_size),
        global_{{}, shape.routers / members_, std::clamp(560.0 * members_ / shape.routers, 5.0, 44.0)},
        local_{
            {}, members_, std::clamp(std::min(130.0, 760 / std::sqrt(global_.order)) / members_, 6.0, 26.0)},
        columns_(static_cast<std::uint32_t>(std::ceil(std::sqrt(global_.order)))),
        pitch_(std::max(local_.side() + 14, 46.0), local_.side() + 26) {}

  Spot size() const {
    const std::uint32_t rows = 1 + ((global_.order - 1) / columns_);
    return {locals_left() + std::max(columns_ * pitch_.real(), narrowest),
            gutter.imag() + heading_height + std::max(global_.side(), rows * pitch_.imag())};
  }

  void draw(HeatMap& page, const SavedPoint& point) {
    const Spot origin = page.top_left();
    global_.top_left = origin + std::conj(gutter) - Spot(0, heading_height);
    local_.top_left = {origin.real() + locals_left(), global_.top_left.imag()};
    page.text("global links, from group (row) to group", origin + Spot(gutter.real(), -8), "left");
    page.text("local links, from router (row) to router", origin + Spot(locals_left(), -8), "left");
    add_numbers(page, global_);
    add_numbers(page, local_);
    for (std::uint32_t group = 0; group < global_.order; ++group) {
      const Matrix matrix = local(group);
      page.caption(fmt::format("G{}", group),
                   matrix.top_left + Spot(matrix.side() / 2, group == 0 ? 28 : 10));
      for (std::uint32_t i = 0; i < members_; ++i)
        page.node((group * members_) + i, matrix.centre(i, i), 1.6 * matrix.cell);
    }
    add_links(page, point);
  }

 private:
  /// Room for a heading.
  static constexpr double narrowest = 290;

  double locals_left() const { return (2 * gutter.real()) + std::max(global_.side(), narrowest); }

  Matrix local(std::uint32_t group) const {
    const std::uint32_t row = group / columns_;
    return {local_.top_left + Spot((group % columns_) * pitch_.real(), -(row * pitch_.imag())), members_,
            local_.cell};
  }

  /// The centre and side of a link's cell.
  std::pair<Spot, double> cell_of(std::uint32_t from, std::uint32_t to) const {
    if (from / members_ != to / members_)
      return {global_.centre(from / members_, to / members_), global_.cell};
    return {local(from / members_).centre(from % members_, to % members_), local_.cell};
  }

  void add_links(HeatMap& page, const SavedPoint& point) const {
    // Parallel global links share a cell, which shows the heaviest.
    std::map<std::pair<double, double>, const SavedPoint::Link*> heaviest;
    for (const SavedPoint::Link& link : point.links) {
      const Spot centre = cell_of(link.from, link.to).first;
      const auto*& shown = heaviest[{centre.real(), centre.imag()}];
      if (shown == nullptr || link.load > shown->load) shown = &link;
    }
    for (const auto& [place, link] : heaviest) {
      const auto [centre, side] = cell_of(link->from, link->to);
      page.heat_square(centre, side > 8 ? side - 1 : side, link->load);
    }
    for (const NetworkShape::Link& link : point.shape.slow_links) {
      const auto [centre, side] = cell_of(link.from, link.to);
      page.slow_link(centre, 1, std::min(0.8 * side, 14.0));
    }
    for (const NetworkShape::Link& link : point.shape.failed_links) {
      const auto [centre, side] = cell_of(link.from, link.to);
      page.disc(Canvas::Layer::routers, 0xffffff, centre, std::min(side / 2, 6.0));
      page.cross(centre, std::min(side / 3, 3.0));
    }
  }

  std::uint32_t members_;
  Matrix global_;
  /// That of the first group.
  Matrix local_;
  std::uint32_t columns_;
  Spot pitch_;
};

}  // namespace

Drawing draw_dragonfly_heat_map(const SavedPoint& point, const std::string& title,
                                const std::string& load_label) {
  DragonflyMatrices matrices(point.shape);
  HeatMap page(point, title, matrices.size());
  matrices.draw(page, point);
  return page.finish_with_scale(load_label);
}

}  // namespace torfly
