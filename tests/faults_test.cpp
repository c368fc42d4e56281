#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/blocked_pair.hpp"
#include "analysis/link_load.hpp"
#include "engine/traffic/packet_stream.hpp"
#include "path_oracle.hpp"
#include "refusal.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

const std::string torus = "topology: {name: torus, dims: 4x4}\n";

std::set<LinkId> failed_links(const std::string& yaml) {
  const Machine machine = machine_of(yaml);
  std::set<LinkId> failed;
  machine.topology->for_each_link([&](const Link& link) {
    if (!machine.topology->works(link)) failed.insert(link.id);
  });
  return failed;
}

/// Inside a property: a connected machine, most often with faults.
Machine pick_machine(const std::string& routing) {
  const std::string whole = pick_topology() + routing + "\nhost: {ranks: " + pick({"1", "2"}) + "}\n";
  const std::uint32_t nodes = pick(0, 2);
  const std::uint32_t links = pick(0, 4);
  try {
    return machine_of(fmt::format("{}faults: {{random_nodes: {}, random_links: {}}}\nseed: {}", whole, nodes,
                                  links, pick(0, 999)));
  } catch (const InputError&) {
    return machine_of(whole);
  }
}

/// Inside a property: moves the ranks about, and drops some.
void scatter_ranks(Machine& machine) {
  std::vector<HostId> hosts;
  for (const Rank rank : Each<Rank>{machine.rank_count()}) hosts.push_back(machine.host_of(rank));
  for (std::uint32_t i = 1; i < hosts.size(); ++i) std::swap(hosts[i], hosts[pick(0, i)]);
  hosts.resize(pick(1, machine.rank_count()));
  machine.mapping = std::make_shared<Mapping>(*machine.topology, hosts);
}

Pattern pattern_named(const Machine& machine, const std::string& name) {
  return factories<PatternFactory>().at(name).build(machine, {}, Seed{1});
}

TEST(Faults, CoordinatesAndNumbersNameTheSameParts) {
  EXPECT_EQ(failed_links(torus + "faults: {nodes: [[1, 2]], links: [[[0, 0], [3, 0]]]}"),
            failed_links(torus + "faults: {nodes: 6, links: [[12, 0]]}"));
  EXPECT_EQ(failed_links(torus + "faults: {nodes: [6], links: [[12, 0]]}").size(), 2U * (4 + 1));
}

TEST(Faults, EachMentionFailsOneMoreParallelCable) {
  const std::string doubled = "topology: {name: torus, dims: 3x2}\n";
  EXPECT_EQ(failed_links(doubled + "faults: {links: [[0, 1]]}").size(), 2U);
  EXPECT_EQ(failed_links(doubled + "faults: {links: [[0, 1], [1, 0]]}").size(), 4U);
}

TEST(Faults, RandomOnesAreNestedAndFollowTheSeed) {
  const auto failed = [](const char* key, std::uint32_t count, int seed) {
    return failed_links(fmt::format(
        "topology: {{name: torus, dims: 4x4x4}}\nfaults: {{nodes: [0], links: [[5, 6]], {}: {}}}\n"
        "seed: {}",
        key, count, seed));
  };
  for (const char* key : {"random_links", "random_nodes"}) {
    for (std::uint32_t count = 0; count < 12; ++count)
      EXPECT_TRUE(std::ranges::includes(failed(key, count + 1, 1), failed(key, count, 1)));
    EXPECT_NE(failed(key, 3, 1), failed(key, 3, 2));
  }
  EXPECT_EQ(failed("random_links", 40, 1).size(), 2U * (6 + 1 + 40));
}

TEST(Faults, RanksFillTheSurvivors) {
  const Machine machine = machine_of(torus + "host: {ranks: 2}\nfaults: {nodes: [1]}");
  EXPECT_EQ(machine.rank_count(), 30U);
  EXPECT_EQ(machine.router_of(Rank{1}), RouterId{0});
  EXPECT_EQ(machine.router_of(Rank{2}), RouterId{2});
  EXPECT_EQ(machine_of(torus + "faults: {links: [[0, 1]]}").mapping, nullptr);
}

