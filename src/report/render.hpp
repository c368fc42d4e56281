// Runs gnuplot.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "report/gnuplot.hpp"

namespace torfly {

inline const std::set<std::string> default_formats{"svg", "png"};

/// Writes each drawing in each format. Returns why gnuplot failed, if it did.
std::optional<std::string> render(const std::filesystem::path& folder, const std::vector<Drawing>& drawings,
                                  const std::set<std::string>& formats = default_formats);

}  // namespace torfly
