// Lays out a figure of charts from the top down: title, panels, legend and notes.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/chart_pens.hpp"
#include "report/chart_script.hpp"
#include "report/gnuplot.hpp"
#include "report/strip_script.hpp"

namespace torfly {
namespace {

using Ticks = std::vector<std::pair<double, std::string>>;

constexpr double line_height = 19;
constexpr double margin = 10;
constexpr double panel_gap = 26;
constexpr double sample_width = 44;
constexpr double widest_text = 1200;

double widest_of(const Ticks& ticks) {
  double widest = 0;
  for (const auto& [position, text] : ticks) widest = std::max(widest, text_width(text));
  return std::min(widest, widest_text / 2);
}

/// The least distance between two of them, on an axis of that length.
double spacing_of(const Chart::Axis& axis, double length) {
  double least = length;
  for (std::size_t i = 1; i < axis.ticks.size(); ++i)
    least = std::min(least, length * (axis.share(axis.ticks[i].first) - axis.share(axis.ticks[i - 1].first)));
  return least;
}

void keep_every_other(Ticks& ticks) {
  for (std::size_t i = 1; 2 * i < ticks.size(); ++i) ticks[i] = ticks[2 * i];
  ticks.resize((ticks.size() + 1) / 2);
}

std::string axis_settings(char name, const Chart::Axis& axis, bool labelled, std::string_view rotation) {
  std::vector<std::string> ticks;
  for (const auto& [position, text] : axis.ticks) {
    // A tick's text is a format.
    std::string literal;
    for (const char letter : labelled ? text : "") literal.append(letter == '%' ? 2 : 1, letter);
    ticks.push_back(fmt::format("{} {:e}", gnuplot_text(literal), position));
  }
  return fmt::format(
      "set {0}range [{1:.12e}:{2:.12e}]\n{3}set logscale {0}\nset {0}tics nomirror out scale 0.6 {4} ({5})\n",
      name, axis.low, axis.high, axis.logarithmic ? "" : "un", rotation, fmt::join(ticks, ", "));
}

/// Positions are pixels from the figure's top left corner.
class Frame {
 public:
  explicit Frame(std::span<const Chart> panels)
      : panels_(panels),
        x_(panels[0].x),
        columns_(panels.size() == 4 ? 2 : std::min<std::size_t>(panels.size(), 3)),
        rows_(1 + ((panels.size() - 1) / columns_)) {
    list_entries();
    size_plots();
    fit_ticks();
    size_figure();
  }

  Drawing draw() const {
    std::string script = "unset key\nset border 3\nset grid ytics lc rgb '#e2e2e2' lt 1\nset multiplot\n" +
                         texts() + legend() + strips_.script;
    for (std::size_t i = 0; i < panels_.size(); ++i) script += panel(i);
    return {panels_[0].file_stem, static_cast<int>(width_), static_cast<int>(height_),
            script + "unset multiplot\n"};
  }

 private:
  struct Entry {
    std::string name;
    Pen pen;
  };

  void list_entries() {
    const bool bars = panels_[0].categorical;
    for (const Chart::Series& series : panels_[0].series) {
      if (!series.name.empty()) entries_.push_back({series.name, pen_of(series.style, series.colour, bars)});
    }
    std::set<Chart::Style> styles;
    for (const Chart& chart : panels_) {
      for (const Chart::Series& series : chart.series) {
        if (!series.samples.empty() && !meaning_of(series.style).empty()) styles.insert(series.style);
      }
    }
    for (const Chart::Style style : styles) entries_.push_back({meaning_of(style), pen_of(style, -1, bars)});
    for (const Entry& entry : entries_)
      entry_width_ = std::max(entry_width_, sample_width + std::min(text_width(entry.name), widest_text) + 8);
  }

  void size_plots() {
    const Chart& first = panels_[0];
    plot_width_ = columns_ > 1 ? 290 : 480;
    plot_height_ = panels_.size() > 1 ? 230 : 300;
    if (!first.strips.empty()) plot_width_ = 580;
    if (first.categorical) {
      const auto bars = std::ranges::count(first.series, Chart::Style::measured, &Chart::Series::style);
      const double needed = static_cast<double>(x_.ticks.size()) * (14 * static_cast<double>(bars) + 10);
      plot_width_ = std::clamp(needed, plot_width_, 2 * plot_width_);
    }
    for (const Chart& chart : panels_) {
      marks_ = std::max(marks_, marks_height(chart));
      headings_ = std::max(headings_, wrapped(chart.heading, plot_width_).size());
    }
    if (!first.strips.empty()) strips_ = draw_strips(first, plot_width_, plot_height_, marks_);
  }

  /// Numbers are thinned out where they would touch, but names turn aside.
  void fit_ticks() {
    const bool names = panels_[0].categorical;
    const auto crowded = [&] { return spacing_of(x_, plot_width_) < widest_of(x_.ticks) + 4; };
    slanted_ = names && crowded();
    while (x_.ticks.size() > 2 && (names ? spacing_of(x_, plot_width_) < 16 : crowded()))
      keep_every_other(x_.ticks);
    ticks_height_ = 29 + (slanted_ ? 0.58 * widest_of(x_.ticks) : 0);
  }

