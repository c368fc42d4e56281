#include "study/results_folder.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "core/csv.hpp"
#include "core/figure_files.hpp"
#include "core/files.hpp"
#include "study/plot_settings.hpp"
#include "torfly/errors.hpp"

namespace torfly {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& folder) {
  if (!fs::is_directory(folder)) return {};
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

bool holds_results(const fs::path& folder) {
  try {
    read_manifest(folder);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

fs::path default_folder(const std::string& title, const std::string& identity) {
  for (int attempt = 1;; ++attempt) {
    fs::path folder = fs::path("results") / (attempt == 1 ? title : fmt::format("{}-{}", title, attempt));
    const fs::path stored = folder / resolved_study_file;
    if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return folder;
    const bool same = holds_results(folder)
                          ? fs::exists(stored) && without_plot(read_file(stored)) == identity
                          : PointStore(folder).serves(identity);
    if (same) return folder;
  }
}

/// An empty folder, which goes again with whatever is left in it.
struct Staging {
  explicit Staging(fs::path where) : path(std::move(where)) {
    fs::remove_all(path);
    fs::create_directory(path);
  }
  ~Staging() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

void refuse_to_overwrite_others(const fs::path& folder) {
  if (holds_results(folder)) return;
  for (const fs::path& entry : entries_of(folder)) {
    const std::string name = entry.filename().string();
    if (name == manifest_file || name == results_file || name == resolved_study_file || name == report_file ||
        name == points_folder || is_figure_name(name)) {
      throw InputError(
          {folder.string()}, "--out",
          fmt::format("holds a {} that torfly did not write; move it, or choose another folder", name));
    }
  }
}

}  // namespace

ResultsFolder::ResultsFolder(const fs::path& asked_for, const std::string& title, std::string resolved_study)
    : resolved_study_(std::move(resolved_study)),
      path_(asked_for.empty() ? default_folder(title, without_plot(resolved_study_)) : asked_for),
      store_(path_) {
  try {
    refuse_to_overwrite_others(path_);
    if (resolved_study_.find(weakly_canonical(absolute(path_ / points_folder)).string() + "/") !=
        std::string::npos) {
      throw InputError({path_.string()}, "--out",
                       "the study reads a file that this run would replace; copy it out of points/, or "
                       "choose another folder");
    }
    store_.open_for(without_plot(resolved_study_));
  } catch (const fs::filesystem_error& error) {
    throw InputError({path_.string()}, "--out",
                     fmt::format("cannot be written ({}); choose another folder", error.code().message()));
  }
}

void ResultsFolder::remove_earlier_results() const {
  remove_figures(path_);
  fs::remove(path_ / report_file);
  std::error_code not_empty;
  for (const fs::path& point : entries_of(path_ / points_folder)) {
    if (!fs::is_directory(point) ||
        point.filename().string().find_first_not_of("0123456789") != std::string::npos)
      continue;
    for (const std::string_view name : {links_file, nodes_file, cycles_file, schedule_file, network_file,
                                        shape_file, deadlock_file, flows_file, pattern_file, timeline_file})
      fs::remove(point / name);
    fs::remove(point, not_empty);
  }
  fs::remove(path_ / points_folder, not_empty);
}

void ResultsFolder::commit(const Manifest& manifest, const Table& results,
                           const std::vector<std::string>& row_keys,
                           const std::set<std::string>& all_keys) const {
  const Staging staging(path_ / ".torfly-staging");
  // Everything is written before anything is replaced, so a full disk costs no earlier result.
  write_manifest(staging.path, manifest);
  write_file(staging.path / resolved_study_file, resolved_study_);
  write_file(staging.path / results_file, to_csv(results));
  for (std::size_t row = 0; row < row_keys.size(); ++row) {
    if (!row_keys[row].empty()) store_.copy_files(row_keys[row], staging.path / std::to_string(row));
  }
  remove_earlier_results();
  for (const std::string_view name : {manifest_file, resolved_study_file, results_file}) {
    fs::rename(staging.path / name, path_ / name);
  }
  for (const fs::path& point : entries_of(staging.path)) {
    const fs::path target = path_ / points_folder / point.filename();
    fs::create_directories(target);
    for (const fs::path& file : entries_of(point)) fs::rename(file, target / file.filename());
  }
  store_.keep_only(all_keys, without_plot(resolved_study_));
}

}  // namespace torfly
