// The `resources`, `processors` and `mapping` of a study.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "torfly/placement.hpp"

namespace torfly {

struct Scenario;

/// Nodes are in ascending order, and all work.
struct Layout {
  /// Without nodes where the study has none.
  Placement resources;
  /// Where ranks may run. No resource is among them.
  Placement processors;
  std::shared_ptr<const Mapping> mapping;
  /// Each job's own. The processors above are then those of all jobs, and the ranks go job by job.
  std::vector<Layout> jobs;
  /// The worst case by mapping, once found. Copies share it, and it is null under any other pattern.
  std::shared_ptr<std::map<std::shared_ptr<const Mapping>, Pattern>> worst_cases;
};

/// Gives the scenario its layout, and its machine a routing and a mapping. `kept` is for a layout that took a
/// search: it is used if it has a value, and otherwise gets one.
void lay_out(Scenario& scenario, std::optional<Layout>* kept);

/// Whether its layout takes a search, and has neither jobs nor worst cases.
bool has_plain_search(const Arguments& arguments);

/// The study's traffic pattern on its machine.
Pattern pattern_of(const Scenario& scenario);

}  // namespace torfly
