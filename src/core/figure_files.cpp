#include "core/figure_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/files.hpp"
#include "core/text.hpp"

namespace torfly {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view list_file = ".torfly-figures";
constexpr std::array<std::string_view, 13> chart_stems{
    "time",        "latency",   "io-latency",        "throughput", "link-load",
    "load-growth", "resources", "resource-distance", "colors",     "latency-split",
    "slowdown",    "overlap",   "overlap-map"};
/// These always carry a point's number, and a user may well have a layout.svg.
constexpr std::array<std::string_view, 4> point_stems{"heat-map", "layout", "schedule", "deadlock"};

std::set<std::string> recorded_in(const fs::path& folder) {
  if (!fs::exists(folder / list_file)) return {};
  const std::vector<std::string> names = split(read_file(folder / list_file), '\n');
  return {names.begin(), names.end()};
}

}  // namespace

bool is_figure_name(const std::string& file_name) {
  if (!file_name.ends_with(".svg") && !file_name.ends_with(".png")) return false;
  std::string stem = file_name.substr(0, file_name.size() - 4);
  const std::size_t end = stem.find_last_not_of("0123456789");
  const bool numbered = end < stem.size() - 1 && stem[end] == '-';
  if (numbered) stem.erase(end);
  return std::ranges::count(chart_stems, stem) > 0 || (numbered && std::ranges::count(point_stems, stem) > 0);
}

void record_figures(const fs::path& folder, const std::vector<std::string>& file_names) {
  std::set<std::string> names = recorded_in(folder);
  const std::size_t known = names.size();
  for (const std::string& name : file_names) {
    if (!is_figure_name(name)) names.insert(name);
  }
  if (names.size() > known) write_file(folder / list_file, fmt::to_string(fmt::join(names, "\n")));
}

void remove_figures(const fs::path& folder) {
  const std::set<std::string> recorded = recorded_in(folder);
  for (const fs::path& entry : std::vector<fs::path>{fs::directory_iterator(folder), {}}) {
    const std::string name = entry.filename().string();
    if (is_figure_name(name) || recorded.contains(name) || name == list_file) fs::remove(entry);
  }
}

}  // namespace torfly
