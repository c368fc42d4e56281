// `study: program`: ranks that send, receive and compute under MPI's rules.
#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/manifest.hpp"
#include "core/text.hpp"
#include "engine/flit_network.hpp"
#include "engine/flow_network.hpp"
#include "engine/traffic/traffic_run.hpp"
#include "study/deadlock_check.hpp"
#include "study/flit_settings.hpp"
#include "study/load_scores.hpp"
#include "study/program_run.hpp"

namespace torfly {
namespace {

/// The routers that a program's messages need, as its rehearsal found them.
class FlitPlan {
 public:
  FlitPlan(const ProgramRun& program, const ProgramRun::Messages& messages)
      : none_(program.machine(), {}, nothing_, {}), routes_(schedules_of(program), true) {
    const Machine& machine = program.machine();
    const Bytes packet = std::min(messages.largest, machine.host.packet.value_or(messages.largest));
    demand_ = {"this program on this " + machine.topology->name(), routes_.scheme(),
               std::max(routes_.longest_packet(), flits_in(packet, machine)), routes_.sharing(),
               program.collectives().uses_switches()};
  }

  const RoutePlan& routes() const { return routes_; }
  const FlitDemand& demand() const { return demand_; }

 private:
  std::vector<const Transfers*> schedules_of(const ProgramRun& program) const {
    std::vector<const Transfers*> schedules = program.collectives().schedules();
    schedules.push_back(&none_);
    return schedules;
  }

