// Checks a choice of figures against a table, before or after it has results.
#pragma once

#include <string>
#include <vector>

#include "torfly/plot.hpp"
#include "torfly/table.hpp"

namespace torfly {

inline const std::vector<std::string> logarithmic_axes{"none", "x", "y", "xy"};
inline const std::vector<std::string> figure_formats{"svg", "png", "pdf"};

/// Empty when the table has no such column. Letter case plays no part, and `-` stands for `_`.
std::string column_named(const std::string& name, const Table& table);

/// Each name becomes its column's. The key of an InputError is `prefix` and the field's name.
PlotChoice checked(PlotChoice choice, const Table& table, const std::string& prefix);

/// What `top` sets wins, and a column that it uses loses the role that `base` gave it.
PlotChoice overridden(PlotChoice base, const PlotChoice& top);

}  // namespace torfly
