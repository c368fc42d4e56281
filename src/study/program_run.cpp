#include "study/program_run.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "analysis/blocked_pair.hpp"
#include "engine/mpi/rehearsal.hpp"
#include "study/flit_settings.hpp"
#include "study/memory.hpp"

namespace torfly {
namespace {

constexpr double bytes_a_rank = 3000;

MpiSettings mpi_settings(const Scenario& scenario) {
  const Arguments& arguments = scenario.arguments;
  MpiSettings settings{.eager_limit = arguments.size("mpi.eager_limit"),
                       .progress_in_background = arguments.is("mpi.progress", "background"),
                       .overhead = arguments.time("host.overhead", scenario.machine.cycle()),
                       .ranks_a_core = arguments.count("mpi.virtual_processors"),
                       .seed = scenario.seed};
  if (arguments.has("host.copy_bandwidth"))
    settings.copy_bandwidth = arguments.bandwidth("host.copy_bandwidth");
  const double ranks = static_cast<double>(scenario.machine.rank_count()) * settings.ranks_a_core;
  if (ranks > 0x1p28)
    throw arguments.error("mpi.virtual_processors",
                          "makes more than 2^28 ranks, which is the limit; use fewer");
  require_memory(bytes_a_rank * ranks);
  return settings;
}

}  // namespace

ProgramRun::ProgramRun(const Scenario& scenario)
    : scenario_(&scenario),
      machine_(machine_to_run(scenario)),
      settings_(mpi_settings(scenario)),
      program_(build()),
      collectives_(scenario, program_.ranks, settings_.ranks_a_core) {
  settings_.lower = [this](const CollectiveCall& call) { return collectives_.lower(call); };
  settings_.tree_for = [this](const CollectiveCall& call) { return collectives_.tree_for(call); };
}

Program ProgramRun::build() const {
  const std::uint32_t most_ranks = machine_.rank_count() * settings_.ranks_a_core;
  const ProgramSite site{
      machine_, most_ranks, settings_.ranks_a_core, scenario_->seed,
      [this](const CollectiveCall& call, std::uint32_t ranks, const auto& use) {
        use(ProgramCollectives(*scenario_, ranks, settings_.ranks_a_core).schedule_for(call));
      }};
  return build_component<ProgramFactory>(
      scenario_->arguments, "program", [&](const ProgramFactory& factory, const Arguments& own) {
        Program program = factory.build(site, own);
        if (program.ranks > most_ranks) {
          throw NotApplicable("needs " + std::to_string(program.ranks) + " ranks, and this machine has " +
                              std::to_string(most_ranks) + "; use a larger one, or raise host.ranks");
        }
        return program;
      });
}

void ProgramRun::forbid_switches() {
  settings_.tree_for = [this](const CollectiveCall& call) {
    if (collectives_.tree_for(call))
      throw std::runtime_error(
          "the program made no in-network call in its rehearsal, so the routers have no "
          "engines; make one whatever the time, or use model: flow");
    return nullptr;
  };
}

ProgramOutcome ProgramRun::run_with(const MpiSettings& settings, Simulator& simulator, Network& network,
                                    Timeline* timeline) {
  if (!std::exchange(fresh_, false)) program_ = build();
  return Runtime(machine_, settings, program_, simulator, network, timeline).run();
}

ProgramOutcome ProgramRun::run(Simulator& simulator, Network& network, Timeline* timeline) {
  return run_with(settings_, simulator, network, timeline);
}

ProgramRun::Messages ProgramRun::rehearse() {
  Messages messages;
  const bool keeps_pairs = may_block(machine_);
  PlainClock clock;
  IdealNetwork network(clock, [&](const Transfer& transfer) {
    if (!transfer.route.empty() && !ends_in_router(*machine_.topology, transfer)) return;
    messages.smallest = std::min(messages.smallest, transfer.bytes);
    messages.largest = std::max(messages.largest, transfer.bytes);
    if (keeps_pairs) messages.pairs.emplace(transfer.from, transfer.to);
  });
  messages.deadlocks = run(clock, network).deadlock.has_value();
  return messages;
}

std::optional<std::string> ProgramRun::deadlock_without_buffering() {
  MpiSettings unbuffered = settings_;
  unbuffered.eager_limit.reset();
  unbuffered.longest_message.reset();
  PlainClock clock;
  IdealNetwork network(clock, [](const Transfer& /*transfer*/) {});
  return run_with(unbuffered, clock, network, nullptr).deadlock;
}

}  // namespace torfly
