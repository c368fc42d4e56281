#include "core/manifest.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "torfly/errors.hpp"

namespace torfly {
namespace {

constexpr std::string_view format = "torfly-results/1";
using Json = nlohmann::ordered_json;

Json json_of(const PlotChoice& plot) {
  Json json{{"x", plot.x},
            {"y", plot.y},
            {"series", plot.series},
            {"panels", plot.panels},
            {"log", plot.log},
            {"formats", plot.formats},
            {"x_label", plot.x_label},
            {"y_label", plot.y_label}};
  if (plot.title) json["title"] = *plot.title;
  return json;
}

PlotChoice plot_from(const Json& json) {
  using Names = std::vector<std::string>;
  PlotChoice plot{.x = json.value("x", ""),
                  .y = json.value("y", Names{}),
                  .series = json.value("series", Names{}),
                  .panels = json.value("panels", Names{}),
                  .log = json.value("log", ""),
                  .formats = json.value("formats", Names{}),
                  .x_label = json.value("x_label", ""),
                  .y_label = json.value("y_label", "")};
  if (json.contains("title")) plot.title = json.at("title").get<std::string>();
  return plot;
}

}  // namespace

void write_manifest(const std::filesystem::path& folder, const Manifest& manifest) {
  Json axes = Json::array();
  for (const Manifest::Axis& axis : manifest.axes) axes.push_back({{"key", axis.key}, {"unit", axis.unit}});
  Json json{{"format", format},
            {"version", manifest.version},
            {"study", manifest.study},
            {"title", manifest.title},
            {"command", manifest.command},
            {"axes", axes},
            {"plot", json_of(manifest.plot)}};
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
    const auto json = Json::parse(read_file(file, mebibyte));
    if (json.at("format") != format) {
      throw InputError({file.string()}, "format",
                       fmt::format("this version reads {}; use the one that wrote it", format));
    }
    Manifest manifest{json.at("version"), json.at("study"), json.at("title"), json.at("command")};
    for (const auto& axis : json.at("axes")) manifest.axes.push_back({axis.at("key"), axis.at("unit")});
    if (json.contains("plot")) manifest.plot = plot_from(json.at("plot"));
    return manifest;
  } catch (const nlohmann::json::exception& error) {
    throw InputError({file.string()}, "", fmt::format("is damaged ({}); run the study again", error.what()));
  }
}

}  // namespace torfly
