#include "analysis/link_load.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "refusal.hpp"
#include "route_oracle.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

Table load_study(const std::string& topology, const std::string& pattern, const std::string& more = "") {
  return run(fmt::format("study: link-load\ntopology: {{{}}}\ntraffic: {{pattern: {}}}\n{}", topology,
                         pattern, more));
}

TEST(LinkLoad, AllToAllMatchesExactCounts) {
  struct Case {
    std::string dims;
    std::string ties;
    double max;
    double total;
  };
  for (const Case& known : std::vector<Case>{{"5x5", "split", 15, 1500},
                                             {"4x4", "split", 8, 512},
                                             {"4x4", "plus", 12, 512},
                                             {"4x6", "plus", 24, 1440},
                                             {"4x4x4", "plus", 48, 12288},
                                             {"2x4", "split", 4, 96},
                                             {"2x4", "plus", 6, 96},
                                             {"1x6", "split", 4.5, 54}}) {
    const Table table =
        load_study("name: torus, dims: " + known.dims, "all-to-all", "routing: {ties: " + known.ties + "}");
    EXPECT_DOUBLE_EQ(value(table, 0, "max_load"), known.max) << known.dims;
    EXPECT_DOUBLE_EQ(value(table, 0, "total_load"), known.total) << known.dims;
    if (known.ties == "split") {
      EXPECT_DOUBLE_EQ(value(table, 0, "bound"), known.max) << known.dims;
    }
  }
}

TEST(LinkLoad, ThroughputOfDimensionOrderOn8x8IsAsPublished) {
  for (const auto& [pattern, throughput] :
       std::vector<std::pair<std::string, double>>{{"neighbor", 4},
                                                   {"uniform", 1},
                                                   {"bit-complement", 0.5},
                                                   {"transpose", 2.0 / 7},
                                                   {"tornado", 1.0 / 3},
                                                   {"halo", 1}}) {
    EXPECT_NEAR(value(load_study("name: torus, dims: 8x8", pattern), 0, "throughput"), throughput, 1e-9)
        << pattern;
  }
}

TEST(LinkLoad, DragonflyLoadsMatchTheirFormulas) {
  const Scratch scratch;
  scratch.run("study: link-load\ntopology: {name: dragonfly, p: 1, a: 4, h: 2}\nsave: [links]");
  const Table links = scratch.table("out/points/0/links.csv");
  ASSERT_EQ(links.rows.size(), 36U * 5);
  for (std::size_t row = 0; row < links.rows.size(); ++row) {
    EXPECT_EQ(value(links, row, "load"), links.cell(row, "kind") == "global" ? 16 : 17);
  }
  EXPECT_DOUBLE_EQ(value(load_study("name: dragonfly, p: 4, a: 8, h: 4", "next-group"), 0, "max_load"), 32);
  EXPECT_DOUBLE_EQ(
      value(load_study("name: dragonfly, p: 4, a: 8, h: 4, groups: 9", "next-group"), 0, "max_load"), 8);
}

TEST(LinkLoad, BitPatternsAndHotspotsGoWhereTheyShould) {
  // On a line of 8 the total is the sum of |source - destination|.
  EXPECT_EQ(value(load_study("name: mesh, dims: [8]", "bit-reverse"), 0, "total_load"), 4 * 3);
  EXPECT_EQ(value(load_study("name: mesh, dims: [8]", "shuffle"), 0, "total_load"), 2 * (1 + 2 + 3));
  EXPECT_EQ(
      value(load_study("name: mesh, dims: [8]", "{name: hotspot, ranks: [7], fraction: 1}"), 0, "max_load"),
      7);
  EXPECT_EQ(value(load_study("name: torus, dims: 8x8x8", "{name: halo, dims: [16, 32]}"), 0, "max_load"), 5);
}

