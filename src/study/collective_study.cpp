// `study: collective`: a schedule is checked, costed, timed and set beside its lower bound.
#include <algorithm>

#include "analysis/collective_bound.hpp"
#include "core/child_process.hpp"
#include "core/manifest.hpp"
#include "core/text.hpp"
#include "study/checked_schedule.hpp"
#include "study/deadlock_check.hpp"
#include "study/finalists.hpp"
#include "study/flit_settings.hpp"
#include "study/flows_file.hpp"
#include "study/links_file.hpp"
#include "study/memory.hpp"
#include "study/network_file.hpp"
#include "study/shortlist.hpp"
#include "torfly/schedule_file.hpp"

namespace torfly {
namespace {

Needs prepare(const Scenario& scenario) {
  if (scenario.model == Model::analytic && sync_of(scenario) == Sync::none) {
    throw NotApplicable("collective.sync", "the analytic model needs barriers; use model: flow or flit");
  }
  const Routing& routing = *scenario.machine.routing;
  if (scenario.model != Model::flit) {
    require_oblivious(routing, "the " + scenario.arguments.choice("model") + " model");
  } else if (!routing.traits().scheme().shares_buffers()) {
    // On packet buffers, the schedule's own routes are judged instead.
    require_safe_routing(scenario);
  }
  const Collective collective = collective_of(scenario);
  require_memory(cost_memory(scenario.machine));
  return needs_of(scenario, collective);
}

/// Bytes by LinkId. Adaptive paths are known only from the flit model's `activity`.
std::vector<double> link_loads_of(const CheckedSchedule& checked, std::span<const LinkActivity> activity) {
  const Machine& machine = checked.transfers().machine();
  std::vector<double> loads(machine.topology->link_slots());
  if (checked.cost().adapts) {
    std::ranges::transform(activity, loads.begin(),
                           [&](const LinkActivity& link) { return link.flits * machine.router.flit.value; });
  } else {
    std::ranges::transform(link_bytes(checked.transfers()), loads.begin(), &Bytes::value);
  }
  return loads;
}

/// Finds it in a process of its own, since SimGrid runs once in a process and the run to watch it is to come.
std::optional<Link> rehearse_for_hottest_link(const CheckedSchedule& checked) {
  const Machine& machine = checked.transfers().machine();
  const ChildResult trial = ChildProcess([&] {
                              LinkCounts counts;
                              checked.time_by_flit(&counts);
                              const std::optional<Link> link =
                                  hottest_link(machine, link_loads_of(checked, counts.activity));
                              return link ? std::to_string(raw(link->id)) : "";
                            }).finish();
  // If it deadlocked, so will the run.
  const std::optional<double> id = trial.failure ? std::nullopt : parse_number(trial.output);
  return id ? std::optional(machine.topology->link(LinkId{static_cast<std::uint32_t>(*id)})) : std::nullopt;
}

/// Returns the name of the hottest link.
std::string save_links(const Scenario& scenario, const CheckedSchedule& checked, const LinkCounts& counts,
                       const std::filesystem::path& folder) {
  const Machine& machine = checked.transfers().machine();
  const std::vector<double> loads = link_loads_of(checked, counts.activity);
  if (scenario.saves("links")) write_links(folder, *machine.topology, loads, counts.activity);
  const std::optional<Link> hottest = hottest_link(machine, loads);
  if (scenario.saves("flows") && checked.cost().adapts) {
    if (hottest && !counts.watched) throw std::runtime_error("the run that finds the hottest link failed");
    write_flows(folder, machine, counts.flows, machine.router.flit.value);
  } else if (scenario.saves("flows")) {
    write_flows(folder, machine, hottest ? flows_over(*hottest, checked.transfers()) : std::vector<Flow>{});
  }
  return name_of(*machine.topology, hottest);
}

/// With an empty folder, it saves nothing. A schedule that misses the deadline gets no time.
Row measure(const Scenario& scenario, const Collective& collective, const Candidate& candidate,
            const std::filesystem::path& folder, std::optional<Nanoseconds> deadline = {}) {
  const Machine machine = machine_to_run(scenario);
  const Schedule& schedule = candidate.schedule;
  const CheckedSchedule checked(scenario, machine, collective, schedule);
  const ScheduleCost& cost = checked.cost();
  const CollectiveBound bound = bound_of(machine, collective, checked.transfers().sizes());
  Row row = describe_hardware(machine, scenario.model);
  row.insert({{"algorithm", candidate.algorithm},
              {"parameters", candidate.parameters},
              {"model", scenario.arguments.choice("model")},
              {"note", schedule.remark},
              {"bound_ns", decimal(bound.time.value)},
              {"steps", std::to_string(cost.steps)},
              {"steps_bound", cost.exclusive && bound.steps ? std::to_string(*bound.steps) : ""},
              {"messages", std::to_string(cost.messages)},
              {"volume", decimal(cost.volume)},
              {"volume_bound", decimal(bound.volume)},
              {"exclusive", cost.exclusive ? "true" : "false"}});
  if (cost.adapts) {
    for (const char* column : {"steps_bound", "volume", "exclusive"}) row.erase(column);
  }
  if (!folder.empty() && scenario.saves("schedule")) {
    if (cost.adapts)
      add_note(row, "the saved routes are ones that the routing could take, not those that it took");
    std::filesystem::create_directories(folder);
    write_schedule(folder / schedule_file, machine, collective, schedule, scenario.seed);
    write_network(folder, machine);
  }

  const bool saves_links = !folder.empty() && (scenario.saves("links") || scenario.saves("flows"));
  LinkCounts counts;
  if (saves_links && cost.adapts && scenario.saves("flows"))
    counts.watched = rehearse_for_hottest_link(checked);
  Nanoseconds time = cost.analytic_time;
  try {
    if (scenario.model == Model::flow) time = checked.time_by_flow(deadline);
    if (scenario.model == Model::flit) time = checked.time_by_flit(saves_links ? &counts : nullptr, deadline);
  } catch (const Deadlock& deadlock) {
    row["status"] = "deadlock";
    row["note"] = deadlock.what();
    return row;
  } catch (const DeadlineMissed&) {
    return row;
  }
  row["time_ns"] = decimal(time.value);
  if (saves_links) row["hottest_link"] = save_links(scenario, checked, counts, folder);
  return row;
}

Row run(const Scenario& scenario, const std::filesystem::path& folder) {
  const Collective collective = collective_of(scenario);
  const Shortlist shortlist = shortlist_for(scenario, collective);
  Winner winner =
      race(scenario, shortlist, [&](const Candidate& candidate, std::optional<Nanoseconds> deadline) {
        return measure(scenario, collective, candidate, {}, deadline);
      });
  const bool saves = scenario.saves("links") || scenario.saves("flows") || scenario.saves("schedule");
  if (winner.row.empty() || saves) winner.row = measure(scenario, collective, *winner.candidate, folder);
  add_note(winner.row, shortlist.remark());
  return winner.row;
}

const Registration<StudyKind> registration{
    {.name = "collective",
     .help = "The time of a checked schedule for a collective operation, beside its lower bound."},
    {.columns = {"algorithm", "model", "ports", "vcs", "buffer", "time_ns", "bound_ns", "steps",
                 "steps_bound", "messages", "volume", "volume_bound", "exclusive", "parameters"},
     .ignores = {"traffic"},
     .saves = {"links", "nodes", "schedule", "flows"},
     .prepare = prepare,
     .run = run,
     .optional_columns = {"hottest_link"}}};

}  // namespace
}  // namespace torfly
