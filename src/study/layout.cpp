#include "study/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "study/job_list.hpp"
#include "study/memory.hpp"
#include "study/resolver.hpp"
#include "study/scenario.hpp"
#include "torfly/distances.hpp"

namespace torfly {
namespace {

bool is_named(const Arguments& arguments, const char* key, std::string_view name) {
  return arguments.has(key) && arguments.component(key).name == name;
}

bool searches(const Arguments& arguments) {
  return is_named(arguments, "processors", "search") || is_named(arguments, "mapping", "search");
}

bool is_listed(const Arguments& arguments) {
  return is_named(arguments, "processors", "list") || is_named(arguments, "processors", "file");
}

std::shared_ptr<const Routing> routing_for(const Scenario& scenario, std::span<const RouterId> processors) {
  return build_component<RoutingFactory>(
      scenario.arguments, "routing", [&](const auto& factory, const Arguments& own) {
        const Topology& topology = *scenario.machine.topology;
        return factory.build_around ? factory.build_around(topology, own, processors)
                                    : factory.build(topology, own);
      });
}

template <class Factory>
Placement propose(const Arguments& arguments, const std::string& key, const Site& site) {
  return build_component<Factory>(
      arguments, key, [&](const Factory& factory, const Arguments& own) { return factory.build(site, own); });
}

Placement on_free_nodes(Placement placement, const std::string& key, const Site& site) {
  std::ranges::sort(placement.nodes);
  if (std::ranges::adjacent_find(placement.nodes) != placement.nodes.end()) {
    throw std::logic_error("the placement repeats a node");
  }
  const std::size_t dropped = std::erase_if(
      placement.nodes, [&](RouterId node) { return !std::ranges::binary_search(site.free, node); });
  if (placement.nodes.empty()) {
    throw NotApplicable(key, "has no node that works and is free; place them elsewhere");
  }
  if (dropped > 0) {
    placement.remark += (placement.remark.empty() ? "" : "; ") + std::to_string(dropped) + " of the " + key +
                        " fell on failed or taken nodes, and are left out";
  }
  return placement;
}

/// Null where the ranks fill every host in order.
std::shared_ptr<const Mapping> mapping_of(const Machine& machine, std::vector<HostId> hosts) {
  bool in_order = hosts.size() == std::size_t{machine.topology->host_count()} * machine.host.ranks;
  for (std::size_t rank = 0; in_order && rank < hosts.size(); ++rank)
    in_order = raw(hosts[rank]) == rank / machine.host.ranks;
  return in_order ? nullptr : std::make_shared<const Mapping>(*machine.topology, std::move(hosts));
}

std::shared_ptr<const Mapping> in_order_onto(const Machine& machine,
                                             const std::vector<RouterId>& processors) {
  const Topology& topology = *machine.topology;
  if (processors.size() == topology.router_count()) return nullptr;
  require_memory(
      static_cast<double>(processors.size() * machine.ranks_per_router() * (sizeof(HostId) + sizeof(Rank))));
  std::vector<HostId> hosts;
  for (const RouterId router : processors) {
    for (std::uint32_t host = 0; host < topology.hosts_per_router(); ++host) {
      hosts.insert(hosts.end(), machine.host.ranks,
                   HostId{(raw(router) * topology.hosts_per_router()) + host});
    }
  }
  return mapping_of(machine, std::move(hosts));
}

void take(Site& site, const Placement& placement) {
  std::erase_if(site.free, [&](RouterId node) { return std::ranges::binary_search(placement.nodes, node); });
}

/// A construction yields to the jobs before it, but nodes that the user named are not given up in silence.
void refuse_overlap(const Scenario& study, const Placement& named) {
  for (std::size_t other = 0; other < study.layout.jobs.size(); ++other) {
    for (const RouterId node : named.nodes) {
      if (!std::ranges::binary_search(study.layout.jobs[other].processors.nodes, node)) continue;
      throw InputError(
          "processors",
          fmt::format("node {} belongs to job {} already, and jobs cannot share a node; name other "
                      "nodes, or put the jobs with named nodes first",
                      study.machine.topology->router_name(node), job_names(study.arguments)[other]));
    }
  }
}

Placement place_job(const Scenario& study, const Arguments& job, const Site& site) {
  if (site.free.empty() && !is_listed(job))
    throw NotApplicable("processors", "find no node free; give the jobs before this one fewer processors");
  if (!job.has("processors")) return {site.free};
  Placement placement = propose<ProcessorFactory>(job, "processors", site);
  if (is_listed(job)) refuse_overlap(study, placement);
  return on_free_nodes(std::move(placement), "processors", site);
}

void place_jobs(Scenario& study, Site& site) {
  Layout& layout = study.layout;
  while (layout.jobs.size() < job_names(study.arguments).size()) {
    Layout& own = layout.jobs.emplace_back();
    const Scenario job = job_scenario(study, layout.jobs.size() - 1);
    site.seed = job.seed;
    own.processors = on_behalf_of(job, [&] { return place_job(study, job.arguments, site); });
    own.mapping = in_order_onto(study.machine, own.processors.nodes);
    take(site, own.processors);
    std::ranges::copy(own.processors.nodes, std::back_inserter(layout.processors.nodes));
  }
  std::ranges::sort(layout.processors.nodes);
}

void place_nodes(Scenario& scenario) {
  const Arguments& arguments = scenario.arguments;
  const Topology& topology = *scenario.machine.topology;
  Layout& layout = scenario.layout;
  Site site{topology, scenario.seed, {}, [&](std::span<const RouterId> nodes) {
              return routing_for(scenario, nodes);
            }};
  site.free = list_working_routers(topology);
  if (arguments.has("resources")) {
    layout.resources =
        on_free_nodes(propose<ResourceFactory>(arguments, "resources", site), "resources", site);
    take(site, layout.resources);
  }
  if (arguments.has("jobs")) {
    place_jobs(scenario, site);
  } else if (arguments.has("processors")) {
    layout.processors =
        on_free_nodes(propose<ProcessorFactory>(arguments, "processors", site), "processors", site);
  } else {
    layout.processors.nodes = std::move(site.free);
  }
  if (layout.processors.nodes.empty() && !is_named(arguments, "study", "placement")) {
    throw NotApplicable("resources", "take every node, which leaves none for ranks; use fewer");
  }
}

/// The scenario's machine has its ranks in order on the processors.
std::shared_ptr<const Mapping> map_ranks(const Scenario& scenario) {
  const Arguments& arguments = scenario.arguments;
  const Machine& machine = scenario.machine;
  if (!arguments.has("mapping") || is_named(arguments, "mapping", "linear")) return machine.mapping;
  require_memory(4.0 * sizeof(HostId) * machine.rank_count());
  const MappingSite site{machine, scenario.seed, [&] { return pattern_of(scenario); }};
  return mapping_of(machine, build_component<MappingFactory>(arguments, "mapping",
                                                             [&](const auto& factory, const Arguments& own) {
                                                               return factory.build(site, own);
                                                             }));
}

std::shared_ptr<const Mapping> map_jobs(Scenario& study) {
  std::vector<HostId> hosts;
  for (std::size_t position = 0; position < study.layout.jobs.size(); ++position) {
    Scenario job = job_scenario(study, position);
    job.machine.mapping = study.layout.jobs[position].mapping =
        on_behalf_of(job, [&] { return map_ranks(job); });
    for (const Rank rank : Each<Rank>{job.machine.rank_count()}) hosts.push_back(job.machine.host_of(rank));
  }
  return mapping_of(study.machine, std::move(hosts));
}

}  // namespace

Pattern pattern_of(const Scenario& scenario) {
  Arguments arguments = scenario.arguments;
  if (!arguments.has("traffic.pattern")) supply_default(arguments, "traffic.pattern", "all-to-all");
  auto* kept =
      is_named(arguments, "traffic.pattern", "worst-case") ? scenario.layout.worst_cases.get() : nullptr;
  if (kept != nullptr && kept->contains(scenario.machine.mapping)) return kept->at(scenario.machine.mapping);
  Pattern pattern = build_component<PatternFactory>(
      arguments, "traffic.pattern", [&](const auto& factory, const Arguments& own) {
        return factory.build(scenario.machine, own, scenario.seed);
      });
  if (kept != nullptr) kept->emplace(scenario.machine.mapping, pattern);
  return pattern;
}

bool has_plain_search(const Arguments& arguments) {
  return (searches(arguments) || is_named(arguments, "resources", "search")) && !arguments.has("jobs") &&
         !is_named(arguments, "traffic.pattern", "worst-case");
}

void lay_out(Scenario& scenario, std::optional<Layout>* kept) {
  const Arguments& arguments = scenario.arguments;
  Machine& machine = scenario.machine;
  Layout& layout = scenario.layout;
  const bool known = kept != nullptr && kept->has_value();
  if (known) {
    layout = kept->value_or(Layout{});
  } else {
    place_nodes(scenario);
    layout.mapping = in_order_onto(machine, layout.processors.nodes);
  }
  machine.routing = routing_for(scenario, layout.processors.nodes);
  machine.mapping = layout.mapping;
  if (known) return;

  machine.mapping = layout.mapping = arguments.has("jobs") ? map_jobs(scenario) : map_ranks(scenario);
  const auto job_searches = [&](const std::string& name) {
    return searches(arguments.component(job_key(name)).arguments);
  };
  if (is_named(arguments, "traffic.pattern", "worst-case"))
    layout.worst_cases = std::make_shared<decltype(layout.worst_cases)::element_type>();
  if (kept != nullptr && (layout.worst_cases || is_named(arguments, "resources", "search") ||
                          searches(arguments) || std::ranges::any_of(job_names(arguments), job_searches)))
    *kept = layout;
}

}  // namespace torfly
