#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/link_load.hpp"
#include "refusal.hpp"
#include "search_oracle.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

const std::string torus = "topology: {name: torus, dims: 4x4}\n";

std::set<LinkId> slow_links(const std::string& yaml) {
  const Machine machine = machine_of(yaml);
  std::set<LinkId> slow;
  machine.topology->for_each_working_link([&](const Link& link) {
    if (machine.topology->slowdown(link) > 1) slow.insert(link.id);
  });
  return slow;
}

/// Inside a property: slows any number of the network's cables.
std::string pick_slow_links(const std::string& topology) {
  std::uint32_t links = 0;
  machine_of(topology).topology->for_each_link([&](const Link&) { ++links; });
  const std::uint32_t cables = pick(0, links / 2);
  return fmt::format("faults: {{random_slow_links: {}, slowdown: {}}}\n", cables, pick({"1.5", "2", "7"}));
}

TEST(SlowLinks, RandomOnesAreNestedAndAvoidFailedAndNamedOnes) {
  const auto slow = [](std::uint32_t count, int seed) {
    return slow_links(fmt::format(
        "{}faults: {{nodes: [0], random_links: 2, slow_links: [], random_slow_links: {}}}\nseed: {}", torus,
        count, seed));
  };
  for (std::uint32_t count = 1; count <= 26; ++count) {
    EXPECT_EQ(slow(count, 1).size(), 2 * count);
    EXPECT_TRUE(std::ranges::includes(slow(count, 1), slow(count - 1, 1)));
  }
  EXPECT_NE(slow(3, 1), slow(3, 2));
  EXPECT_EQ(slow_links(torus + "faults: {slow_links: [[[0, 0], [3, 0]]], random_slow_links: 31}").size(),
            64U);
  EXPECT_EQ(slow_links("topology: {name: torus, dims: 3x2}\nfaults: {links: [[0, 1]], slow_links: [[1, 0]]}")
                .size(),
            2U);
}

TEST(SlowLinks, BadOnesGetOneClearMessage) {
  for (const auto& [faults, message] : std::vector<std::pair<std::string, std::string>>{
           {"slow_links: [[0, 2]]", "study.yaml:3: faults.slow_links: no cable joins"},
           {"slow_links: [[0, 1]], links: [[0, 1]]", "either failed or slow"},
           {"slow_links: [[0, 1]], random_slow_links: 32", "the 31 cables that still work at full speed"},
           {"slow_links: [[0, 1]], slowdown: 0.5", "out of range"}}) {
    EXPECT_TRUE(contains(refusal(fmt::format("study: link-load\n{}faults: {{{}}}", torus, faults)), message));
  }
  const Scratch scratch;
  scratch.write("s.yaml", "study: link-load\nfaults: {slowdown: 3}\n" + torus);
  EXPECT_TRUE(
      contains(scratch.torfly("run s.yaml --no-plots --out idle").err, "faults.slowdown has no effect"));
  EXPECT_FALSE(contains(
      scratch.torfly("run s.yaml --no-plots --out used --set faults.random_slow_links=1").err, "no effect"));
}

TEST(SlowLinks, CountTheirTrafficSeveralTimesAndKeepTheBoundTrue) {
  check_property(100, [] {
    const std::string topology = pick_topology();
    std::string yaml = topology + "routing: " + pick({"shortest-path", "minimal", "valiant", "up-down"});
    yaml += "\nmapping: " + pick({"linear", "random"});
    yaml += "\ntraffic: {pattern: " + pick({"all-to-all", "permutation", "neighbor"}) + "}\n";
    const LinkLoads intact = loads_of(yaml);
    yaml += pick_slow_links(topology);
    const LinkLoads slowed = loads_of(yaml);
    const Machine machine = machine_of(yaml);
    machine.topology->for_each_link([&](const Link& link) {
      EXPECT_NEAR(slowed.by_link[raw(link.id)],
                  intact.by_link[raw(link.id)] * machine.topology->slowdown(link), 1e-7)
          << yaml;
    });
    EXPECT_LE(slowed.bound, slowed.max + 1e-9) << yaml;
    EXPECT_GE(slowed.bound, intact.bound - 1e-9) << yaml;
  });
}

TEST(SlowLinks, BoundsCountWhatALinkCanStillCarry) {
  // 16 pairs cross the middle of the ring each way, over a whole link and a quarter of one.
  const LinkLoads loads =
      loads_of("topology: {name: torus, dims: [8]}\nfaults: {slow_links: [[3, 4]], slowdown: 4}");
  EXPECT_NEAR(loads.max, 4 * 8, 1e-9);
  EXPECT_NEAR(loads.cut_bound, 16 / 1.25, 1e-9);
  EXPECT_NEAR(loads.source_bound, 7 / 1.25, 1e-9);
  EXPECT_NEAR(loads.mean_bound, 128 / 14.5, 1e-9);

  const Table table =
      run("study: collective\ntopology: {name: torus, dims: [8]}\nmodel: analytic\n"
          "collective: {op: alltoall, size: 16000}\nfaults: {slow_links: [[3, 4]], slowdown: 4}");
  EXPECT_NEAR(value(table, 0, "bound_ns"), 16 * 1000 / 1.25, 1e-6);
}

