// One panel's axes and series, as a gnuplot script.
#pragma once

#include <string>

#include "report/chart.hpp"

namespace torfly {

/// The pixels that its marks take above the plot.
double marks_height(const Chart& chart);

/// For a plot of that size in pixels. The margins and ticks are the caller's.
std::string plot_script(const Chart& chart, double width, double height);

}  // namespace torfly
