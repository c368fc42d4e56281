// A study's `plot:`, which decides its figures and none of its results.
#pragma once

#include <string>

#include "torfly/plot.hpp"

namespace torfly {

struct StudyPlan;

/// Throws InputError for a name that the results will not have.
PlotChoice plot_of(const StudyPlan& plan);

/// What tells one study from another.
std::string without_plot(const std::string& resolved_study);

}  // namespace torfly
