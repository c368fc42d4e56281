#include "report/ticks.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/text.hpp"

namespace torfly {
namespace {

struct Unit {
  double factor = 1;
  std::string name;
};

/// The largest that `amount` has at least one of.
Unit unit_for(double amount, const std::string& base) {
  std::vector<std::string> names{base};
  if (base == "ns") names = {"ns", "µs", "ms", "s"};
  if (base == "bytes") names = {"B", "KiB", "MiB", "GiB", "TiB"};
  const double ratio = base == "bytes" ? 1024 : 1000;
  Unit unit{1, names[0]};
  for (std::size_t i = 1; i < names.size() && amount >= 0.9999 * ratio * unit.factor; ++i)
    unit = {ratio * unit.factor, names[i]};
  return unit;
}

void add_tick(Chart::Axis& axis, double value, const Unit& unit) {
  axis.ticks.emplace_back(
      value, decimal(value / unit.factor, 6) + (unit.name.empty() || value == 0 ? "" : " " + unit.name));
}

void tick_linearly(Chart::Axis& axis, const std::string& base, bool whole) {
  const Unit unit = unit_for(axis.high, base);
  const double least_step = std::max((axis.high - axis.low) / unit.factor / 7, whole ? 1 / unit.factor : 0);
  const double decade = std::pow(10, std::floor(std::log10(least_step)));
  constexpr std::array<double, 4> multiples{1, 2, 5, 10};
  const double step =
      unit.factor * decade * *std::lower_bound(multiples.begin(), multiples.end() - 1, least_step / decade);
  const double first = std::ceil(axis.low / step);
  for (int i = 0; i < 8 && (first + i) * step <= axis.high; ++i) add_tick(axis, (first + i) * step, unit);
}

void tick_logarithmically(Chart::Axis& axis, const std::string& base) {
  const bool binary = base == "bytes";
  const double radix = binary ? 2 : 10;
  const double powers = std::log(axis.high / axis.low) / std::log(radix);
  const std::vector<double> multiples =
      binary || powers > 3.3 ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0};
  const int stride = 1 + static_cast<int>(powers / 10);
  for (auto power = static_cast<int>(std::floor(std::log(axis.low) / std::log(radix)));
       std::pow(radix, power) <= axis.high; power += stride) {
    for (const double multiple : multiples) {
      const double value = multiple * std::pow(radix, power);
      if (value >= axis.low && value <= axis.high) add_tick(axis, value, unit_for(value, base));
    }
  }
}

}  // namespace

void tick_at_round_numbers(Chart::Axis& axis, const std::string& unit, bool whole) {
  if (axis.logarithmic) tick_logarithmically(axis, unit);
  if (axis.ticks.size() >= 3) return;
  axis.ticks.clear();
  tick_linearly(axis, unit, whole);
}

bool tick_at_values(Chart::Axis& axis, const std::string& unit, const std::set<double>& values) {
  if (!axis.logarithmic && values.size() > 9) return false;
  const auto position = [&](double value) { return axis.logarithmic ? std::log(value) : value; };
  const double least_gap = (position(axis.high) - position(axis.low)) / (axis.logarithmic ? 24 : 13);
  const std::size_t every = 1 + ((values.size() - 1) / 11);
  for (std::size_t i = 0; const double value : values) {
    if (i++ % every != 0) continue;
    if (!axis.ticks.empty() && position(value) - position(axis.ticks.back().first) < least_gap) {
      axis.ticks.clear();
      return false;
    }
    add_tick(axis, value, unit_for(value, unit));
  }
  return true;
}

}  // namespace torfly
