#include "core/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "torfly/errors.hpp"

namespace torfly {
namespace {

constexpr std::string_view format = "torfly-results/1";
constexpr std::array<std::string_view, 13> chart_stems{
    "time",        "latency",   "io-latency",        "throughput", "link-load",
    "load-growth", "resources", "resource-distance", "colors",     "latency-split",
    "slowdown",    "overlap",   "overlap-map"};
/// These always carry a point's number, and a user may well have a layout.svg.
constexpr std::array<std::string_view, 4> point_stems{"heat-map", "layout", "schedule", "deadlock"};

}  // namespace

bool is_figure_name(const std::string& file_name) {
  if (!file_name.ends_with(".svg") && !file_name.ends_with(".png")) return false;
  std::string stem = file_name.substr(0, file_name.size() - 4);
  const std::size_t end = stem.find_last_not_of("0123456789");
  const bool numbered = end < stem.size() - 1 && stem[end] == '-';
  if (numbered) stem.erase(end);
  return std::ranges::count(chart_stems, stem) > 0 || (numbered && std::ranges::count(point_stems, stem) > 0);
}

void write_manifest(const std::filesystem::path& folder, const Manifest& manifest) {
  using Json = nlohmann::ordered_json;
  Json axes = Json::array();
  for (const Manifest::Axis& axis : manifest.axes) axes.push_back({{"key", axis.key}, {"unit", axis.unit}});
  Json json{{"format", format},        {"version", manifest.version}, {"study", manifest.study},
            {"title", manifest.title}, {"command", manifest.command}, {"axes", axes}};
  for (const Plugin& plugin : manifest.plugins)
    json["plugins"].push_back({{"file", plugin.file.string()}, {"digest", plugin.digest}});
  write_file(folder / manifest_file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

Manifest read_manifest(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / manifest_file;
  if (!std::filesystem::exists(file)) {
    throw InputError({folder.string()}, "", "holds no results; give the folder that `torfly run` wrote");
  }
  try {
    const auto json = nlohmann::ordered_json::parse(read_file(file, mebibyte));
    if (json.at("format") != format) {
      throw InputError({file.string()}, "format",
                       fmt::format("this version reads {}; use the one that wrote it", format));
    }
    Manifest manifest{json.at("version"), json.at("study"), json.at("title"), json.at("command")};
    for (const auto& axis : json.at("axes")) manifest.axes.push_back({axis.at("key"), axis.at("unit")});
    return manifest;
  } catch (const nlohmann::json::exception& error) {
    throw InputError({file.string()}, "", fmt::format("is damaged ({}); run the study again", error.what()));
  }
}

}  // namespace torfly
