#include <fmt/format.h>

#include "primitives/codes.hpp"
#include "torfly/balls.hpp"

namespace torfly::covering {
namespace {

Placement build(const Site& site, const Arguments& arguments) {
  const Grid& torus = require_wraparound(site.topology);
  const std::uint32_t t = arguments.count("t");
  const std::uint32_t j = arguments.count("j");
  if (const std::uint32_t others = built_ball(torus, t) - 1; j > others) {
    throw NotApplicable(fmt::format(
        "cannot give a node {} resources: on this {} it has {} nodes within distance {}; lower j or raise t",
        j, torus.name(), others, t));
  }
  return exactly_covering(torus, perfect_nodes(torus, t, j), t, j);
}

const Registration<ResourceFactory> registration{
    {.name = "generalized",
     .help = "Every node is within `t` hops of exactly `j` resources: `j` shifted copies of `perfect`. Fewer "
             "may do, since a resource itself needs none.",
     .source = "Reconstruction of Bae and Bose's generalized placement",
     .limits = "Where `perfect` exists",
     .parameters = {{.name = "t", .help = "The radius", .fallback = "1", .least = 1, .most = most_radius},
                    {.name = "j", .help = "Resources within that radius", .fallback = "2", .least = 1}}},
    {build}};

}  // namespace
}  // namespace torfly::covering
