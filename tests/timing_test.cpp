// The three timing models against hand sums and against each other.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support.hpp"

namespace torfly::test {
namespace {

constexpr const char* all_models = "sweep: {model: [analytic, flow, flit]}\n";

struct Send {
  std::uint32_t from;
  std::uint32_t to;
  std::string more;
};

/// Times one step of sends. A gather follows it, to make a right schedule, and its own time is subtracted.
class Sends {
 public:
  explicit Sends(std::string machine)
      : machine_(std::move(machine)), ranks_(machine_of(machine_).rank_count()) {}

  /// For each model: analytic, flow and flit.
  std::vector<double> times(const std::vector<Send>& sends, double bytes) const {
    const Table with = run_step(sends, bytes);
    const Table without = run_step({}, bytes);
    std::vector<double> times;
    for (std::size_t row = 0; row < 3; ++row)
      times.push_back(value(with, row, "time_ns") - value(without, row, "time_ns"));
    return times;
  }

 private:
  Table run_step(const std::vector<Send>& sends, double bytes) const {
    std::vector<std::string> first;
    first.reserve(sends.size());
    for (const Send& send : sends) {
      first.push_back(fmt::format(R"({{"from": {0}, "to": {1}, "pieces": [[{0}, 1]]{2}}})", send.from,
                                  send.to, send.more));
    }
    std::string steps = fmt::format("[{}]", fmt::join(first, ","));
    for (std::uint32_t rank = 1; rank < ranks_; ++rank)
      steps += fmt::format(R"(,[{{"from": {0}, "to": 0, "pieces": [[{0}, 1]]}}])", rank);
    scratch_.write(
        "s.json",
        fmt::format(R"({{"format": "torfly-schedule/1", "op": "gather", "ranks": {}, "steps": [{}]}})",
                    ranks_, steps));
    return scratch_.run(
        fmt::format("study: collective\n{}\n{}collective: {{op: gather, size: {}, algorithm: {{name: file, "
                    "path: s.json}}}}",
                    machine_, all_models, bytes));
  }

