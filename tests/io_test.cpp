#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "refusal.hpp"
#include "study/io_settings.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

const std::vector<std::uint32_t> quasi_perfect{0, 10, 20, 30, 32, 42, 52, 62};
const std::vector<std::uint32_t> base_row{0, 8, 16, 24, 32, 40, 48, 56};

std::string torus_with(const std::vector<std::uint32_t>& nodes) {
  return fmt::format("topology: {{name: torus, dims: 8x8}}\nresources: {{name: list, nodes: [{}]}}\n",
                     fmt::join(nodes, ", "));
}

Table run_on_torus(const std::string& keys, const std::vector<std::string>& overrides = {}) {
  return run("study: traffic\n" + torus_with(quasi_perfect) + keys, overrides);
}

/// I/O alone, between the ends of a line: a client on node 0 and an I/O node on node 3.
Table run_on_line(const std::string& keys) {
  return run(
      "study: traffic\ntopology: {name: mesh, dims: [4]}\nresources: {name: list, nodes: [3]}\n"
      "processors: {name: list, nodes: [0]}\n" +
          keys,
      {"traffic.load=0"});
}

IoSettings io_of(const std::string& yaml) {
  return io_settings(scenario_of(yaml)).value_or(IoSettings{});
}

double expected_hops(const IoSettings& io) {
  double hops = 0;
  double amount = 0;
  for (const Demand& demand : io.requests.demands) {
    for (std::uint32_t to = raw(demand.first); to < demand.end(); ++to) {
      hops += demand.each * io.machine.topology->distance(io.machine.router_of(demand.source),
                                                          io.machine.router_of(Rank{to}));
      amount += demand.each;
    }
  }
  return hops / amount;
}

TEST(Io, ALoneRoundTripIsTwoLoneMessagesAndTheService) {
  const Table table = run_on_line(R"(
io: {load: 0.000001, request: 2, reply: 30, service: 100ns}
sweep: {host.startup: [0ns, 50ns], host.ports: [1, 2, all], io.priority: [false, true]})");
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    EXPECT_EQ(value(table, row, "io_latency_cycles"),
              (2 * value(table, row, "host.startup")) + (15 + 2 + 6) + 100 + (15 + 30 + 6));
    EXPECT_EQ(value(table, row, "io_hops"), 3);
    EXPECT_EQ(table.cell(row, "latency_cycles"), "");
  }
}

TEST(Io, RequestsQueueForServiceAndRepliesForThePort) {
  // Either way, a discrete-time queue that is busy 0.5 of the time with jobs of 10 cycles: the mean wait
  // is 4.5.
  for (const auto& [io, lone] : {std::pair("{load: 0.1, request: 1, reply: 1, service: 10ns}", 22 + 10 + 22),
                                 std::pair("{load: 0.55, request: 1, reply: 10}", 22 + 31)}) {
    const Table table =
        run_on_line(fmt::format("router: {{setup: 0}}\ntraffic: {{cycles: 2000000}}\nio: {}", io));
    EXPECT_NEAR(value(table, 0, "io_latency_cycles"), lone + 4.5, 0.15);
    EXPECT_NEAR(value(table, 0, "io_accepted") / value(table, 0, "io_offered"), 1, 0.01);
  }
}

TEST(Io, MeanHopsOverAllFailureSetsAreThoseOfTheNearestLiveNode) {
  using Means = std::array<double, 8>;
  for (const auto& [nodes, means] :
       {std::pair(quasi_perfect, Means{1.43, 1.54, 1.68, 1.86, 2.10, 2.43, 2.94, 4.00}),
        std::pair(base_row, Means{2.29, 2.41, 2.54, 2.68, 2.86, 3.11, 3.50, 4.29})}) {
    Means hops{};
    Means sets{};
    for (unsigned set = 0; set < 255; ++set) {
      std::vector<std::uint32_t> failed;
      for (unsigned i = 0; i < 8; ++i) {
        if (((set >> i) & 1U) != 0) failed.push_back(nodes[i]);
      }
      hops[failed.size()] += expected_hops(
          io_of(fmt::format("{}io: {{load: 1, failed: [{}]}}", torus_with(nodes), fmt::join(failed, ", "))));
      ++sets[failed.size()];
    }
    for (std::size_t failures = 0; failures < 8; ++failures)
      EXPECT_NEAR(hops[failures] / sets[failures], means[failures], 0.0051);
  }
}

TEST(Io, MeasuredHopsFollowTheTargetAndTheFailures) {
  const Table table = run_on_torus(R"(
traffic: {load: 0, warmup: 1000, cycles: 400000}
io: {load: 0.002, request: 1, reply: 1}
sweep: {io.random_failed: [0, 7], io.target: [nearest, striped]})");
  EXPECT_NEAR(value(table, 0, "io_hops"), 10.0 / 7, 0.015);
  for (const std::size_t row : {1, 2, 3}) EXPECT_NEAR(value(table, row, "io_hops"), 4, 0.05);
  EXPECT_EQ(table.cell(0, "io_nodes"), "8");
  EXPECT_EQ(table.cell(2, "io_nodes"), "1");
}

TEST(Io, TiesAreSharedEvenly) {
  // Node 1 has two shortest paths to node 3 and one to node 7, which must not sway the shares.
  const IoSettings io = io_of(
      "topology: {name: mesh, dims: 3x3}\nresources: {name: list, nodes: [3, 7]}\n"
      "processors: {name: list, nodes: [1]}\nio: {load: 1}");
  ASSERT_EQ(io.requests.demands.size(), 2U);
  for (const Demand& demand : io.requests.demands) EXPECT_EQ(demand.each, 0.5);
}

