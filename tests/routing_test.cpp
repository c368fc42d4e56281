#include <fmt/format.h>

#include "analysis/link_load.hpp"
#include "model/transfers.hpp"
#include "random_traffic.hpp"
#include "refusal.hpp"
#include "route_oracle.hpp"
#include "support.hpp"
#include "torfly/route_graph.hpp"

namespace torfly::test {
namespace {

const std::string small_dragonfly = "topology: {name: dragonfly, p: 2, a: 4, h: 2}\n";

TEST(Legs, MergedLoadsAreThoseOfEveryRouteEnumerated) {
  check_property(200, [] {
    std::string yaml = pick_routed_topology();
    yaml += "traffic: {pattern: " + pick({"uniform", "all-to-all", "permutation", "hotspot"}) + "}\n";
    yaml += pick({"", "", "mapping: random"});
    SCOPED_TRACE(yaml);
    const Scenario scenario = scenario_of(yaml);
    const Machine& machine = scenario.machine;
    if (machine.routing->traits().adaptive() || machine.rank_count() > 25) return;
    const Pattern pattern = pattern_of(scenario);
    const std::vector<double> expected = loads_by_enumeration(machine, pattern);
    const LinkLoads loads = link_loads(machine, pattern);
    std::vector<double> by_pair(expected.size());
    RouteGraph graph(*machine.topology, *machine.routing);
    for (const Demand& demand : pattern.demands) {
      for (std::uint32_t to = raw(demand.first); to < demand.end(); ++to) {
        graph.for_each_share(machine.router_of(demand.source), machine.router_of(Rank{to}),
                             [&](LinkId link, double share) { by_pair[raw(link)] += demand.each * share; });
      }
    }
    for (std::size_t link = 0; link < expected.size(); ++link) {
      ASSERT_NEAR(loads.by_link[link], expected[link], 1e-9);
      ASSERT_NEAR(by_pair[link], expected[link], 1e-9);
    }
    EXPECT_GE(loads.max, loads.bound - 1e-9);
  });
}

TEST(Legs, ValiantLoadsEveryLinkOfATorusWithTwiceTheUniformLoad) {
  const Table table = run(R"(
study: link-load
topology: {name: torus, dims: 12x12}
routing: valiant
save: []
sweep: {traffic.pattern: [uniform, neighbor, transpose, permutation]})");
  for (std::size_t row = 0; row < 4; ++row) {
    EXPECT_NEAR(value(table, row, "max_load"), 2 * 12 / 8.0, 1e-8);
    EXPECT_NEAR(value(table, row, "mean_load"), 2 * 12 / 8.0, 1e-8);
  }
}

TEST(Legs, APacketTakesTheSamePathInTheKernelAsInTheOtherModels) {
  check_property(100, [] {
    const std::string yaml = pick_routed_topology() + "host: {ports: 1}";
    SCOPED_TRACE(yaml);
    const Machine machine = machine_of(yaml);
    if (machine.routing->traits().adaptive()) return;
    const std::uint32_t hosts = machine.topology->host_count();
    const std::vector<TimedPacket> packets = random_packets(hosts, 5, 4, 50, Draw(Seed{pick(0, 1000)}));
    std::vector<double> flits(machine.topology->link_slots());
    PathTracer tracer(machine);
    for (const auto& [created, packet] : packets) {
      for (const Link& link :
           tracer.path({.from = Rank{raw(packet.from)}, .to = Rank{raw(packet.to)}, .draw = packet.draw}))
        flits[raw(link.id)] += packet.length;
    }
    const Fabric fabric(machine, machine.routing->traits().scheme());
    Kernel kernel(fabric);
    kernel.count_links();
    kernel_arrivals(kernel, hosts, packets);
    const std::vector<LinkActivity> activity = kernel.link_activity();
    for (std::size_t link = 0; link < flits.size(); ++link) {
      ASSERT_EQ(activity[link].flits, flits[link]);
    }
  });
}

TEST(Legs, DrawnRoutesHaveTheExactMeanLength) {
  const std::string sweep =
      "topology: {name: torus, dims: 5x6}\nsweep: {routing: [valiant, romm, rlb, rlb-threshold, o1turn, udr, "
      "minimal]}\n";
  const Table exact = run("study: link-load\ntraffic: {pattern: tornado}\nsave: []\n" + sweep);
  const Table drawn =
      run("study: traffic\ntraffic: {pattern: tornado, packet: 1, load: 0.05, warmup: 500, cycles: 20000}\n" +
          sweep);
  for (std::size_t row = 0; row < exact.rows.size(); ++row)
    EXPECT_NEAR(value(drawn, row, "hops") * 30 / value(exact, row, "total_load"), 1, 0.01) << row;
}

TEST(EveryRouting, SurvivesAMillionCyclesOfOverload) {
  std::vector<std::string> routings;
  for (const auto& [name, factory] : factories<RoutingFactory>()) routings.push_back(name);
  // Each on the first of these that it fits.
  for (const char* topology : {"torus, dims: 4x2", "dragonfly, p: 1, a: 2, h: 1", "mesh, dims: 3x2"}) {
    const Table table =
        run(fmt::format("study: traffic\ntopology: {{name: {}}}\ntraffic: {{load: 1, packet: 16, warmup: "
                        "999000, cycles: 1000}}\nsweep: {{routing: [{}]}}",
                        topology, fmt::join(routings, ", ")));
    routings.clear();
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      if (table.cell(row, "status") == "skipped") {
        routings.push_back(table.cell(row, "routing"));
      } else {
        EXPECT_GT(value(table, row, "accepted"), 0.1) << table.cell(row, "routing");
      }
    }
  }
  EXPECT_TRUE(routings.empty());
}

TEST(Adaptive, SpreadsATransposeThatDimensionOrderCannotCarry) {
  // Dimension order carries at most 2/7.
  const Table table = run(R"(
study: traffic
topology: {name: torus, dims: 8x8}
traffic: {pattern: transpose, load: 0.33, warmup: 3000, cycles: 5000}
sweep: {routing: [dor, min-adaptive, bubble, goal]})");
  EXPECT_EQ(table.cell(0, "status"), "saturated");
  for (const std::size_t row : {1, 2, 3}) {
    EXPECT_EQ(table.cell(row, "status"), "ok") << row;
    EXPECT_EQ(value(table, row, "non_minimal") > 0, row == 3);
    EXPECT_EQ(table.cell(row, "buffer"), "16");
  }
}

TEST(Adaptive, IsRefusedWhereThereAreNoQueuesOrThereAreFaults) {
  const std::string ugal = small_dragonfly + "routing: ugal-l\n";
  const std::string collective =
      "study: collective\ncollective: {op: alltoall, size: 64B, algorithm: direct}\n";
  for (const std::string& study : {std::string("study: link-load\n"), std::string("study: placement\n"),
                                   collective, collective + "model: analytic\n"})
    EXPECT_TRUE(contains(refusal(study + ugal), "routing: adapts to the queues"));
  EXPECT_TRUE(contains(refusal(collective + ugal + "model: flit\nfaults: {links: [[0, 1]]}"),
                       "could adapt its way onto the failed link"));
  EXPECT_TRUE(contains(refusal("study: traffic\n" + ugal + "faults: {links: [[0, 1]]}"),
                       "Pairs of nodes that it cannot serve"));
  const Table table = run(collective + ugal + "model: flit");
  EXPECT_GE(value(table, 0, "time_ns"), value(table, 0, "bound_ns"));
  EXPECT_EQ(table.cell(0, "volume"), "");
}

TEST(Dragonflies, SaturateWhereKimAndOthersFound) {
  const std::string study = R"(
study: traffic
topology: {name: dragonfly, p: 4, a: 8, h: 4}
router: {speedup: 4, buffer: 16}
traffic: {packet: 1, warmup: 500, cycles: 500}
)";
  const Table adversarial = run(study + "sweep: {routing: [minimal, valiant-group, ugal-g]}",
                                {"traffic.pattern=next-group", "traffic.load=0.42"});
  EXPECT_NEAR(value(adversarial, 0, "accepted"), 1 / 32.0, 1e-3);
  EXPECT_EQ(adversarial.cell(1, "status"), "ok");
  EXPECT_EQ(value(adversarial, 1, "non_minimal"), 1);
  EXPECT_EQ(adversarial.cell(2, "status"), "ok");
  // The one minimal link carries at most 1/32.
  EXPECT_NEAR(value(adversarial, 2, "non_minimal"), 1 - (1 / 32.0 / 0.42), 0.01);
  EXPECT_EQ(run(study, {"traffic.load=0.87"}).cell(0, "status"), "ok");
}

