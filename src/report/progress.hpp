// How far each router has got in a collective.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "report/saved_schedule.hpp"

namespace torfly {

/// For each router, the mean over its ranks, from 0 to 1. Empty for a router without ranks.
using NodeProgress = std::vector<std::optional<double>>;

/// As each step begins.
std::vector<NodeProgress> progress_of(const SavedSchedule& schedule);

/// What the progress is a share of, for a legend.
std::string_view meaning_of_progress(Operation op);

}  // namespace torfly
