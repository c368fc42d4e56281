#include "report/chart_series.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "report/repeats.hpp"

namespace torfly {

using Style = Chart::Style;

std::vector<SeriesMaker::Place> SeriesMaker::places(const RowNumbers& rows) const {
  std::vector<Place> places;
  if (x_->driver.empty()) {
    std::map<double, RowNumbers> by_x;
    for (const std::size_t row : rows) {
      if (const auto x = x_->value(*results_, row)) by_x[*x].push_back(row);
    }
    for (auto& [x, repeats] : by_x) places.push_back({x, std::move(repeats)});
    return places;
  }
  for (RowNumbers& repeats : group_by({{x_->driver}}, *results_, rows)) {
    if (const auto x = estimate_of(*results_, repeats, x_->axis.key))
      places.push_back({x->mean, std::move(repeats)});
  }
  std::ranges::stable_sort(places, {}, [&](const Place& place) {
    return results_->number(place.repeats[0], x_->driver).value_or(place.x);
  });
  return places;
}

std::vector<Chart::Sample> SeriesMaker::samples(const RowNumbers& rows, const std::string& column) const {
  std::vector<Chart::Sample> samples;
  if (column.empty()) return samples;
  bool gap = false;
  for (const auto& [x, repeats] : places(rows)) {
    const std::optional<Estimate> y = estimate_of(*results_, repeats, column);
    if (y) {
      const bool own_interval = y->runs == 1 && column == recipe_->column;
      samples.push_back(
          {x, y->mean,
           own_interval ? results_->number(repeats[0], recipe_->error_column).value_or(0) : y->error, y->runs,
           gap});
    }
    gap = !y;
  }
  return samples;
}

std::vector<Chart::Series> SeriesMaker::marks(const RowNumbers& rows, int colour) const {
  std::map<Style, std::vector<Chart::Sample>> found;
  for (const auto& [x, repeats] : places(rows)) {
    const Outcomes outcomes = outcomes_of(*results_, repeats);
    if (outcomes.skipped > 0) found[Style::skipped_points].push_back({x});
    if (outcomes.failed > 0) found[Style::failed_points].push_back({x});
    if (outcomes.mixed()) found[Style::partly_saturated_points].push_back({x});
    // Every load past a saturated one saturates too, which need not hold along another key.
    if (outcomes.saturated > 0 && x_->is_offered_load()) {
      found.try_emplace(Style::saturation, 1, Chart::Sample{x});
    } else if (outcomes.saturated > 0 && !outcomes.mixed()) {
      found[Style::saturated_points].push_back({x});
    }
  }
  std::vector<Chart::Series> marks;
  marks.reserve(found.size());
  for (auto& [style, samples] : found) marks.push_back({"", style, colour, std::move(samples)});
  return marks;
}

std::vector<Chart::Series> SeriesMaker::companions(const RowNumbers& rows, int colour) const {
  std::vector<Chart::Series> all = marks(rows, colour);
  const std::vector<Chart::Sample> bounds = samples(rows, recipe_->bound_column);
  // In its series' colour, a bound that is met throughout would not show.
  const bool met =
      !x_->categorical && !bounds.empty() &&
      std::ranges::equal(bounds, samples(rows, recipe_->column), {}, &Chart::Sample::y, &Chart::Sample::y);
  all.push_back({"", Style::bound, met ? -1 : colour, bounds});
  all.push_back({"", Style::largest, colour, samples(rows, recipe_->largest_column)});
  // The least, since seeds may differ in it.
  std::set<double> limits;
  for (const std::size_t row : rows) {
    if (const auto limit = results_->number(row, recipe_->limit_column)) limits.insert(*limit);
  }
  if (!limits.empty() && x_->axis.key == "offered")
    all.push_back({"", Style::throughput_bound, colour, {{*limits.begin()}}});
  std::erase_if(all, [](const Chart::Series& series) { return series.samples.empty(); });
  return all;
}

std::vector<Chart::Series> SeriesMaker::layers(const RowNumbers& rows) const {
  std::vector<Chart::Series> layers;
  std::map<double, double> heights;
  for (const Recipe::Part& part : recipe_->parts) {
    Chart::Series layer{part.name, Style::layer, static_cast<int>(layers.size()), samples(rows, part.column)};
    if (layer.samples.empty()) return {};
    for (Chart::Sample& sample : layer.samples)
      sample = {.x = sample.x, .y = heights[sample.x] += sample.y, .runs = sample.runs};
    layers.insert(layers.begin(), std::move(layer));
  }
  return layers;
}

void merge_equal_bounds(std::vector<Chart::Series>& series) {
  std::map<double, double> shared;
  for (const Chart::Series& bound : series) {
    if (bound.style != Style::bound) continue;
    for (const Chart::Sample& sample : bound.samples) {
      if (shared.emplace(sample.x, sample.y).first->second != sample.y) return;
    }
  }
  if (std::erase_if(series, [](const Chart::Series& one) { return one.style == Style::bound; }) == 0) return;
  series.push_back({.style = Style::bound});
  for (const auto& [x, y] : shared) series.back().samples.push_back({x, y});
}

}  // namespace torfly
