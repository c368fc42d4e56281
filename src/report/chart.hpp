// What a figure shows, apart from how it is drawn.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/manifest.hpp"
#include "report/swept_keys.hpp"
#include "torfly/table.hpp"

namespace torfly {

/// Charts with the same file are the panels of one figure, and share their axes, legend and notes.
struct Chart {
  struct Sample {
    double x = 0;
    double y = 0;
    /// Half the confidence interval, where there is one.
    double error = 0;
    /// How many it is the mean of.
    std::size_t runs = 1;
    /// Whether a point without a value lies between it and the sample before.
    bool after_gap = false;
    /// Whether its runs were at other loads nearby.
    bool interpolated = false;
  };
  enum class Style : std::uint8_t {
    measured,
    bound,
    /// The largest of what the measured series is the mean of.
    largest,
    /// A line of slope 1 on logarithmic axes.
    linear_growth,
    /// An area from 0 up, which later ones cover in part.
    layer,
    /// These two are vertical lines at their one sample's x.
    saturation,
    throughput_bound,
    /// These four are marks above the plot, at each sample's x.
    saturated_points,
    partly_saturated_points,
    skipped_points,
    failed_points,
  };
  struct Series {
    /// Empty to leave it out of the legend.
    std::string name;
    Style style = Style::measured;
    /// Its place in the palette, or -1 for black.
    int colour = -1;
    std::vector<Sample> samples;

    bool has_heights() const { return style < Style::saturation; }
    bool is_marks() const { return style >= Style::saturated_points; }
  };
  struct Axis {
    std::string label;
    bool logarithmic = false;
    double low = 0;
    double high = 1;
    std::vector<std::pair<double, std::string>> ticks;

    /// How far along it a value lies, from 0 to 1.
    double share(double value) const {
      return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
    }
  };
  /// A stretch of x, which lasts until the next one starts.
  struct Range {
    std::string name;
    /// Its place in the palette, or -1 for grey.
    int colour = -1;
    double from = 0;
    /// Whether `from` is where two lines cross, rather than halfway between two samples.
    bool interpolated = false;
  };
  /// A row of ranges above the plot.
  struct Strip {
    std::string name;
    std::vector<Range> ranges;
    /// Whether its boundaries run down through the plot.
    bool marks_plot = false;
  };

  std::string file_stem;
  std::string title;
  /// That of its panel.
  std::string heading;
  Axis x;
  Axis y;
  /// Whether x is a row of names, drawn as bars.
  bool categorical = false;
  std::vector<Series> series;
  std::vector<Strip> strips;
  /// Sentences under the legend.
  std::vector<std::string> notes;
};

/// The charts that the manifest's checked `plot` asks for, or that suit the kind of study and its swept keys.
/// There are none when no point has a result.
std::vector<Chart> charts_for(const Manifest& manifest, const Table& results);

}  // namespace torfly
