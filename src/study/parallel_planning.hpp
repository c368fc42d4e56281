// The slow parts of checking a sweep, on several processes. Whatever fails there is left out, and is done
// again in its turn, so errors and results are those of one process.
#pragma once

#include "study/plan.hpp"

namespace torfly {

/// Fills in the plan's searched layouts.
void search_layouts(const StudyPlan& plan, unsigned width);

/// What a kind's `prepare` found of a point.
struct Preparation {
  Needs needs;
  std::set<std::filesystem::path> other_files;
};

/// By combination, from `first` on. It must not matter that the plan learns nothing else from them.
std::map<std::size_t, Preparation> prepare_points(const StudyPlan& plan, std::size_t first, unsigned width);

}  // namespace torfly