  Scratch scratch_;
  std::string machine_;
  std::uint32_t ranks_;
};

void expect_times(const std::vector<double>& times, const std::vector<double>& expected,
                  double flit_tolerance = 1e-6) {
  for (std::size_t model = 0; model < expected.size(); ++model) {
    EXPECT_NEAR(times[model], expected[model], model == 2 ? flit_tolerance : 1e-6) << "model " << model;
  }
}

void expect_all(const std::vector<double>& times, double expected) {
  expect_times(times, {expected, expected, expected});
}

TEST(LoneMessage, TakesStartupPlus5hPlusLPlus6ByDefault) {
  const Sends torus("topology: {name: torus, dims: 8x8}");
  for (const double flits : {1, 8, 64})
    expect_all(torus.times({{0, 27}}, 16 * flits), 1000 + (5 * 6) + flits + 6);
  expect_all(torus.times({{0, 1}}, 0), 1000 + 5 + 1 + 6);
  expect_times(torus.times({{0, 1}}, 20), {1012.25, 1012.25, 1013});
}

TEST(LoneMessage, FollowsTheFormulaOnAnyMachine) {
  check_property(40, [] {
    const std::uint32_t hops = pick(1, 5);
    const std::uint32_t startup = pick(0, 3);
    const std::uint32_t host = pick(0, 6);
    const std::uint32_t delay = pick(0, 7);
    const std::uint32_t setup = pick(0, delay);
    const std::uint32_t link = pick(setup == delay ? 1 : 0, 20);
    const std::uint32_t flits = pick(1, 120);
    const std::string machine = fmt::format(
        "topology: {{name: mesh, dims: [6]}}\nlink: {{bandwidth: 4GB/s, latency: {} cycles}}\nrouter: "
        "{{flit: 8B, delay: {}ns, setup: {}ns}}\n"
        "host: {{startup: {} cycles, latency: {}ns, ports: {}}}",
        link, 2 * delay, 2 * setup, startup, 2 * host, pick({"1", "2", "all"}));
    SCOPED_TRACE(machine);
    expect_all(Sends(machine).times({{0, hops}}, 8.0 * flits),
               2.0 * (startup + (2 * host) + ((hops + 1) * delay) + (hops * link) + flits));
  });
}

TEST(LoneMessage, RunsAtItsSlowestLink) {
  // From router 0 to router 5 is local, global, local.
  const auto across = [](const std::string& bandwidth) {
    return Sends(
               "topology: {name: dragonfly, p: 1, a: 2, h: 1, wiring: relative}\nlink: {latency: 10ns, "
               "global: {latency: 100ns, bandwidth: " +
               bandwidth + "}}")
        .times({{0, 5}}, 1600);
  };
  const double latency = 1000 + 2 + (4 * 4) + 120;
  expect_all(across("16GB/s"), latency + 100);
  expect_all(across("4GB/s"), latency + 400);
  expect_all(across("10GB/s"), latency + 160);
  expect_all(across("40GB/s"), latency + 100);
}

TEST(LoneMessage, RunsAtItsSlowestLinkWhenLinksAreSlowed) {
  check_property(25, [] {
    // From router 0 to router 5 is local, global, local.
    const std::vector<std::string> path{"[0, 1]", "[1, 4]", "[4, 5]"};
    const double global = std::stod(pick({"4", "16", "40", "64"}));
    const double slowdown = std::stod(pick({"1.25", "2", "3", "10"}));
    const std::uint32_t slowed = pick(1, 7);
    std::vector<std::string> slow;
    double slowest = std::min(16.0, global);
    for (std::size_t hop = 0; hop < path.size(); ++hop) {
      if (((slowed >> hop) & 1U) == 0) continue;
      slow.push_back(path[hop]);
      slowest = std::min(slowest, (hop == 1 ? global : 16) / slowdown);
    }
    const std::uint32_t speedup = pick(1, 3);
    const std::string machine = fmt::format(
        "topology: {{name: dragonfly, p: 1, a: 2, h: 1, wiring: relative}}\nlink: {{global: {{bandwidth: "
        "{}GB/s}}}}\n"
        "router: {{speedup: {}}}\nfaults: {{slow_links: [{}], slowdown: {}}}",
        global, speedup, fmt::join(slow, ", "), slowdown);
    const double bytes = 16.0 * pick(1, 60);
    SCOPED_TRACE(fmt::format("{}\n{}B", machine, bytes));
    const double latency = 1000 + 2 + (4 * 4) + 3;
    expect_times(Sends(machine).times({{0, 5}}, bytes),
                 {latency + (bytes / slowest), latency + (bytes / slowest),
                  latency + std::ceil((bytes / slowest) - 1e-9)});
  });
}

TEST(LoneMessage, BetweenRanksOfOneHostPassesThroughItsRouter) {
  expect_all(Sends("topology: {name: torus, dims: [2]}\nhost: {ranks: 2}").times({{2, 3}}, 160),
             1000 + 6 + 10);
}

TEST(LoneMessage, MayGoTheLongWayRound) {
  expect_all(Sends("topology: {name: torus, dims: [5]}").times({{0, 1, R"(, "route": [0, 4, 3, 2, 1])"}}, 16),
             1000 + 20 + 7);
}

TEST(Ports, AreHeldForStartupAndBytesWhileLatenciesOverlap) {
  const auto fan_out = [](const std::string& ports) {
    return Sends("topology: {name: torus, dims: 3x3}\nhost: {ports: " + ports + "}")
        .times({{4, 1}, {4, 3}, {4, 5}, {4, 7}}, 1600);
  };
  expect_all(fan_out("1"), (4 * 1100) + 11);
  expect_all(fan_out("2"), (2 * 1100) + 11);
  expect_all(fan_out("3"), (2 * 1100) + 11);
  expect_all(fan_out("all"), 1100 + 11);
}

TEST(Ports, ShareTheirBandwidthWhenReceivingAndChargeNoStartup) {
  const auto fan_in = [](const std::string& ports) {
    return Sends("topology: {name: torus, dims: 3x3}\nhost: {ports: " + ports + "}")
        .times({{1, 4}, {3, 4}, {5, 4}, {7, 4}}, 1600);
  };
  expect_times(fan_in("1"), {1411, 1411, 1411}, 4);
  expect_times(fan_in("2"), {1211, 1211, 1211}, 4);
  expect_all(fan_in("4"), 1111);
  expect_all(fan_in("all"), 1111);
}

TEST(Links, AFastGlobalLinkCarriesSeveralPortsAtOnce) {
  const auto both = [](const std::string& bandwidth) {
    return Sends("topology: {name: dragonfly, p: 2, a: 1, h: 1}\nlink: {global: {bandwidth: " + bandwidth +
                 "}}")
        .times({{0, 2}, {1, 3}}, 1600);
  };
  expect_all(both("32GB/s"), 1111);
  expect_times(both("16GB/s"), {1211, 1211, 1211}, 4);
}

TEST(Schedules, ModelsAgreeWhenNoMessagesMeet) {
  for (const auto& [topology, op, algorithm] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"torus, dims: 25x25", "broadcast", "knight"},
           {"torus, dims: 7x7x7", "broadcast", "knight"},
           {"torus, dims: 8x8", "broadcast", "binomial"},
           {"torus, dims: 4x6", "allgather", "ring"},
           {"torus, dims: 6x6", "allgather", "breadth-first"},
           {"torus, dims: 2x2x2", "allgather", "breadth-first"},
           {"torus, dims: 4x4x4", "alltoall", "by-dimension"},
           {"torus, dims: 2x3x5", "alltoall", "by-dimension"},
           {"mesh, dims: 2x2x2", "alltoall", "pairwise"},
           {"dragonfly, p: 1, a: 4, h: 2", "allgather", "a2a"},
           {"dragonfly, p: 3, a: 4, h: 2, groups: 4", "allgather", "a2a"}}) {
    for (const std::string speeds :
         {"host: {ports: all}",
          "host: {ports: all, startup: 0}\nlink: {latency: 9ns, global: {latency: 40ns}}"}) {
      const std::string study = fmt::format(
          "study: collective\ntopology: {{name: {}}}\n{}\n{}collective: {{op: {}, algorithm: {}, size: "
          "960B}}",
          topology, speeds, all_models, op, algorithm);
      SCOPED_TRACE(study);
      const Table table = run(study);
      EXPECT_EQ(table.cell(0, "exclusive"), "true");
      EXPECT_NEAR(value(table, 1, "time_ns"), value(table, 0, "time_ns"), 1e-6);
      EXPECT_NEAR(value(table, 2, "time_ns"), value(table, 0, "time_ns"), 1e-6);
    }
  }
}

