// A results folder's files, and run.json, which says how to read its table.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "torfly/plot.hpp"
#include "torfly/plugins.hpp"

namespace torfly {

inline constexpr std::string_view manifest_file = "run.json";
inline constexpr std::string_view results_file = "results.csv";
inline constexpr std::string_view resolved_study_file = "study.resolved.yaml";
inline constexpr std::string_view report_file = "report.html";
inline constexpr std::string_view points_folder = "points";
inline constexpr std::string_view links_file = "links.csv";
inline constexpr std::string_view nodes_file = "nodes.csv";
inline constexpr std::string_view cycles_file = "cycles.csv";
inline constexpr std::string_view deadlock_file = "deadlock.csv";
inline constexpr std::string_view flows_file = "flows.csv";
inline constexpr std::string_view pattern_file = "pattern.csv";
inline constexpr std::string_view timeline_file = "timeline.json";
inline constexpr std::string_view schedule_file = "schedule.json";
inline constexpr std::string_view shape_file = "shape.json";
inline constexpr std::string_view network_file = "network.json";
inline constexpr std::string_view network_format = "torfly-network/1";

struct Manifest {
  struct Axis {
    std::string key;
    /// "bytes", "ns", "GB/s" or empty.
    std::string unit;
  };

  std::string version;
  /// The kind of study.
  std::string study;
  std::string title;
  std::string command;
  std::vector<Axis> axes;
  PlotChoice plot;
  /// For the record: `read_manifest` leaves them out.
  std::vector<Plugin> plugins;
};

void write_manifest(const std::filesystem::path& folder, const Manifest& manifest);
/// Throws InputError when the folder holds no results that this version can read.
Manifest read_manifest(const std::filesystem::path& folder);

}  // namespace torfly
