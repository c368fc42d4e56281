// `torfly plot`: a results folder's figures and report, drawn again.
#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>

#include "torfly/plot.hpp"

namespace torfly {

/// Draws the figures, writes the report and names them on standard error.
void plot(const std::filesystem::path& folder, const PlotChoice& choice = {});

/// The command runs while the line is parsed.
CLI::App* add_plot_command(CLI::App& app);

}  // namespace torfly
