#include "report/chart_scales.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/ticks.hpp"

namespace torfly {
namespace {

using Style = Chart::Style;

/// In largest offered loads. To show a throughput bound beyond that would squeeze the curves too much.
constexpr double farthest_limit = 4;

/// What the axes of a figure must hold.
struct Extent {
  std::set<double> xs;
  std::set<double> ys;
  std::set<double> limits;
  /// The ends of the confidence intervals.
  std::set<double> reaches;
  /// The highest of the lines' first samples.
  double highest_start = 0;
  bool measured = false;

  explicit Extent(const std::vector<Chart>& panels) {
    for (const Chart& chart : panels) {
      for (const Chart::Series& series : chart.series) add(series);
    }
  }

  void add(const Chart::Series& series) {
    for (const Chart::Sample& sample : series.samples) {
      (series.style == Style::throughput_bound ? limits : xs).insert(sample.x);
      // A bound of 0 says nothing, and must not rule out a logarithmic axis.
      if (!series.has_heights() || (series.style == Style::bound && sample.y <= 0)) continue;
      ys.insert(sample.y);
      reaches.insert({sample.y - sample.error, sample.y + sample.error});
      highest_start = std::max(highest_start, series.samples[0].y);
      measured = measured || series.style == Style::measured || series.style == Style::layer;
    }
  }
};

bool spans_decades(const std::set<double>& values) {
  return *values.begin() > 0 && *values.rbegin() > 20 * *values.begin();
}

/// Whether positive values rise by roughly equal factors, to 16 times the least or more.
bool is_wide_geometric(const std::set<double>& values) {
  if (*values.begin() <= 0 || *values.rbegin() < 16 * *values.begin()) return false;
  std::vector<double> factors;
  for (auto value = std::next(values.begin()); value != values.end(); ++value)
    factors.push_back(*value / *std::prev(value));
  const auto [least, most] = std::ranges::minmax(factors);
  return most <= least * least;
}

void choose_logarithms(Chart::Axis& across, Chart::Axis& up, const Extent& extent, const Recipe& recipe,
                       const Abscissa& x) {
  const bool growth = recipe.against == Recipe::Against::processors;
  up.logarithmic = growth || (recipe.logarithmic && !x.categorical && spans_decades(extent.ys));
  across.logarithmic = !x.is_offered_load() && !is_load(x.driver) &&
                       (growth || spans_decades(extent.xs) || is_wide_geometric(extent.xs) ||
                        (up.logarithmic && x.dimensions > 0));
}

void drop_what_has_no_logarithm(std::vector<Chart>& panels, bool of_x, bool of_y) {
  std::size_t measured = 0;
  for (Chart& chart : panels) {
    for (Chart::Series& series : chart.series) {
      const std::size_t dropped = std::erase_if(series.samples, [&](const Chart::Sample& sample) {
        return (of_x && sample.x <= 0) || (of_y && series.has_heights() && sample.y <= 0);
      });
      if (series.style == Style::measured) measured += dropped;
    }
  }
  if (measured > 0) {
    panels[0].notes.push_back(fmt::format("Not shown on a logarithmic axis: {} point{} at 0 or below.",
                                          measured, measured == 1 ? "" : "s"));
  }
}

void scale_x(Chart::Axis& axis, const Extent& extent, const Abscissa& x) {
  if (x.categorical) {
    axis.low = -0.6;
    axis.high = static_cast<double>(x.categories.size()) - 0.4;
    for (const auto& [name, position] : x.categories)
      axis.ticks.emplace_back(position, pretty_value(x.axis, name));
    std::ranges::sort(axis.ticks);
    return;
  }
  const double least = *extent.xs.begin();
  double most = *extent.xs.rbegin();
  for (const double limit : extent.limits) {
    if (limit <= farthest_limit * *extent.xs.rbegin()) most = std::max(most, limit);
  }
  const double margin = 0.03 * (most > least ? most - least : std::max(std::abs(most), 1.0));
  axis.low = x.is_offered_load() ? 0 : least - margin;
  axis.high = most + margin;
  if (axis.logarithmic) {
    axis.low = least / 1.25;
    axis.high = most * 1.25;
  }
  const bool settings = !x.is_offered_load() && x.driver.empty() && x.axis.key != "processors";
  if (!settings || !tick_at_values(axis, x.axis.unit, extent.xs))
    tick_at_round_numbers(axis, x.axis.unit, std::ranges::all_of(extent.xs, is_whole));
}

void scale_y(Chart::Axis& axis, const Extent& extent, const Recipe& recipe, const Abscissa& x) {
  const double bottom = *extent.ys.begin();
  double top = *extent.reaches.rbegin();
  // Latency near saturation would flatten the rest of every curve, so it may run off the top.
  if (recipe.column.find("latency") != std::string::npos && extent.highest_start > 0 &&
      (x.is_offered_load() || x.axis.key == "io.load"))
    top = axis.logarithmic ? top : std::min(top, 6 * extent.highest_start);
  if (axis.logarithmic) {
    axis.low = bottom / 1.4;
    axis.high = top * 1.4;
  } else if (recipe.column == "slowdown" && !x.categorical) {
    // Ratios are read against 1, and would be flattened on an axis from 0.
    const double least = std::min(1.0, *extent.reaches.begin());
    const double margin = 0.05 * std::max(0.2, top - least);
    axis.low = least - margin;
    axis.high = std::max(1.0, top) + margin;
  } else {
    axis.low = bottom < 0 ? 1.05 * *extent.reaches.begin() : 0;
    axis.high = top > 0 ? 1.05 * top : 1;
  }
  tick_at_round_numbers(axis, recipe.column.ends_with("_ns") ? "ns" : "", recipe.counts);
}

}  // namespace

bool choose_scales(std::vector<Chart>& panels, const Recipe& recipe, const Abscissa& x,
                   const PlotChoice& plot) {
  Chart::Axis across{x.label()};
  Chart::Axis up{recipe.label.empty() ? label_of(recipe.column) : recipe.label};
  const Extent whole(panels);
  if (!whole.measured) return false;
  choose_logarithms(across, up, whole, recipe, x);
  // Growth is read from logarithmic axes, and parts stack only on linear ones.
  if (!plot.log.empty() && recipe.against != Recipe::Against::processors) {
    across.logarithmic = plot.log.starts_with('x');
    up.logarithmic = plot.log.ends_with('y') && recipe.parts.empty();
  }
  across.logarithmic = across.logarithmic && !x.categorical;
  drop_what_has_no_logarithm(panels, across.logarithmic, up.logarithmic);
  const Extent shown(panels);
  if (!shown.measured) return false;
  if (!plot.x_label.empty()) across.label = plot.x_label;
  if (!plot.y_label.empty()) up.label = plot.y_label;
  scale_x(across, shown, x);
  scale_y(up, shown, recipe, x);
  for (Chart& chart : panels) {
    chart.x = across;
    chart.y = up;
    chart.categorical = x.categorical;
  }
  return true;
}

}  // namespace torfly
