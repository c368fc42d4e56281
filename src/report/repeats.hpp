// Runs that differ only in their seed, taken together.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "report/swept_keys.hpp"

namespace torfly {

struct Estimate {
  double mean = 0;
  /// Half the width of the mean's 95% confidence interval by Student's t, or 0 from a single run.
  double error = 0;
  std::size_t runs = 0;
};

/// Of at least one value.
Estimate estimate_of(const std::vector<double>& values);

/// How many rows ended each way.
struct Outcomes {
  std::size_t ok = 0;
  std::size_t saturated = 0;
  std::size_t skipped = 0;
  /// By a deadlock or an error.
  std::size_t failed = 0;

  bool mixed() const { return ok > 0 && saturated > 0; }
};

Outcomes outcomes_of(const Table& results, const RowNumbers& rows);

/// Over the rows that were not skipped. There is none where it would mislead: if some runs saturated and
/// others did not, or any failed or lacks the value.
std::optional<Estimate> estimate_of(const Table& results, const RowNumbers& rows, std::string_view column);

}  // namespace torfly
