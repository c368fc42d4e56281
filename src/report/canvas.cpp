#include "report/canvas.hpp"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "report/gnuplot.hpp"

namespace torfly {
namespace {

std::string row(Spot spot) {
  return fmt::format("{:.2f} {:.2f}", spot.real(), spot.imag());
}

std::string rows_of(const Stroke& stroke) {
  std::string rows;
  for (const Spot spot : stroke) rows += row(spot) + "\n";
  return rows + "\n";
}

std::string settings_of(const Canvas::HeatScale& scale, Spot bottom_left, Spot size) {
  const Spot origin = scale.bottom_left - bottom_left;
  std::vector<std::string> stops;
  stops.reserve(heat_colours.size());
  for (const auto& [share, colour] : heat_colours) stops.push_back(fmt::format("{} '{}'", share, colour));
  return fmt::format(
      "set palette defined ({})\nset format cb '%.12g'\n"
      "set cbrange [0:{}]\nset cbtics scale 0\nset cblabel {} offset 1, 0\n"
      "set colorbox vertical user origin screen {}, {} size screen {}, {}\n",
      fmt::join(stops, ", "), scale.most, gnuplot_text(scale.label), origin.real() / size.real(),
      origin.imag() / size.imag(), scale.size.real() / size.real(), scale.size.imag() / size.imag());
}

}  // namespace

void Canvas::line(const Pen& pen, const Stroke& stroke) {
  rows_[{pen.layer, fmt::format("1:2 with lines lc rgb '{}' lw {:.2f}{}", pen.colour, pen.width,
                                pen.dashed ? " dt (2, 3)" : "")}] += rows_of(stroke);
}

// gnuplot's circles are polygons of some kilobytes each, whereas SVG defines a point's symbol once.
void Canvas::mark(Layer layer, Marker marker, std::uint32_t rgb, Spot centre, double radius) {
  constexpr std::array<int, 3> point_types{7, 5, 13};
  rows_[{layer, fmt::format("1:2:($3 / {}_radius):4 with points pt {} ps variable lw 0.1 lc rgb variable",
                            marker == Marker::diamond ? "diamond" : "point",
                            point_types.at(static_cast<std::size_t>(marker)))}] +=
      fmt::format("{} {:.2f} {}\n", row(centre), radius, rgb);
}

void Canvas::arrowhead(std::string_view colour, Spot tip, Spot heading, double length) {
  const Spot base = tip - (length * heading);
  const Spot wing = 0.42 * length * heading * to_the_right;
  rows_[{Layer::heads, fmt::format("1:2 with filledcurves closed fs solid noborder lc rgb '{}'", colour)}] +=
      rows_of({tip, base + wing, base - wing});
}

void Canvas::text(std::string_view words, Spot at, std::string_view settings) {
  labels_ += fmt::format("set label {} at {:.1f}, {:.1f} front {}\n", gnuplot_text(words), at.real(),
                         at.imag(), settings);
}

void Canvas::number(std::uint32_t value, Spot centre, double font, bool white) {
  rows_[{Layer::marks,
         fmt::format("1:2:3 with labels center font sprintf(',%.1f', {:.1f} * font_unit) tc rgb '{}'", font,
                     white ? "white" : "black")}] += fmt::format("{} {}\n", row(centre), value);
}

void Canvas::heat_arrow(Spot from, Spot by, double heat, double width, double head) {
  const std::string tip = head > 0 ? fmt::format("head filled size first {:.2f}, 25 fixed", head) : "nohead";
  rows_[{Layer::loads, fmt::format("1:2:3:4:5 with vectors {} lw {:.2f} lc palette", tip, width)}] +=
      fmt::format("{} {} {}\n", row(from), row(by), heat);
}

void Canvas::heat_square(Spot centre, double side, double heat) {
  rows_[{Layer::loads, "1:2:($3 / point_radius):4 with points pt 5 ps variable lw 0.1 lc palette"}] +=
      fmt::format("{} {:.2f} {}\n", row(centre), side / 2, heat);
}

std::string Canvas::script(Spot bottom_left, Spot top_right) const {
  std::string script = fmt::format(
      "unset key\nunset border\nunset tics\nset margins 0, 0, 0, 0\nset xrange [{}:{}]\nset yrange "
      "[{}:{}]\n{}",
      bottom_left.real(), top_right.real(), bottom_left.imag(), top_right.imag(), labels_);
  // In pixels, for a point of size 1.
  script +=
      "point_radius = GPVAL_TERM eq 'svg' ? 5.25 : 3.75\n"
      "diamond_radius = GPVAL_TERM eq 'svg' ? 7.42 : 3.75\n";
  script += "font_unit = GPVAL_TERM eq 'svg' ? 1.0 : 0.75\n";
  if (scale_) script += settings_of(*scale_, bottom_left, top_right - bottom_left);
  std::vector<std::string> plots;
  for (const auto& [style, rows] : rows_) {
    script += fmt::format("$shapes{} << END\n{}END\n", plots.size(), rows);
    plots.push_back(fmt::format("$shapes{} using {}", plots.size(), style.second));
  }
  return script + fmt::format("plot {}\n", fmt::join(plots, ", "));
}

}  // namespace torfly
