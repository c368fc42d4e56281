// Figures as gnuplot scripts.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "report/chart.hpp"
#include "report/colours.hpp"
#include "report/gnuplot_text.hpp"
#include "torfly/table.hpp"

namespace torfly {

struct SavedCycle;
struct SavedPoint;
struct SavedSchedule;

struct Drawing {
  std::string file_stem;
  int width = 0;
  int height = 0;
  /// Everything but the terminal and the output file.
  std::string script;
};

/// The charts have one file, and are its panels.
Drawing draw_charts(std::span<const Chart> panels);

/// The schedule has at least one step, of `all_steps` in its file.
Drawing draw_schedule(const SavedSchedule& schedule, const std::string& title, std::size_t all_steps);

Drawing draw_cycle(const SavedCycle& cycle, const std::string& title);

/// One for each setting of the other swept keys, if a program was swept over both size and compute time.
std::vector<Drawing> draw_overlap_maps(const Manifest& manifest, const Table& results);

/// The point has nodes.
Drawing draw_layout(const SavedPoint& point, const std::string& title);

/// The point has links.
Drawing draw_heat_map(const SavedPoint& point, const std::string& title, const std::string& load_label);

}  // namespace torfly
