// Figures and report.html, drawn from a results folder alone.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "torfly/plot.hpp"
#include "torfly/table.hpp"

namespace torfly {

/// Draws the folder's figures with gnuplot, and returns the SVG files. What `choice` sets wins over the
/// study's `plot:`. Throws InputError for a name that the results do not have.
std::vector<std::filesystem::path> draw_figures(const std::filesystem::path& folder,
                                                const PlotChoice& choice = {});

/// Writes report.html, with those figures inline.
void write_report(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& figures);

/// The table in aligned columns, for a terminal.
std::string readable(const Table& table);

}  // namespace torfly
