// The worst permutation, the throughput bound, and the flows on the hottest link.
#include <fmt/format.h>
#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "analysis/link_flows.hpp"
#include "analysis/link_load.hpp"
#include "analysis/throughput_bound.hpp"
#include "support.hpp"
#include "torfly/route_graph.hpp"

namespace torfly::test {
namespace {

/// By LinkId, with slow links counted that many times.
std::vector<double> loads_of_pair(const Machine& machine, Rank from, Rank to) {
  const Topology& topology = *machine.topology;
  std::vector<double> loads(topology.link_slots());
  RouteGraph(topology, *machine.routing)
      .for_each_share(machine.router_of(from), machine.router_of(to), [&](LinkId link, double share) {
        loads[raw(link)] += share * topology.slowdown(topology.link(link));
      });
  return loads;
}

/// Over all permutations, by extending the best for each set of receivers with the next sender.
double worst_by_exhaustion(const Machine& machine) {
  const std::uint32_t ranks = machine.rank_count();
  std::vector<std::vector<double>> pairs;
  pairs.reserve(std::size_t{ranks} * ranks);
  for (std::uint32_t pair = 0; pair < ranks * ranks; ++pair)
    pairs.push_back(loads_of_pair(machine, Rank{pair / ranks}, Rank{pair % ranks}));
  double worst = 0;
  for (std::size_t link = 0; link < machine.topology->link_slots(); ++link) {
    std::vector<double> best(std::size_t{1} << ranks);
    for (std::uint32_t taken = 1; taken < best.size(); ++taken) {
      const auto from = static_cast<std::uint32_t>(std::popcount(taken) - 1);
      for (std::uint32_t to = 0; to < ranks; ++to) {
        if ((taken & (1U << to)) != 0)
          best[taken] = std::max(best[taken], best[taken ^ (1U << to)] + pairs[(from * ranks) + to][link]);
      }
    }
    worst = std::max(worst, best.back());
  }
  return worst;
}

/// A machine without other faults gets one slow cable. Its routing still refers to the original's topology.
Scenario with_slow_link(Scenario scenario, LinkId link, double slowdown) {
  const Component& topology = scenario.arguments.component("topology");
  scenario.machine.topology =
      Topology::with_faults(factories<TopologyFactory>().at(topology.name).build(topology.arguments),
                            {.slow_links = {link}, .slowdown = slowdown});
  return scenario;
}

Scenario perhaps_slowed(const Scenario& scenario) {
  const Topology& topology = *scenario.machine.topology;
  const LinkId link{pick(0, topology.link_slots() - 1)};
  const bool slows = !topology.has_faults() && topology.link(link).exists() && pick(0, 1) == 0;
  return slows ? with_slow_link(scenario, link, 1.5) : scenario;
}

/// Up to 9 ranks.
std::string pick_tiny_machine() {
  struct Shape {
    std::string topology;
    std::uint32_t routers;
    std::uint32_t hosts;
    std::vector<std::string> routings;
  };
  const std::vector<std::string> on_torus{"dor", "romm", "rlb", "rlb-threshold", "o1turn", "udr"};
  const std::vector<Shape> shapes{
      {"torus, dims: 4", 4, 1, on_torus},
      {"torus, dims: 8", 8, 1, on_torus},
      {"torus, dims: 3x3", 9, 1, on_torus},
      {"torus, dims: 2x4", 8, 1, on_torus},
      {"torus, dims: 5x4", 20, 1, on_torus},
      {"mesh, dims: 3x3", 9, 1, {"dor", "romm", "o1turn"}},
      {"dragonfly, p: 1, a: 2, h: 2, groups: 3", 6, 1, {"minimal", "valiant-group"}},
      {"dragonfly, p: 2, a: 3, h: 1", 12, 2, {"minimal", "valiant-group"}}};
  Shape shape = shapes[pick(0, shapes.size() - 1)];
  shape.routings.insert(shape.routings.end(), {"valiant", "shortest-path", "up-down"});
  const std::string routing = pick(shape.routings);
  const std::uint32_t ranks = pick(1, 2);
  std::string yaml = fmt::format("topology: {{name: {}}}\nrouting: {}\nhost: {{ranks: {}}}\nseed: {}\n",
                                 shape.topology, routing, ranks, pick(1, 999));
  if (const std::uint32_t most = 9 / (shape.hosts * ranks); most < shape.routers)
    yaml += fmt::format("processors: {{name: random, count: {}}}\n", most);
  if ((routing == "shortest-path" || routing == "up-down") && pick(0, 1) == 0)
    yaml += "faults: {random_links: 1}\n";
  return yaml;
}

TEST(WorstCase, IsAsBadAsTheWorstOfAllPermutations) {
  check_property(300, [] {
    const std::string yaml = pick_tiny_machine() + "traffic: {pattern: worst-case}";
    RC_LOG() << yaml;
    const Scenario original = scenario_of(yaml);
    const Scenario scenario = perhaps_slowed(original);
    const Pattern pattern = pattern_of(scenario);
    std::set<Rank> receivers;
    for (const Demand& demand : pattern.demands) receivers.insert(demand.first);
    RC_ASSERT(receivers.size() == scenario.machine.rank_count());
    RC_ASSERT(std::abs(link_loads(scenario.machine, pattern).max - worst_by_exhaustion(scenario.machine)) <
              1e-5);
  });
}

TEST(WorstCase, AgreesWithTheTableOfSinghAndOthers) {
  const Table table =
      run("study: link-load\ntopology: {name: torus, dims: 8x8}\nsweep:\n"
          "  traffic.pattern: [neighbor, uniform, bit-complement, tornado, worst-case]\n"
          "  routing: [dor, romm, rlb, rlb-threshold, valiant]");
  // Recomputed from their definitions, with ties split.
  const std::vector<std::vector<double>> expected{{4, 4, 2.286, 4, 0.5},
                                                  {1, 1, 0.762, 0.821, 0.5},
                                                  {0.5, 0.4, 0.421, 0.410, 0.5},
                                                  {0.333, 0.333, 0.533, 0.533, 0.5},
                                                  {0.286, 0.208, 0.313, 0.298, 0.5}};
  for (std::size_t row = 0; row < 25; ++row)
    EXPECT_NEAR(value(table, row, "throughput"), expected[row / 5][row % 5], 0.0006) << row;
}

TEST(WorstCase, IsSavedAsAMatrixThatGivesTheSameLoads) {
  const Scratch scratch;
  const std::string study = "study: link-load\ntopology: {name: torus, dims: 5x4}\nrouting: rlb\n";
  for (const char* pattern : {"worst-case", "hotspot"}) {
    const Table first =
        scratch.run(study + fmt::format("save: [pattern]\ntraffic: {{pattern: {}}}", pattern));
    scratch.write("saved.csv", scratch.read("out/points/0/pattern.csv"));
    const Table again = scratch.run(study + "traffic: {pattern: {name: matrix, path: saved.csv}}");
    for (const char* column : {"max_load", "total_load"})
      EXPECT_NEAR(value(again, 0, column), value(first, 0, column), 1e-9);
    EXPECT_FALSE(std::filesystem::exists(scratch.path() / "out/points/0/pattern.csv"));
  }
}

TEST(WorstCase, NeedsAnObliviousRoutingThatServesAllPairsOfASmallNetwork) {
  const std::string named = "traffic: {pattern: {name: worst-case, routing: {name: dor, ties: plus}}}\n";
  const Pattern pattern =
      pattern_of(scenario_of(named + "topology: {name: torus, dims: 8x8}\nrouting: goal"));
  EXPECT_EQ(link_loads(machine_of("topology: {name: torus, dims: 8x8}\nrouting: {ties: plus}"), pattern).max,
            4);

  const std::map<std::string, std::string> refusals{
      {"8x8}\nrouting: goal", "oblivious routings only"},
      {"8x8}\nfaults: {links: [[0, 1]]}", "needs a route for every pair"},
      {"32x32x32}", "limited to 4096 routers"},
      {"16x16x16}\nrouting: rlb", "too long"}};
  for (const auto& [machine, reason] : refusals) {
    try {
      pattern_of(scenario_of("traffic: {pattern: worst-case}\ntopology: {name: torus, dims: " + machine));
      ADD_FAILURE() << machine;
    } catch (const NotApplicable& error) {
      EXPECT_TRUE(contains(error.problem(), reason));
    }
  }
}

TEST(ThroughputBound, IsWhereTheFirstLinkOrPortFills) {
  const std::string torus = "topology: {name: torus, dims: 8x8}\n";
  const std::string dragonfly =
      "topology: {name: dragonfly, p: 2, a: 4, h: 2}\ntraffic: {pattern: next-group}\n";
  const std::vector<std::pair<std::string, double>> cases{
      {torus + "traffic: {pattern: tornado}", 1.0 / 3},
      {torus + "traffic: {pattern: tornado}\nhost: {ranks: 3}", 1.0 / 3},
      // 6 hops a packet, and 4 links a router.
      {torus + "traffic: {pattern: tornado}\nrouting: goal", 4.0 / 6},
      {torus + "traffic: {pattern: neighbor}\nhost: {ports: 2}", 2},
      {torus + "traffic: {pattern: neighbor}\nhost: {ports: all}", 4},
      {torus + "traffic: {pattern: {name: hotspot, fraction: 1}}\nhost: {ports: 1}", 1.0 / 64},
      {dragonfly, 1.0 / 8},
      {dragonfly + "link: {bandwidth: 10GB/s, global: {bandwidth: 5GB/s}}", 1.0 / 16}};
  for (const auto& [yaml, expected] : cases) {
    const Scenario scenario = scenario_of(yaml);
    EXPECT_NEAR(throughput_bound(scenario.machine, pattern_of(scenario), 1e6).value_or(0), expected, 1e-9)
        << yaml;
    EXPECT_FALSE(throughput_bound(scenario.machine, pattern_of(scenario), 10));
  }
  const Scenario even = scenario_of(cases[0].first);
  EXPECT_NEAR(throughput_bound(with_slow_link(even, LinkId{0}, 4).machine, pattern_of(even), 1e6).value_or(0),
              1.0 / 12, 1e-9);
}

TEST(Flows, AreEachPairsShareOfTheLink) {
  check_property(100, [] {
    const std::string yaml = pick_tiny_machine() + "traffic: {pattern: uniform}";
    RC_LOG() << yaml;
    const Scenario original = scenario_of(yaml);
    const Scenario scenario = perhaps_slowed(original);
    const Machine& machine = scenario.machine;
    const std::vector<double> loads = link_loads(machine, pattern_of(scenario)).by_link;
    const auto link = static_cast<std::uint32_t>(std::ranges::max_element(loads) - loads.begin());
    double total = 0;
    for (const Flow& flow : flows_over(machine.topology->link(LinkId{link}), machine, pattern_of(scenario))) {
      const double share = loads_of_pair(machine, Rank{flow.from}, Rank{flow.to})[link];
      RC_ASSERT(std::abs((flow.load * machine.rank_count()) - share) < 1e-9);
      total += flow.load;
    }
    RC_ASSERT(std::abs(total - loads[link]) < 1e-9);
  });
}

TEST(Flows, AddUpToTheHottestLinkInEveryKindOfStudy) {
  const std::string collective =
      "study: collective\ncollective: {op: alltoall, algorithm: direct, size: 256B}\n";
  for (const std::string& study : std::vector<std::string>{
           "study: link-load\ntraffic: {pattern: transpose}",
           "study: traffic\ntraffic: {load: 0.2}\nrouting: goal", collective + "routing: romm",
           collective + "routing: min-adaptive\nmodel: flit"}) {
    const Scratch scratch;
    const Table results = scratch.run(study + "\ntopology: {name: torus, dims: 4x4}\nsave: [links, flows]");
    const Table links = scratch.table("out/points/0/links.csv");
    std::map<std::string, double> by_name;
    double most = 0;
    for (std::size_t row = 0; row < links.rows.size(); ++row) {
      most = std::max(most, value(links, row, "load"));
      by_name[links.cell(row, "from") + "->" + links.cell(row, "to") + " " + links.cell(row, "kind")] =
          value(links, row, "load");
    }
    EXPECT_EQ(by_name[results.cell(0, "hottest_link")], most) << study;
    const Table flows = scratch.table("out/points/0/flows.csv");
    std::vector<double> loads(flows.rows.size());
    for (std::size_t row = 0; row < loads.size(); ++row) loads[row] = value(flows, row, "load");
    EXPECT_TRUE(std::ranges::is_sorted(loads, std::greater{})) << study;
    EXPECT_NEAR(std::accumulate(loads.begin(), loads.end(), 0.0), most, 1e-9 * most) << study;
  }
}

}  // namespace
}  // namespace torfly::test
