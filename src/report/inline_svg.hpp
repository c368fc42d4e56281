// One of gnuplot's SVG files, as part of a page that has others.
#pragma once

#include <string>
#include <string_view>

namespace torfly {

/// Every id, and every reference to one, starts with `prefix`. Titles go, as they would show as tooltips.
std::string inline_svg(std::string_view file, const std::string& prefix);

}  // namespace torfly
