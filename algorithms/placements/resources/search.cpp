#include <fmt/format.h>

#include <utility>

#include "primitives/codes.hpp"
#include "search/annealing.hpp"
#include "search/fewest.hpp"
#include "search/nearest.hpp"

namespace torfly::covering {
namespace {

constexpr double steps_an_effort = 1e9;

Placement with_target(const Terrain& terrain, Target target, Draw draws, Work& work) {
  Fewest fewest = fewest_resources(terrain, target, 0, draws, work);
  const std::string remark = fewest.nodes.size() == fewest.least
                                 ? fmt::format("proved the fewest, by {}", fewest.by_cbc ? "Cbc" : "counting")
                                 : fmt::format("the fewest found; at least {} are needed", fewest.least);
  return {std::move(fewest.nodes), remark, target.radius, target.cover, fewest.least};
}

Placement with_count(const Terrain& terrain, std::uint32_t count, Draw draws, Work& work) {
  if (count > terrain.size()) {
    throw NotApplicable(
        fmt::format("cannot place {} resources on the {} working nodes of this {}; lower count", count,
                    terrain.size(), terrain.topology.name()));
  }
  Nearest nearest = nearest_resources(terrain, count, draws, work);
  const auto verdict = [](bool proved) { return proved ? "proved least" : "the least found"; };
  std::string remark = fmt::format("the radius is {}, and the mean distance is {}",
                                   verdict(nearest.least_radius), verdict(nearest.least_mean));
  if (!nearest.least_mean && !can_anneal(terrain, nearest.radius))
    remark += "; the network is too large to refine this placement";
  return {std::move(nearest.nodes), remark, nearest.radius};
}

Placement build(const Site& site, const Arguments& arguments) {
  if (arguments.has("count") && (arguments.has("t") || arguments.has("j")))
    throw arguments.error("count", "is what t and j search for; give either count, or t and j");
  const Terrain terrain(site, arguments.number("effort"));
  const Draw draws = draws_for(DrawPurpose::resources, site.seed);
  Work work(steps_an_effort * terrain.effort);
  if (arguments.has("count")) return with_count(terrain, arguments.count("count"), draws, work);
  const auto or_one = [&](const char* name) { return arguments.has(name) ? arguments.count(name) : 1; };
  return with_target(terrain, {or_one("t"), or_one("j")}, draws, work);
}

const Registration<ResourceFactory> registration{
    {.name = "search",
     .help = "The fewest resources that give every other node `j` within `t` hops; or `count` resources with "
             "the least radius, and then the least mean distance. The note says what is proved.",
     .source = "Our own, from local search with weights on uncovered nodes, annealing, and branch and bound "
               "in COIN-OR Cbc",
     .limits = "Any network, with or without faults. Cbc is tried on up to 128 nodes",
     .parameters =
         {{.name = "t",
           .help = "The radius",
           .derived_default = "1, unless count is given",
           .least = 1,
           .most = most_radius},
          {.name = "j",
           .help = "Resources within that radius",
           .derived_default = "1",
           .least = 1,
           .most = 1024},
          {.name = "count", .help = "The number of resources", .derived_default = "the fewest", .least = 1},
          {.name = "effort",
           .type = ParameterType::number,
           .help = "Scales the work allowed; 1 is a few seconds",
           .fallback = "1",
           .least = 0.01,
           .most = 10000}}},
    {build}};

}  // namespace
}  // namespace torfly::covering
