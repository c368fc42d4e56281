#include "report/strip_script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/text.hpp"
#include "report/gnuplot.hpp"

namespace torfly {
namespace {

constexpr double line_height = 20;

/// Two digits, since an interpolation deserves no more.
std::string rough_size(double bytes) {
  constexpr std::array<std::string_view, 5> units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("≈{}{}", decimal(bytes, 2), units.at(unit));
}

/// Positions are pixels from the plot's top left corner, upwards.
class StripScript {
 public:
  StripScript(const Chart& chart, double width, double height)
      : chart_(&chart), width_(width), height_(height) {}

  DrawnStrips draw(double bottom) {
    double top = bottom + 6;
    for (const Chart::Strip& strip : std::views::reverse(chart_->strips)) top = add(strip, top);
    for (std::size_t i = 0; i < notes_.size(); ++i) notes_[i] = fmt::format("[{}] {}", i + 1, notes_[i]);
    return {script_, top, fmt::to_string(fmt::join(notes_, "; "))};
  }

 private:
  std::string at(double x, double y) const {
    return fmt::format("graph {:.5f}, graph {:.5f}", x / width_, 1 + (y / height_));
  }

  double pixel(double size) const {
    const double share = chart_->x.share(size);
    // Another chart's lines may reach sizes that this one's do not.
    return width_ * (share > 0 ? std::min(share, 1.0) : 0);
  }

  void label(std::string_view text, double x, double y, std::string_view alignment) {
    script_ += fmt::format("set label {} at {} {} front\n", gnuplot_text(text), at(x, y), alignment);
  }

  void rule(double x, double from, double to, std::string_view style) {
    script_ +=
        fmt::format("set arrow from {} to {} nohead {} lc rgb '#444444'\n", at(x, from), at(x, to), style);
  }

  /// The name, or else the number of a note that gives it.
  std::string fitted(const std::string& name, double room) {
    if (text_width(name) <= room) return name;
    if (std::ranges::count(notes_, name) == 0) notes_.push_back(name);
    return fmt::format("[{}]", std::ranges::find(notes_, name) - notes_.begin() + 1);
  }

  /// Returns the height at which the next strip may start.
  double add(const Chart::Strip& strip, double bottom) {
    const double top = bottom + line_height;
    // The right-hand end of the last size written on each line above the strip.
    std::vector<double> ends;
    for (std::size_t i = 0; i < strip.ranges.size(); ++i) {
      const Chart::Range& range = strip.ranges[i];
      const double left = i == 0 ? 0 : pixel(range.from);
      const double right = i + 1 == strip.ranges.size() ? width_ : pixel(strip.ranges[i + 1].from);
      if (right <= left && (left == 0 || left == width_)) continue;
      script_ += fmt::format(
          "set object rectangle from {} to {} noclip fc rgb '{}' fs solid 0.28 noborder\n", at(left, bottom),
          at(right, top), range.colour < 0 ? "#bbbbbb" : palette.at(static_cast<std::size_t>(range.colour)));
      label(fitted(range.name, right - left), (left + right) / 2, (bottom + top) / 2, "center");
      if (left == 0) continue;
      rule(left, bottom, top, "front lt 1 lw 1.2");
      if (strip.marks_plot) rule(left, -height_, 0, "back lw 1 dt 3");
      if (range.interpolated) add_size(range.from, top, ends);
    }
    label(strip.name, width_ + 10, (bottom + top) / 2, "left");
    return top + 4 + (16 * static_cast<double>(ends.size()));
  }

  void add_size(double size, double top, std::vector<double>& ends) {
    const std::string text = rough_size(size);
    const double x = pixel(size);
    const double half = text_width(text) / 2;
    auto line = std::ranges::find_if(ends, [&](double end) { return end < x - half; });
    if (line == ends.end()) line = ends.emplace(line);
    *line = x + half;
    label(text, x, top + 9 + (16 * static_cast<double>(line - ends.begin())), "center");
  }

  const Chart* chart_;
  double width_;
  double height_;
  std::vector<std::string> notes_;
  std::string script_;
};

}  // namespace

DrawnStrips draw_strips(const Chart& chart, double plot_width, double plot_height, double bottom) {
  return StripScript(chart, plot_width, plot_height).draw(bottom);
}

}  // namespace torfly
