// Divides a results table into figures, panels and lines.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "report/chart_scales.hpp"
#include "report/chart_series.hpp"
#include "report/colours.hpp"
#include "report/growth.hpp"
#include "report/repeats.hpp"
#include "report/strips.hpp"

namespace torfly {
namespace {

using Style = Chart::Style;
using Figure = std::vector<Chart>;
using Groups = std::span<const RowNumbers>;

constexpr std::size_t most_series = palette.size();
constexpr std::size_t most_panels = 12;
constexpr std::size_t most_figures = 24;
constexpr std::size_t most_splits = 8;
constexpr std::size_t most_names_in_note = 8;

/// Those with a value, and those whose lack of one is to be marked.
RowNumbers rows_to_draw(const Recipe& recipe, const SweptKeys& swept, const Table& results) {
  RowNumbers rows = all_rows(results);
  const auto value = [&](std::size_t row) { return results.number(row, recipe.column); };
  if (recipe.against == Recipe::Against::processors) {
    std::erase_if(
        rows, [&](std::size_t row) { return !(value(row) > 0 && results.number(row, "processors") > 0); });
    return group_by({{"processors"}}, results, rows).size() < 2 ? RowNumbers{} : rows;
  }
  if (std::ranges::none_of(rows, [&](std::size_t row) { return value(row).has_value(); })) return {};
  std::erase_if(rows, [&](std::size_t row) { return !value(row) && results.cell(row, "status") == "ok"; });
  if (!recipe.once_a_search) return rows;
  RowNumbers firsts;
  for (const RowNumbers& search : group_by(swept, results, rows)) {
    firsts.push_back(
        std::ranges::min(search, {}, [&](std::size_t row) { return results.cell(row, "status") != "ok"; }));
  }
  return firsts;
}

Groups slice(Groups groups, std::size_t first, std::size_t most) {
  return groups.subspan(first, std::min(most, groups.size() - first));
}

std::string seeds_note(const Figure& figure) {
  std::set<std::size_t> runs;
  bool intervals = false;
  bool interpolated = false;
  for (const Chart& chart : figure) {
    for (const Chart::Series& series : chart.series) {
      if (series.style != Style::measured && series.style != Style::layer) continue;
      for (const Chart::Sample& sample : series.samples) {
        runs.insert(sample.runs);
        interpolated = interpolated || sample.interpolated;
      }
      intervals = intervals || series.style == Style::measured;
    }
  }
  if (runs.empty() || *runs.rbegin() == 1) return "";
  return fmt::format("Means of {}{} seeds{}{}.", runs.size() > 1 ? fmt::format("{} to ", *runs.begin()) : "",
                     *runs.rbegin(), interpolated ? ", interpolated to common loads" : "",
                     intervals ? ", with 95% confidence intervals" : "");
}

class ChartMaker {
 public:
  ChartMaker(const Manifest& manifest, const Table& results, const Recipe& recipe, RowNumbers rows)
      : manifest_(&manifest),
        results_(&results),
        recipe_(&recipe),
        rows_(std::move(rows)),
        x_(choose_abscissa(recipe, manifest, results, rows_)) {
    assign_keys();
  }

  std::vector<Figure> comparisons() const {
    std::vector<Figure> made;
    for (const RowNumbers& rows : group_by(figure_keys_, *results_, rows_)) {
      std::vector<RowNumbers> lines = group_by(series_keys_, *results_, rows);
      std::erase_if(lines, [&](const RowNumbers& line) { return ran(line).empty(); });
      const std::vector<RowNumbers> panels = group_by(panel_keys_, *results_, rows);
      for (std::size_t line = 0; line < lines.size(); line += most_series) {
        for (std::size_t panel = 0; panel < panels.size(); panel += most_panels) {
          if (made.size() == most_figures) {
            made.back()[0].notes.emplace_back("Further figures are left out.");
            return made;
          }
          Figure figure = draw(slice(lines, line, most_series), slice(panels, panel, most_panels));
          if (finish(figure, rows, figure_keys_)) made.push_back(std::move(figure));
        }
      }
    }
    return made;
  }

  std::vector<Figure> splits() const {
    std::vector<Figure> made;
    const SweptKeys keys = all_keys();
    for (const RowNumbers& rows : group_by(keys, *results_, rows_)) {
      if (made.size() == most_splits) break;
      Figure figure{{.series = maker().layers(rows)}};
      if (finish(figure, rows, keys)) made.push_back(std::move(figure));
    }
    return made;
  }

 private:
  SeriesMaker maker() const { return {*results_, *recipe_, x_}; }

  RowNumbers ran(RowNumbers rows) const {
    std::erase_if(rows, [&](std::size_t row) { return !has_run(*results_, row); });
    return rows;
  }

  SweptKeys all_keys() const {
    SweptKeys keys = figure_keys_;
    for (const SweptKeys* more : {&panel_keys_, &series_keys_})
      keys.insert(keys.end(), more->begin(), more->end());
    return keys;
  }

  /// Keys without a role take the first that is open, so that only seeds are ever averaged.
  void assign_keys() {
    for (const std::string& name : manifest_->plot.series) series_keys_.push_back(axis_of(*manifest_, name));
    for (const std::string& name : manifest_->plot.panels) panel_keys_.push_back(axis_of(*manifest_, name));
    if (!series_keys_.empty()) {
      (panel_keys_.empty() ? panel_keys_ : figure_keys_) = x_.free_keys;
      return;
    }
    series_keys_ = x_.free_keys;
    while (series_keys_.size() > 1 && group_by(series_keys_, *results_, ran(rows_)).size() > most_series) {
      figure_keys_.push_back(series_keys_.front());
      series_keys_.erase(series_keys_.begin());
    }
  }