/// Floyd and Warshall, over the routers before and after a packet's first climb.
std::vector<std::vector<std::uint32_t>> minus_first_distances(const Topology& topology) {
  const std::size_t count = topology.router_count();
  std::vector hops(2 * count, std::vector<std::uint32_t>(2 * count, 1000));
  for (std::size_t router = 0; router < count; ++router) hops[router][count + router] = 0;
  topology.for_each_working_link([&](const Link& link) {
    const std::size_t phase = link.to > link.from ? count : 0;
    hops[phase + raw(link.from)][phase + raw(link.to)] = 1;
  });
  for (std::size_t via = 0; via < hops.size(); ++via) {
    for (std::vector<std::uint32_t>& from : hops) {
      for (std::size_t to = 0; to < hops.size(); ++to)
        from[to] = std::min(from[to], from[via] + hops[via][to]);
    }
  }
  return hops;
}

TEST(MinusFirst, TakesTheShortestRoutesThatNeverDescendAfterClimbing) {
  check_property(40, [] {
    const Machine machine = machine_of(pick_topology() + "routing: minus-first");
    const std::uint32_t routers = machine.topology->router_count();
    const auto distances = minus_first_distances(*machine.topology);
    const RouterId from{pick(0, routers - 1)};
    for (const RouterId to : Each<RouterId>{routers}) {
      const std::uint32_t shortest = distances[raw(from)][routers + raw(to)];
      double total = 0;
      for_each_route(machine, from, to, [&](const Route& route, double chance) {
        EXPECT_EQ(route.size(), shortest);
        total += chance;
      });
      EXPECT_NEAR(total, shortest < 1000 ? 1 : 0, 1e-9);
    }
  });
}

