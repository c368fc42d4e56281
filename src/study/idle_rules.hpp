// Which keys a point does not read, because of its model, its network or its other settings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "study/scenario.hpp"

namespace torfly {

/// Ends the sentence "KEY has no effect ...". Nothing if it may have one.
std::optional<std::string> why_idle(const Scenario& scenario, std::string_view key);

bool may_map_by_pattern(const Arguments& arguments);

}  // namespace torfly
