// What the heat maps of grids and of dragonflies share: the nodes, their legend and the scale of loads.
#pragma once

#include <cstdint>
#include <string>

#include "report/page.hpp"
#include "report/saved_point.hpp"

namespace torfly {

class HeatMap : public Page {
 public:
  /// `size` is that of the contents, beside which the scale goes.
  HeatMap(const SavedPoint& point, const std::string& title, Spot size);

  /// `cell` is the distance to its neighbours.
  void node(std::uint32_t router, Spot centre, double cell);
  /// Two bars across a link that runs along `heading`.
  void slow_link(Spot centre, Spot heading, double width);
  Drawing finish_with_scale(const std::string& load_label);

 private:
  void mark_role(SavedPoint::Role role, Spot centre, double radius);

  const SavedPoint* point_;
  Spot size_;
};

Drawing draw_grid_heat_map(const SavedPoint& point, const std::string& title, const std::string& load_label);
Drawing draw_dragonfly_heat_map(const SavedPoint& point, const std::string& title,
                                const std::string& load_label);

}  // namespace torfly
