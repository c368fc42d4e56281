// The strips above a chart of time against size, which say who wins and what was chosen.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "report/chart.hpp"

namespace torfly {

struct SizeSweep {
  const Table* results = nullptr;
  /// The swept keys that tell lines apart.
  SweptKeys axes;
  /// Those of every chart, so that a winner is named even where another chart draws it.
  std::vector<RowNumbers> lines;
  std::function<std::vector<Chart::Sample>(const RowNumbers&)> times;
};

/// `drawn` are the lines of the chart's measured series, in order.
std::vector<Chart::Strip> strips_for(const SizeSweep& sweep, std::span<const RowNumbers> drawn,
                                     const Chart& chart);

}  // namespace torfly
