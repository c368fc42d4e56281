#include <fmt/format.h>

#include <cmath>

#include "support.hpp"

namespace torfly::test {
namespace {

/// A curve measured with BookSim 2 (commit 28f43299): latencies up to 80% of saturation, and the largest
/// accepted load.
struct Curve {
  std::string name;
  std::string settings;
  std::vector<std::pair<double, double>> latencies;
  double saturation;
};

std::string torus(const std::string& dims, int vcs, const std::string& pattern) {
  return fmt::format("topology: {{name: torus, dims: {}}}\nrouter: {{vcs: {}}}\ntraffic: {{pattern: {}}}",
                     dims, vcs, pattern);
}

std::string dragonfly(int p, const std::string& pattern) {
  return fmt::format(
      "topology: {{name: dragonfly, p: {0}, a: {1}, h: {0}}}\nlink: {{latency: 10ns, global: {{latency: "
      "100ns}}}}\n"
      "router: {{buffer: 256}}\ntraffic: {{pattern: {2}}}",
      p, 2 * p, pattern);
}

TEST(Traffic, FollowsBookSimsCurves) {
  for (const Curve& curve : std::vector<Curve>{
           {"8x8 uniform", torus("8x8", 2, "uniform"), {{0.01, 34.08}, {0.1, 36.73}, {0.2, 40.82}}, 0.35818},
           {"8x8 uniform, 4 VCs",
            torus("8x8", 4, "uniform"),
            {{0.01, 34.03}, {0.15, 37.42}, {0.3, 43.68}},
            0.52935},
           {"8x8 tornado",
            torus("8x8", 4, "tornado"),
            {{0.01, 44.32}, {0.08, 48.15}, {0.16, 61.46}},
            0.20548},
           {"8x8 transpose",
            torus("8x8", 2, "transpose"),
            {{0.01, 34.42}, {0.08, 36.13}, {0.14, 42.9}},
            0.21042},
           {"16x16 uniform",
            torus("16x16", 2, "uniform"),
            {{0.01, 54.34}, {0.04, 55.88}, {0.1, 60.53}, {0.14, 66.2}},
            0.18612},
           {"72 hosts",
            dragonfly(2, "uniform"),
            {{0.01, 125.33}, {0.15, 129.6}, {0.3, 138.7}, {0.45, 164.33}},
            0.55369},
           {"1056 hosts",
            dragonfly(4, "next-group"),
            {{0.005, 143.72}, {0.01, 146.27}, {0.02, 160.6}},
            0.02484}}) {
    SCOPED_TRACE(curve.name);
    std::string loads;
    for (const auto& [load, latency] : curve.latencies) loads += fmt::format("{}, ", load);
    const Table table =
        run(fmt::format("study: traffic\n{}\nsweep: {{traffic.load: [{}auto]}}", curve.settings, loads));
    double most_accepted = 0;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      if (row < curve.latencies.size()) {
        EXPECT_NEAR(value(table, row, "latency_cycles") / curve.latencies[row].second, 1, 0.03)
            << "row " << row;
      }
      most_accepted = std::max(most_accepted, value(table, row, "accepted"));
    }
    const std::size_t last = table.rows.size() - 1;
    // Under some patterns, more still gets through a little past saturation.
    const Table past = run("study: traffic\n" + curve.settings,
                           {fmt::format("traffic.load={}", 1.035 * value(table, last, "saturation"))});
    most_accepted = std::max(most_accepted, value(past, 0, "accepted"));
    EXPECT_NEAR(most_accepted / curve.saturation, 1, 0.03);
    EXPECT_NEAR(value(table, last, "saturation") / curve.saturation, 1, 0.07);
    EXPECT_EQ(table.cell(last, "status"), "saturated");
  }
}

double accepted_on_one_link(const std::vector<std::string>& settings) {
  return value(run("study: traffic\ntopology: {name: mesh, dims: [2]}\n"
                   "traffic: {pattern: neighbor, load: 2, warmup: 1000, cycles: 60000}",
                   settings),
               0, "accepted");
}

TEST(Traffic, OneVirtualChannelCarriesLOverLPlusTwo) {
  EXPECT_NEAR(accepted_on_one_link({}), 0.8, 1e-3);
  EXPECT_NEAR(accepted_on_one_link({"traffic.packet=1"}), 1.0 / 3, 1e-3);
  EXPECT_NEAR(accepted_on_one_link({"router.vcs=4"}), 1, 1e-3);
}

TEST(Traffic, BuffersAndStartupsLimitThroughputAsTheyShould) {
  EXPECT_NEAR(accepted_on_one_link({"router.buffer=1", "traffic.packet=200"}), 0.2, 5e-3);
  EXPECT_NEAR(accepted_on_one_link({"host.startup=24ns"}), 0.25, 1e-3);
  EXPECT_NEAR(
      accepted_on_one_link({"topology={name: dragonfly, p: 1, a: 1, h: 1}", "link.global.bandwidth=6GB/s"}),
      0.375, 1e-3);
}

TEST(Traffic, HostsWithMorePortsOfferMoreThanAFlitACycle) {
  const Table table = run(R"(
study: traffic
topology: {name: torus, dims: 4x4}
router: {vcs: 8}
traffic: {pattern: neighbor, load: 2.4}
sweep: {host.ports: [1, all]})");
  EXPECT_EQ(table.cell(0, "status"), "saturated");
  EXPECT_EQ(table.cell(1, "status"), "ok");
  EXPECT_NEAR(value(table, 1, "accepted"), 2.4, 0.03);
}

TEST(Traffic, ConfidenceIntervalsCoverTheQueueingFormula) {
  // With no set-up, a lone link is a discrete-time queue whose mean wait is load·(L-1) / (2·(1-load)).
  const Table table = run(R"(
study: traffic
topology: {name: mesh, dims: [2]}
router: {setup: 0}
traffic: {pattern: neighbor, load: 0.5, warmup: 1000, cycles: 40000}
sweep: {seed: {from: 1, to: 200, step: 1}})");
  int covered = 0;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    covered +=
        std::abs(value(table, row, "latency_cycles") - (19 + 3.5)) <= value(table, row, "latency_ci_cycles")
            ? 1
            : 0;
  }
  EXPECT_GE(covered, 180);
  EXPECT_LE(covered, 198);
}