TEST(Faults, BadOnesGetOneClearMessage) {
  for (const auto& [lines, message] : std::vector<std::pair<std::string, std::string>>{
           {"faults:\n  nodes:\n  - 1\n  - 16",
            "study.yaml:6: faults.nodes: this 4x4 torus has no node 16; use"},
           {"faults: {nodes: [[1, 2, 3]]}", "coordinates from [0,0] to [3,3]"},
           {"faults: {nodes: [5, [1, 1]]}", "lists node 5 (1,1) twice"},
           {"faults: {nodes: [1.5]}", "is not whole"},
           {"faults: {links: [0, 1]}", "item 1 is not a pair"},
           {"faults: {links: [[0, 2]]}", "no cable joins nodes 0 (0,0) and 2 (0,2)"},
           {"faults: {links: [[0, 1], [1, 0]]}", "more often than it has cables (1)"},
           {"faults: {nodes: [0], random_links: 29}", "more than the 28 cables that still work"},
           {"faults: {random_nodes: 16}", "nothing is left"},
           {"faults: {nodes: [1, 3, 4, 12]}",
            "study.yaml:3: faults: the network is split into 2 parts: node 0 (0,0) cannot reach node 2 "
            "(0,2)"},
           {"faults: {links: [[0, 1]]}",
            "over the failed link between nodes 1 (0,1) and 0 (0,0); use routing: shortest-path"},
           {"faults: {nodes: [5]}\ntraffic: {pattern: tornado}",
            "tornado sends from node 0 (0,0) to node 5 (1,1), which has failed"}}) {
    EXPECT_TRUE(contains(refusal("study: link-load\n" + torus + lines), message));
  }
  EXPECT_TRUE(
      contains(refusal("study: traffic\ntopology: {name: torus, dims: 200x200}\nrouting: shortest-path\n"
                       "faults: {nodes: [0]}"),
               "at most 16384 routers"));
}

TEST(Faults, SweepIsLabelledSkipsWhatIsSplitAndRunsAgainFromItsRecord) {
  const Scratch scratch;
  const Table table = scratch.run("study: link-load\nrouting: shortest-path\n" + torus +
                                      "sweep: {faults.nodes: [[], [[1, 2], 9], [1, 3, 4, 12]]}",
                                  {"sweep.faults.links=[[[10, [2, 3]]]]"});
  EXPECT_EQ(table.cell(0, "faults.nodes"), "none");
  EXPECT_EQ(table.cell(1, "faults.nodes"), "[1,2] 9");
  EXPECT_EQ(table.cell(1, "faults.links"), "10-[2,3]");
  EXPECT_EQ(table.cell(2, "status"), "skipped");
  EXPECT_EQ(run(scratch.read("out/study.resolved.yaml")).rows, table.rows);
}

TEST(Faults, RingWithoutANodeIsALine) {
  const Scratch scratch;
  const std::string ring =
      "topology: {name: torus, dims: [9]}\nfaults: {nodes: [0]}\nrouting: shortest-path\n";
  const Table loads = scratch.run("study: link-load\nsave: [links]\n" + ring);
  EXPECT_EQ(value(loads, 0, "max_load"), 4 * 4);
  EXPECT_EQ(value(loads, 0, "mean_load"), 168.0 / 14);
  EXPECT_EQ(value(loads, 0, "bound"), 4 * 4);
  EXPECT_EQ(scratch.table("out/points/0/links.csv").rows.size(), 14U);

  const Table traffic = run("study: traffic\ntraffic: {load: 0.1, cycles: 200000}\n" + ring);
  EXPECT_NEAR(value(traffic, 0, "accepted"), 0.1, 0.003);
  EXPECT_NEAR(value(traffic, 0, "hops"), 168.0 / 64, 0.05);
}

TEST(Faults, OverloadDoesNotDeadlock) {
  const Table table =
      run("study: traffic\ntopology: {name: torus, dims: 6x6}\nrouting: shortest-path\nrouter: {buffer: 2}\n"
          "faults: {random_nodes: 2, random_links: 6}\ntraffic: {load: 1, warmup: 1000, cycles: 5000}");
  EXPECT_EQ(table.cell(0, "status"), "saturated");
}

