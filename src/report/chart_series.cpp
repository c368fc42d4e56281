#include "report/chart_series.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "report/repeats.hpp"

namespace torfly {
namespace {

using Style = Chart::Style;
/// By load.
using Curve = std::map<double, Chart::Sample>;

/// The load lies within the curve's.
Chart::Sample interpolated(const Curve& curve, double load) {
  const auto above = curve.lower_bound(load);
  if (above->first == load) return above->second;
  const auto& [low, below] = *std::prev(above);
  const double share = (load - low) / (above->first - low);
  return {std::lerp(below.x, above->second.x, share), std::lerp(below.y, above->second.y, share)};
}

/// Those of the curve that ends first, from where the last begins.
std::set<double> common_loads(const std::vector<Curve>& curves) {
  const Curve& shortest =
      *std::ranges::min_element(curves, {}, [](const Curve& one) { return one.rbegin()->first; });
  double least = 0;
  for (const Curve& curve : curves) least = std::max(least, curve.begin()->first);
  std::set<double> loads;
  for (auto run = shortest.lower_bound(least); run != shortest.end(); ++run)
    loads.insert({least, run->first});
  return loads;
}

}  // namespace

std::vector<Chart::Sample> SeriesMaker::at_common_loads(const RowNumbers& rows,
                                                        const std::string& column) const {
  const std::string& load = x_->is_offered_load() ? x_->axis.key : x_->driver;
  const bool swept = results_->number(rows[0], load == "offered" ? "traffic.load" : "io.load").has_value();
  if (!is_load(load) || swept || outcomes_of(*results_, rows).failed > 0) return {};
  std::vector<Curve> curves;
  for (const RowNumbers& search : group_by({{"seed"}}, *results_, rows)) {
    Curve& curve = curves.emplace_back();
    for (const std::size_t row : search) {
      const auto x = x_->value(*results_, row);
      const auto y = results_->number(row, column);
      if (x && y && results_->cell(row, "status") == "ok")
        curve[results_->number(row, load).value_or(0)] = {*x, *y};
    }
    if (curve.empty()) return {};
  }
  if (curves.size() < 2) return {};
  std::vector<Chart::Sample> samples;
  for (const double common : common_loads(curves)) {
    std::vector<double> xs;
    std::vector<double> ys;
    for (const Curve& curve : curves) {
      const Chart::Sample sample = interpolated(curve, common);
      xs.push_back(sample.x);
      ys.push_back(sample.y);
    }
    const Estimate y = estimate_of(ys);
    samples.push_back(
        {.x = estimate_of(xs).mean, .y = y.mean, .error = y.error, .runs = y.runs, .interpolated = true});
  }
  return samples;
}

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
  if (column.empty() || rows.empty()) return {};
  std::vector<Chart::Sample> samples = at_common_loads(rows, column);
  if (!samples.empty()) return samples;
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
    for (Chart::Sample& sample : layer.samples) {
      sample.y = heights[sample.x] += sample.y;
      sample.error = 0;
    }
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
