#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support.hpp"

namespace torfly::test {
namespace {

Table costed(const std::string& topology, const std::string& op, const std::string& algorithm) {
  return run(
      fmt::format("study: collective\nmodel: analytic\ntopology: {{{}}}\ncollective: {{op: {}, algorithm: "
                  "{}, size: 1KiB}}",
                  topology, op, algorithm));
}

void expect_cost(const Table& table, double steps, double volume, bool exclusive) {
  EXPECT_EQ(table.cell(0, "status"), "ok") << table.cell(0, "note");
  EXPECT_EQ(value(table, 0, "steps"), steps);
  EXPECT_NEAR(value(table, 0, "volume"), volume, 1e-9 * volume);
  EXPECT_EQ(table.cell(0, "exclusive"), exclusive ? "true" : "false");
}

TEST(Algorithms, KnightReachesTheStepBound) {
  for (const auto& [dims, steps, messages] :
       std::vector<std::tuple<std::string, double, double>>{{"5x5", 2, 24},
                                                            {"25x25", 4, 624},
                                                            {"125x125", 6, 15624},
                                                            {"7x7x7", 3, 342},
                                                            {"49x49x49", 6, 117648},
                                                            {"5x1x5", 2, 24}}) {
    SCOPED_TRACE(dims);
    const Table table = costed("name: torus, dims: " + dims, "broadcast", "knight");
    expect_cost(table, steps, steps, true);
    EXPECT_EQ(value(table, 0, "messages"), messages);
    EXPECT_EQ(value(table, 0, "steps_bound"), steps);
  }
}

TEST(Algorithms, BreadthFirstAndByDimensionReachTheVolumeBound) {
  for (const auto& [dims, steps, gossip, exchange] :
       std::vector<std::tuple<std::string, double, double, double>>{{"5x5", 4, 6, 15},
                                                                    {"8x8", 8, 15.75, 64},
                                                                    {"16x16", 16, 63.75, 512},
                                                                    {"25x25", 24, 156, 1950},
                                                                    {"4x4x4", 6, 10.5, 32},
                                                                    {"7x7x7", 9, 57, 294},
                                                                    {"8x8x8", 12, 511.0 / 6, 512}}) {
    SCOPED_TRACE(dims);
    const Table allgather = costed("name: torus, dims: " + dims, "gossip", "breadth-first");
    const Table alltoall = costed("name: torus, dims: " + dims, "complete-exchange", "by-dimension");
    expect_cost(allgather, steps, gossip, true);
    expect_cost(alltoall, steps, exchange, true);
    EXPECT_NEAR(value(allgather, 0, "volume_bound"), gossip, 1e-9);
    EXPECT_NEAR(value(alltoall, 0, "volume_bound"), exchange, 1e-9);
  }
}

TEST(Algorithms, TorusBroadcastsHaveTheirKnownCosts) {
  for (const auto& [dims, algorithm, steps, volume, messages] :
       std::vector<std::tuple<std::string, std::string, double, double, double>>{
           {"8x8", "diagonal", 4, 4, 63},
           {"16x16", "diagonal", 4, 4, 255},
           {"32x32", "diagonal", 6, 6, 1023},
           {"5x5", "{name: diagonal, routes: x-then-y}", 3, 3, 24},
           {"25x25", "{name: diagonal, routes: x-then-y}", 5, 5, 624},
           {"5x5", "{name: disjoint-trees, packets: 32}", 40, 0.3125, 3072},
           {"3x4x5", "{name: disjoint-trees, packets: 7}", 16, 16.0 / 42, 42 * 59},
           {"9x27", "{name: by-dimension, strands: 1}", 5, 5, 242},
           {"9x9x9", "{name: by-dimension, strands: 3}", 6, 2, 3 * 728}}) {
    SCOPED_TRACE(dims + " " + algorithm);
    const Table table = costed("name: torus, dims: " + dims, "broadcast", algorithm);
    expect_cost(table, steps, volume, true);
    EXPECT_EQ(value(table, 0, "messages"), messages);
  }
  expect_cost(costed("name: torus, dims: 25x25", "broadcast", "scatter-allgather"), 4 + 24, 624.0 / 1250,
              true);
  expect_cost(costed("name: torus, dims: 25x25", "scatter", "knight"), 4, 156, true);
  expect_cost(costed("name: torus, dims: 9x9x9", "gather", "{name: by-dimension, strands: 3}"), 6, 728.0 / 6,
              true);
}

TEST(Algorithms, TorusGossipsAndExchangesHaveTheirKnownCosts) {
  const std::string one_level = "{name: tile, levels: 1}";
  const std::string two_levels = "{name: tile, levels: 2}";
  for (const auto& [dims, algorithm, steps, gossip, exchange, exclusive] :
       std::vector<std::tuple<std::string, std::string, double, double, double, bool>>{
           {"5x5", one_level, 3, 30, 73, true},
           {"10x10", one_level, 5, 123.75, 423, true},
           {"20x20", one_level, 7, 498.75, 2198, true},
           {"25x25", one_level, 7, 780, 3748, true},
           {"25x25", two_levels, 6, 900, 10998, true},
           {"125x125", two_levels, 10, 22650, 515373, true},
           {"25x25", "diagonal", 6, 1400, 13698, true},
           {"5x5", "knight", 2, 8, 20, false},
           {"25x25", "knight", 4, 240, 3000, false},
           {"8x8", "no-combining", 16, 16, 0, true},
           {"25x25", "no-combining", 156, 156, 0, true},
           {"8x8", "bucket", 14, 15.75, 0, true},
           {"8x8", "swing", 6, 17.25, 0, false},
           {"16x16", "swing", 8, 72.75, 0, false},
           {"8x8x8", "swing", 9, 87.5, 0, false},
           {"9x9", "trivance", 4, 24, 0, false},
           {"27x27", "trivance", 6, 234, 0, false}}) {
    SCOPED_TRACE(dims + " " + algorithm);
    expect_cost(costed("name: torus, dims: " + dims, "gossip", algorithm), steps, gossip, exclusive);
    if (exchange > 0)
      expect_cost(costed("name: torus, dims: " + dims, "alltoall", algorithm), steps, exchange, exclusive);
  }
}

TEST(Algorithms, SquareToriOfEverySideGetExclusiveSchedules) {
  for (int side = 2; side <= 27; ++side) {
    SCOPED_TRACE(side);
    const std::string torus = fmt::format("name: torus, dims: {0}x{0}", side);
    const double log5 = side > 25 ? 3 : (side > 5 ? 2 : 1);
    const double nodes = side * side;
    expect_cost(costed(torus, "broadcast", "diagonal"), 2 * log5, 2 * log5, true);
    const double rounds = std::max(2.0, std::ceil((nodes - 1) / 4));
    expect_cost(costed(torus, "gossip", "no-combining"), rounds, rounds, true);
    for (const auto& [op, algorithm] : {std::pair{"broadcast", "{name: diagonal, routes: x-then-y}"},
                                        {"gossip", "{name: tile, levels: 1}"},
                                        {"gossip", "diagonal"}}) {
      const Table table = costed(torus, op, algorithm);
      EXPECT_EQ(table.cell(0, "exclusive"), "true") << algorithm;
      EXPECT_LE(value(table, 0, "steps"), std::max(3 * log5, 3 + std::floor(side / 5.0))) << algorithm;
    }
  }
}

TEST(Algorithms, ReductionsCostWhatTheyMirror) {
  const std::string torus = "name: torus, dims: 8x8";
  expect_cost(costed(torus, "reduce", "diagonal"), 4, 4, true);
  expect_cost(costed("name: torus, dims: 5x5", "reduce", "{name: disjoint-trees, packets: 32}"), 40, 0.3125,
              true);
  expect_cost(costed(torus, "reduce-scatter", "bucket"), 14, 15.75 / 64, true);
  expect_cost(costed(torus, "allreduce", "swing"), 12, 2 * 17.25 / 64, false);
  expect_cost(costed(torus, "allreduce", "{name: swing, phases: 1}"), 6, 2 * (1 + 1 + 3) / 4.0, false);
  expect_cost(costed("name: torus, dims: 9x9", "allreduce", "{name: trivance, phases: 1}"), 4,
              2 * (1 + 3) / 2.0, false);
  const Table best = costed(torus, "allreduce", "breadth-first");
  expect_cost(best, 16, 2 * 15.75 / 64, true);
  EXPECT_NEAR(value(best, 0, "volume_bound"), 2 * 15.75 / 64, 1e-9);
}

TEST(Algorithms, DragonflyBroadcastsHaveTheirKnownSteps) {
  for (const char* wiring : {"absolute", "relative", "circulant"}) {
    for (const auto& [hosts, in_router] : {std::pair{1, 0}, {3, 2}}) {
      const std::string topology =
          fmt::format("name: dragonfly, p: {}, a: 8, h: 4, wiring: {}", hosts, wiring);
      for (const auto& [algorithm, steps] :
           {std::pair{"group-first", 6 + 3}, {"router-first", 6 + 4}, {"forest", 6 + 3}}) {
        const Table table = costed(topology, "broadcast", algorithm);
        EXPECT_EQ(value(table, 0, "steps"), steps + in_router) << topology << algorithm;
        EXPECT_EQ(value(table, 0, "messages"), (264 * hosts) - 1) << topology << algorithm;
      }
    }
  }
}

TEST(Algorithms, VirtualTopologiesTradeMessagesForBytes) {
  const Machine machine = machine_of("topology: {name: mesh, dims: [64]}");
  const Collective collective{Operation::alltoall, 64};
  for (const auto& [algorithm, messages, blocks] : {std::tuple{"direct", 63, 63},
                                                    {"virtual-grid", 14, 112},
                                                    {"{name: virtual-grid, axes: 3}", 9, 144},
                                                    {"hypercube", 6, 192},
                                                    {"bruck", 6, 192}}) {
    std::vector<std::pair<int, int>> sent(64);
    for (const Step& step : steps_of(schedule_of(machine, collective, algorithm), collective)) {
      for (std::size_t i = 0; i < step.size(); ++i) {
        ++sent[raw(step[i].from)].first;
        for (const PieceRun& run : step[i].pieces)
          sent[raw(step[i].from)].second += static_cast<int>(run.count);
      }
    }
    EXPECT_EQ(sent, std::vector(64, std::pair(messages, blocks))) << algorithm;
  }
}

// One port must take in 1,055 blocks, at 16 bytes a nanosecond.
TEST(Algorithms, GroupAwareKeepsEveryHostsOnePortBusy) {
  const Table table =
      run("study: collective\ntopology: {name: dragonfly, p: 4, a: 8, h: 4}\nhost: {ports: 1}\n"
          "collective: {op: allgather, algorithm: group-aware, size: 1MB}");
  EXPECT_LT(value(table, 0, "time_ns"), 1.1 * 1055e6 / 16);
}

TEST(Algorithms, DragonflyGossipsHaveTheirKnownCosts) {
  struct Case {
    int a;
    int h;
    double unicasts;
    double unicast_volume;
    double bundles;
    double bundle_volume;
    double exchange_volume;
  };
  for (const Case& known :
       {Case{2, 1, 30, 5, 18, 6, 5}, {4, 2, 1260, 13, 234, 16, 17}, {8, 4, 69432, 41, 3366, 48, 65}}) {
    for (const char* wiring : {"absolute", "relative", "circulant"}) {
      const std::string topology =
          fmt::format("name: dragonfly, p: 1, a: {}, h: {}, wiring: {}", known.a, known.h, wiring);
      SCOPED_TRACE(topology);
      for (const auto& [algorithm, steps] : {std::pair{"gfa2a", 2}, {"rfa2a", 3}, {"a2a", 4}}) {
        const Table table = costed(topology, "allgather", algorithm);
        expect_cost(table, steps, steps == 4 ? known.bundle_volume : known.unicast_volume, steps == 4);
        EXPECT_EQ(value(table, 0, "messages"), steps == 4 ? known.bundles : known.unicasts);
      }
      const Table bundled = costed(topology, "allgather", "a2a-3");
      const int routers = known.a * ((known.a * known.h) + 1);
      expect_cost(bundled, 3, known.unicast_volume, true);
      EXPECT_EQ(value(bundled, 0, "messages"), routers * ((2 * known.a) - 2 + known.h));
      const Table exchange = costed(topology, "alltoall", "direct");
      expect_cost(exchange, 1, known.exchange_volume, false);
      EXPECT_NEAR(value(exchange, 0, "volume_bound"), known.a * known.a, 1e-9);
    }
  }
}

TEST(Algorithms, BaselinesHaveTheirTextbookCounts) {
  for (const auto& [op, algorithm, steps, messages] :
       std::vector<std::tuple<std::string, std::string, double, double>>{
           {"broadcast", "binomial", 4, 11},
           {"allgather", "ring", 11, 132},
           {"alltoall", "direct", 1, 132},
           {"alltoall", "pairwise", 11, 132},
           {"alltoall", "shift", 11, 132},
           {"allgather", "bruck", 4, 48},
           {"barrier", "dissemination", 4, 48},
           {"allreduce", "ring", 22, 264},
           {"gather", "binomial", 4, 11},
           {"broadcast", "bine", 4, 11},
           {"allreduce", "recursive-doubling", 3 + 2, 24 + 8},
           {"allreduce", "rabenseifner", 6 + 2, 48 + 8},
           {"reduce", "rabenseifner", 6 + 1, 24 + 7 + 4},
           {"alltoall", "hypercube", 3 + 2, 24 + 8}}) {
    const Table table = costed("name: mesh, dims: 3x4", op, algorithm);
    EXPECT_EQ(value(table, 0, "steps"), steps) << algorithm;
    EXPECT_EQ(value(table, 0, "messages"), messages) << algorithm;
    const std::set<std::string> want_a_power_of_two{"pairwise", "recursive-doubling", "rabenseifner",
                                                    "hypercube"};
    EXPECT_NE(table.cell(0, "note").empty(), want_a_power_of_two.contains(algorithm)) << algorithm;
  }
}

TEST(Algorithms, PairwiseUsesXorPartnersOnAPowerOfTwo) {
  const Scratch scratch;
  scratch.run(
      "study: collective\ntopology: {name: mesh, dims: [4]}\ncollective: {op: alltoall, algorithm: pairwise, "
      "size: 1}\nsave: schedule");
  EXPECT_TRUE(contains(scratch.read("out/points/0/schedule.json"),
                       "[{\"from\": 0, \"to\": 1, \"route\": [0, 1], \"pieces\": [[1, 1]]},\n"
                       "   {\"from\": 1, \"to\": 0, \"route\": [1, 0], \"pieces\": [[4, 1]]},"));
}

TEST(Bounds, EachTermTakesItsTurn) {
  const std::string torus =
      "study: collective\nmodel: analytic\ntopology: {name: torus, dims: 8x8}\ncollective: {op: broadcast, "
      "size: 0}\n";
  const auto bound = [&](const std::vector<std::string>& settings) {
    return value(run(torus, settings), 0, "bound_ns");
  };
  EXPECT_EQ(bound({"host.startup=0"}), (5 * 8) + 7);
  EXPECT_EQ(bound({}), 3000);
  EXPECT_EQ(bound({"host.ports=1"}), 6000);
  EXPECT_EQ(bound({"collective.size=64MB"}), 64e6 / (4 * 16));
  EXPECT_EQ(bound({"collective.size=1MB", "collective.op=allgather", "host.ports=1"}), 63e6 / 16);
  EXPECT_EQ(bound({"collective.size=1MB", "collective.op=alltoall"}), 64e6 / 16);
  EXPECT_EQ(bound({"collective.size=64MB", "collective.op=allreduce"}), 2 * 63e6 / (4 * 16));
  // Node 9 keeps one link of its four.
  EXPECT_EQ(
      bound({"collective.size=1MB", "collective.op=allgather", "faults.links=[[9, 1], [9, 8], [9, 10]]"}),
      63e6 / 16);
}

}  // namespace
}  // namespace torfly::test
