// `study: traffic`: a pattern, simulated under load.
#include "study/traffic_study.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/throughput_bound.hpp"
#include "core/text.hpp"
#include "engine/traffic/saturation.hpp"
#include "study/deadlock_check.hpp"
#include "study/flit_settings.hpp"
#include "study/flows_file.hpp"
#include "study/io_settings.hpp"
#include "study/links_file.hpp"
#include "study/load_scores.hpp"
#include "study/memory.hpp"
#include "study/study_kind.hpp"

namespace torfly {
namespace {

/// What a traffic class is called in keys, columns and notes.
struct ClassNames {
  TrafficClass traffic_class;
  const char* load_key;
  const char* column_prefix;
  const char* note_prefix;
};
constexpr ClassNames process_names{TrafficClass::process, "traffic.load", "", "process traffic: "};
constexpr ClassNames io_names{TrafficClass::io, "io.load", "io_", "I/O: "};

/// The work that a throughput bound may take beside any run: some tens of milliseconds.
constexpr double cheap_bound = 0x1p20;

}  // namespace

TrafficSettings traffic_settings(const Scenario& scenario) {
  const Arguments& arguments = scenario.arguments;
  TrafficSettings settings{.packet = arguments.count("traffic.packet"),
                           .io = io_settings(scenario),
                           .seed = scenario.seed,
                           .count_links = scenario.saves("links") || scenario.saves("flows")};
  for (const ClassNames& names : {process_names, io_names}) {
    if (arguments.has(names.load_key) && !arguments.is(names.load_key, "auto"))
      settings.load(names.traffic_class) = arguments.number(names.load_key);
  }
  if (arguments.has("traffic.warmup"))
    settings.warmup = static_cast<Cycles>(arguments.number("traffic.warmup"));
  if (arguments.has("traffic.cycles"))
    settings.cycles = static_cast<Cycles>(arguments.number("traffic.cycles"));
  settings.short_windows = arguments.is("traffic.windows", "short");
  return settings;
}

namespace {

bool has_process_traffic(const Arguments& arguments) {
  return arguments.is("traffic.load", "auto") || arguments.number("traffic.load") > 0;
}

/// Without process traffic, the pattern need not apply.
Pattern process_pattern(const Scenario& scenario) {
  return has_process_traffic(scenario.arguments) ? pattern_of(scenario) : Pattern{};
}

/// Returns whether one of them is `auto`.
bool check_loads(const Arguments& arguments, const TrafficSettings& settings) {
  constexpr double least_load = 1e-9;
  const bool process_auto = arguments.is("traffic.load", "auto");
  const bool io_auto = arguments.is("io.load", "auto");
  if (process_auto && io_auto) {
    throw InputError(
        "io.load", "and traffic.load are both auto; give one a number (traffic.load: 0 for I/O on its own)");
  }
  if (process_auto || io_auto) return true;
  if (std::ranges::max(settings.loads) < least_load) {
    if (settings.io) throw NotApplicable("io.load", "and traffic.load offer nothing; give one at least 1e-9");
    throw InputError("traffic.load", "is out of range in a study without I/O; give at least 1e-9");
  }
  return false;
}

Needs prepare_routers(const Scenario& scenario, const TrafficSettings& settings) {
  const Machine& machine = scenario.machine;
  FlitDemand demand{scenario.arguments.component("routing").name + " on this " + machine.topology->name(),
                    machine.routing->traits().scheme(), settings.longest_packet(), settings.sharing()};
  if (!settings.io) return prepare_flit(machine, demand, traffic_rounding(machine, settings.packet));
  std::vector<Flits> lengths{settings.io->request, settings.io->reply};
  if (has_process_traffic(scenario.arguments)) lengths.push_back(settings.packet);
  demand.who += " with I/O";
  return prepare_flit(machine, demand, traffic_rounding(settings.io->machine, std::ranges::min(lengths)));
}

Needs prepare_traffic(const Scenario& scenario) {
  if (scenario.model != Model::flit) {
    throw NotApplicable("model",
                        "synthetic traffic runs only in the flit model; use that, or study: link-load");
  }
  const TrafficSettings settings = traffic_settings(scenario);
  Needs needs = prepare_routers(scenario, settings);
  needs.expands = check_loads(scenario.arguments, settings);
  needs.memory_bytes += 4.0 * sizeof(Demand) * scenario.machine.rank_count();
  if (settings.io)
    needs.memory_bytes += 4.0 * sizeof(Demand) * static_cast<double>(settings.io->requests.demands.size());
  require_memory(needs.memory_bytes);
  const Pattern pattern = process_pattern(scenario);
  if (pattern.demands.empty() && has_process_traffic(scenario.arguments)) {
    throw NotApplicable("traffic.pattern",
                        "sends nothing on this machine; use more ranks or another pattern");
  }
  if (scenario.saves("pattern")) require_listable(pattern, "pattern");
  require_working_routes(scenario, pattern);
  if (settings.io) require_working_io_routes(scenario, *settings.io);
  require_safe_routing(scenario, settings.sharing());
  Findings& findings = *scenario.findings;
  if ((findings.points > 1 || needs.expands) && !findings.throughput_bound)
    findings.throughput_bound = throughput_bound(in_whole_cycles(scenario.machine), pattern, cheap_bound);
  return needs;
}

void add_results(Row& row, const ClassNames& names, const TrafficResult& results, bool names_class) {
  const ClassResult& result = results.of(names.traffic_class);
  const std::string prefix = names.column_prefix;
  row[prefix + "accepted"] = decimal(result.accepted);
  if (!result.note.empty()) add_note(row, (names_class ? names.note_prefix : "") + result.note);
  if (!result.latency) return;
  row.insert({{prefix + "latency_cycles", decimal(result.latency->cycles.mean)},
              {prefix + "latency_ci_cycles", decimal(result.latency->cycles.half_width())},
              {prefix + "latency_p99_cycles", std::to_string(result.latency->p99)},
              {prefix + "hops", decimal(result.latency->hops)}});
}

void add_explanation(Row& row, const TrafficResult& result) {
  row["slowest_source"] = decimal(result.slowest_source);
  const std::optional<ClassResult::Latency>& latency = result.of(TrafficClass::process).latency;
  if (!latency) return;
  row.insert({{"queue_cycles", decimal(latency->in_source_queue)},
              {"wire_cycles", decimal(latency->on_wires)},
              {"router_cycles", decimal(latency->in_routers)},
              {"blocking_cycles", decimal(latency->blocked)},
              {"non_minimal", decimal(latency->non_minimal)}});
}

void add_bound(Row& row, const Scenario& scenario, const Pattern& pattern, const TrafficResult& result) {
  if (pattern.demands.empty()) return;
  std::optional<double> bound = scenario.findings->throughput_bound;
  // It may also take a small part of what the simulation took.
  const double affordable = cheap_bound + (static_cast<double>(result.flit_hops) / 32);
  if (!bound) bound = throughput_bound(in_whole_cycles(scenario.machine), pattern, affordable);
  if (bound) row["throughput_bound"] = decimal(*bound);
}

Row describe_offer(const Machine& machine, const TrafficSettings& settings) {
  Row row = describe_hardware(machine, Model::flit);
  row["offered"] = decimal(settings.load(TrafficClass::process));
  if (settings.io) {
    row.insert({{"io_offered", decimal(settings.load(TrafficClass::io))},
                {"io_nodes", std::to_string(settings.io->live_nodes)}});
  }
  return row;
}

void add_run(Row& row, const TrafficSettings& settings, const TrafficResult& result) {
  row.insert({{"status", result.saturated() ? "saturated" : "ok"},
              {"cycles", std::to_string(result.simulated_cycles)},
              {"flit_hops", std::to_string(result.flit_hops)}});
  add_results(row, process_names, result, settings.io.has_value());
  if (settings.load(TrafficClass::process) > 0) add_explanation(row, result);
  if (settings.io) add_results(row, io_names, result, true);
}

Row run_traffic_point(const Scenario& scenario, const std::filesystem::path& folder) {
  const Machine machine = in_whole_cycles(scenario.machine);
  TrafficSettings settings = traffic_settings(scenario);
  Row row = describe_offer(machine, settings);
  const Pattern pattern = process_pattern(scenario);
  if (scenario.saves("pattern")) write_pattern(folder, pattern);
  TrafficResult result;
  try {
    result = run_traffic(machine, pattern, settings);
  } catch (const Deadlock& deadlock) {
    row.insert({{"status", "deadlock"}, {"note", deadlock.what()}});
    return row;
  }
  add_run(row, settings, result);
  add_bound(row, scenario, pattern, result);
  if (!settings.count_links) return row;

  const auto cycles = static_cast<double>(result.measured_cycles);
  std::vector<double> loads;
  for (const LinkActivity& link : result.links) loads.push_back(link.flits / cycles);
  if (scenario.saves("links")) write_links(folder, *machine.topology, loads, result.links);
  settings.watched = hottest_link(machine, loads);
  row["hottest_link"] = name_of(*machine.topology, settings.watched);
  // The run repeats itself exactly, now that it is known which link to watch.
  if (scenario.saves("flows"))
    write_flows(folder, machine, run_traffic(machine, pattern, settings).watched_flows, 1 / cycles);
  return row;
}

/// The search's stable runs, the first saturated load, and further loads wherever the curve has a gap.
std::set<double> loads_of_curve(const Saturation& found) {
  // Just past what the ports can take, the shortfall would be too small to count.
  std::set<double> loads{found.runs.contains(found.saturated)
                             ? found.saturated
                             : rounded_load(std::min(64.0, 1.02 * found.saturated))};
  for (const auto& [load, result] : found.runs) {
    if (!result.saturated()) loads.insert(load);
  }
  for (const double share : {0.1, 0.3, 0.5, 0.65, 0.8, 0.9}) {
    const auto is_close = [&](double load) { return std::abs((load / found.stable) - share) < 0.05; };
    if (std::ranges::none_of(loads, is_close)) loads.insert(rounded_load(share * found.stable));
  }
  return loads;
}

/// A run of the search is a result already, unless files must be saved of it.
std::vector<Row> expand_auto_load(const Scenario& scenario) {
  const ClassNames& varied = scenario.arguments.is("io.load", "auto") ? io_names : process_names;
  const Machine machine = in_whole_cycles(scenario.machine);
  const Pattern pattern = process_pattern(scenario);
  TrafficSettings settings = traffic_settings(scenario);
  const bool chooses_windows = !scenario.arguments.has("traffic.windows");
  settings.short_windows = settings.short_windows || chooses_windows;
  std::optional<Saturation> search;
  try {
    search = find_saturation(machine, pattern, settings, varied.traffic_class,
                             chooses_windows && !settings.cycles);
  } catch (const Deadlock& deadlock) {
    return {{{"status", "deadlock"}, {"note", deadlock.what()}}};
  }
  // The one run that is left shows the other class saturating alone.
  if (!search) {
    return {Row{{varied.load_key, "0"}, {"traffic.windows", settings.short_windows ? "short" : "long"}}};
  }
  Saturation& found = *search;
  const bool saves = scenario.arguments.has("save") && !scenario.arguments.choices("save").empty();
  std::vector<Row> rows;
  std::size_t last_stable = 0;
  for (const double load : loads_of_curve(found)) {
    const auto run = found.runs.find(load);
    const bool was_run = run != found.runs.end();
    Row& row = rows.emplace_back();
    if (was_run && !saves) {
      settings.load(varied.traffic_class) = load;
      row = describe_offer(machine, settings);
      add_run(row, settings, run->second);
      add_bound(row, scenario, pattern, run->second);
    }
    row.insert({{varied.load_key, decimal(load, 3)},
                {std::string(varied.column_prefix) + "saturation", decimal(found.stable)}});
    if (chooses_windows && !found.checked.contains(load) && (was_run || load > 0.6 * found.stable))
      row["traffic.windows"] = "short";
    if (load == found.stable) last_stable = rows.size() - 1;
    if (!was_run || load == found.stable) continue;
    found.cycles -= run->second.simulated_cycles;
    found.flit_hops -= run->second.flit_hops;
  }
  // This row also answers for the runs that have none.
  rows[last_stable]["cycles"] = std::to_string(found.cycles);
  rows[last_stable]["flit_hops"] = std::to_string(found.flit_hops);
  return rows;
}

const Registration<StudyKind> traffic{
    {.name = "traffic",
     .help = "Latency and accepted throughput of synthetic packets at an offered load.",
     .limits = "The flit model"},
    {.columns = {"ports",
                 "vcs",
                 "buffer",
                 "offered",
                 "accepted",
                 "latency_cycles",
                 "latency_ci_cycles",
                 "latency_p99_cycles",
                 "hops",
                 "cycles",
                 "flit_hops",
                 "saturation",
                 "queue_cycles",
                 "wire_cycles",
                 "router_cycles",
                 "blocking_cycles",
                 "non_minimal",
                 "slowest_source",
                 "throughput_bound",
                 "hottest_link"},
     .defaults =
         {{"model", "flit"}, {"host.startup", "0ns"}, {"host.ports", "1"}, {"traffic.pattern", "uniform"}},
     .ignores = {"collective", "host.packet"},
     .saves = {"links", "nodes", "flows", "pattern"},
     .prepare = prepare_traffic,
     .run = run_traffic_point,
     .expand = expand_auto_load,
     .owns = {"io"},
     .optional_columns = {"io_nodes", "io_offered", "io_accepted", "io_latency_cycles",
                          "io_latency_ci_cycles", "io_latency_p99_cycles", "io_hops", "io_saturation"}}};

}  // namespace
}  // namespace torfly
