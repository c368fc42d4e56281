// How fast a chart's series grow, on logarithmic axes.
#pragma once

#include "report/chart.hpp"

namespace torfly {

/// Adds a line of slope 1 to each panel, and each series' slope to its name if there is only one panel. The
/// measured samples must be positive.
void show_growth(std::vector<Chart>& panels);

}  // namespace torfly
