#include "report/chart_pens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "report/colours.hpp"

namespace torfly {
namespace {

using enum Chart::Style;

struct Look {
  std::string_view dashes;
  int marker;
  /// The open form of a solid marker, and the other way round.
  int other_marker;
};

constexpr std::array<Look, palette.size()> looks{{{"solid", 7, 6},
                                                  {"(9, 4)", 5, 4},
                                                  {"(8, 3, 2, 3)", 9, 8},
                                                  {"(4, 3)", 13, 12},
                                                  {"(16, 4)", 11, 10},
                                                  {"(8, 3, 2, 3, 2, 3)", 6, 7},
                                                  {"(14, 3, 4, 3)", 4, 5},
                                                  {"(5, 6)", 8, 9}}};

}  // namespace

std::string colour_of(int colour) {
  return fmt::format("rgb '{}'", colour < 0 ? "#000000" : palette.at(static_cast<std::size_t>(colour)));
}

Pen pen_of(Chart::Style style, int colour, bool bars) {
  const Look& look = looks.at(static_cast<std::size_t>(std::max(colour, 0)));
  const std::string ink = colour_of(colour);
  const auto line = [&](double width, std::string_view dashes) {
    // Without a line type, a solid arrow in SVG keeps the dashes of the one before.
    return fmt::format("lt 1 lw {} dt {} lc {}", width, dashes, ink);
  };
  const auto point = [&](int type, double size) { return fmt::format("pt {} ps {} lc {}", type, size, ink); };
  switch (style) {
    case measured:
      if (bars) return {.point = fmt::format("pt {} ps 0.6 lc rgb 'white'", look.marker), .fill = ink};
      return {line(1.8, look.dashes), point(look.marker, 0.8)};
    case bound:
      return {bars ? "lt 1 lw 1.8 lc rgb 'black'" : line(1.3, "(2, 4)")};
    case largest:
      return {bars ? "" : line(1.3, "(2, 4)"), point(look.other_marker, 1.1)};
    case linear_growth:
      return {"lt 1 lw 4 lc rgb '#c4c4c4'"};
    case layer:
      return {.fill = ink};
    case saturation:
      return {line(1.3, "(2, 4)"), point(2, 0.9)};
    case throughput_bound:
      return {line(1.3, "solid")};
    case saturated_points:
      return {.point = point(2, 0.9)};
    case partly_saturated_points:
      return {.point = point(3, 0.9)};
    case skipped_points:
      return {.point = point(14, 0.9)};
    case failed_points:
      return {.point = point(1, 1)};
  }
  return {};
}

std::string meaning_of(Chart::Style style) {
  static const std::map<Chart::Style, std::string> meanings{{bound, "lower bound"},
                                                            {largest, "radius"},
                                                            {linear_growth, "linear growth (slope 1)"},
                                                            {saturation, "saturated from here"},
                                                            {throughput_bound, "throughput bound"},
                                                            {saturated_points, "saturated"},
                                                            {partly_saturated_points, "some seeds saturated"},
                                                            {skipped_points, "skipped"},
                                                            {failed_points, "deadlock or error"}};
  const auto found = meanings.find(style);
  return found == meanings.end() ? "" : found->second;
}

}  // namespace torfly