TEST(Schedules, WithoutBarriersASenderGoesOnOnceItsMessageHasLeft) {
  // Rank 0 sends to rank 2 and then to rank 1.
  const Table table = run(R"(
study: collective
topology: {name: mesh, dims: [3]}
link: {latency: 500ns}
collective: {op: broadcast, algorithm: binomial, size: 1600B}
sweep: {collective.sync: [barrier, none], model: [flow, flit]})");
  for (const std::size_t model : {0, 1}) {
    EXPECT_NEAR(value(table, model, "time_ns"), (1100 + 1014) + (1100 + 510), 1e-6);
    EXPECT_NEAR(value(table, 2 + model, "time_ns"), 1100 + (1100 + 510), 1e-6);
  }
}

TEST(Schedules, PacketsLeaveATwoCycleGapOnOneVirtualChannel) {
  const Table table = run(R"(
study: collective
model: flit
topology: {name: mesh, dims: [2]}
host: {packet: 128B}
collective: {op: broadcast, size: 1280B}
sweep: {router.vcs: [1, 4]})");
  EXPECT_EQ(value(table, 0, "time_ns"), 1000 + 11 + 80 + (9 * 2));
  EXPECT_EQ(value(table, 1, "time_ns"), 1000 + 11 + 80);
}

TEST(Schedules, EveryModelDrawsTheSamePathsAndCountsLinksAlike) {
  const Scratch scratch;
  scratch.run(std::string("study: collective\ntopology: {name: torus, dims: 4x4}\nsave: [links]\n"
                          "collective: {op: alltoall, algorithm: direct, size: 96B}\n") +
              all_models);
  const Table analytic = scratch.table("out/points/0/links.csv");
  const Table flow = scratch.table("out/points/1/links.csv");
  const Table flit = scratch.table("out/points/2/links.csv");
  double bytes = 0;
  for (std::size_t row = 0; row < flit.rows.size(); ++row) {
    EXPECT_EQ(value(flow, row, "load"), value(analytic, row, "load"));
    EXPECT_EQ(16 * value(flit, row, "busy_cycles"), value(analytic, row, "load"));
    bytes += value(flit, row, "load");
  }
  EXPECT_EQ(bytes, 96 * 512);
}

