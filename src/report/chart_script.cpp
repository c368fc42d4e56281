#include "report/chart_script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/chart_pens.hpp"

namespace torfly {
namespace {

using Style = Chart::Style;
using Samples = std::vector<Chart::Sample>;

constexpr double mark_pitch = 11;
/// More would hide their line.
constexpr std::size_t most_markers = 64;

/// Each of them has a row above the plot. Bars have their marks at their feet.
std::set<int> colours_with_marks(const Chart& chart) {
  std::set<int> colours;
  for (const Chart::Series& series : chart.series) {
    if (!chart.categorical && series.is_marks()) colours.insert(series.colour);
  }
  return colours;
}

class PlotScript {
 public:
  PlotScript(const Chart& chart, double width, double height)
      : chart_(&chart),
        width_(width),
        height_(height),
        bars_(static_cast<double>(std::ranges::count(chart.series, Style::measured, &Chart::Series::style))) {
  }

  std::string write() {
    for (const Chart::Series& series : chart_->series) {
      if (!series.samples.empty()) add(series, pen_of(series.style, series.colour, chart_->categorical));
    }
    std::ranges::move(plots_, std::back_inserter(backdrops_));
    if (backdrops_.empty()) backdrops_.emplace_back("NaN");
    return script_ + fmt::format("plot {} notitle\n", fmt::join(backdrops_, " notitle, "));
  }

 private:
  double bar_width(const Chart::Series& series) const { return series.colour < 0 ? 0.8 : 0.8 / bars_; }

  double x_of(const Chart::Series& series, const Chart::Sample& sample) const {
    const bool own_bar = chart_->categorical && series.colour >= 0 && series.style != Style::layer;
    return sample.x + (own_bar ? ((series.colour + 0.5) * bar_width(series)) - 0.4 : 0);
  }

  /// Returns the name of the data: x, y and the two ends of the interval.
  std::string add_data(const Chart::Series& series, const Samples& samples) {
    std::string data = fmt::format("$series{}", blocks_++);
    script_ += data + " << END\n";
    for (const Chart::Sample& sample : samples) {
      script_ += fmt::format("{}{:e} {:e} {:e} {:e}\n", sample.after_gap ? "\n" : "", x_of(series, sample),
                             sample.y, std::clamp(sample.y - sample.error, chart_->y.low, chart_->y.high),
                             std::clamp(sample.y + sample.error, chart_->y.low, chart_->y.high));
    }
    script_ += "END\n";
    return data;
  }
  std::string add_data(const Chart::Series& series) { return add_data(series, series.samples); }

  void add_point(double x, double share_of_height, const std::string& point) {
    script_ += fmt::format("set label '' at first {:e}, graph {} front point lw 1.5 {}\n", x, share_of_height,
                           point);
  }

  void add_rule(double x, double from, double to, const std::string& line) {
    script_ += fmt::format("set arrow from first {0:e}, graph {1} to first {0:e}, graph {2} nohead {3}\n", x,
                           from, to, line);
  }

  void add(const Chart::Series& series, const Pen& pen) {
    switch (series.style) {
      case Style::measured:
        chart_->categorical ? add_bars(series, pen) : add_line(series, pen);
        return add_intervals(series);
      case Style::bound:
        return add_bound(series, pen);
      case Style::largest:
        return add_line(series, pen);
      case Style::linear_growth:
        return backdrops_.push_back(fmt::format("{} using 1:2 with lines {}", add_data(series), pen.line));
      case Style::layer:
        return add_layer(series, pen);
      case Style::saturation:
        add_rule(series.samples[0].x, 0, 1, pen.line);
        return add_point(series.samples[0].x, 1, pen.point);
      case Style::throughput_bound:
        return add_limit(series, pen);
      default:
        return add_marks(series, pen);
    }
  }

  void add_line(const Chart::Series& series, const Pen& pen) {
    const std::string data = add_data(series);
    if (!pen.line.empty()) plots_.push_back(fmt::format("{} using 1:2 with lines {}", data, pen.line));
    plots_.push_back(fmt::format("{} every {} using 1:2 with points {}", data,
                                 1 + (series.samples.size() / most_markers), pen.point));
  }

  void add_bars(const Chart::Series& series, const Pen& pen) {
    plots_.push_back(fmt::format("{} using 1:2:({}) with boxes fs solid 1 noborder lc {}", add_data(series),
                                 0.92 * bar_width(series), pen.fill));
    if (bars_ < 2 || width_ * bar_width(series) / (chart_->x.high - chart_->x.low) < 8) return;
    for (const Chart::Sample& sample : series.samples)
      add_point(x_of(series, sample), 6 / height_, pen.point);
  }

