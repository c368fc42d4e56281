// `study: deadlock`: a proof that the routing cannot deadlock, or a cycle of channels.
#include <fmt/format.h>

#include "analysis/routing_waits.hpp"
#include "core/files.hpp"
#include "core/manifest.hpp"
#include "study/deadlock_check.hpp"
#include "study/load_scores.hpp"
#include "study/memory.hpp"
#include "study/network_file.hpp"
#include "study/study_kind.hpp"

namespace torfly {
namespace {

constexpr double most_work = 0x1p31;

Needs prepare(const Scenario& scenario) {
  const Machine& machine = scenario.machine;
  if (work_for_waits(machine) > most_work) {
    throw NotApplicable("topology",
                        "has over 2^31 pairs and legs for the proof to follow; use a smaller one");
  }
  const Needs needs{.memory_bytes = memory_for_waits(machine)};
  require_memory(needs.memory_bytes);
  require_working_routes(scenario, pattern_of(scenario));
  return needs;
}

void write_cycle(const std::filesystem::path& folder, const Machine& machine,
                 std::span<const VirtualChannel> cycle) {
  std::filesystem::create_directories(folder);
  write_network(folder, machine);
  write_file(folder / deadlock_file, [&](std::ostream& out) {
    out << "position,from,to,kind,vc\n";
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      const Link link = machine.topology->link(cycle[i].link);
      out << fmt::format("{},{},{},{},{}\n", i, raw(link.from), raw(link.to),
                         machine.topology->port_name(link.port), cycle[i].vc);
    }
  });
}

Row run(const Scenario& scenario, const std::filesystem::path& folder) {
  const Machine& machine = scenario.machine;
  const ChannelGraph waits = waits_of_routing(machine);
  const std::uint32_t vcs = machine.router.vcs.value_or(waits.scheme().default_vcs());
  const std::optional<std::uint32_t> needed = waits.vcs_needed();
  const std::vector<VirtualChannel> cycle =
      needed && vcs >= *needed ? std::vector<VirtualChannel>{} : waits.cycle(vcs);
  Row row{{"vcs", std::to_string(vcs)},
          {"verdict", cycle.empty() ? "free" : "cycle"},
          {"vcs_needed", needed ? std::to_string(*needed) : ""},
          {"dependencies", std::to_string(waits.wait_count())}};
  if (cycle.empty()) return row;
  row.insert(
      {{"cycle_length", std::to_string(cycle.size())}, {"note", describe_cycle(*machine.topology, cycle)}});
  if (!needed) add_note(row, "more VCs do not help");
  write_cycle(folder, machine, cycle);
  return row;
}

const Registration<StudyKind> registration{
    {.name = "deadlock",
     .help = "Whether the routing, as implemented, can deadlock on `router.vcs` virtual channels; by default "
             "on as "
             "many as it declares.",
     .source =
         "Dally and Seitz, 1987; Duato, 1995, for escape channels; Carrión and others, 1997, for bubbles",
     .limits = "2^31 pairs of routers, times their legs"},
    {.columns = {"vcs", "verdict", "vcs_needed", "dependencies", "cycle_length"},
     .defaults = {{"host.ports", "1"}},
     .ignores = {"collective", "traffic", "model", "link", "host", "router.flit", "router.delay",
                 "router.setup", "router.buffer", "router.speedup", "router.credit_delay",
                 "router.allow_deadlock", "faults.slow_links", "faults.random_slow_links", "faults.slowdown"},
     .saves = {"nodes"},
     .prepare = prepare,
     .run = run}};

}  // namespace
}  // namespace torfly
