#include "report/growth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace torfly {
namespace {

/// Of the least-squares line through the logarithms of two samples or more.
double slope_of(const std::vector<Chart::Sample>& samples) {
  double mean = 0;
  for (const Chart::Sample& sample : samples)
    mean += std::log(sample.x) / static_cast<double>(samples.size());
  double covariance = 0;
  double variance = 0;
  for (const Chart::Sample& sample : samples) {
    const double offset = std::log(sample.x) - mean;
    covariance += offset * std::log(sample.y / samples[0].y);
    variance += offset * offset;
  }
  return covariance / variance;
}

}  // namespace

void show_growth(std::vector<Chart>& panels) {
  for (Chart& chart : panels) {
    std::vector<Chart::Sample> measured;
    for (Chart::Series& series : chart.series) {
      if (series.style != Chart::Style::measured) continue;
      measured.insert(measured.end(), series.samples.begin(), series.samples.end());
      if (series.samples.size() > 1 && panels.size() == 1)
        series.name += fmt::format(" (slope {:.2f})", slope_of(series.samples));
    }
    if (measured.empty()) continue;
    const auto [first, last] = std::ranges::minmax(measured, {}, &Chart::Sample::x);
    chart.series.push_back(
        {.style = Chart::Style::linear_growth, .samples = {first, {last.x, first.y * last.x / first.x}}});
  }
}

}  // namespace torfly