TEST(ShortestPath, TakesEveryShortestPathEquallyAndCannotDeadlock) {
  check_property(80, [] { expect_all_shortest_paths(pick_machine("routing: shortest-path")); });
}

TEST(ShortestPath, OrthantClassesCannotDeadlock) {
  for (const auto& [topology, classes] : std::vector<std::pair<std::string, int>>{{"torus, dims: [12]", 2},
                                                                                  {"mesh, dims: 5x4", 2},
                                                                                  {"mesh, dims: 3x3x3", 4},
                                                                                  {"torus, dims: 18x1x2", 6},
                                                                                  {"torus, dims: 3x18", 6}}) {
    const Machine machine = machine_of("routing: minimal\ntopology: {name: " + topology + "}");
    EXPECT_EQ(machine.routing->traits().vc_classes, classes) << topology;
    expect_all_shortest_paths(machine);
  }
}

TEST(ShortestPath, EstimatedClassesCoverEveryHop) {
  for (const auto& [dims, classes] : {std::pair{"12x12x12", 10}, {"5000", 1}, {"3x1500", 752}}) {
    const Machine machine = machine_of(fmt::format(
        "routing: shortest-path\nfaults: {{links: [[0, 1]]}}\ntopology: {{name: torus, dims: {}}}", dims));
    EXPECT_LE(machine.routing->traits().vc_classes, classes + 1) << dims;
    for (std::uint32_t from = 1; from < machine.topology->router_count(); ++from) {
      std::vector<Hop> hops;
      machine.routing->next_hops(RouterId{from}, RouterId{from / 100 * 99 % 1000}, 0, hops);
      for (const Hop& hop : hops) ASSERT_LT(hop.vc_class, machine.routing->traits().vc_classes) << dims;
    }
  }
}

TEST(ShortestPath, CountsMorePathsThanADoubleHolds) {
  std::vector<std::string> edges;
  for (int i = 0; i < 1100; ++i) edges.insert(edges.end(), 2, fmt::format("[{}, {}]", i, i + 1));
  const Machine machine =
      machine_of(fmt::format("topology: {{name: graph, edges: [{}]}}", fmt::join(edges, ",")));
  EXPECT_EQ(link_loads(machine, {{{Rank{0}, Rank{1100}}}}).max, 0.5);
}

TEST(ShortestPath, MinimalMatchesExactFractionsAndIgnoresFaults) {
  Machine machine = machine_of("routing: minimal\ntopology: {name: torus, dims: 8x8}");
  std::vector<HostId> diagonal;
  for (std::uint32_t x = 0; x < 8; ++x) diagonal.push_back(HostId{(8 * x) + ((8 - x) % 8)});
  machine.mapping = std::make_shared<Mapping>(*machine.topology, diagonal);
  EXPECT_NEAR(link_loads(machine, pattern_named(machine, "all-to-all")).max, 607.0 / 210, 1e-12);
  EXPECT_TRUE(contains(refusal("study: link-load\nrouting: minimal\nfaults: {links: [[0, 1]]}\n" + torus),
                       "routing: minimal sends from"));
}

TEST(AnyMapping, LoadsEqualThoseOfThePathsAndRespectTheirBound) {
  check_property(120, [] {
    Machine machine = pick_machine("routing: shortest-path");
    if (pick(0, 2) > 0) scatter_ranks(machine);
    const Pattern pattern = pattern_named(machine, pick({"uniform", "all-to-all", "permutation"}));
    const PathOracle oracle(*machine.topology);
    std::map<std::pair<RouterId, RouterId>, double> amounts;
    for (const Demand& demand : pattern.demands) {
      for (std::uint32_t to = raw(demand.first); to < demand.end(); ++to)
        amounts[{machine.router_of(demand.source), machine.router_of(Rank{to})}] += demand.each;
    }
    std::vector<double> expected(machine.topology->link_slots());
    std::map<RouterId, double> entering;
    for (const auto& [pair, amount] : amounts) {
      const std::vector<Path> paths = oracle.paths(pair.first, pair.second);
      for (const Path& path : paths) {
        for (const LinkId link : path) expected[raw(link)] += amount / static_cast<double>(paths.size());
      }
      if (pair.first != pair.second) entering[pair.second] += amount;
    }
    const LinkLoads loads = link_loads(machine, pattern);
    for (std::size_t link = 0; link < expected.size(); ++link)
      ASSERT_NEAR(loads.by_link[link], expected[link], 1e-9);
    EXPECT_LE(loads.bound, loads.max + 1e-9);
    EXPECT_GE(loads.bound, loads.mean - 1e-9);
    for (const auto& [router, amount] : entering) {
      double degree = 0;
      machine.topology->for_each_working_link_from(router, [&](const Link&) { ++degree; });
      EXPECT_GE(loads.bound, (amount / degree) - 1e-9);
    }
  });
}