const std::string with_regimes =
    "study: collective\ntopology: {name: torus, dims: [8]}\n"
    "host: {ports: 1, regimes: [{startup: 300ns}, {from: 1KiB, startup: 40ns, rate: 2GB/s}]}\n";

TEST(Regimes, AllModelsChargeStartUpAndRateBySize) {
  const Table table = run(with_regimes +
                          "collective: {op: allgather, algorithm: ring}\n"
                          "sweep: {collective.size: [256B, 4KiB], model: [analytic, flow, flit]}");
  for (std::size_t row = 0; row < 6; ++row) {
    EXPECT_NEAR(value(table, row, "time_ns"), 7 * (row < 3 ? 300 + 11 + 16 : 40 + 11 + 2048), 1e-3) << row;
    EXPECT_LE(value(table, row, "bound_ns"), value(table, row, "time_ns"));
  }
}

TEST(Regimes, FlowsThatShareALinkKeepTheirCap) {
  const Table table =
      run(with_regimes + "collective: {op: allgather, algorithm: recursive-doubling, size: 4KiB}");
  // At most four flows of 2 GB/s share a link of 16 GB/s. The steps cross 1, 2 and 4 links.
  EXPECT_NEAR(value(table, 0, "time_ns"), (3 * (40 + 6)) + (5 * 7) + (7 * 2048), 0.1);
}

TEST(Regimes, NothingIsIgnoredInSilence) {
  const Scratch scratch;
  scratch.write("s.yaml", with_regimes + "collective: {op: broadcast, size: 8B}");
  for (const auto& [setting, message] :
       {std::pair{"host.startup=2us", "has no effect beside host.regimes"},
        {"study=traffic", "synthetic traffic has only packets"},
        {"host.regimes=[{from: 8B, startup: 0}]", "start the first at 0B"},
        {"host.regimes=[{startup: 0}, {startup: 0}]", "ascending"},
        {"host.regimes=[{rate: 1GB/s}]", "host.regimes.startup: is missing"}}) {
    EXPECT_TRUE(contains(scratch.torfly(fmt::format("check s.yaml --set '{}'", setting)).err, message));
  }
  EXPECT_EQ(scratch.torfly("run s.yaml --out a --no-plots").status, 0);
  EXPECT_EQ(scratch.torfly("run a/study.resolved.yaml --out b --no-plots").status, 0);
  EXPECT_EQ(scratch.read("a/results.csv"), scratch.read("b/results.csv"));
}

}  // namespace
}  // namespace torfly::test
