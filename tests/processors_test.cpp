#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/link_failure.hpp"
#include "route_oracle.hpp"
#include "search_oracle.hpp"
#include "support.hpp"
#include "torfly/grid.hpp"

namespace torfly::test {
namespace {

Table placed(const std::string& dims, const std::string& processors, const std::string& routing,
             const std::vector<std::string>& settings = {}) {
  return run(
      fmt::format(
          "study: placement\ntopology: {{name: torus, dims: {}}}\nprocessors: {}\nrouting: {}\nsave: []",
          dims, processors, routing),
      settings);
}

// Exact fractions from an independent calculator. The checksum weights link i by (i + 1)^2, which pins
// directions.
TEST(Processors, LoadsMatchTheExactTable) {
  struct Known {
    std::string dims;
    std::string processors;
    std::string routing;
    std::size_t count;
    double total;
    double max;
    double squares;
    double checksum;
  };
  const std::string irregular = "{name: list, nodes: [[0,0], [0,1], [2,3], [3,1], [1,5]]}";
  // clang-format off
  const std::vector<Known> table{
      {"5x5", "all", "dor", 25, 1500, 15, 22500, 5075250},
      {"4x4", "all", "dor", 16, 512, 8, 4096, 715520},
      {"4x4", "all", "{name: dor, ties: plus}", 16, 512, 12, 5120, 707200},
      {"8x8", "all", "minimal", 64, 16384, 64, 1048576, 360013824},
      {"4x6", "all", "udr", 24, 1440, 18, 22464, 4520976},
      {"4x6", "all", "{name: dor, ties: plus}", 24, 1440, 24, 25920, 4493040},
      {"5x7", "all", "minimal", 35, 3570, 30, 93870, 23663325},
      {"3x3x3", "all", "udr", 27, 1458, 9, 13122, 12872925},
      {"4x4x4", "all", "{name: dor, ties: plus}", 64, 12288, 48, 491520, 605158400},
      {"3x4x5", "all", "minimal", 60, 10320, 36, 311520, 449068920},
      {"2x4", "all", "dor", 8, 96, 4, 320, 35376},
      {"2x4", "all", "{name: dor, ties: plus}", 8, 96, 6, 448, 34320},
      {"2x4, cables: 1", "all", "dor", 8, 96, 4, 384, 34880},
      {"2x2x2", "all", "minimal", 8, 96, 2, 192, 76048},
      {"2x2x2, cables: 1", "all", "minimal", 8, 96, 4, 384, 73696},
      {"1x6", "all", "dor", 6, 54, 9.0 / 2, 243, 12375},
      {"5x5", "linear", "dor", 5, 60, 2, 100, 201410},
      {"5x5", "linear", "udr", 5, 60, 1, 50, 201410},
      {"5x5", "linear", "minimal", 5, 60, 4.0 / 3, 650.0 / 9, 602630.0 / 3},
      {"8x8", "linear", "dor", 8, 256, 7.0 / 2, 672, 5567872},
      {"8x8", "linear", "{name: dor, ties: plus}", 8, 256, 4, 704, 5559648},
      {"8x8", "linear", "udr", 8, 256, 7.0 / 4, 336, 5567872},
      {"8x8", "linear", "{name: udr, ties: plus}", 8, 256, 2, 352, 5559648},
      {"8x8", "linear", "minimal", 8, 256, 607.0 / 210, 6359624.0 / 11025, 580170112.0 / 105},
      {"13x13", "linear", "minimal", 13, 1092, 694.0 / 99, 70501807987.0 / 12006225, 80932474402.0 / 495},
      {"13x13", "{name: linear, coefficients: [1, 5]}", "minimal", 13, 1092, 73.0 / 21, 24628214.0 / 11025, 3503626646.0 / 21},
      {"6x6", "{name: linear, coefficients: [1, 0]}", "udr", 6, 54, 9.0 / 2, 243, 12375},
      {"8x8", "{name: linear, residues: [0, 1]}", "dor", 16, 1024, 12, 8768, 22386176},
      {"8x8", "{name: linear, residues: [0, 1]}", "udr", 16, 1024, 7, 5184, 22386176},
      {"4x8", "linear", "udr", 8, 192, 2, 336, 1069152},
      {"4x8", "linear", "minimal", 8, 192, 29.0 / 12, 3080.0 / 9, 1069152},
      {"6x9", "linear", "dor", 18, 1206, 10, 8307, 18938667},
      {"4x4x4", "linear", "dor", 16, 768, 6, 3072, 37896320},
      {"4x4x4", "linear", "{name: dor, ties: plus}", 16, 768, 8, 3712, 37822400},
      {"4x4x4", "linear", "udr", 16, 768, 8.0 / 3, 5120.0 / 3, 37896320},
      {"4x4x4", "linear", "udr-clear", 16, 768, 5.0 / 2, 1632, 37896320},
      {"4x4x4", "linear", "minimal", 16, 768, 3, 1920, 37896320},
      {"5x5x5", "linear", "dor", 25, 2250, 10, 14750, 422719125},
      {"5x5x5", "linear", "udr", 25, 2250, 13.0 / 3, 23750.0 / 3, 422719125},
      {"5x5x5", "linear", "udr-clear", 25, 2250, 4, 7650, 422719125},
      {"5x5x5", "linear", "minimal", 25, 2250, 16.0 / 3, 28550.0 / 3, 422719125},
      {"8x8x8", "linear", "udr-clear", 64, 24576, 21.0 / 2, 212736, 77347164160},
      {"4x4x8", "linear", "udr", 32, 4096, 8, 229376.0 / 9, 808456192},
      {"3x3x3x3", "linear", "udr", 27, 1944, 15.0 / 4, 6561, 272727972},
      {"4x6", irregular, "dor", 5, 56, 3, 102, 145648},
      {"4x6", irregular, "{name: dor, ties: plus}", 5, 56, 3, 114, 145445},
      {"4x6", irregular, "udr", 5, 56, 9.0 / 4, 60, 145728},
      {"4x6", irregular, "udr-clear", 5, 56, 11.0 / 6, 490.0 / 9, 473992.0 / 3},
      {"4x6", irregular, "minimal", 5, 56, 79.0 / 30, 55879.0 / 900, 450244.0 / 3},
      {"2x3x4", "{name: list, nodes: [[0,0,0], [1,1,2], [1,2,3], [0,1,2]]}", "minimal", 4, 32, 11.0 / 12, 145.0 / 9, 231106},
  };
  // clang-format on
  for (const Known& known : table) {
    const std::string yaml = fmt::format("topology: {{name: torus, dims: {}}}\nprocessors: {}\nrouting: {}",
                                         known.dims, known.processors, known.routing);
    SCOPED_TRACE(yaml);
    const Scenario scenario = scenario_of(yaml);
    const LinkLoads loads = link_loads(scenario.machine, pattern_of(scenario));
    double squares = 0;
    double checksum = 0;
    double position = 0;
    for (const double load : loads.by_link) {
      ++position;
      squares += load * load;
      checksum += position * position * load;
    }
    EXPECT_EQ(scenario.layout.processors.nodes.size(), known.count);
    EXPECT_NEAR(loads.total, known.total, 1e-9 * known.total);
    EXPECT_NEAR(loads.max, known.max, 1e-9);
    EXPECT_NEAR(squares, known.squares, 1e-11 * known.squares);
    EXPECT_NEAR(checksum, known.checksum, 1e-11 * known.checksum);
  }
}

TEST(Processors, DiagonalsMeetTheSourceBoundAtEverySide) {
  for (int side = 2; side <= 20; ++side) {
    const Table plane = placed(fmt::format("{0}x{0}", side), "linear", "udr");
    EXPECT_NEAR(value(plane, 0, "max_load"), (side - 1) / 4.0, 1e-9) << side;
    EXPECT_NEAR(value(plane, 0, "bound"), (side - 1) / 4.0, 1e-9) << side;
    if (side > 12) continue;
    const Table cube = placed(fmt::format("{0}x{0}x{0}", side), "linear", "udr-clear");
    EXPECT_NEAR(value(cube, 0, "max_load"), ((side * side) - 1) / 6.0, 1e-9) << side;
    EXPECT_NEAR(value(cube, 0, "bound"), ((side * side) - 1) / 6.0, 1e-9) << side;
  }
}

TEST(Processors, CountsPathsToTwelveDigits) {
  // Four ways to go, each in 100! / (50! 50!) orders.
  EXPECT_EQ(placed("100x100", "all", "minimal").cell(0, "max_paths"), "403565378182000000000000000000");
}

TEST(Processors, RoutesOverTheSameLinksAreOnePath) {
  // Along a ring, both orders of the dimensions go the same way.
  const Table plane = placed("5x5", "all", "o1turn");
  EXPECT_EQ(value(plane, 0, "min_paths"), 1);
  EXPECT_NEAR(value(plane, 0, "mean_paths"), (8 + (16 * 2)) / 24.0, 1e-9);
  EXPECT_EQ(value(placed("[200001]", "{name: list, nodes: [0, 100000]}", "o1turn"), 0, "max_paths"), 1);
  // Each of the four links between the two groups gives one path, though pairs of them share a local hop.
  EXPECT_EQ(value(run("study: placement\ntopology: {name: dragonfly, p: 1, a: 2, h: 2, groups: 2}"), 0,
                  "max_paths"),
            4);
}

using Links = std::set<LinkId>;
using PathsByPair = std::vector<std::vector<std::pair<Links, double>>>;

PathsByPair all_paths(const Machine& machine) {
  PathsByPair pairs;
  for (const Rank from : Each<Rank>{machine.rank_count()}) {
    for (const Rank to : Each<Rank>{machine.rank_count()}) {
      if (machine.router_of(from) == machine.router_of(to)) continue;
      pairs.emplace_back();
      for_each_route(machine, machine.router_of(from), machine.router_of(to),
                     [&](const Route& route, double chance) {
                       Links links;
                       for (const auto& [link, vc_class] : route) links.insert(link);
                       pairs.back().emplace_back(links, chance);
                     });
    }
  }
  return pairs;
}

LinkFailures without(const PathsByPair& pairs, const Links& failed) {
  LinkFailures outcome;
  std::map<LinkId, double> loads;
  for (auto paths : pairs) {
    std::erase_if(paths, [&](const auto& path) {
      return std::ranges::any_of(failed, [&](LinkId link) { return path.first.contains(link); });
    });
    double surviving = 0;
    for (const auto& [path, chance] : paths) surviving += chance;
    outcome.pairs_cut_off += paths.empty() ? 1 : 0;
    for (const auto& [path, chance] : paths) {
      for (const LinkId link : path)
        outcome.max_load = std::max(outcome.max_load, loads[link] += chance / surviving);
    }
  }
  return outcome;
}

TEST(Processors, LoadsPathsAndFailuresMatchAnEnumerationOfEveryPath) {
  check_property(60, [] {
    std::string yaml = pick_topology();
    const std::uint32_t routers = machine_of(yaml).topology->router_count();
    if (routers < 2 || routers > 36) return;
    const bool grid = yaml.find("dragonfly") == std::string::npos;
    yaml += "routing: " + (grid ? pick({"dor", "o1turn", "udr", "udr-clear", "minimal"})
                                : pick({"minimal", "shortest-path", "up-down"}));
    yaml += fmt::format("\nprocessors: {{name: random, count: {}}}",
                        routers <= 12 && pick(0, 1) == 0 ? routers : pick(2, std::min(routers, 7U)));
    yaml += fmt::format("\nseed: {}", pick(1, 1000));
    SCOPED_TRACE(yaml);
    const Machine machine = machine_of(yaml);
    const PathsByPair pairs = all_paths(machine);
    LinkFailures worst;
    machine.topology->for_each_link([&](const Link& link) {
      const LinkFailures one = without(pairs, {link.id, machine.topology->link(link.to, link.far_port).id});
      worst = {std::max(worst.max_load, one.max_load), std::max(worst.pairs_cut_off, one.pairs_cut_off)};
    });
    std::set<std::size_t> counts;
    for (const auto& routes : pairs)
      counts.insert(std::map<Links, double>(routes.begin(), routes.end()).size());

    const Table table = run("study: placement\nsave: []\nplacement: {link_failure: true}\n" + yaml);
    EXPECT_NEAR(value(table, 0, "max_load"), without(pairs, {}).max_load, 1e-9);
    EXPECT_LE(value(table, 0, "bound"), value(table, 0, "max_load") + 1e-9);
    EXPECT_EQ(value(table, 0, "min_paths"), *counts.begin());
    EXPECT_EQ(value(table, 0, "max_paths"), *counts.rbegin());
    EXPECT_NEAR(value(table, 0, "failure_max_load"), worst.max_load, 1e-9);
    EXPECT_EQ(value(table, 0, "failure_pairs_cut_off"), worst.pairs_cut_off);
  });
}

TEST(Processors, TheCutBoundIsThatOfTheWorstSlab) {
  check_property(40, [] {
    const std::uint32_t count = pick(2, 20);
    const Scenario scenario = scenario_of(fmt::format(
        "topology: {{name: torus, dims: [3, 9]}}\nprocessors: {{name: random, count: {}}}\nseed: {}", count,
        pick(1, 1000)));
    const Grid& torus = require_torus(*scenario.machine.topology);
    double worst = 0;
    for (const std::size_t dimension : {0, 1}) {
      const std::uint32_t side = torus.sides()[dimension];
      for (std::uint32_t slab = 0; slab < side * side; ++slab) {
        const auto inside =
            static_cast<double>(std::ranges::count_if(scenario.layout.processors.nodes, [&](RouterId node) {
              return (torus.coordinate(node, dimension) + (slab / side)) % side < slab % side;
            }));
        worst = std::max(worst, inside * (count - inside) * side / (2 * 27));
      }
    }
    EXPECT_NEAR(link_loads(scenario.machine, pattern_of(scenario)).cut_bound, worst, 1e-9);
  });
}

TEST(Processors, SearchFindsWhatBruteForceDoes) {
  for (const auto& [topology, routing] : {std::pair{"torus, dims: 3x5", "udr"},
                                          {"mesh, dims: 3x4", "dor"},
                                          {"dragonfly, p: 1, a: 3, h: 1", "minimal"}}) {
    const std::string yaml = fmt::format("topology: {{name: {}}}\nrouting: {}\n", topology, routing);
    EXPECT_NEAR(loads_of(yaml + "processors: {name: search, count: 4}").max,
                least_load_of_any_processors(yaml, 4), 1e-9)
        << topology;
  }
  EXPECT_NEAR(value(placed("5x5x5", "{name: search, count: 25, effort: 0.05}", "udr-clear"), 0, "max_load"),
              4, 1e-9);
}

TEST(Processors, CollectivesAndTrafficRunOnThem) {
  const std::string machine =
      "topology: {name: torus, dims: 10x10}\nprocessors: {name: list, nodes: [22, 56, 7, 10]}\n";
  const Table gossip =
      run("study: collective\ncollective: {op: allgather, size: 1KiB}\nsweep: {model: [analytic, flow, "
          "flit], routing: [dor, udr, udr-clear], collective.algorithm: [auto, ring]}\n" +
          machine);
  for (std::size_t row = 0; row < gossip.rows.size(); ++row)
    EXPECT_GE(value(gossip, row, "time_ns"), value(gossip, row, "bound_ns"));
  EXPECT_EQ(value(gossip, 1, "messages"), 12);

  // The six pairs are 7, 7, 3, 6, 8 and 4 hops apart, and a quarter of uniform traffic stays at home.
  const Table traffic =
      run("study: traffic\ntraffic: {load: 0.2, warmup: 1000, cycles: 200000}\nrouting: udr\n" + machine);
  EXPECT_NEAR(value(traffic, 0, "hops"), 2 * 35 / 16.0, 0.1);
  EXPECT_NEAR(value(traffic, 0, "accepted"), 0.2, 0.01);
}

TEST(Processors, AnyOrderRoutingsSurviveOverload) {
  const Table table = run(
      "study: traffic\ntopology: {name: torus, dims: 4x5x3}\nprocessors: {name: random, count: 50}\nrouter: "
      "{buffer: 2}\ntraffic: {load: 1, warmup: 100, cycles: 20000}\nsweep: {routing: [udr, udr-clear]}");
  for (const std::size_t row : {0, 1})
    EXPECT_EQ(table.cell(row, "status"), "saturated") << table.cell(row, "note");
}

TEST(Processors, FilesAndListsAgreeAndBadOnesAreRefused) {
  const Scratch scratch;
  const std::string study = "study: placement\ntopology: {name: torus, dims: 4x6}\nsave: nodes\n";
  scratch.run(study + "processors: {name: list, nodes: [[2, 3], 1]}");
  const std::string listed = scratch.read("out/points/0/nodes.csv");
  EXPECT_TRUE(contains(listed, "\n14,2 2,router,\n15,2 3,processor,1\n"));
  for (const char* content : {"x,y\r\n2,3\r\n0,1\r\n", "15\n1\n", "name;Y;X\na;3;2\nb;1;0\n"}) {
    scratch.write("nodes.txt", content);
    scratch.run(study + "processors: {name: file, path: nodes.txt}");
    EXPECT_EQ(scratch.read("out/points/0/nodes.csv"), listed);
  }
  scratch.write("nodes.txt", "1 1\n4 0\n");
  for (const auto& [processors, message] :
       {std::pair{"{name: file, path: nodes.txt}",
                  "nodes.txt:2: processors.path: this 4x6 torus has no node"},
        {"{name: list, nodes: [1, [0, 1]]}", "twice"},
        {"{name: list, nodes: []}", "is empty"},
        {"{name: random, count: 25}", "24 free nodes"},
        {"{name: linear, residues: [2]}", "use 0 to 1"}}) {
    scratch.write("s.yaml", study + "processors: " + processors);
    const Scratch::Outcome outcome = scratch.torfly("run s.yaml");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, message));
  }
}

}  // namespace
}  // namespace torfly::test
