// How each kind of series looks, in a plot and in the legend.
#pragma once

#include <string>

#include "report/chart.hpp"

namespace torfly {

/// Settings for gnuplot. Those of a part that the series does not have are empty.
struct Pen {
  std::string line;
  std::string point;
  std::string fill;
};

/// Dashes and markers differ as well as colours, for grey print.
Pen pen_of(Chart::Style style, int colour, bool bars);

/// As gnuplot's `rgb` takes it.
std::string colour_of(int colour);

/// Empty for the styles whose series have names of their own.
std::string meaning_of(Chart::Style style);

}  // namespace torfly
