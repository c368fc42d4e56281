// Text that stays text, in a gnuplot script and in what it draws.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace torfly {

/// A string literal of exactly those bytes, which gnuplot will never run or expand.
std::string gnuplot_string(std::string_view bytes);

/// A literal for one line of a figure.
std::string gnuplot_text(std::string_view text);

/// In pixels, and rather too many than too few.
double text_width(std::string_view text);

/// Lines broken at spaces. A word wider than `width` has a line to itself.
std::vector<std::string> wrapped(std::string_view text, double width);

}  // namespace torfly
