// Where an axis has its ticks, and how they read. Times, sizes and bandwidths carry their unit.
#pragma once

#include <cmath>
#include <set>
#include <string>

#include "report/chart.hpp"

namespace torfly {

inline bool is_whole(double value) {
  return value == std::floor(value);
}

/// Within the axis's range. With `whole`, there is none between two whole numbers.
void tick_at_round_numbers(Chart::Axis& axis, const std::string& unit, bool whole);

/// Does nothing, and returns false, where those values are too many or too crowded to serve as ticks.
bool tick_at_values(Chart::Axis& axis, const std::string& unit, const std::set<double>& values);

}  // namespace torfly
