#include "report/repeats.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace torfly {

Estimate estimate_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  // Offsets from the first keep equal values exact.
  double offset = 0;
  for (const double value : values) offset += (value - values[0]) / count;
  Estimate estimate{.mean = values[0] + offset, .runs = values.size()};
  double squares = 0;
  for (const double value : values) squares += (value - estimate.mean) * (value - estimate.mean);
  if (squares > 0)
    estimate.error =
        quantile(boost::math::students_t(count - 1), 0.975) * std::sqrt(squares / (count - 1) / count);
  return estimate;
}

Outcomes outcomes_of(const Table& results, const RowNumbers& rows) {
  Outcomes outcomes;
  for (const std::size_t row : rows) {
    const std::string& status = results.cell(row, "status");
    outcomes.ok += status == "ok" ? 1 : 0;
    outcomes.saturated += status == "saturated" ? 1 : 0;
    outcomes.skipped += status == "skipped" ? 1 : 0;
  }
  outcomes.failed = rows.size() - outcomes.ok - outcomes.saturated - outcomes.skipped;
  return outcomes;
}

std::optional<Estimate> estimate_of(const Table& results, const RowNumbers& rows, std::string_view column) {
  const Outcomes outcomes = outcomes_of(results, rows);
  if (outcomes.mixed() || outcomes.failed > 0) return std::nullopt;
  std::vector<double> values;
  for (const std::size_t row : rows) {
    if (results.cell(row, "status") == "skipped") continue;
    const std::optional<double> value = results.number(row, column);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional(estimate_of(values));
}

}  // namespace torfly
