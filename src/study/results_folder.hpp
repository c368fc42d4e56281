// The folder that a run writes into.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "core/manifest.hpp"
#include "study/point_store.hpp"
#include "torfly/table.hpp"

namespace torfly {

/// Earlier results stay until the new ones are complete, and files that torfly did not write are never
/// touched.
class ResultsFolder {
 public:
  /// With no folder asked for, takes the first under ./results that is free or holds this same study,
  /// whatever its `plot:`.
  /// Throws InputError when the folder cannot be used.
  ResultsFolder(const std::filesystem::path& asked_for, const std::string& title, std::string resolved_study);

  const std::filesystem::path& path() const { return path_; }
  const PointStore& store() const { return store_; }

  /// `row_keys` has the stored point, if any, whose files belong to each row. Points other than `all_keys`
  /// go.
  void commit(const Manifest& manifest, const Table& results, const std::vector<std::string>& row_keys,
              const std::set<std::string>& all_keys) const;

 private:
  void remove_earlier_results() const;

  std::string resolved_study_;
  std::filesystem::path path_;
  PointStore store_;
};

}  // namespace torfly
