#include "study/scenario.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "model/packet_buffers.hpp"
#include "study/faults.hpp"
#include "study/job_list.hpp"
#include "study/resolver.hpp"
#include "study/study_kind.hpp"
#include "torfly/dragonfly.hpp"

namespace torfly {
namespace {

void read_speeds(const Arguments& arguments, Machine& machine) {
  machine.local.bandwidth = arguments.bandwidth("link.bandwidth");
  machine.router.flit = arguments.size("router.flit");
  const auto time_or = [&](std::string_view key, Nanoseconds otherwise) {
    return arguments.has(key) ? arguments.time(key, machine.cycle()) : otherwise;
  };
  const auto time = [&](std::string_view key) { return arguments.time(key, machine.cycle()); };
  machine.local.latency = time("link.latency");
  machine.global = {arguments.has("link.global.bandwidth") ? arguments.bandwidth("link.global.bandwidth")
                                                           : machine.local.bandwidth,
                    time_or("link.global.latency", machine.local.latency)};
  machine.router.delay = time("router.delay");
  machine.router.setup = time_or("router.setup", machine.router.delay / 2);
  if (machine.router.setup > machine.router.delay * (1 + 1e-12)) {
    throw arguments.error("router.setup", "is part of router.delay; give at most " +
                                              decimal(machine.router.delay.value) + "ns");
  }
  machine.router.credit_delay = time("router.credit_delay");
  machine.host.startup = time("host.startup");
  machine.host.latency = time("host.latency");
}

std::vector<Regime> read_regimes(const Arguments& arguments, Nanoseconds cycle) {
  std::vector<Regime> regimes;
  if (!arguments.has("host.regimes")) return regimes;
  for (const Arguments& record : arguments.records("host.regimes")) {
    const Bytes from = record.size("from");
    if (regimes.empty() && from.value > 0)
      throw record.error("from", "leaves shorter messages without a regime; start the first at 0B");
    if (!regimes.empty() && from <= regimes.back().from)
      throw record.error("from", "is not above that of the regime before; list them by ascending size");
    regimes.push_back({from, record.time("startup", cycle),
                       record.has("rate") ? std::optional(record.bandwidth("rate")) : std::nullopt});
  }
  return regimes;
}

/// Refuses whatever the regimes would silently override, or be ignored by.
void require_room_for_regimes(const Arguments& arguments) {
  const std::string remedy = "or turn them off with host.regimes: []";
  std::vector<const Arguments*> sections{&arguments};
  for (const std::string& name : job_names(arguments))
    sections.push_back(&arguments.component(job_key(name)).arguments);
  for (const Arguments* section : sections) {
    if (section->at("host.startup").written_by_user)
      throw section->error("host.startup", "has no effect beside host.regimes; remove it, " + remedy);
  }
  if (arguments.component("study").name == "traffic" || some_job_runs(arguments, "traffic")) {
    throw NotApplicable("host.regimes",
                        "are for messages, and synthetic traffic has only packets; remove them, " + remedy);
  }
}

void read_counts(const Arguments& arguments, Machine& machine) {
  if (arguments.has("router.vcs")) machine.router.vcs = arguments.count("router.vcs");
  if (arguments.has("router.buffer")) machine.router.buffer = arguments.count("router.buffer");
  machine.router.speedup = arguments.count("router.speedup");
  machine.router.allow_deadlock = arguments.flag("router.allow_deadlock");
  if (!arguments.is("host.ports", "all")) machine.host.ports = arguments.count("host.ports");
  if (arguments.has("host.packet")) machine.host.packet = arguments.size("host.packet");
  machine.host.ranks = arguments.count("host.ranks");
  if (std::uint64_t{machine.topology->host_count()} * machine.host.ranks > 1U << 28U) {
    throw arguments.error("host.ranks", "makes more than 2^28 ranks, which is the limit; use fewer");
  }
}

/// Returns the switching that the routing's flow control needs, or the usual one.
std::string read_flow_control(const Arguments& arguments, Machine& machine) {
  if (!arguments.is("router.flow_control", "credits")) {
    if (dynamic_cast<const Dragonfly*>(machine.topology.get()) == nullptr)
      throw NotApplicable("router.flow_control",
                          "needs a dragonfly, not this " + machine.topology->name() + "; use credits");
    const bool safe = arguments.is("router.flow_control", "safe-buffers");
    machine.routing = on_packet_buffers(*machine.topology, machine.routing,
                                        safe ? FlowControl::safe_buffers : FlowControl::packet_buffers);
  }
  if (machine.routing->traits().flow_control == FlowControl::credits) return "wormhole";
  if (arguments.is("router.switching", "wormhole"))
    throw NotApplicable("router.switching",
                        "cannot be wormhole under flow control that counts whole packets; use cut-through");
  return "cut-through";
}

}  // namespace

std::shared_ptr<const Topology> build_topology(const Arguments& arguments) {
  return build_component<TopologyFactory>(
      arguments, "topology", [](const auto& factory, const Arguments& own) { return factory.build(own); });
}

bool Scenario::saves(std::string_view what) const {
  return arguments.has("save") && std::ranges::count(arguments.choices("save"), what) > 0;
}

NodePtr with_routing_name(const NodePtr& settings) {
  const NodePtr routing = node_at(settings, "routing");
  if (!routing || routing->kind != Node::Kind::map || routing->find("name") != nullptr) return settings;
  const Arguments arguments = resolve(*without_key(settings, "routing"));
  try {
    const NodePtr name = scalar_node(build_topology(arguments)->default_routing(), routing->where);
    return with_value(settings, "routing.name", name, routing->where);
  } catch (InputError& error) {
    locate(error, arguments);
    throw;
  }
}

Scenario make_scenario(Arguments arguments, std::optional<Layout>* kept) {
  Scenario scenario{std::move(arguments)};
  const auto derive = [&](const std::string& key, const std::string& text) {
    if (scenario.arguments.has(key)) return;
    supply_default(scenario.arguments, key, text);
    scenario.derived[key] = text;
  };
  const Arguments& settings = scenario.arguments;
  const bool traffic_jobs = some_job_runs(settings, "traffic");
  const bool mixed_jobs = traffic_jobs && some_job_runs(settings, "collective");
  const StudyKind& kind =
      traffic_jobs && !mixed_jobs ? factories<StudyKind>().at("traffic") : kind_of(settings);
  for (const auto& [key, text] : kind.defaults) derive(key, text);
  Machine& machine = scenario.machine;
  scenario.seed = Seed{static_cast<std::uint64_t>(settings.number("seed"))};
  machine.topology = with_study_faults(build_topology(settings), settings, scenario.seed);
  derive("routing", machine.topology->default_routing());
  derive("host.ports", machine.topology->hosts_per_router() > 1 ? "1" : "all");
  derive("host.startup", "1us");
  // It holds only for the collectives, so a resolved study must not state it for all.
  if (mixed_jobs) scenario.derived.erase("host.startup");
  derive("model", mixed_jobs ? "flit" : "flow");

  read_speeds(settings, machine);
  machine.host.regimes = read_regimes(settings, machine.cycle());
  if (!machine.host.regimes.empty()) {
    require_room_for_regimes(settings);
    scenario.derived.erase("host.startup");
  }
  read_counts(settings, machine);
  lay_out(scenario, kept);
  derive("router.switching", read_flow_control(settings, machine));
  if (settings.is("router.switching", "cut-through")) machine.router.switching = Switching::cut_through;
  if (settings.is("model", "analytic")) scenario.model = Model::analytic;
  if (settings.is("model", "flit")) scenario.model = Model::flit;
  return scenario;
}

void locate(InputError& error, const Arguments& arguments) {
  if (!error.where().file.empty()) return;
  const Arguments::Value* value = find_value(arguments, error.key());
  error.place((value != nullptr ? *value : arguments.at("study")).where, error.key());
}

}  // namespace torfly