TEST(Traffic, AtLowLoadHopsAndPercentilesAreThoseOfLonePackets) {
  const Table table =
      run("study: traffic\ntopology: {name: torus, dims: 8x8}\ntraffic: {pattern: tornado, load: 0.00001}");
  EXPECT_EQ(value(table, 0, "hops"), 6);
  EXPECT_EQ(value(table, 0, "latency_p99_cycles"), 44);
  EXPECT_NEAR(value(table, 0, "latency_cycles"), 44, 0.05);
}

TEST(Traffic, MeasuredLinkLoadsApproachTheExactOnes) {
  const Scratch scratch;
  const std::string study =
      "study: traffic\ntopology: {name: dragonfly, p: 2, a: 3, h: 2, groups: 4}\nsave: [links]\n"
      "traffic: {pattern: {name: hotspot, fraction: 0.2}, load: 0.1, packet: 1, cycles: 200000}";
  scratch.run(study);
  const Table measured = scratch.table("out/points/0/links.csv");
  scratch.run(study, {"study=link-load"});
  const Table exact = scratch.table("out/points/0/links.csv");
  ASSERT_EQ(measured.rows.size(), 48U);
  for (std::size_t row = 0; row < exact.rows.size(); ++row) {
    EXPECT_NEAR(value(measured, row, "load"), 0.1 * value(exact, row, "load"), 0.003);
  }
}

TEST(Explanation, SplitsTheLatencyOfAQueueWithAKnownWait) {
  // Two hosts send to each other, so packets wait only at their source: u(L - 1) / (2(1 - u)) cycles.
  const Scratch scratch;
  const Table table = scratch.run(R"(
study: traffic
topology: {name: mesh, dims: [2]}
link: {latency: 3ns}
router: {setup: 0, delay: 2ns}
traffic: {pattern: bit-complement, load: 0.5, packet: 8, warmup: 1000, cycles: 400000}
save: [links])");
  EXPECT_NEAR(value(table, 0, "queue_cycles"), 3.5, 0.15);
  EXPECT_EQ(value(table, 0, "wire_cycles"), 1 + 3 + 1 + 8);
  EXPECT_EQ(value(table, 0, "router_cycles"), 2 * 2);
  EXPECT_EQ(value(table, 0, "blocking_cycles"), 0);
  EXPECT_NEAR(value(table, 0, "slowest_source"), 0.5, 0.01);
  const Table links = scratch.table("out/points/0/links.csv");
  EXPECT_NEAR(value(links, 0, "idle_cycles"), 200000, 4000);
  EXPECT_EQ(
      value(links, 0, "busy_cycles") + value(links, 0, "blocked_cycles") + value(links, 0, "idle_cycles"),
      400000);
}

TEST(Explanation, FindsTheSourceThatStarvesAndNoBlockingInAnIdleDragonfly) {
  // Round robin halves the share of the farther sources at each of two merges.
  const Scratch scratch;
  scratch.write("m.csv", "0,3,1\n1,3,1\n2,3,1\n");
  const Table line = scratch.run(R"(
study: traffic
topology: {name: mesh, dims: [4]}
router: {setup: 0}
traffic: {pattern: {name: matrix, path: m.csv}, load: 0.75, warmup: 1000, cycles: 8000})");
  EXPECT_NEAR(value(line, 0, "slowest_source"), 0.25, 0.01);
  const Table idle =
      run("study: traffic\nrouting: valiant-group\nlink: {global: {latency: 50ns, bandwidth: 8GB/s}}\n"
          "traffic: {load: 0.0005, warmup: 0, cycles: 200000}\nsweep: {router.speedup: [1, 3]}\n"
          "topology: {name: dragonfly, p: 2, a: 4, h: 2}");
  for (const std::size_t row : {0, 1}) {
    EXPECT_NEAR(value(idle, row, "blocking_cycles"), 0.1, 0.1);
    EXPECT_NEAR(value(idle, row, "non_minimal"), 8 / 9.0, 0.04);
  }
}

}  // namespace
}  // namespace torfly::test
