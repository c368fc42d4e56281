// `study: link-load`: a pattern, added up exactly.
#include "study/flows_file.hpp"
#include "study/load_scores.hpp"

namespace torfly {
namespace {

Needs prepare(const Scenario& scenario) {
  const Needs needs = prepare_link_load(scenario);
  for (const char* what : {"flows", "pattern"}) {
    if (scenario.saves(what)) require_listable(pattern_of(scenario), what);
  }
  return needs;
}

Row run_link_load(const Scenario& scenario, const std::filesystem::path& folder) {
  const Machine& machine = scenario.machine;
  const Pattern pattern = pattern_of(scenario);
  const LinkLoads loads = link_loads(machine, pattern);
  Row row = score_loads(scenario, loads, folder);
  const std::optional<Link> hottest = hottest_link(*machine.topology, loads.by_link);
  row["hottest_link"] = name_of(*machine.topology, hottest);
  if (scenario.saves("flows"))
    write_flows(folder, machine, hottest ? flows_over(*hottest, machine, pattern) : std::vector<Flow>{});
  if (scenario.saves("pattern")) write_pattern(folder, pattern);
  return row;
}

const Registration<StudyKind> link_load{
    {.name = "link-load",
     .help = "The exact expected load that a pattern puts on every link, beside a lower bound."},
    {.columns = {"max_load", "mean_load", "total_load", "bound", "throughput", "hottest_link"},
     .defaults = {{"traffic.pattern", "all-to-all"}, {"host.ports", "1"}},
     .ignores = keys_of_timing(),
     .saves = {"links", "nodes", "flows", "pattern"},
     .prepare = prepare,
     .run = run_link_load}};

}  // namespace
}  // namespace torfly