  void size_figure() {
    const Chart& first = panels_[0];
    left_ = 46 + widest_of(first.y.ticks);
    for (const auto& [position, text] : slanted_ ? x_.ticks : Ticks{})
      left_ = std::max(left_, margin + (0.82 * std::min(text_width(text), widest_text / 2)) -
                                  (x_.share(position) * plot_width_));
    double right = 24;
    for (const Chart::Strip& strip : first.strips)
      right = std::max(right, 16 + std::min(text_width(strip.name), widest_text));
    width_ = std::ceil(std::max(left_ + all_plots_width() + right, entry_width_ + (2 * margin)));
    title_ = wrapped(first.title, width_ - (2 * margin));
    notes_ = wrapped(strips_.note, width_ - (2 * margin));
    for (const std::string& note : first.notes)
      std::ranges::move(wrapped(note, width_ - (2 * margin)), std::back_inserter(notes_));
    legend_columns_ = std::clamp<std::size_t>(
        static_cast<std::size_t>((width_ - (2 * margin)) / std::max(entry_width_, 1.0)), 1,
        std::max<std::size_t>(entries_.size(), 1));
    height_ = std::ceil(notes_top() + lines(notes_.size()) + margin);
  }

  static double lines(std::size_t count) { return line_height * static_cast<double>(count); }
  double all_plots_width() const {
    return (static_cast<double>(columns_) * (plot_width_ + panel_gap)) - panel_gap;
  }
  double above_plot() const { return std::max(marks_, strips_.top) + lines(headings_) + 8; }
  double top_of(std::size_t row) const {
    return 6 + lines(title_.size()) + above_plot() +
           (static_cast<double>(row) * (above_plot() + plot_height_ + ticks_height_));
  }
  double plots_bottom() const { return top_of(rows_ - 1) + plot_height_; }
  double legend_top() const { return plots_bottom() + ticks_height_ + line_height + 10; }
  double notes_top() const {
    return legend_top() + lines((entries_.size() + legend_columns_ - 1) / legend_columns_) + 2;
  }

  std::string at(double x, double y) const {
    return fmt::format("screen {:.5f}, screen {:.5f}", x / width_, 1 - (y / height_));
  }
  std::string label(std::string_view text, double x, double y, std::string_view settings) const {
    return fmt::format("set label {} at {} {}\n", gnuplot_text(text), at(x, y), settings);
  }
  std::string paragraph(const std::vector<std::string>& text, double x, double top,
                        std::string_view settings) const {
    std::string script;
    for (std::size_t i = 0; i < text.size(); ++i)
      script += label(text[i], x, top + lines(i) + (line_height / 2), settings);
    return script;
  }

  std::string texts() const {
    return paragraph(title_, width_ / 2, 6, "center") +
           label(x_.label, left_ + (all_plots_width() / 2), plots_bottom() + ticks_height_ + 11, "center") +
           label(panels_[0].y.label, 16, (top_of(0) + plots_bottom()) / 2, "center rotate by 90") +
           paragraph(notes_, width_ / 2, notes_top(), "center tc rgb '#444444'");
  }

  std::string legend() const {
    const double indent = (width_ - (entry_width_ * static_cast<double>(legend_columns_))) / 2;
    std::string script;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const auto& [name, pen] = entries_[i];
      const double x = indent + (entry_width_ * static_cast<double>(i % legend_columns_));
      const double y = legend_top() + lines(i / legend_columns_) + (line_height / 2);
      if (!pen.fill.empty()) {
        script += fmt::format("set object rectangle from {} to {} noclip fc {} fs solid 1 noborder\n",
                              at(x + 8, y + 6), at(x + 32, y - 6), pen.fill);
      }
      if (!pen.line.empty())
        script += fmt::format("set arrow from {} to {} nohead {}\n", at(x, y), at(x + 40, y), pen.line);
      if (!pen.point.empty()) script += label("", x + 20, y, "front point lw 1.3 " + pen.point);
      script += label(name, x + sample_width, y, "left");
    }
    return script;
  }

  std::string panel(std::size_t index) const {
    const Chart& chart = panels_[index];
    const std::size_t column = index % columns_;
    const double left = left_ + (static_cast<double>(column) * (plot_width_ + panel_gap));
    const double top = top_of(index / columns_);
    return fmt::format("set margins at screen {}, at screen {}, at screen {}, at screen {}\n", left / width_,
                       (left + plot_width_) / width_, 1 - ((top + plot_height_) / height_),
                       1 - (top / height_)) +
           paragraph(wrapped(chart.heading, plot_width_), left + (plot_width_ / 2), top - above_plot() + 2,
                     "center") +
           axis_settings('x', x_, true, slanted_ ? "rotate by 35 right" : "offset 0, 0.3") +
           axis_settings('y', chart.y, column == 0, "") + plot_script(chart, plot_width_, plot_height_) +
           "unset label\nunset arrow\nunset object\n";
  }

  std::span<const Chart> panels_;
  /// With the ticks that there is room for.
  Chart::Axis x_;
  std::size_t columns_;
  std::size_t rows_;
  std::vector<Entry> entries_;
  std::vector<std::string> title_;
  std::vector<std::string> notes_;
  DrawnStrips strips_;
  std::size_t legend_columns_ = 1;
  /// The most lines that a panel's heading has.
  std::size_t headings_ = 0;
  bool slanted_ = false;
  double entry_width_ = 0;
  double plot_width_ = 0;
  double plot_height_ = 0;
  double marks_ = 0;
  double ticks_height_ = 0;
  double left_ = 0;
  double width_ = 0;
  double height_ = 0;
};

}  // namespace

Drawing draw_charts(std::span<const Chart> panels) {
  return Frame(panels).draw();
}

}  // namespace torfly
