// `torfly export`: the one mapping or network that all the points of a study share.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "study/plan.hpp"
#include "study/simgrid_platform.hpp"
#include "torfly/study.hpp"

namespace torfly {
namespace {

std::vector<std::string> differing_keys(const StudyPlan& plan, std::size_t one, std::size_t other) {
  std::vector<std::string> keys;
  for (std::size_t axis = 0; axis < plan.axes.size(); ++axis) {
    if (plan.sweep.choice(one, axis) != plan.sweep.choice(other, axis)) keys.push_back(plan.axes[axis].key);
  }
  return keys;
}

bool is_workload(const std::string& key) {
  return key.starts_with("collective") || key.starts_with("traffic") || key.starts_with("program");
}

/// `what` names the thing that `write` gives.
std::string shared_text(const StudyPlan& plan, std::string_view what,
                        const std::function<std::string(const Scenario&)>& write) {
  std::optional<std::size_t> first;
  std::vector<HostId> first_hosts;
  std::string first_text;
  for (std::size_t point = 0; point < plan.points.size(); ++point) {
    if (plan.points[point].skipped) continue;
    const Scenario scenario = plan.scenario(point);
    // A rank order alone does not show which nodes it fills.
    std::vector<HostId> hosts(scenario.machine.rank_count());
    for (const Rank rank : Each<Rank>{scenario.machine.rank_count()})
      hosts[raw(rank)] = scenario.machine.host_of(rank);
    if (!first) {
      first = point;
      first_hosts = std::move(hosts);
      first_text = write(scenario);
      continue;
    }
    // A platform is slow to write, and a workload can change nothing but the hosts.
    const std::vector<std::string> keys = differing_keys(plan, *first, point);
    if (hosts == first_hosts && (std::ranges::all_of(keys, is_workload) || write(scenario) == first_text))
      continue;
    throw InputError({plan.file.string()}, "sweep",
                     fmt::format("its points differ in {}, and a file holds one; choose with --set {}=VALUE",
                                 what, fmt::join(keys, "=VALUE --set ")));
  }
  return first_text;
}

}  // namespace

std::string Study::export_mapping(MappingFormat format) const {
  return shared_text(*plan_, "mapping", [&](const Scenario& scenario) {
    return mapping_text(scenario.machine, scenario.layout.processors.nodes, format);
  });
}

std::string Study::export_simgrid_platform() const {
  return shared_text(*plan_, "network or mapping", [](const Scenario& scenario) {
    try {
      return simgrid_platform(scenario);
    } catch (InputError& error) {
      locate(error, scenario.arguments);
      throw;
    }
  });
}

std::string Study::export_simgrid_hosts() const {
  return shared_text(*plan_, "mapping", simgrid_hosts);
}

}  // namespace torfly