TEST(SlowLinks, CollectivesKeepToTheBoundInEveryModel) {
  check_property(15, [] {
    const std::string topology = pick_topology();
    if (machine_of(topology).rank_count() > 30) return;
    std::string study = "study: collective\nhost: {startup: 0ns}\n" + topology + pick_slow_links(topology);
    study += "link: {global: {bandwidth: " + pick({"16GB/s", "6GB/s", "56GB/s"});
    study += "}}\nrouter: {speedup: " + pick({"1", "2"});
    study += "}\ncollective: {size: 2000, op: " + pick({"broadcast", "allgather", "allreduce"});
    study += "}\nsweep: {model: [analytic, flow, flit], collective.algorithm: [auto, breadth-first]}";
    const Table table = run(study);
    for (std::size_t row = 0; row < table.rows.size(); ++row)
      EXPECT_GE(value(table, row, "time_ns"), value(table, row, "bound_ns") - 1e-6) << study << row;
  });
}

TEST(SlowLinks, BreadthFirstSharesByBandwidth) {
  // On a ring of 4, the first step sends a whole block over the slow link, and the second a quarter of one.
  const std::string ring =
      "study: collective\ntopology: {name: torus, dims: [4]}\nfaults: {slow_links: [[0, 1]], slowdown: "
      "3}\nmodel: analytic\n";
  const Table gossip =
      run(ring + "collective: {op: allgather, size: 1600, algorithm: {name: breadth-first, parts: 4}}");
  EXPECT_NEAR(value(gossip, 0, "time_ns"), (2 * 1011) + 300 + 75, 1e-6);
}

TEST(SlowLinks, TrafficSaturatesWhereLinkLoadsSay) {
  // Uniform traffic puts half of a host's load on the one cable, which carries 1/8.
  const std::string pair = "topology: {name: mesh, dims: [2]}\nfaults: {slow_links: [[0, 1]], slowdown: 8}\n";
  EXPECT_EQ(value(run("study: link-load\ntraffic: {pattern: uniform}\n" + pair), 0, "throughput"), 0.25);
  const Table table = run("study: traffic\nrouter: {vcs: 4}\ntraffic: {cycles: 100000}\n" + pair +
                          "sweep: {router.speedup: [1, 2], traffic.load: [0.2, 0.5]}");
  for (const std::size_t row : {0, 2}) {
    EXPECT_EQ(table.cell(row, "status"), "ok");
    EXPECT_NEAR(value(table, row + 1, "accepted"), 0.25, 0.015);
  }
}

TEST(SlowLinks, TrafficWaitsForAVerySlowLinkAwayFromTheSampledPaths) {
  const Table table = run("study: traffic\n" + torus +
                          "faults: {slow_links: [[13, 14]], slowdown: 2000}\n"
                          "traffic: {load: 0.00005, packet: 4, cycles: 20000000}");
  EXPECT_EQ(table.cell(0, "status"), "ok") << table.cell(0, "note");
  EXPECT_GE(value(table, 0, "latency_p99_cycles"), 7900);
}

TEST(SlowLinks, DoNotHideRoundingElsewhere) {
  const std::string study =
      "study: traffic\nlink: {latency: 1.5ns}\ntraffic: {packet: 1}\nrouter: {delay: 1.5ns}\n" + torus;
  ASSERT_TRUE(contains(refusal(study), "rounding the delays"));
  EXPECT_TRUE(
      contains(refusal(study + "faults: {slow_links: [[0, 4]], slowdown: 1000}"), "rounding the delays"));
}

TEST(SlowLinks, ProcessorSearchFindsWhatBruteForceDoes) {
  const std::string yaml =
      "topology: {name: torus, dims: 3x4}\nfaults: {random_slow_links: 9, slowdown: 5}\n";
  EXPECT_NEAR(loads_of(yaml + "processors: {name: search, count: 3}").max,
              least_load_of_any_processors(yaml, 3), 1e-9);
}

TEST(SlowLinks, MappingSearchFindsWhatBruteForceDoes) {
  for (const std::string pattern :
       {"{name: halo, dims: 2x3}", "{name: hotspot, ranks: [0], fraction: 0.5}"}) {
    const std::string yaml =
        "topology: {name: mesh, dims: 3x2}\nfaults: {slow_links: [[0, 1], [0, 2]], slowdown: 3}\n"
        "traffic: {pattern: " +
        pattern + "}\n";
    EXPECT_NEAR(loads_of(yaml + "mapping: {name: search, effort: 0.2}").max, least_load_of_any_mapping(yaml),
                1e-9)
        << pattern;
  }
}

TEST(SlowLinks, CountAfterAFailureToo) {
  // Opposite nodes of a ring split their unit, until a failure sends all of it over the slow cable.
  const Table table =
      run("study: placement\ntopology: {name: torus, dims: [4]}\nprocessors: {name: list, nodes: [0, 2]}\n"
          "placement: {link_failure: true}\nfaults: {slow_links: [[0, 1]], slowdown: 3}");
  EXPECT_EQ(value(table, 0, "max_load"), 1.5);
  EXPECT_EQ(value(table, 0, "failure_max_load"), 3);
}

TEST(SlowLinks, ChangeNothingThatIgnoresBandwidth) {
  for (const char* study : {"cycles", "deadlock", "placement\nresources: {name: perfect, t: 1}",
                            "placement\nresources: {name: search, t: 2}"}) {
    const std::string yaml = fmt::format("topology: {{name: torus, dims: 5x5}}\nstudy: {}\n", study);
    EXPECT_EQ(run(yaml + "faults: {random_slow_links: 5}").rows, run(yaml).rows) << study;
  }
}

}  // namespace
}  // namespace torfly::test
