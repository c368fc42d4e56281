#include "report/chart_recipes.hpp"

#include <algorithm>
#include <cctype>
#include <map>

namespace torfly {
namespace {

using enum Recipe::Against;

Recipe largest_load(const char* file_stem, Recipe::Against against, const char* preferred_x) {
  return {.file_stem = file_stem,
          .column = "max_load",
          .against = against,
          .preferred_x = preferred_x,
          .bound_column = "bound",
          .logarithmic = true};
}

Recipe count_of(const std::string& column) {
  return {.file_stem = column,
          .column = column,
          .bound_column = column + "_bound",
          .logarithmic = true,
          .counts = true};
}

Recipe under_traffic(const char* file_stem, const char* column, const char* error_column) {
  return {.file_stem = file_stem,
          .column = column,
          .against = load_or_swept_key,
          .preferred_x = "io.load",
          .error_column = error_column};
}

Recipe of_program(const char* file_stem, const char* column) {
  return {.file_stem = file_stem, .column = column, .preferred_x = "program.size", .logarithmic = true};
}

std::vector<Recipe> automatic_recipes(const std::string& study) {
  if (study == "collective") {
    return {{.file_stem = "time",
             .column = "time_ns",
             .against = size_or_swept_key,
             .preferred_x = "collective.size",
             .bound_column = "bound_ns",
             .logarithmic = true}};
  }
  if (study == "program") {
    Recipe overlap = of_program("overlap", "overlap_ratio");
    overlap.logarithmic = false;
    return {of_program("time", "time_ns"), of_program("latency", "latency_ns"), overlap};
  }
  if (study == "link-load") return {largest_load("link-load", side_or_swept_key, "")};
  if (study == "placement") {
    return {largest_load("link-load", side_or_swept_key, "topology.dims"),
            largest_load("load-growth", processors, "topology.dims"),
            count_of("resources"),
            {.file_stem = "resource-distance",
             .column = "mean_distance",
             .label = "hops to the nearest resource (mean and radius)",
             .largest_column = "radius"}};
  }
  if (study == "jobs") return {{.file_stem = "slowdown", .column = "slowdown"}};
  if (study == "interleaving") return {count_of("colors")};
  if (study != "traffic") return {};
  Recipe latency = under_traffic("latency", "latency_cycles", "latency_ci_cycles");
  latency.limit_column = "throughput_bound";
  Recipe split = under_traffic("latency-split", "latency_cycles", "");
  split.parts = {{"wire_cycles", "wires"},
                 {"router_cycles", "routers"},
                 {"blocking_cycles", "blocking"},
                 {"queue_cycles", "source queue"}};
  return {latency, under_traffic("io-latency", "io_latency_cycles", "io_latency_ci_cycles"),
          under_traffic("throughput", "accepted", ""), split};
}

/// It goes against the same as the study's first chart.
Recipe recipe_of(const std::string& column, const std::vector<Recipe>& automatic) {
  const auto known = std::ranges::find(automatic, column, &Recipe::column);
  if (known != automatic.end()) return *known;
  Recipe recipe{.file_stem = column, .column = column, .logarithmic = !column.ends_with("_cycles")};
  std::ranges::replace_if(
      recipe.file_stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, '_');
  recipe.once_a_search = column.ends_with("saturation") || column == "throughput_bound";
  if (!automatic.empty() && !recipe.once_a_search) {
    recipe.against = automatic[0].against;
    recipe.preferred_x = automatic[0].preferred_x;
  }
  return recipe;
}

}  // namespace

std::vector<Recipe> recipes_for(const Manifest& manifest) {
  std::vector<Recipe> automatic = automatic_recipes(manifest.study);
  if (manifest.plot.y.empty()) {
    if (!manifest.plot.x.empty())
      std::erase_if(automatic, [](const Recipe& recipe) { return recipe.against == processors; });
    return automatic;
  }
  std::vector<Recipe> chosen;
  chosen.reserve(manifest.plot.y.size());
  for (const std::string& column : manifest.plot.y) chosen.push_back(recipe_of(column, automatic));
  return chosen;
}

std::string label_of(const std::string& column) {
  static const std::map<std::string, std::string> labels{
      {"offered", "offered load (flits per host and cycle)"},
      {"accepted", "accepted load (flits per host and cycle)"},
      {"saturation", "saturation (flits per host and cycle)"},
      {"io_offered", "offered I/O load (flits per host and cycle)"},
      {"io.load", "offered I/O load (flits per host and cycle)"},
      {"latency_cycles", "packet latency (cycles)"},
      {"latency_p99_cycles", "99th percentile of latency (cycles)"},
      {"io_latency_cycles", "I/O latency (cycles)"},
      {"max_load", "largest link load"},
      {"slowdown", "slowdown against running alone"},
      {"colors", "colours"},
      {"collective.size", "size"},
      {"program.size", "size"},
      {"program.compute", "compute time"},
      {"program.iterations", "iterations"},
      {"program.bundle", "bundle limit"},
      {"topology.dims", "network"},
      {"traffic.pattern", "traffic pattern"},
      {"router.vcs", "virtual channels"},
      {"faults.random_nodes", "failed nodes"},
      {"faults.random_links", "failed links"},
      {"io.random_failed", "failed I/O nodes"},
      {"mpi.virtual_processors", "ranks a core"},
      {"processors.name", "placement"},
      {"resources.name", "placement"}};
  if (const auto known = labels.find(column); known != labels.end()) return known->second;
  constexpr std::string_view jobs = "jobs.";
  if (const std::size_t dot = column.find('.', jobs.size());
      column.starts_with(jobs) && dot != std::string::npos)
    return "job " + column.substr(jobs.size(), dot - jobs.size()) + ": " + label_of(column.substr(dot + 1));
  std::string words = column;
  std::ranges::replace_if(
      words, [](char letter) { return letter == '_' || letter == '.'; }, ' ');
  if (words.ends_with(" cycles")) return words.substr(0, words.rfind(' ')) + " (cycles)";
  return words.ends_with(" ns") ? words.substr(0, words.rfind(' ')) : words;
}

}  // namespace torfly