TEST(Io, MoreRandomFailuresKeepTheEarlierOnes) {
  std::set<HostId> before;
  for (int failures = 7; failures >= 0; --failures) {
    const IoSettings io =
        io_of(fmt::format("{}io: {{load: 1, random_failed: {}}}", torus_with(base_row), failures));
    const std::set<HostId> live(io.machine.mapping->hosts().begin() + 56, io.machine.mapping->hosts().end());
    EXPECT_EQ(live.size(), 8U - failures);
    EXPECT_TRUE(std::ranges::includes(live, before));
    before = live;
  }
}

TEST(Io, IdleIoLeavesProcessTrafficAsItIsOnHalfTheVirtualChannels) {
  const Table alone = run_on_torus("traffic: {load: 0.2}");
  const Table beside = run_on_torus("traffic: {load: 0.2}\nio: {load: 0}");
  EXPECT_FALSE(alone.find_column("io_offered"));
  EXPECT_EQ(alone.cell(0, "vcs"), "2");
  EXPECT_EQ(beside.cell(0, "vcs"), "4");
  for (const char* column : {"accepted", "latency_cycles", "cycles", "flit_hops"})
    EXPECT_EQ(alone.cell(0, column), beside.cell(0, column));
}

TEST(Io, EachClassSaturatesOnItsOwnAndPriorityShieldsProcessTraffic) {
  const Table table = run(R"(
study: traffic
topology: {name: mesh, dims: [3]}
resources: {name: list, nodes: [1]}
traffic: {pattern: bit-complement, load: 0.3, warmup: 1000, cycles: 20000}
sweep: {io.priority: [true, false], io.load: [0, 2]})");
  EXPECT_EQ(table.cell(1, "status"), "saturated");
  EXPECT_TRUE(contains(table.cell(1, "note"), "I/O: accepts"));
  EXPECT_EQ(table.cell(1, "io_latency_cycles"), "");
  EXPECT_EQ(value(table, 1, "latency_cycles"), value(table, 0, "latency_cycles"));
  EXPECT_GT(value(table, 3, "latency_cycles"), value(table, 2, "latency_cycles") + 3);

  const Table flooded = run_on_torus("traffic: {load: 1}\nio: {load: 0.02}");
  EXPECT_TRUE(contains(flooded.cell(0, "note"), "process traffic: accepts"));
  EXPECT_EQ(flooded.cell(0, "latency_cycles"), "");
  EXPECT_GT(value(flooded, 0, "io_latency_cycles"), 42);
}

TEST(Io, ANegligibleProcessLoadNeitherProlongsNorChangesTheRun) {
  const Table table = run_on_torus("io: {load: 0.05}\nsweep: {traffic.load: [0, 1e-9]}");
  EXPECT_EQ(table.cell(1, "status"), "ok");
  for (const char* column : {"io_latency_cycles", "cycles"})
    EXPECT_EQ(table.cell(0, column), table.cell(1, column));
}

TEST(Io, AutoFindsTheLoadThatTheServiceAllows) {
  const Table table = run_on_line("io: {load: auto, service: 100ns}");
  ASSERT_GE(table.rows.size(), 8U);
  EXPECT_LT(value(table, 0, "io_saturation"), 0.16);
  EXPECT_GT(value(table, 0, "io_saturation"), 0.15);

  const Table hopeless = run_on_torus("io: {load: 1}");
  ASSERT_EQ(hopeless.rows.size(), 1U);
  EXPECT_EQ(hopeless.cell(0, "status"), "saturated");
  EXPECT_EQ(hopeless.cell(0, "offered"), "0");
}

TEST(Io, EveryHostOfADragonflysIoNodeServes) {
  // Six clients keep two hosts busy 0.75 of the time, which one could not bear.
  const Table table = run(R"(
study: traffic
topology: {name: dragonfly, p: 2, a: 2, h: 1, groups: 2}
resources: {name: list, nodes: [0]}
traffic: {load: 0.1}
io: {load: 0.04, service: 100ns})");
  EXPECT_EQ(table.cell(0, "status"), "ok");
}

TEST(Io, RefusesWhatCannotRun) {
  const auto why = [](const std::string& keys) {
    return refusal("study: traffic\n" + torus_with(quasi_perfect) + keys);
  };
  EXPECT_TRUE(contains(why("io: {load: 0.1}\nrouter: {vcs: 3}"), "needs 4 virtual channels"));
  EXPECT_TRUE(contains(why("io: {load: 0.1}\nrouter: {vcs: 1, allow_deadlock: true}"), "never share"));
  EXPECT_TRUE(contains(why("io: {load: 0.1, failed: [0], random_failed: 7}"), "none of the 8 I/O nodes"));
  EXPECT_TRUE(contains(why("io: {load: 0.1, failed: [1]}"), "not an I/O node"));
  EXPECT_TRUE(contains(why("io: {priority: true}"), "io.load"));
  EXPECT_TRUE(contains(why("io: {load: auto}"), "both auto"));
  EXPECT_TRUE(contains(why("io: {load: 0}\ntraffic: {load: 0}"), "offer nothing"));
  EXPECT_TRUE(contains(why("traffic: {load: 0}"), "without I/O"));
  EXPECT_TRUE(contains(why("io: {load: 0.1, reply: 9}\nrouter: {switching: cut-through}"), "at least 9"));
  EXPECT_TRUE(contains(why("io: {load: 0.1}\ntraffic: {load: 0}\nrouting: dor\nfaults: {links: [[0, 1]]}"),
                       "shortest-path"));
  EXPECT_THROW(run("study: traffic\ntopology: {name: torus, dims: 4x4}\nio: {load: 0.1}"), InputError);
}

}  // namespace
}  // namespace torfly::test
