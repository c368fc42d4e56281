#include <fmt/format.h>

#include <algorithm>

#include "core/figure_files.hpp"
#include "core/plot_choice.hpp"
#include "report/gnuplot.hpp"
#include "report/render.hpp"
#include "report/results_table.hpp"
#include "report/saved_cycle.hpp"
#include "report/saved_point.hpp"
#include "report/saved_schedule.hpp"
#include "torfly/errors.hpp"
#include "torfly/report.hpp"

namespace torfly {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_points_drawn = 12;
/// Nodes and links in all of them: those of four 128x128 heat maps, which take some seconds.
constexpr std::size_t most_marks = 250000;
constexpr std::size_t most_schedules = 12;

std::string load_label(const std::string& study) {
  if (study == "collective") return "bytes carried";
  return study == "traffic" ? "flits per cycle" : "link load";
}

std::string point_title(const Manifest& manifest, const Table& results, std::size_t row) {
  SweptKeys axes = without_key(manifest.axes, "job");
  if (manifest.study == "traffic") {
    axes = without_key(axes, "traffic.load");
    axes.push_back({"offered"});
  }
  return titled(manifest.title, describe_row(axes, results, row));
}

void add_layouts_and_heat_maps(const fs::path& folder, const Manifest& manifest, const Table& results,
                               std::vector<Drawing>& drawings) {
  std::size_t marks = 0;
  for (std::size_t row = 0, tried = 0;
       row < results.rows.size() && tried < most_points_drawn && marks < most_marks; ++row) {
    const fs::path saved = folder / points_folder / std::to_string(row);
    if (!fs::exists(saved / links_file) && !fs::exists(saved / nodes_file)) continue;
    ++tried;
    const SavedPoint point = read_saved_point(saved);
    marks += point.nodes.size() + point.links.size();
    const std::string title = point_title(manifest, results, row);
    const auto add = [&](Drawing drawing) {
      drawing.file_stem += fmt::format("-{}", row);
      drawings.push_back(std::move(drawing));
    };
    if (!point.nodes.empty()) add(draw_layout(point, title));
    if (!point.links.empty()) add(draw_heat_map(point, title, load_label(manifest.study)));
  }
}

/// What ran, and the swept values that this does not already tell.
std::string schedule_title(const Manifest& manifest, const Table& results, std::size_t row, Operation op) {
  const std::string& algorithm = results.cell(row, "algorithm");
  std::vector<Manifest::Axis> axes = manifest.axes;
  std::erase_if(axes, [&](const Manifest::Axis& axis) {
    return axis.key == "collective.op" || results.cell(row, axis.key) == algorithm;
  });
  std::string title = titled(manifest.title, fmt::format("{} by {}", name_of(op), algorithm));
  for (const std::string& detail : {results.cell(row, "parameters"), describe_row(axes, results, row)})
    title += detail.empty() ? "" : ", " + detail;
  return title;
}

void add_schedules(const fs::path& folder, const Manifest& manifest, const Table& results,
                   std::vector<Drawing>& drawings) {
  for (std::size_t row = 0, drawn = 0; row < results.rows.size() && drawn < most_schedules; ++row) {
    const fs::path point = folder / points_folder / std::to_string(row);
    if (!fs::exists(point / schedule_file) || !fs::exists(point / network_file)) continue;
    // A point that failed after saving its schedule has no count of steps for the title.
    const auto steps = results.number(row, "steps");
    if (!steps) continue;
    const SavedSchedule schedule = read_saved_schedule(point);
    if (schedule.steps.empty()) continue;
    ++drawn;
    drawings.push_back(draw_schedule(schedule, schedule_title(manifest, results, row, schedule.op),
                                     static_cast<std::size_t>(*steps)));
    drawings.back().file_stem += fmt::format("-{}", row);
  }
}

void add_deadlocks(const fs::path& folder, const Manifest& manifest, const Table& results,
                   std::vector<Drawing>& drawings) {
  for (std::size_t row = 0, drawn = 0; row < results.rows.size() && drawn < most_points_drawn; ++row) {
    const fs::path point = folder / points_folder / std::to_string(row);
    if (!fs::exists(point / deadlock_file)) continue;
    ++drawn;
    drawings.push_back(draw_cycle(read_saved_cycle(point), point_title(manifest, results, row)));
    drawings.back().file_stem += fmt::format("-{}", row);
  }
}

std::vector<Drawing> chart_drawings(const Manifest& manifest, const Table& results) {
  const std::vector<Chart> charts = charts_for(manifest, results);
  std::vector<Drawing> drawings;
  for (auto first = charts.begin(); first != charts.end();) {
    const auto end = std::find_if(first, charts.end(),
                                  [&](const Chart& chart) { return chart.file_stem != first->file_stem; });
    drawings.push_back(draw_charts({first, end}));
    first = end;
  }
  return drawings;
}

/// A study's own `plot:` was checked before it ran, and may name what only its failed points would have had.
void require_values(const std::vector<std::string>& columns, const Table& results) {
  for (const std::string& column : columns) {
    if (std::ranges::none_of(all_rows(results),
                             [&](std::size_t row) { return results.number(row, column).has_value(); }))
      throw InputError("--y", fmt::format("no point has a value of {}; choose another column", column));
  }
}

std::set<std::string> formats_of(const PlotChoice& plot) {
  if (plot.formats.empty()) return default_formats;
  std::set<std::string> formats{"svg"};
  for (const std::string& format : figure_formats) {
    if (std::ranges::count(plot.formats, format) > 0) formats.insert(format);
  }
  return formats;
}

}  // namespace

std::vector<fs::path> draw_figures(const fs::path& folder, const PlotChoice& choice) {
  Manifest manifest = read_manifest(folder);
  const Table results = read_results(folder);
  const PlotChoice flags = checked(choice, results, "--");
  require_values(flags.y, results);
  manifest.plot = overridden(manifest.plot, flags);
  manifest.title = manifest.plot.title.value_or(manifest.title);

  std::vector<Drawing> drawings = chart_drawings(manifest, results);
  for (Drawing& map : draw_overlap_maps(manifest, results)) drawings.push_back(std::move(map));
  add_layouts_and_heat_maps(folder, manifest, results, drawings);
  add_schedules(folder, manifest, results, drawings);
  add_deadlocks(folder, manifest, results, drawings);
  if (drawings.empty()) return {};

  const std::set<std::string> formats = formats_of(manifest.plot);
  std::vector<std::string> names;
  for (const Drawing& drawing : drawings) {
    for (const std::string& format : formats) names.push_back(drawing.file_stem + "." + format);
  }
  record_figures(folder, names);
  if (const std::optional<std::string> failure = render(folder, drawings, formats)) {
    throw std::runtime_error(
        fmt::format("the results are saved, but the figures were not drawn ({}). With "
                    "gnuplot-nox installed, run: torfly plot {}",
                    *failure, folder.string()));
  }
  std::vector<fs::path> files;
  files.reserve(drawings.size());
  for (const Drawing& drawing : drawings) files.push_back(folder / (drawing.file_stem + ".svg"));
  return files;
}

}  // namespace torfly