  /// A plan needs at least one schedule.
  Schedule nothing_;
  Transfers none_;
  RoutePlan routes_;
  FlitDemand demand_;
};

Needs prepare(const Scenario& scenario) {
  if (scenario.model == Model::analytic)
    throw NotApplicable("model", "programs have no barriers to cost; use model: flow or flit");
  if (scenario.model == Model::flow) require_oblivious(*scenario.machine.routing, "the flow model");
  ProgramRun program(scenario);
  Needs needs{.memory_bytes = FlowNetwork::memory(scenario.machine), .simgrid = true};
  ProgramRun::Messages messages;
  try {
    messages = program.rehearse();
  } catch (const std::runtime_error&) {
    return needs;  // A wrong call or schedule is a result, which the point's run reports.
  }
  needs.uncalled = program.collectives().uncalled_keys();
  Pattern pattern;
  for (const auto& [from, to] : messages.pairs) pattern.demands.push_back({from, to});
  require_working_routes(scenario, pattern);
  if (scenario.model == Model::flow) return needs;

  require_safe_routing(scenario);
  const FlitPlan plan(program, messages);
  require_safe_routes(scenario.machine, plan.routes(), plan.demand().who);
  const Flits shortest = flits_in(std::min(messages.smallest, messages.largest), scenario.machine);
  Needs by_flit = prepare_flit(scenario.machine, plan.demand(), traffic_rounding(scenario.machine, shortest));
  by_flit.simgrid = true;
  by_flit.uncalled = std::move(needs.uncalled);
  return by_flit;
}

/// A program that reads the clock may ask more of the routers than it did in its rehearsal.
void limit_to_routers(ProgramRun& program, const Fabric& fabric) {
  if (fabric.engine_port_count() == 0) program.forbid_switches();
  const Machine& machine = fabric.machine();
  if (machine.router.switching != Switching::cut_through) return;
  const bool bubble = fabric.scheme(TrafficClass::process).flow_control == FlowControl::bubble;
  const Bytes longest = machine.router.flit * (bubble ? fabric.longest_packet() : fabric.buffer());
  if (!machine.host.packet || *machine.host.packet > longest) program.limit_messages(longest);
}

/// Throws Deadlock if the network's own buffers deadlock.
ProgramOutcome simulate(const Scenario& scenario, ProgramRun& program, Timeline* timeline) {
  if (scenario.model == Model::flow) {
    Simulator& simulator = start_simulator();
    FlowNetwork network(program.machine(), simulator);
    return program.run(simulator, network, timeline);
  }
  const FlitPlan plan(program, program.rehearse());
  const FlitDemand& demand = plan.demand();
  const Fabric fabric(program.machine(), demand.scheme, demand.sharing, demand.longest_packet,
                      demand.has_engines);
  limit_to_routers(program, fabric);
  Kernel kernel(fabric);
  Simulator& simulator = start_simulator();
  FlitNetwork network(fabric, kernel, plan.routes(), simulator);
  ProgramOutcome outcome = program.run(simulator, network, timeline);
  kernel.check_for_deadlock();
  return outcome;
}

ProgramOutcome simulate_and_save(const Scenario& scenario, ProgramRun& program,
                                 const std::filesystem::path& folder) {
  if (!scenario.saves("timeline")) return simulate(scenario, program, nullptr);
  ProgramOutcome outcome;
  std::filesystem::create_directories(folder);
  write_file(folder / timeline_file, [&](std::ostream& out) {
    Timeline timeline(out, program.ranks());
    outcome = simulate(scenario, program, &timeline);
    timeline.finish();
  });
  return outcome;
}

Row run(const Scenario& scenario, const std::filesystem::path& folder) {
  ProgramRun program(scenario);
  Row row = describe_hardware(program.machine(), scenario.model);
  row.insert({{"model", scenario.arguments.choice("model")}, {"ranks", std::to_string(program.ranks())}});
  ProgramOutcome outcome;
  try {
    outcome = simulate_and_save(scenario, program, folder);
  } catch (const Deadlock& deadlock) {
    outcome.deadlock = deadlock.what();
  }
  row["algorithms"] = program.collectives().algorithms();
  if (outcome.deadlock) {
    row.insert({{"status", "deadlock"}, {"note", *outcome.deadlock}});
  } else {
    for (const auto& [column, value] : program.results()) {
      const double* number = std::get_if<double>(&value);
      row[column] = number != nullptr ? decimal(*number) : std::get<std::string>(value);
    }
    row.insert({{"time_ns", decimal(outcome.time.value)},
                {"messages", std::to_string(outcome.traffic.messages)},
                {"bytes", decimal(outcome.traffic.bytes.value)}});
    if (const auto hidden = outcome.buffered ? program.deadlock_without_buffering() : std::nullopt)
      outcome.warnings.push_back("it finishes only thanks to eager buffering. Without that, " + *hidden);
  }
  row["warnings"] = std::to_string(outcome.warnings.size());
  for (const std::string& warning : outcome.warnings) add_note(row, "warning: " + warning);
  return row;
}

std::vector<std::string> own_columns(const Scenario& scenario) {
  ProgramRun program(scenario);
  std::vector<std::string> columns;
  try {
    if (program.rehearse().deadlocks) return columns;
  } catch (const std::runtime_error&) {
    return columns;  // The point's run reports it, and has no results either.
  }
  for (const auto& [column, value] : program.results()) columns.push_back(column);
  return columns;
}

const Registration<StudyKind> registration{
    {.name = "program",
     .help = "The time of a message-passing program under MPI's rules, with a diagnosis if it is wrong. The "
             "program adds columns of its own.",
     .limits = "The flow and flit models"},
    {.columns = {"model", "ports", "vcs", "buffer", "ranks", "time_ns", "messages", "bytes", "algorithms",
                 "warnings"},
     .defaults = {{"mpi.eager_limit", "8KiB"},
                  {"mpi.progress", "background"},
                  {"mpi.virtual_processors", "1"},
                  {"host.overhead", "0ns"}},
     .ignores = {"collective", "traffic"},
     .saves = {"nodes", "timeline"},
     .prepare = prepare,
     .run = run,
     .owns = {"program", "mpi", "host.overhead", "host.copy_bandwidth"},
     .further_columns = own_columns}};

}  // namespace
}  // namespace torfly