  Figure draw(Groups lines, Groups panels) const {
    Figure figure;
    for (const RowNumbers& panel : panels) {
      Chart& chart =
          figure.emplace_back(Chart{.heading = describe_row(panel_keys_, *results_, panel.front())});
      std::vector<Chart::Series> companions;
      for (const RowNumbers& line : lines) {
        RowNumbers rows;
        std::ranges::set_intersection(line, panel, std::back_inserter(rows));
        const auto colour = static_cast<int>(chart.series.size());
        chart.series.push_back(
            {name_of(ran(line)), Style::measured, colour, maker().samples(rows, recipe_->column)});
        std::ranges::move(maker().companions(rows, colour), std::back_inserter(companions));
      }
      merge_equal_bounds(companions);
      std::ranges::move(companions, std::back_inserter(chart.series));
    }
    if (recipe_->against == Recipe::Against::processors) show_growth(figure);
    if (!choose_scales(figure, *recipe_, x_, manifest_->plot)) return {};
    if (figure.size() == 1) add_strips(figure[0], lines);
    return figure;
  }

  void add_strips(Chart& chart, Groups lines) const {
    const SweptKeys keys = all_keys();
    const auto is_swept = [&](const Manifest::Axis& axis) { return has_key(manifest_->axes, axis.key); };
    if (x_.axis.key != "collective.size" || recipe_->column != "time_ns" ||
        !std::ranges::all_of(keys, is_swept))
      return;
    const SizeSweep sweep{results_, keys, group_by(keys, *results_, ran(rows_)),
                          [&](const RowNumbers& rows) { return maker().samples(rows, recipe_->column); }};
    std::vector<RowNumbers> drawn;
    for (const RowNumbers& line : lines) drawn.push_back(ran(line));
    chart.strips = strips_for(sweep, drawn, chart);
  }

  /// Returns whether there is anything to show. `keys` tell the figure from the recipe's others.
  bool finish(Figure& figure, const RowNumbers& rows, const SweptKeys& keys) const {
    if (figure.empty()) return false;
    if (!recipe_->parts.empty() && !choose_scales(figure, *recipe_, x_, manifest_->plot)) return false;
    figure[0].title = titled(manifest_->title, describe_row(keys, *results_, rows.front()));
    for (const std::string& note : {seeds_note(figure), absent_note(rows)}) {
      if (!note.empty()) figure[0].notes.push_back(note);
    }
    return true;
  }

  /// For the points that have no mark: whole lines, and those without an x.
  std::string absent_note(const RowNumbers& rows) const {
    std::vector<std::string> absent;
    RowNumbers unplaced;
    for (const RowNumbers& line : group_by(series_keys_, *results_, rows)) {
      if (ran(line).empty() && has_key(manifest_->axes, series_keys_.empty() ? "" : series_keys_[0].key)) {
        absent.push_back(fmt::format("{} ({})", describe_row(series_keys_, *results_, line[0]),
                                     outcomes_of(*results_, line).failed > 0 ? "failed" : "skipped"));
        continue;
      }
      const bool lost = ran(line).empty();
      std::ranges::copy_if(line, std::back_inserter(unplaced),
                           [&](std::size_t row) { return lost || !x_.value(*results_, row); });
    }
    if (absent.size() > most_names_in_note) {
      const std::size_t more = absent.size() - most_names_in_note;
      absent.resize(most_names_in_note);
      absent.push_back(fmt::format("{} more series", more));
    }
    const Outcomes lost = outcomes_of(*results_, unplaced);
    for (const auto& [count, word] :
         {std::pair(lost.saturated, "saturated"), {lost.skipped, "skipped"}, {lost.failed, "failed"}}) {
      if (count > 0) absent.push_back(fmt::format("{} {} point{}", count, word, count == 1 ? "" : "s"));
    }
    return absent.empty() ? "" : fmt::format("Not shown: {}.", fmt::join(absent, "; "));
  }

  /// A lone line needs a name only to tell it from what is drawn beside it.
  std::string name_of(const RowNumbers& rows) const {
    if (!series_keys_.empty()) return describe_row(series_keys_, *results_, rows.front());
    if (!recipe_->largest_column.empty()) return "mean";
    if (recipe_->bound_column.empty() || x_.categorical) return "";
    const std::string& first = results_->cell(rows.front(), "algorithm");
    if (first.empty() || !panel_keys_.empty()) return label_of(recipe_->column);
    return group_by({{"algorithm"}}, *results_, rows).size() == 1 ? first : "fastest algorithm";
  }

  const Manifest* manifest_;
  const Table* results_;
  const Recipe* recipe_;
  RowNumbers rows_;
  Abscissa x_;
  SweptKeys figure_keys_;
  SweptKeys panel_keys_;
  SweptKeys series_keys_;
};

}  // namespace

std::vector<Chart> charts_for(const Manifest& manifest, const Table& results) {
  std::vector<Chart> charts;
  for (const Recipe& recipe : recipes_for(manifest)) {
    RowNumbers rows = rows_to_draw(recipe, manifest.axes, results);
    if (rows.empty() || recipe.column == manifest.plot.x) continue;
    const ChartMaker maker(manifest, results, recipe, std::move(rows));
    std::vector<Figure> made = recipe.parts.empty() ? maker.comparisons() : maker.splits();
    for (std::size_t i = 0; i < made.size(); ++i) {
      for (Chart& chart : made[i]) {
        chart.file_stem = recipe.file_stem + (made.size() > 1 ? fmt::format("-{}", i + 1) : "");
        charts.push_back(std::move(chart));
      }
    }
  }
  return charts;
}

}  // namespace torfly
