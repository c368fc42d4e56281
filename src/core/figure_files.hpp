// Which files of a results folder are figures that torfly drew.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace torfly {

/// Whether an automatic figure in a default format has that name.
bool is_figure_name(const std::string& file_name);

/// Other figures could as well be the user's, so the folder keeps a list of those that were drawn.
void record_figures(const std::filesystem::path& folder, const std::vector<std::string>& file_names);

void remove_figures(const std::filesystem::path& folder);

}  // namespace torfly
