#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "refusal.hpp"
#include "search_oracle.hpp"
#include "support.hpp"
#include "torfly/study.hpp"

namespace torfly::test {
namespace {

using Numbers = std::vector<std::uint32_t>;

Numbers hosts_of(const Machine& machine) {
  Numbers hosts;
  for (const Rank rank : Each<Rank>{machine.rank_count()}) hosts.push_back(raw(machine.host_of(rank)));
  return hosts;
}

Numbers hosts_of(const std::string& yaml) {
  return hosts_of(machine_of(yaml));
}

double max_load(const std::string& yaml) {
  return loads_of(yaml).max;
}

std::string torus(const std::string& dims, std::uint32_t ranks = 1) {
  return fmt::format("topology: {{name: torus, dims: [{}]}}\nhost: {{ranks: {}}}\n", dims, ranks);
}

std::string halo(const std::string& dims) {
  return fmt::format("traffic: {{pattern: {{name: halo, dims: [{}]}}}}\n", dims);
}

std::string matrix(const Scratch& scratch, const std::string& rows) {
  return fmt::format("traffic: {{pattern: {{name: matrix, path: {}}}}}\n",
                     scratch.write("matrix.csv", "from,to,amount\n" + rows).string());
}

Numbers read(const std::string& machine, const std::string& content, const std::string& more = "") {
  const Scratch scratch;
  return hosts_of(fmt::format("{}mapping: {{name: file, path: {}{}}}", machine,
                              scratch.write("map", content).string(), more));
}

std::string exported(const std::string& yaml, MappingFormat format) {
  const Scratch scratch;
  return Study(scratch.write("study.yaml", "study: link-load\n" + yaml)).export_mapping(format);
}

/// Inside a property: a small machine, which may lack a node.
std::string pick_machine() {
  std::string yaml = pick_topology();
  yaml += fmt::format("host: {{ranks: {}}}\n", pick(1, 3));
  yaml += fmt::format("seed: {}\n", pick(1, 99));
  const std::uint32_t routers = machine_of(yaml).topology->router_count();
  if (routers > 1 && pick(0, 1) == 0)
    yaml += fmt::format("resources: {{name: list, nodes: [{}]}}\n", pick(0, routers - 1));
  return yaml;
}

/// A periodic halo whose rank numbers are shuffled.
std::string shuffled_halo(std::uint32_t rows, std::uint32_t columns) {
  Numbers names(std::size_t{rows} * columns);
  std::iota(names.begin(), names.end(), 0);
  std::ranges::sort(names, {}, [](std::uint32_t name) { return Draw(Seed{name}).fraction(); });
  std::string text;
  for (std::uint32_t cell = 0; cell < names.size(); ++cell) {
    for (const std::uint32_t next :
         {(cell + columns) % (rows * columns), (cell / columns * columns) + ((cell + 1) % columns)}) {
      text += fmt::format("{0},{1},1\n{1},{0},1\n", names[cell], names[next]);
    }
  }
  return text;
}

TEST(Mapping, BlocksFillTheSlotsInOrder) {
  EXPECT_EQ(hosts_of(torus("4", 4) + "mapping: {name: blocked, dims: [4, 4], block: [2, 2]}"),
            (Numbers{0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3}));
  // The order that Cray's tool prints for `grid_order -R -c 32 -g 4,4,4`.
  EXPECT_TRUE(exported(torus("4", 16) + "mapping: {name: blocked, dims: [4, 4, 4], block: [4, 1, 4]}",
                       MappingFormat::cray)
                  .starts_with("0,1,2,3,16,17,18,19,32,33,34,35,48,49,50,51\n4,5,6,7,20,"));
  EXPECT_TRUE(
      contains(refusal_of([] { hosts_of(torus("4, 4") + "mapping: {name: blocked, block: [3, 1]}"); }),
               "cannot cut a 4x4 grid"));
  EXPECT_TRUE(contains(refusal_of([] { hosts_of(torus("4, 4") + "mapping: {name: blocked, dims: [3, 5]}"); }),
                       "16 slots"));
}

TEST(Mapping, ALinkBetweenBlocksCarriesOneFace) {
  EXPECT_EQ(max_load(torus("4, 4", 4) + halo("8, 8") + "mapping: blocked"), 2);
  EXPECT_EQ(max_load(torus("3, 5", 6) + halo("9, 10") + "mapping: blocked"), 3);
  EXPECT_EQ(max_load(torus("4, 4, 4, 4, 2", 16) + halo("8, 8, 8, 8, 2") + "mapping: blocked"), 16);
}

TEST(Mapping, EverySlotIsFilledOnceAndSearchIsNoWorseThanLinear) {
  check_property(60, [] {
    const std::string yaml =
        pick_machine() + "traffic: {pattern: " + pick({"permutation", "hotspot"}) + "}\n";
    const std::string search = "mapping: {name: search, effort: 0.001}";
    for (const std::string& mapping :
         {std::string("mapping: blocked"), std::string("mapping: random"), search}) {
      Numbers hosts = hosts_of(yaml + mapping);
      EXPECT_EQ(hosts, hosts_of(yaml + mapping)) << yaml << mapping;
      std::ranges::sort(hosts);
      EXPECT_EQ(hosts, hosts_of(yaml)) << yaml << mapping;
    }
    EXPECT_LE(max_load(yaml + search), max_load(yaml) * (1 + 1e-12)) << yaml;
  });
}

TEST(Mapping, RandomKeepsItsUnitTogetherAndNothingLarger) {
  const std::string dragonfly = "topology: {name: dragonfly, p: 2, a: 4, h: 2}\nhost: {ranks: 2}\n";
  const auto keeps = [](const Numbers& hosts, std::uint32_t ranks) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (std::uint32_t rank = 0; rank < hosts.size(); ++rank)
      pairs.emplace(rank / ranks, hosts[rank] * 2 / ranks);
    return pairs.size() == hosts.size() / ranks;
  };
  for (const auto& [unit, ranks] :
       std::map<std::string, std::uint32_t>{{"rank", 1}, {"host", 2}, {"router", 4}, {"group", 16}}) {
    const std::string yaml = fmt::format("{}mapping: {{name: random, unit: {}}}\n", dragonfly, unit);
    for (const std::uint32_t size : {2, 4, 16}) EXPECT_EQ(keeps(hosts_of(yaml), size), size <= ranks) << unit;
    EXPECT_NE(hosts_of(yaml), hosts_of(yaml + "seed: 2")) << unit;
  }
  EXPECT_TRUE(contains(refusal_of([] { hosts_of(torus("4") + "mapping: {name: random, unit: group}"); }),
                       "dragonfly"));
}

TEST(MappingFile, ARankOrderIsTheInverseOfAMapFile) {
  const Numbers hosts{1, 2, 0, 5, 3, 4};
  for (const char* content : {"0 1 0\n0 2 0\n0 0 0\n1 2 0\n1 0 0\n1 1 0\n",
                              "\xEF\xBB\xBFRun 7 of ours\r\nX;Y;T\r\n0;1;0 # rank "
                              "0\r\n\r\n0;2.0;0\r\n0;0;0\r\n1;2;0\r\n1;0;0\r\n1;1;0",
                              "2,0,1,4,5,3", "2,0,1\n4,5,3\n", "# grid_order\n2,0-1,\n4-5\n3\n"}) {
    EXPECT_EQ(read(torus("2, 3"), content), hosts) << content;
  }
}

TEST(MappingFile, MayHaveFewerRanksThanSlots) {
  EXPECT_EQ(read(torus("2, 3", 2), "1 2 1\n0 0 0\n"), (Numbers{5, 0}));
  EXPECT_EQ(read(torus("3, 3", 2) + "faults: {nodes: [0]}\n", "2,0-1"), (Numbers{1, 2, 1}));
}

TEST(MappingFile, AnAmbiguousFileNeedsItsFormat) {
  EXPECT_TRUE(contains(refusal_of([] { read(torus("4"), "1,0"); }), "map:1: could be"));
  EXPECT_EQ(read(torus("4"), "1,0", ", format: mapfile"), (Numbers{1}));
  EXPECT_EQ(read(torus("4"), "1,0", ", format: MPICH_RANK_ORDER"), (Numbers{1, 0}));
}

TEST(MappingFile, AMistakeIsNamedWithItsLine) {
  const std::string machine =
      torus("4, 4", 2) + "faults: {nodes: [5]}\nresources: {name: list, nodes: [6]}\n";
  for (const auto& [content, message] : std::map<std::string, std::string>{
           {"0 0 0\n# again\n0 0 0", "map:3: slot 0 of node 0 (0,0) is already taken by line 1"},
           {"0 0 0\n0 4 0", "map:2: coordinate 4 in column 2"},
           {"0 0 0\n0 0 2", "map:2: there is no slot T = 2"},
           {"0 0 0\n0 1", "map:2: has 2 numbers"},
           {"0 0 0\n1 1 0", "map:2: node 5 (1,1) has failed"},
           {"0 0 0\n1 2 0", "map:2: node 6 (1,2) is no processor"},
           {"O 0 0\n0 1 0", "map:1: 'O' is no"},
           {"0 0 0\n#REF! 1 0", "map:2: '#REF!' is no"},
           {"T X Y\n0 0 0\n0 0 1", "map:2: the columns are headed"},
           {"0-3\n3", "map:2: rank 3 is already on line 1"},
           {"0,1\n3", "map:2: lists rank 3, but rank 2 is missing"},
           {"3-0", "map:1: the range '3-0' runs backwards"},
           {"0-4000000000", "map:1: there is no rank 4000000000"},
           {"# nothing", "has no ranks"}}) {
    EXPECT_TRUE(contains(refusal_of([&, text = content] { read(machine, text); }), message));
  }
}

TEST(MappingExport, ReadsBackAsTheSameMapping) {
  check_property(40, [] {
    const std::string machine = pick_machine();
    const std::string yaml = machine + "mapping: random";
    EXPECT_EQ(read(machine, exported(yaml, MappingFormat::cray), ", format: cray"), hosts_of(yaml)) << yaml;
    if (machine.find("dragonfly") != std::string::npos) return;
    EXPECT_EQ(read(machine, exported(yaml, MappingFormat::blue_gene), ", format: bluegene"), hosts_of(yaml))
        << yaml;
  });
}

TEST(MappingExport, RefusesWhatOneFileCannotSay) {
  const Scratch scratch;
  const auto why = [](const std::string& yaml, MappingFormat format) {
    return refusal_of([&] { exported(yaml, format); });
  };
  const std::string gap = "mapping: {name: file, path: " + scratch.write("map", "0 0\n2 0").string() + "}";
  EXPECT_TRUE(contains(why(torus("4") + gap, MappingFormat::cray), "leaves one on node 1"));
  EXPECT_TRUE(
      contains(why("topology: {name: dragonfly, p: 1, a: 2, h: 1}", MappingFormat::blue_gene), "use cray"));
  EXPECT_TRUE(contains(why(torus("9") + "mapping: random\nsweep: {seed: [1, 2]}", MappingFormat::cray),
                       "--set seed=VALUE"));
}

TEST(MappingExport, WritesToStandardOutput) {
  const Scratch scratch;
  scratch.write("study.yaml", "study: link-load\nsweep: {seed: [1, 2]}\n" + torus("1, 2"));
  EXPECT_EQ(scratch.torfly("export study.yaml --format Blue-Gene --set host.ranks=2").out,
            "0 0 0\n0 0 1\n0 1 0\n0 1 1\n");
  EXPECT_EQ(scratch.torfly("export study.yaml --format mpich --set host.ranks=2").out, "0,1\n2,3\n");
  EXPECT_EQ(scratch.torfly("export study.yaml --format slurm").status, 2);
}

TEST(MappingSearch, FindsWhatTryingEveryMappingFinds) {
  check_property(12, [] {
    const Scratch scratch;
    std::string rows;
    // Sometimes on top of traffic between all pairs, which the search sets apart.
    for (std::uint32_t pair = pick(0, 1) * 36; pair < 36; ++pair)
      rows += fmt::format("{},{},2\n", pair / 6, pair % 6);
    for (int i = 0; i < 10; ++i) {
      const std::uint32_t pair = pick(0, 35);
      rows += fmt::format("{},{},{}\n", pair / 6, pair % 6, pick(1, 9));
    }
    const std::string yaml =
        pick({torus("6"), torus("2, 3"), torus("3", 2), "topology: {name: mesh, dims: [3, 2]}\n",
              "topology: {name: dragonfly, p: 1, a: 2, h: 1}\n"}) +
        matrix(scratch, rows);
    EXPECT_DOUBLE_EQ(max_load(yaml + "mapping: {name: search, effort: 0.2}"), least_load_of_any_mapping(yaml))
        << yaml << rows;
  });
}

TEST(MappingSearch, FoldsAHaloHoweverItsRanksAreNumbered) {
  const Scratch scratch;
  EXPECT_EQ(max_load(torus("8, 8, 8") + halo("16, 32")), 5);
  EXPECT_EQ(max_load(torus("8, 8, 8") + halo("16, 32") + "mapping: search"), 2);
  EXPECT_EQ(max_load(torus("8, 8, 8") + matrix(scratch, shuffled_halo(16, 32)) +
                     "mapping: {name: search, effort: 0.01}"),
            2);
}

TEST(MappingSearch, KeepsTrafficOffFailedLinks) {
  const Scratch scratch;
  const std::string yaml = "study: link-load\nfaults: {links: [[0, 1]]}\n" + torus("5") +
                           matrix(scratch, "0,1,1\n1,2,1\n2,3,1\n3,4,1\n");
  EXPECT_EQ(value(run(yaml + "mapping: search"), 0, "max_load"), 1);
}

TEST(MappingSearch, LeavesAlonePatternsThatNoMappingChanges) {
  for (const std::string pattern : {"uniform", "all-to-all"}) {
    EXPECT_FALSE(machine_of(torus("8, 8") +
                            "mapping: {name: search, effort: 10000}\ntraffic: {pattern: " + pattern + "}")
                     .mapping);
  }
  for (const std::string pattern : {"tornado", "transpose", "neighbor"}) {
    EXPECT_TRUE(contains(refusal_of([&] {
                           machine_of(torus("4, 4") + "mapping: search\ntraffic: {pattern: " + pattern + "}");
                         }),
                         "where ranks sit"));
  }
}

}  // namespace
}  // namespace torfly::test
