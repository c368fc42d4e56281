// `study: placement`: how good the places of the processors and the resources are.
#include <algorithm>
#include <cmath>

#include "analysis/link_failure.hpp"
#include "core/text.hpp"
#include "study/load_scores.hpp"
#include "study/resource_scores.hpp"
#include "study/spare_scores.hpp"

namespace torfly {
namespace {

bool scores_processors(const Scenario& scenario) {
  return scenario.arguments.has("processors") || !scenario.arguments.has("resources");
}

Needs prepare(const Scenario& scenario) {
  failed_processors(scenario);
  if (!scores_processors(scenario)) return {.memory_bytes = link_load_memory(scenario.machine)};
  Needs needs = prepare_link_load(scenario);
  if (scenario.arguments.flag("placement.link_failure")) {
    require_feasible_failures(scenario.machine, pattern_of(scenario));
    needs.memory_bytes += link_failure_memory;
  }
  return needs;
}

Row score_processors(const Scenario& scenario, const std::filesystem::path& folder) {
  const Pattern pattern = pattern_of(scenario);
  const LinkLoads loads = link_loads(scenario.machine, pattern);
  Row row = score_loads(scenario, loads, folder);
  std::uint32_t processors = 0;
  for (const RouterId node : scenario.layout.processors.nodes)
    processors += scenario.machine.ranks_on(node) > 0 ? 1 : 0;
  row.insert({{"processors", std::to_string(processors)},
              {"source_bound", decimal(loads.source_bound)},
              {"mean_bound", decimal(loads.mean_bound)},
              {"cut_bound", decimal(loads.cut_bound)}});
  // On the very largest tori, the shortest paths are too many for a floating-point number.
  if (loads.most_paths > 0 && std::isfinite(loads.most_paths)) {
    row.insert({{"min_paths", decimal(loads.fewest_paths)},
                {"mean_paths", decimal(loads.mean_paths)},
                {"max_paths", decimal(loads.most_paths)}});
  }
  if (scenario.arguments.flag("placement.link_failure")) {
    const LinkFailures worst = worst_link_failures(scenario.machine, pattern, loads);
    row.insert({{"failure_max_load", decimal(worst.max_load)},
                {"failure_pairs_cut_off", std::to_string(worst.pairs_cut_off)}});
  }
  return row;
}

Row run(const Scenario& scenario, const std::filesystem::path& folder) {
  Row row = scores_processors(scenario) ? score_processors(scenario, folder) : Row();
  if (scenario.arguments.has("resources")) {
    Row own = score_resources(scenario);
    add_note(row, own["note"]);
    row.merge(own);
  }
  return row;
}

std::vector<std::string> columns() {
  std::vector<std::string> names{"processors",
                                 "max_load",
                                 "mean_load",
                                 "total_load",
                                 "bound",
                                 "throughput",
                                 "source_bound",
                                 "mean_bound",
                                 "cut_bound",
                                 "min_paths",
                                 "mean_paths",
                                 "max_paths",
                                 "failure_max_load",
                                 "failure_pairs_cut_off"};
  std::ranges::copy(resource_columns(), std::back_inserter(names));
  return names;
}

const Registration<StudyKind> registration{
    {.name = "placement",
     .help = "For `processors`, the link loads beside their lower bounds. For `resources`, how near they are "
             "to every other node."},
    {.columns = columns(),
     .defaults = {{"traffic.pattern", "all-to-all"}, {"host.ports", "1"}},
     .ignores = keys_of_timing(),
     .saves = {"links", "nodes"},
     .prepare = prepare,
     .run = run,
     .owns = {"placement", "spares"},
     .optional_columns = spare_columns()}};

}  // namespace
}  // namespace torfly
