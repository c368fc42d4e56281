// The colours of all figures.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace torfly {

/// Any two stay apart under each of the three kinds of colour blindness, and differ in lightness.
inline constexpr std::array<std::string_view, 8> palette{"#1b608e", "#e78127", "#1b9a52", "#8c144a",
                                                         "#8ab0ff", "#994ccf", "#1b2016", "#dbc672"};

/// By share of the heaviest load, and ever darker. The first is for idle links alone.
inline constexpr std::array<std::pair<double, std::string_view>, 5> heat_colours{
    {{0, "#e8e8e8"}, {0.001, "#f3d97c"}, {0.33, "#ee9436"}, {0.66, "#c23649"}, {1, "#3b0f60"}}};

}  // namespace torfly