TEST(LinkLoad, RandomPermutationSendsAndReceivesOneUnitEverywhere) {
  const Machine machine = machine_of("topology: {name: torus, dims: 5x7}");
  const auto partners = [&](std::uint64_t seed) {
    std::vector<Rank> ranks;
    for (const Demand& demand :
         factories<PatternFactory>().at("permutation").build(machine, {}, Seed{seed}).demands) {
      ranks.push_back(demand.first);
    }
    return ranks;
  };
  EXPECT_NE(partners(1), partners(2));
  std::vector<Rank> sorted = partners(1);
  std::ranges::sort(sorted);
  for (const Rank rank : Each<Rank>{35}) EXPECT_EQ(sorted.at(raw(rank)), rank);
}

TEST(LinkLoad, EqualsPathByPathEnumerationAndRespectsItsBound) {
  check_property(120, [] {
    const std::string topology = pick_topology();
    const Machine machine = machine_of(topology + "host: {ranks: " + pick({"1", "2"}) + "}");
    const std::string name = pick({"uniform", "all-to-all", "neighbor", "permutation", "bit-complement"});
    const Pattern pattern = factories<PatternFactory>().at(name).build(machine, {}, Seed{pick(0, 99)});
    const std::vector<double> expected = loads_by_enumeration(machine, pattern);
    const LinkLoads loads = link_loads(machine, pattern);
    for (std::size_t link = 0; link < expected.size(); ++link) {
      ASSERT_NEAR(loads.by_link[link], expected[link], 1e-9) << topology << name;
    }
    EXPECT_LE(loads.bound, loads.max + 1e-9) << topology << name;
    EXPECT_NEAR(loads.bound, link_loads(machine, {pattern.demands}).bound, 1e-9) << topology << name;
  });
}

class MatrixFile : public testing::Test {
 protected:
  double total_load(const std::string& content) const {
    scratch_.write("m.csv", content);
    return value(scratch_.run("study: link-load\ntopology: {name: mesh, dims: [4]}\ntraffic: {pattern: "
                              "{name: matrix, path: m.csv}}"),
                 0, "total_load");
  }
  std::string refusal(const std::string& content) const {
    return refusal_of([&] { total_load(content); });
  }

 private:
  Scratch scratch_;
};

TEST_F(MatrixFile, ReadsTheSameHoweverItWasSaved) {
  for (const char* content :
       {"0,0,0,1.5\n0,0,2,0\n0,0,0,0\n0,0,0,0\n", "0 0 0 1.5\n0  0 2 0\n0 0 0 0\n0 0 0 0",
        "from,to,amount\n0,3,1.5\n1,2,2\n", "0,3,1\n1,2,2\n0,3,0.5\n",
        ",0,1,2,3\n0,0,0,0,1.5\n1,0,0,2,0\n2,0,0,0,0\n3,0,0,0,0\n",
        "phase,to,from,bytes\nfirst,3,0,1.5\nlast,2,1,2\n", "Bytes\tDst\tSrc\n1.5\t3\t0\n2\t2\t1\n",
        "\xEF\xBB\xBFMy traffic;;\r\n\r\nFrom;To;Amount\r\n0;3;1,5\r\n;;\r\n1;2;\"2\"\r\n# end\r\n"}) {
    EXPECT_EQ(total_load(content), 6.5) << content;
  }
}

TEST_F(MatrixFile, NamesTheLineOfWhatItCannotRead) {
  EXPECT_TRUE(contains(refusal("from,to,amount\n0,1,1\n0,4,1\n"), "m.csv:3: there is no rank 4"));
  EXPECT_TRUE(contains(refusal("0,1,1\n0,1,lots\n"), "m.csv:2: column 3: 'lots' is not a number"));
  EXPECT_TRUE(contains(refusal("0,1,#DIV/0!\n"), "'#DIV/0!' is not a number"));
  EXPECT_TRUE(contains(refusal("0,1,-1\n"), "m.csv:1: the amount -1"));
  EXPECT_TRUE(contains(refusal("0;1;1.250\n"), "could be a fraction or thousands"));
  EXPECT_TRUE(contains(refusal("0,1\n1,0\n"), "give a 4x4 matrix"));
}

}  // namespace
}  // namespace torfly::test