  /// Neighbouring means over seeds have a band, and any other interval is a stroke.
  void add_intervals(const Chart::Series& series) {
    std::vector<Samples> stretches;
    for (const Chart::Sample& sample : series.samples) {
      if (stretches.empty() || chart_->categorical || sample.after_gap || sample.runs == 1 ||
          stretches.back().back().runs == 1)
        stretches.emplace_back();
      stretches.back().push_back(sample);
    }
    Samples alone;
    for (const Samples& stretch : stretches) {
      if (std::ranges::max(stretch, {}, &Chart::Sample::error).error == 0) continue;
      if (stretch.size() == 1) {
        alone.push_back(stretch[0]);
      } else {
        backdrops_.push_back(
            fmt::format("{} using 1:3:4 with filledcurves fs transparent solid 0.22 noborder lc {}",
                        add_data(series, stretch), colour_of(series.colour)));
      }
    }
    if (alone.empty()) return;
    plots_.push_back(fmt::format("{} using 1:3:(0):($4 - $3) with vectors nohead lw 1.3 lc {}",
                                 add_data(series, alone),
                                 colour_of(chart_->categorical ? -1 : series.colour)));
  }

  void add_bound(const Chart::Series& series, const Pen& pen) {
    if (!chart_->categorical && series.samples.size() > 1)
      return plots_.push_back(fmt::format("{} using 1:2 with lines {}", add_data(series), pen.line));
    // A line through one sample would not show.
    const double x = series.samples[0].x;
    const double room = chart_->x.logarithmic ? x - chart_->x.low : chart_->x.high - chart_->x.low;
    const double width = chart_->categorical ? bar_width(series) : room / 4;
    plots_.push_back(fmt::format("{} using ($1 - {:e}):2:({:e}):(0) with vectors nohead {}", add_data(series),
                                 width / 2, width, pen.line));
  }

  /// Series with the same limit take turns along its line.
  void add_limit(const Chart::Series& series, const Pen& pen) {
    const double x = series.samples[0].x;
    if (x > chart_->x.high) {
      script_ += fmt::format("set label 'bound {:.3g} →' at graph 0.99, {} right front tc {}\n", x,
                             (10 + (15 * labels_++)) / height_, colour_of(series.colour));
      return;
    }
    std::vector<int> sharing;
    for (const Chart::Series& other : chart_->series) {
      if (other.style == series.style && !other.samples.empty() &&
          std::abs(other.samples[0].x - x) < chart_->x.high / 400)
        sharing.push_back(other.colour);
    }
    constexpr std::size_t turns = 16;
    for (std::size_t turn = 0; turn < turns; ++turn) {
      const auto from = static_cast<double>(turn);
      if (sharing[turn % sharing.size()] == series.colour)
        add_rule(x, from / turns, (from + 1) / turns, pen.line);
    }
  }

  void add_layer(const Chart::Series& series, const Pen& pen) {
    const std::string shape =
        chart_->categorical || series.samples.size() == 1
            ? fmt::format(":({:e}) with boxes",
                          chart_->categorical ? 0.7 : (chart_->x.high - chart_->x.low) / 20)
            : " with filledcurves y=0";
    plots_.push_back(fmt::format("{} using 1:2{} fs solid 1 border lc rgb 'white' fc {}", add_data(series),
                                 shape, pen.fill));
  }

  void add_marks(const Chart::Series& series, const Pen& pen) {
    const std::set<int> rows = colours_with_marks(*chart_);
    const auto row = static_cast<double>(std::distance(rows.begin(), rows.find(series.colour)));
    for (const Chart::Sample& sample : series.samples) {
      const auto bar = chart_->categorical ? height_of_bar(series.colour, sample.x) : 0;
      add_point(x_of(series, sample),
                chart_->categorical ? bar + (9 / height_) : 1 + ((row + 0.8) * mark_pitch / height_),
                pen.point);
    }
  }

  /// As a share of the plot's, and 0 where there is none.
  double height_of_bar(int colour, double x) const {
    const Samples& bars = chart_->series.at(static_cast<std::size_t>(colour)).samples;
    const auto bar = std::ranges::find(bars, x, &Chart::Sample::x);
    return bar == bars.end() ? 0 : chart_->y.share(bar->y + bar->error);
  }

  const Chart* chart_;
  double width_;
  double height_;
  double bars_;
  int blocks_ = 0;
  int labels_ = 0;
  std::string script_;
  /// They lie under all plots.
  std::vector<std::string> backdrops_;
  std::vector<std::string> plots_;
};

}  // namespace

double marks_height(const Chart& chart) {
  const auto rows = static_cast<double>(colours_with_marks(chart).size());
  return rows > 0 ? (rows + 0.5) * mark_pitch : 0;
}

std::string plot_script(const Chart& chart, double width, double height) {
  return PlotScript(chart, width, height).write();
}

}  // namespace torfly
