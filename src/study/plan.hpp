// A study with every point validated and nothing yet simulated.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/manifest.hpp"
#include "study/idle_settings.hpp"
#include "study/study_kind.hpp"
#include "study/sweep.hpp"

namespace torfly {

struct StudyPlan {
  struct Point {
    /// The cells of the swept columns.
    std::vector<std::string> labels;
    /// The names of its jobs, which have a row each.
    std::vector<std::string> jobs;
    Needs needs;
    /// What it reads that none of its keys names.
    std::set<std::filesystem::path> other_files;
    /// Why it does not apply.
    std::optional<std::string> skipped;
  };

  /// Throws InputError for the first bad point, or when no point applies.
  StudyPlan(const std::filesystem::path& file, const std::vector<std::string>& overrides, unsigned jobs = 1);

  /// A combination of the sweep, with the defaults that depend on the whole study and any further settings.
  Arguments arguments(std::size_t combination, const Row& settings = {}) const;
  Scenario scenario(std::size_t combination, const Row& settings = {}) const;

  /// Shared by the combinations that must have the same layout. It has a value once one of them was searched
  /// for.
  std::optional<Layout>& layout_for(std::size_t combination) const;
  const std::shared_ptr<Findings>& findings_for(std::size_t combination) const;

  std::filesystem::path file;
  Document document;
  Sweep sweep;
  std::string kind_name;
  const StudyKind* kind = nullptr;
  std::vector<Manifest::Axis> axes;
  std::vector<Point> points;
  PlotChoice plot;
  /// The derived defaults on which all points agree.
  std::map<std::string, std::string> shared_defaults;
  /// What is saved unless the study says otherwise.
  std::vector<std::string> default_saves;
  IdleSettings idle;
  mutable std::map<std::vector<std::size_t>, std::optional<Layout>> searched_layouts;
  mutable std::map<std::vector<std::size_t>, std::shared_ptr<Findings>> findings;
};

}  // namespace torfly
