// A folder's results.csv.
#pragma once

#include <filesystem>

#include "core/csv.hpp"
#include "core/files.hpp"
#include "core/manifest.hpp"
#include "torfly/errors.hpp"

namespace torfly {

inline Table read_results(const std::filesystem::path& folder) {
  Table results = table_from_csv(read_file(folder / results_file));
  if (!results.find_column("status")) {
    throw InputError({(folder / results_file).string(), 1}, "",
                     "is not as torfly wrote it; run the study again");
  }
  return results;
}

}  // namespace torfly
