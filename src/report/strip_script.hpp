// The strips between a chart's title and its plot.
#pragma once

#include <string>

#include "report/chart.hpp"

namespace torfly {

struct DrawnStrips {
  std::string script;
  double top = 0;
  /// The names that were too long for their ranges, with the numbers that stand for them.
  std::string note;
};

/// `bottom` and the result's `top` are in pixels above the plot.
DrawnStrips draw_strips(const Chart& chart, double plot_width, double plot_height, double bottom);

}  // namespace torfly
