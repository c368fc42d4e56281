// Running a study from C++. The command line is a thin layer over this.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "torfly/mapping_file.hpp"
#include "torfly/table.hpp"
#include "torfly/types.hpp"

namespace torfly {

struct Progress {
  /// What is being counted, such as "points".
  std::string stage;
  std::size_t done = 0;
  std::size_t total = 0;
};

/// Every `count`th point of the sweep, from `index` on.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

struct RunOptions {
  /// When empty, a folder under ./results that holds no other study.
  std::filesystem::path out;
  /// Points at a time; 0 for one a core.
  unsigned jobs = 0;
  /// Recorded with the results.
  std::string command;
  /// It may throw, to stop the run. Finished points are kept.
  std::function<void(const Progress&)> on_progress;
  /// It only stores its points in `out`, for a later run without a shard to gather.
  std::optional<Shard> shard;
  /// For each point: wall-clock time, and the memory of its process.
  std::optional<Nanoseconds> timeout;
  std::optional<Bytes> memory;
};

struct StudyResult {
  Table table;
  std::filesystem::path folder;
  /// Points that ended as `deadlock` or `error`.
  std::size_t failures = 0;
  /// Settings that had no effect.
  std::vector<std::string> remarks;
  /// Points that an earlier run into the folder had finished.
  std::size_t reused = 0;
};

struct StudyPlan;

class Study {
 public:
  /// Reads the study and validates every point, or throws InputError. Each override is KEY=VALUE.
  /// `jobs` is as in RunOptions, for what is slow to validate. Unless it is 1, that may fork.
  explicit Study(const std::filesystem::path& file, const std::vector<std::string>& overrides = {},
                 unsigned jobs = 1);

  /// A point with `load: auto` counts once, though it gives a whole curve.
  std::size_t point_count() const;
  /// Why each point that will be skipped does not apply.
  std::vector<std::string> skipped() const;
  /// The settings that can have no effect. A run adds the swept keys that turn out to have none.
  std::vector<std::string> remarks() const;
  /// The estimate for the largest point.
  double peak_memory_bytes() const;

  /// Runs each point that the results folder does not have in a forked process, and writes the folder. Call
  /// it from a single thread.
  StudyResult run(const RunOptions& options = {}) const;

  /// The content of a file that holds the mapping. Throws InputError where the points differ in mapping, or
  /// the format cannot express it.
  std::string export_mapping(MappingFormat format) const;
  /// The same for the two files that smpirun takes: the network, and the host of each rank.
  std::string export_simgrid_platform() const;
  std::string export_simgrid_hosts() const;

 private:
  std::shared_ptr<const StudyPlan> plan_;
};

}  // namespace torfly
