#include "study/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "study/memory.hpp"
#include "torfly/distances.hpp"
#include "torfly/nodes.hpp"
#include "torfly/random_choice.hpp"

namespace torfly {
namespace {

constexpr std::array<const char*, 6> keys{"faults.nodes",        "faults.links",
                                          "faults.random_nodes", "faults.random_links",
                                          "faults.slow_links",   "faults.random_slow_links"};
constexpr double default_slowdown = 2;

/// A cable goes by its link from the lower router.
bool stands_for_cable(const Link& link) {
  return link.from < link.to;
}

InputError no_cable(const Topology& topology, RouterId from, RouterId to, std::uint32_t cables,
                    const Location& where, const char* key) {
  const std::string ends =
      fmt::format("nodes {} and {}", topology.router_name(from), topology.router_name(to));
  if (cables > 0) {
    return {where, key,
            fmt::format(
                "names the pair of {} more often than it has cables ({}); a pair stands for both directions "
                "of a cable that is either failed or slow, so remove one",
                ends, cables)};
  }
  std::set<std::uint32_t> neighbors;
  topology.for_each_link_from(from, [&](const Link& link) { neighbors.insert(raw(link.to)); });
  constexpr std::size_t most_shown = 8;
  const std::size_t count = neighbors.size();
  while (neighbors.size() > most_shown) neighbors.erase(std::prev(neighbors.end()));
  return {where, key,
          fmt::format("no cable joins {}; name two neighbours (node {} has {}{})", ends, raw(from),
                      count == 0 ? "none" : fmt::format("{}", fmt::join(neighbors, ", ")),
                      count > most_shown ? " and more" : "")};
}

/// By pair of routers: how many of its cables have been named.
using Mentions = std::map<std::pair<RouterId, RouterId>, std::uint32_t>;

std::vector<LinkId> named_cables(const Topology& topology, const Arguments& arguments, const char* key,
                                 Mentions& mentions) {
  std::vector<LinkId> cables;
  if (!arguments.has(key)) return cables;
  for (const auto& [first, second] : arguments.node_pairs(key)) {
    const RouterId from = router_named(topology, first, key);
    const RouterId to = router_named(topology, second, key);
    const std::pair<RouterId, RouterId> ends = std::minmax(from, to);
    const std::uint32_t lane = mentions[ends]++;
    const Link link = topology.link_between(ends.first, ends.second, lane);
    if (!link.exists()) throw no_cable(topology, from, to, lane, first.where, key);
    cables.push_back(link.id);
  }
  return cables;
}

template <class Id>
void add_random(std::vector<Id>& chosen, std::vector<Id> candidates, Draw draws, const Arguments& arguments,
                const char* key, std::string_view parts) {
  const std::uint32_t count = arguments.count(key);
  if (count > candidates.size()) {
    throw arguments.error(
        key, fmt::format("{} is more than the {} {}; give fewer", count, candidates.size(), parts));
  }
  std::ranges::copy(drawn_from(std::move(candidates), count, draws), std::back_inserter(chosen));
}

std::vector<RouterId> routers_left(const Topology& topology, const Faults& faults) {
  const std::set<RouterId> failed(faults.routers.begin(), faults.routers.end());
  std::vector<RouterId> left;
  for (const RouterId router : Each<RouterId>{topology.router_count()}) {
    if (!failed.contains(router)) left.push_back(router);
  }
  return left;
}

std::vector<LinkId> cables_left(const Topology& topology, const Faults& faults) {
  const std::set<RouterId> routers(faults.routers.begin(), faults.routers.end());
  const std::set<LinkId> cables(faults.links.begin(), faults.links.end());
  std::vector<LinkId> left;
  topology.for_each_link([&](const Link& link) {
    if (stands_for_cable(link) && !cables.contains(link.id) && !routers.contains(link.from) &&
        !routers.contains(link.to)) {
      left.push_back(link.id);
    }
  });
  return left;
}

std::vector<LinkId> cables_at_full_speed(const Topology& topology, Faults faults) {
  std::ranges::copy(faults.slow_links, std::back_inserter(faults.links));
  return cables_left(topology, faults);
}

Faults read_faults(const Topology& topology, const Arguments& arguments, Seed seed) {
  Faults faults;
  if (arguments.has("faults.nodes")) faults.routers = routers_named(topology, arguments, "faults.nodes");
  Mentions mentions;
  faults.links = named_cables(topology, arguments, "faults.links", mentions);
  faults.slow_links = named_cables(topology, arguments, "faults.slow_links", mentions);
  const Draw draws = draws_for(DrawPurpose::faults, seed);
  if (const char* key = "faults.random_nodes"; arguments.has(key))
    add_random(faults.routers, routers_left(topology, faults), draws.of(0), arguments, key,
               "nodes that still work");
  if (const char* key = "faults.random_links"; arguments.has(key))
    add_random(faults.links, cables_left(topology, faults), draws.of(1), arguments, key,
               "cables that still work");
  if (const char* key = "faults.random_slow_links"; arguments.has(key)) {
    add_random(faults.slow_links, cables_at_full_speed(topology, faults), draws.of(2), arguments, key,
               "cables that still work at full speed");
  }
  faults.slowdown = arguments.has("faults.slowdown") ? arguments.number("faults.slowdown") : default_slowdown;
  if (faults.slowdown == 1) faults.slow_links.clear();
  return faults;
}

}  // namespace

std::shared_ptr<const Topology> with_study_faults(std::shared_ptr<const Topology> fresh,
                                                  const Arguments& arguments, Seed seed) {
  const auto* given = std::ranges::find_if(keys, [&](const char* key) { return arguments.has(key); });
  if (given == keys.end()) return fresh;
  // The search for a split lists every link.
  require_memory(2.0 * sizeof(Distances::Neighbor) * fresh->link_slots());
  const Faults faults = read_faults(*fresh, arguments, seed);
  std::shared_ptr<const Topology> topology = Topology::with_faults(std::move(fresh), faults);

  const auto refuse = [&](const std::string& problem) {
    NotApplicable error("faults", problem);
    error.place(arguments.at(*given).where, "faults");
    return error;
  };
  if (faults.routers.size() == topology->router_count())
    throw refuse("every node has failed, so nothing is left of the network; fail fewer");
  if (const auto split = topology->first_failed_link() ? describe_split(*topology) : std::nullopt) {
    const bool random = arguments.has("faults.random_nodes") || arguments.has("faults.random_links");
    throw refuse(fmt::format("the network {}; fail fewer parts, or {}", *split,
                             random ? "try another seed" : "fail the nodes that are cut off too"));
  }
  return topology;
}

}  // namespace torfly
