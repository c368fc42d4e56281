#include "study/idle_rules.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "core/text.hpp"
#include "study/document.hpp"
#include "study/resolver.hpp"
#include "torfly/collective.hpp"
#include "torfly/grid.hpp"

namespace torfly {
namespace {

using Condition = std::function<bool(const Scenario&)>;

struct Rule {
  /// Keys, or sections of them.
  std::vector<std::string_view> keys;
  std::string reason;
  /// The keys are idle where all of these hold.
  std::vector<Condition> conditions;
};

/// The word, number or component's name under a dotted key. Empty if the study has none.
std::string setting(const Arguments& arguments, std::string_view key) {
  const Arguments::Value* value = find_value(arguments, key);
  if (value == nullptr) return "";
  if (const auto* word = std::get_if<std::string>(&value->content)) return *word;
  if (const auto* number = std::get_if<double>(&value->content)) return decimal(*number);
  const auto* component = std::get_if<std::shared_ptr<const Component>>(&value->content);
  return component != nullptr ? (*component)->name : "";
}

Condition is(std::string_view key, std::vector<std::string> words) {
  return [key, words = std::move(words)](const Scenario& scenario) {
    return std::ranges::count(words, setting(scenario.arguments, key)) > 0;
  };
}

Condition has(std::string_view key) {
  return [key](const Scenario& scenario) { return scenario.arguments.has(key); };
}

Condition no(Condition condition) {
  return std::not_fn(std::move(condition));
}

bool maps_by_pattern(const Scenario& scenario) {
  return may_map_by_pattern(scenario.arguments);
}

bool has_global_links(const Scenario& scenario) {
  const Topology& topology = *scenario.machine.topology;
  return topology.radix() > 0 && topology.kind(Port{topology.radix() - 1}) == LinkKind::global;
}

bool has_ties(const Scenario& scenario) {
  const Topology& topology = *scenario.machine.topology;
  const Grid* grid = topology.coordinate_grid();
  if (grid == nullptr || !grid->wraps() || topology.default_routing() != "dor") return false;
  return std::ranges::any_of(grid->linked_dimensions(), [&](std::size_t dimension) {
    return grid->sides()[dimension] % 2 == 0 && grid->has_two_ways(dimension);
  });
}

bool has_side_of_two(const Scenario& scenario) {
  const Grid* grid = scenario.machine.topology->coordinate_grid();
  return grid != nullptr && std::ranges::count(grid->sides(), 2U) > 0;
}

bool runs_in_network(const Scenario& scenario) {
  return std::ranges::any_of(
             scenario.arguments.values(),
             [&](const auto& entry) { return setting(scenario.arguments, entry.first) == "in-network"; }) ||
         setting(scenario.arguments, "program.versus") == "in-network";
}

/// They decide which pairs must have a route round failed parts, and some routings avoid them.
bool routes_depend_on_processors(const Scenario& scenario) {
  return scenario.machine.topology->has_faults() ||
         factories<RoutingFactory>().at(scenario.arguments.component("routing").name).build_around;
}

std::vector<Rule> network_rules() {
  const Condition timed = is("study", {"collective", "program"});
  const Condition by_flit = is("model", {"flit"});
  return {{{"router.vcs", "router.buffer", "router.switching", "router.flow_control", "router.setup",
            "router.speedup", "router.credit_delay", "router.allow_deadlock"},
           "outside the flit model",
           {timed, no(by_flit)}},
          {{"host.packet"}, "outside the flit model", {timed, no(by_flit), no(runs_in_network)}},
          {{"link.global"}, "on a network without global links", {no(has_global_links)}},
          {{"routing.ties"},
           "where no two ways round a ring are equally long",
           {is("routing", {"dor", "o1turn", "udr", "udr-clear", "valiant"}), no(has_ties)}},
          {{"topology.cables"}, "without a side of 2", {is("topology", {"torus"}), no(has_side_of_two)}},
          {{"topology.extra_columns"},
           "without topology.path",
           {is("topology", {"graph"}), is("topology.path", {""})}},
          {{"faults.slowdown"},
           "without faults.slow_links or faults.random_slow_links",
           {no(has("faults.slow_links")), is("faults.random_slow_links", {"", "0"})}}};
}

std::vector<Rule> workload_rules() {
  std::vector<std::string> rooted;
  for (const Operation op : all_operations) {
    if (has_root(op)) rooted.emplace_back(name_of(op));
  }
  const Condition calls_collective = is("program", {"collective"});
  const Condition only_io = is("traffic.load", {"0"});
  const std::vector<Condition> only_resources{is("study", {"placement"}), has("resources"),
                                              no(has("processors"))};
  return {
      {{"collective.root"}, "in an operation without a root", {no(is("collective.op", rooted))}},
      {{"collective.size"}, "in a barrier", {is("collective.op", {"barrier"})}},
      {{"collective.to"}, "unless the operation is rearrange", {no(is("collective.op", {"rearrange"}))}},
      {{"collective.algorithm.strands"},
       "in an alltoall",
       {is("collective.algorithm", {"by-dimension"}),
        is("collective.op", {"alltoall", "complete-exchange"})}},
      {{"collective.algorithm.phases"},
       "unless the operation is allreduce",
       {is("collective.algorithm", {"swing", "trivance"}),
        no(is("collective.op", {"allreduce", "barrier"}))}},
      {{"traffic.windows"}, "beside traffic.cycles", {has("traffic.cycles")}},
      {{"traffic.pattern"},
       "where traffic.load is 0",
       {is("study", {"traffic"}), only_io, no(maps_by_pattern)}},
      {{"traffic.packet"},
       "where traffic.load is 0, and io gives both lengths",
       {only_io, has("io.request"), has("io.reply")}},
      {{"mapping"},
       "where every rank sends the same to every other",
       {is("study", {"link-load", "placement"}), is("mapping", {"random", "gray"}),
        is("traffic.pattern", {"all-to-all", "uniform"}), no(has("save"))}},
      {{"processors", "resources", "mapping"},
       "in a study that covers all nodes",
       {is("study", {"deadlock", "cycles"}), no(has("save")), no(routes_depend_on_processors)}},
      {{"program.root"}, "in an operation without a root", {calls_collective, no(is("program.op", rooted))}},
      {{"program.size"}, "in a barrier", {calls_collective, is("program.op", {"barrier"})}},
      {{"program.boundary"},
       "without program.overlap",
       {is("program", {"halo"}), is("program.overlap", {"false"})}},
      {{"program.state", "program.planning"},
       "where program.balance_every is 0",
       {is("program", {"virtual-stencil"}), is("program.balance_every", {"0"})}},
      {{"routing", "traffic.pattern", "mapping", "host.ranks", "placement.link_failure", "faults.slow_links",
        "faults.random_slow_links", "faults.slowdown"},
       "where only resources are scored; add processors to score link loads too",
       only_resources}};
}

}  // namespace

std::optional<std::string> why_idle(const Scenario& scenario, std::string_view key) {
  static const std::vector<std::vector<Rule>> all{network_rules(), workload_rules()};
  for (const std::vector<Rule>& rules : all) {
    for (const Rule& rule : rules) {
      if (std::ranges::any_of(rule.keys,
                              [&](std::string_view section) { return lies_within(key, section); }) &&
          std::ranges::all_of(rule.conditions, [&](const Condition& holds) { return holds(scenario); }))
        return rule.reason;
    }
  }
  return std::nullopt;
}

bool may_map_by_pattern(const Arguments& arguments) {
  const std::vector<std::string> blind{"", "linear", "random", "gray", "file"};
  return std::ranges::count(blind, setting(arguments, "mapping")) == 0;
}

}  // namespace torfly
