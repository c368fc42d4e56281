// Shortest paths and deadlock by brute force, for checking routings and topologies against.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "torfly/machine.hpp"

namespace torfly::test {

using Path = std::vector<LinkId>;

/// Over the working links, from Floyd and Warshall's distances.
class PathOracle {
 public:
  explicit PathOracle(const Topology& topology);

  std::uint32_t distance(RouterId from, RouterId to) const { return hops_[raw(from)][raw(to)]; }
  std::vector<Path> paths(RouterId from, RouterId to) const;

 private:
  const Topology* topology_;
  std::vector<std::vector<std::uint32_t>> hops_;
};

/// Which (link, class) a packet may wait for while it holds which.
struct Waits {
  using Channel = std::pair<LinkId, VcClass>;
  std::map<Channel, std::set<Channel>> after;

  bool has_cycle() const;
};

/// That every shortest path has the same chance and no other has any, in few classes that cannot deadlock.
void expect_all_shortest_paths(const Machine& machine);

/// That each link has its twin in the other direction and is found by its ends, and that distances are right.
void expect_cables_and_distances(const Topology& topology);

/// That the classes which the topology gives to arbitrary routes cannot deadlock.
void expect_safe_classes(const Topology& topology);

}  // namespace torfly::test
