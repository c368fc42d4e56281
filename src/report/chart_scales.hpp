// Linear or logarithmic axes, and their ranges.
#pragma once

#include <vector>

#include "report/abscissa.hpp"
#include "report/chart.hpp"

namespace torfly {

/// Gives the panels of a figure the same axes, and drops the samples that a logarithmic one cannot show.
/// Returns whether any measured sample is left.
bool choose_scales(std::vector<Chart>& panels, const Recipe& recipe, const Abscissa& x,
                   const PlotChoice& plot);

}  // namespace torfly
