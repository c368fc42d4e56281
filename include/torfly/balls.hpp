// The nodes within some radius of a node, and what counting them shows about resources.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "torfly/distances.hpp"
#include "torfly/grid.hpp"

namespace torfly {

/// Breadth-first searches that stop at a radius, and cost only what they reach.
class Balls {
 public:
  struct Member {
    RouterId router;
    std::uint32_t hops;
  };

  Balls(const Distances& links, std::uint32_t routers) : links_(links), inside_(routers) {}

  /// Nearest first, so the centre leads. Valid until the next call.
  std::span<const Member> around(RouterId centre, std::uint32_t radius);

 private:
  const Distances& links_;
  std::vector<std::uint8_t> inside_;
  std::vector<Member> members_;
};

/// The nodes in the largest ball of a torus or mesh as it was built.
std::uint32_t built_ball(const Grid& grid, std::uint32_t radius);

/// The nodes in the largest ball over the links that work. Where finding it would take more than 2^27 steps,
/// the answer is a size that no ball exceeds: that before the faults on a grid, and all nodes elsewhere.
std::uint32_t largest_ball(const Topology& topology, const Distances& links, std::uint32_t radius);

/// The fewest resources that could give every other one of `nodes` nodes `cover` of them, when no resource
/// reaches more than `ball` nodes, itself included.
std::uint32_t counting_bound(std::uint32_t nodes, std::uint32_t ball, std::uint32_t cover);

/// By router: the resources within `radius` of it, itself included.
std::vector<std::uint32_t> cover_counts(const Distances& links, std::uint32_t routers,
                                        std::span<const RouterId> resources, std::uint32_t radius);

}  // namespace torfly