TEST(AnyMapping, APairIsBlockedExactlyWhenAFailedLinkWouldCarryLoad) {
  check_property(150, [] {
    Machine machine = pick_machine(pick({"", "routing: minimal"}));
    scatter_ranks(machine);
    const Pattern pattern = pattern_named(machine, "permutation");
    const auto crosses_a_fault = [&](const Pattern& sent) {
      const LinkLoads loads = link_loads(machine, sent);
      bool crosses = false;
      machine.topology->for_each_link([&](const Link& link) {
        crosses = crosses || (!machine.topology->works(link) && loads.by_link[raw(link.id)] > 0);
      });
      return crosses;
    };
    const auto blocked = find_blocked_pairs(machine, pattern);
    EXPECT_EQ(blocked.has_value(), crosses_a_fault(pattern));
    EXPECT_TRUE(!blocked || crosses_a_fault({{{blocked->from, blocked->to}}}));
  });
}

TEST(AnyMapping, GeometricPatternsFollowRoutersNotRanks) {
  for (const auto& [topology, name] : std::vector<std::pair<std::string, std::string>>{
           {torus, "tornado"},
           {torus, "transpose"},
           {torus, "neighbor"},
           {"topology: {name: dragonfly, p: 2, a: 2, h: 2}\n", "next-group"}}) {
    Machine machine = machine_of(topology + "host: {ranks: 2}");
    const LinkLoads in_order = link_loads(machine, pattern_named(machine, name));
    std::vector<HostId> hosts;
    for (const Rank rank : Each<Rank>{machine.rank_count()})
      hosts.push_back(machine.host_of(Rank{7 * raw(rank) % machine.rank_count()}));
    machine.mapping = std::make_shared<Mapping>(*machine.topology, hosts);
    const LinkLoads shuffled = link_loads(machine, pattern_named(machine, name));
    EXPECT_EQ(shuffled.by_link, in_order.by_link) << name;
    EXPECT_EQ(shuffled.bound, in_order.bound) << name;
    machine.mapping = std::make_shared<Mapping>(*machine.topology, std::vector{HostId{1}});
    EXPECT_THROW(pattern_named(machine, name), NotApplicable) << name;
  }
}

TEST(AnyMapping, AHostSendsForAllItsRanksAndNoOthers) {
  Machine machine = machine_of(torus + "host: {ranks: 2}");
  machine.mapping =
      std::make_shared<Mapping>(*machine.topology, std::vector{HostId{9}, HostId{2}, HostId{9}, HostId{4}});
  const PacketStreams streams(machine, pattern_named(machine, "bit-complement"), 0.1,
                              machine.populated_hosts(), Draw(Seed{1}));
  PacketStreams::Position position{HostId{9}};
  std::map<HostId, double> rates;
  constexpr Cycles cycles = 400000;
  for (auto packet = streams.next(position); packet.created < cycles; packet = streams.next(position))
    rates[packet.to] += 1.0 / cycles;
  // Three hosts offer 0.1 each on average, which is 0.075 a rank.
  EXPECT_EQ(rates.size(), 2U);
  EXPECT_NEAR(rates[HostId{2}], 0.075, 0.002);
  EXPECT_NEAR(rates[HostId{4}], 0.075, 0.002);
}

}  // namespace
}  // namespace torfly::test
