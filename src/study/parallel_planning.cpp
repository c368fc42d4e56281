#include "study/parallel_planning.hpp"

#include <sys/resource.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "study/job_pool.hpp"
#include "study/memory.hpp"
#include "torfly/input_files.hpp"

namespace torfly {
namespace {

using nlohmann::json;

json json_of(const Placement& placement) {
  return {{"nodes", placement.nodes},
          {"remark", placement.remark},
          {"radius", placement.radius ? json(*placement.radius) : json()},
          {"cover", placement.cover},
          {"proved_least", placement.proved_least}};
}

Placement placement_from(const json& saved) {
  const json& radius = saved.at("radius");
  return {saved.at("nodes").get<std::vector<RouterId>>(), saved.at("remark").get<std::string>(),
          radius.is_null() ? std::nullopt : std::optional(radius.get<std::uint32_t>()),
          saved.at("cover").get<std::uint32_t>(), saved.at("proved_least").get<std::uint32_t>()};
}

json json_of(const Layout& layout) {
  std::vector<HostId> hosts;
  if (layout.mapping) hosts.assign(layout.mapping->hosts().begin(), layout.mapping->hosts().end());
  return {
      {"resources", json_of(layout.resources)}, {"processors", json_of(layout.processors)}, {"hosts", hosts}};
}

Layout layout_from(const json& saved, const Topology& topology) {
  auto hosts = saved.at("hosts").get<std::vector<HostId>>();
  return {placement_from(saved.at("resources")), placement_from(saved.at("processors")),
          hosts.empty() ? nullptr : std::make_shared<const Mapping>(topology, std::move(hosts))};
}

/// Nothing tells yet how much memory the work takes, so each process gets an equal share.
template <class Work>
std::map<std::size_t, json> attempt_each(const std::vector<std::size_t>& combinations, unsigned width,
                                         Work work) {
  std::vector<Job> jobs;
  jobs.reserve(combinations.size());
  for (const std::size_t combination : combinations) {
    jobs.push_back({[=] {
      const auto share = static_cast<rlim_t>(memory_limit() / width);
      const rlimit limit{share, share};
      setrlimit(RLIMIT_DATA, &limit);
      return work(combination).dump();
    }});
  }
  const std::vector<ChildResult> results = run_jobs(jobs, width, [](std::size_t /*done*/) {});
  std::map<std::size_t, json> found;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i].failure) found[combinations[i]] = json::parse(results[i].output);
  }
  return found;
}

}  // namespace

void search_layouts(const StudyPlan& plan, unsigned width) {
  if (width < 2 || plan.sweep.size() < 2) return;
  std::set<std::optional<Layout>*> seen;
  std::vector<std::size_t> wanted;
  try {
    for (std::size_t combination = 0; combination < plan.sweep.size(); ++combination) {
      if (seen.insert(&plan.layout_for(combination)).second && has_plain_search(plan.arguments(combination)))
        wanted.push_back(combination);
    }
  } catch (const InputError&) {
    return;
  }
  const auto search = [&](std::size_t combination) { return json_of(plan.scenario(combination).layout); };
  for (const auto& [combination, saved] : attempt_each(wanted, width, search))
    plan.layout_for(combination) = layout_from(saved, *build_topology(plan.arguments(combination)));
}

std::map<std::size_t, Preparation> prepare_points(const StudyPlan& plan, std::size_t first, unsigned width) {
  std::vector<std::size_t> wanted(plan.sweep.size() - first);
  std::iota(wanted.begin(), wanted.end(), first);
  const auto prepare = [&](std::size_t combination) {
    take_input_files();
    const auto [vcs, memory, simgrid, expands, buffer, raises, uncalled] =
        plan.kind->prepare(plan.scenario(combination));
    return json::array({vcs, memory, simgrid, expands, buffer, raises, uncalled, take_input_files()});
  };
  std::map<std::size_t, Preparation> prepared;
  for (const auto& [combination, saved] : attempt_each(wanted, width, prepare))
    prepared[combination] = {{saved[0], saved[1], saved[2], saved[3], saved[4], saved[5],
                              saved[6].get<std::vector<std::string>>()},
                             saved[7]};
  return prepared;
}

}  // namespace torfly