TEST(MinusFirst, SaysWhichPairsItCannotServe) {
  const std::string relative =
      "topology: {name: dragonfly, p: 1, a: 4, h: 2, wiring: relative}\nrouting: minus-first\n";
  EXPECT_TRUE(contains(refusal("study: link-load\n" + relative), "412 in all: 4->0, 5->0"));
  EXPECT_TRUE(contains(
      refusal("study: collective\ncollective: {op: alltoall, size: 8, algorithm: direct}\n" + relative),
      "has no route from node"));
  EXPECT_EQ(refusal("study: link-load\nrouting: minus-first\n" + small_dragonfly), "accepted");
}

TEST(UpDown, ServesWhatSurvivesOnOneVc) {
  const std::string machine =
      "topology: {name: torus, dims: 6x5}\nfaults: {nodes: [0], random_links: 6}\nrouting: up-down\nsweep: "
      "{seed: [1, 2, 3, 4]}\n";
  const Table proofs = run("study: deadlock\n" + machine);
  const Table traffic = run("study: traffic\ntraffic: {load: 0.03, cycles: 3000}\n" + machine);
  for (std::size_t row = 0; row < 4; ++row) {
    EXPECT_EQ(proofs.cell(row, "vcs_needed"), "1");
    EXPECT_EQ(traffic.cell(row, "status"), "ok");
  }
  // On a ring of 6 rooted at 0, no route passes through node 3. That lengthens 2->4 and 4->2 by two hops.
  EXPECT_EQ(
      value(run("study: link-load\ntopology: {name: torus, dims: [6]}\nrouting: up-down"), 0, "total_load"),
      (6 * 9) + 4);
}

TEST(Tutorial, ItsCodeIsThePagesAndGetsEveryAnalysis) {
  const Scratch scratch;
  const std::filesystem::path docs = std::filesystem::path(TORFLY_SOURCE_DIR) / "docs";
  EXPECT_TRUE(contains(scratch.read(docs / "adding-a-routing.md"), scratch.read(docs / "xyx.cpp")));
  const std::string mesh = "topology: {name: mesh, dims: 8x8}\nrouting: xyx\n";
  const Table proofs = run("study: deadlock\nsweep: {router.vcs: [1, 2]}\n" + mesh);
  EXPECT_EQ(proofs.cell(0, "verdict"), "cycle");
  EXPECT_EQ(proofs.cell(1, "verdict"), "free");
  EXPECT_TRUE(contains(refusal("study: traffic\nrouter: {vcs: 1}\n" + mesh), "needs 2 virtual channels"));
  // Under any permutation, each stretch along x loads the middle of a row with k/4.
  EXPECT_NEAR(value(run("study: link-load\ntraffic: {pattern: bit-complement}\n" + mesh), 0, "max_load"), 4,
              1e-9);
  EXPECT_EQ(run("study: traffic\ntraffic: {load: 0.05, cycles: 2000}\n" + mesh).cell(0, "status"), "ok");
}

}  // namespace
}  // namespace torfly::test
