#include "primitives/codes.hpp"

namespace torfly::covering {
namespace {

Placement build(const Site& site, const Arguments& arguments) {
  const Grid& torus = require_wraparound(site.topology);
  return classified(torus, perfect_nodes(torus, arguments.count("t"), 1));
}

const Registration<ResourceFactory> registration{
    {.name = "perfect",
     .help = "Every node is within `t` hops of exactly one resource, which takes the fewest possible.",
     .source =
         "Golomb and Welch's Lee codes, as Bae and Bose use them; the subgroups for short sides are ours",
     .limits = "Tori whose sides are multiples of 2t+1 (a ring), of 2t²+2t+1 (2D) or, for t = 1, of 2d+1. "
               "Also some with short sides, such as 2x2x2, 2x3x6 and, for t = 2, 4x6",
     .parameters = {{.name = "t", .help = "The radius", .fallback = "1", .least = 1, .most = most_radius}}},
    {build}};

}  // namespace
}  // namespace torfly::covering
