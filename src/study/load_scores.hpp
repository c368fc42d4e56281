// The link-load columns, which link-load and placement studies share.
#pragma once

#include <filesystem>

#include "analysis/link_load.hpp"
#include "study/study_kind.hpp"

namespace torfly {

/// Throws NotApplicable, naming a pair that the routing would send over a failed part.
void require_working_routes(const Scenario& scenario, const Pattern& pattern);

Needs prepare_link_load(const Scenario& scenario);

/// Also writes links.csv, if the study saves it.
Row score_loads(const Scenario& scenario, const LinkLoads& loads, const std::filesystem::path& folder);

/// What link loads do not depend on.
std::vector<std::string> keys_of_timing();

}  // namespace torfly
