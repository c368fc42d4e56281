// The strips under a chart of times: who is fastest where, and what `auto` chose.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/gnuplot.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

using Names = std::vector<std::string>;

/// A made-up sweep over algorithms and the sizes 256, 1024, 4096 and 16384.
class Crossovers : public testing::Test {
 protected:
  static constexpr std::array<double, 4> sizes{256, 1024, 4096, 16384};

  void add_point(const std::string& series, double size, double time, const std::string& ran,
                 const std::string& parameters = "") {
    table_.rows.push_back(
        {series, fmt::to_string(size), ports_, "ok", ran, parameters, fmt::to_string(time)});
  }
  void add_line(const std::string& name, double startup, double per_byte) {
    for (const double size : sizes) add_point(name, size, startup + (per_byte * size), name);
  }
  std::vector<Chart> charts() const {
    return charts_for({.study = "collective",
                       .axes = {{"collective.algorithm"}, {"collective.size", "bytes"}, {"host.ports"}}},
                      table_);
  }
  static Names names(const Chart::Strip& strip) {
    Names names;
    for (const Chart::Range& range : strip.ranges) names.push_back(range.name);
    return names;
  }

  std::string ports_ = "1";
  Table table_{{"collective.algorithm", "collective.size", "host.ports", "status", "algorithm", "parameters",
                "time_ns"}};
};

TEST_F(Crossovers, LieWhereTheTimesAreEqual) {
  add_line("tree", 1000, 1);
  add_line("ring", 2536, 0.25);  // 1000 + n = 2536 + n/4 at n = 2048
  table_.columns[5] = "note";    // Older folders have no `parameters`.
  const Chart chart = charts().at(0);
  ASSERT_EQ(chart.strips.size(), 1);
  ASSERT_EQ(names(chart.strips[0]), (Names{"tree", "ring"}));
  EXPECT_DOUBLE_EQ(chart.strips[0].ranges[1].from, 2048);
  EXPECT_TRUE(contains(draw_charts({&chart, 1}).script, "≈2KiB"));
}

TEST_F(Crossovers, AutoWinsNoTieAndChangesAtTheCrossover) {
  for (const double size : sizes)
    add_point("auto", size, std::min(1000 + size, 3250 + (size / 4)), size < 3000 ? "tree" : "ring");
  add_line("tree", 1000, 1);
  add_line("ring", 3250, 0.25);
  const std::vector<Chart::Strip> strips = charts().at(0).strips;
  ASSERT_EQ(strips.size(), 1);
  EXPECT_EQ(strips[0].name, "fastest (= auto)");
  ASSERT_EQ(names(strips[0]), (Names{"tree", "ring"}));
  EXPECT_DOUBLE_EQ(strips[0].ranges[1].from, 3000);
}

TEST_F(Crossovers, ATieMakesNone) {
  add_line("tree", 1000, 1);
  add_line("twin", 1000 + 1e-7, 1 - 1e-10);
  add_line("ring", 1000 - 256, 2);
  EXPECT_TRUE(charts().at(0).strips.empty());
}

TEST_F(Crossovers, AreNotInterpolatedFromAMissingTime) {
  add_line("ring", 3000, 1);
  for (const double size : {256, 1024}) add_point("tree", size, 1000, "tree");
  const Chart::Range range = charts().at(0).strips.at(0).ranges.at(1);
  EXPECT_EQ(range.name, "ring");
  EXPECT_DOUBLE_EQ(range.from, 2048);
  EXPECT_FALSE(range.interpolated);
}

TEST_F(Crossovers, ALoneSeriesNamesItsChoices) {
  add_point("auto", 256, 10, "tree");
  add_point("auto", 1024, 20, "knight", "levels=1");
  add_point("auto", 4096, 30, "knight", "levels=1");
  add_point("auto", 16384, 40, "knight", "levels=2");
  const Chart::Strip strip = charts().at(0).strips.at(0);
  ASSERT_EQ(names(strip), (Names{"tree", "knight levels=1", "knight levels=2"}));
  EXPECT_DOUBLE_EQ(strip.ranges[2].from, 8192);
}

TEST_F(Crossovers, EveryPartOfASplitFigureNamesTheOverallWinners) {
  add_line("tree", 1000, 1);
  for (int i = 0; i < 18; ++i) add_line(fmt::format("slow{}", i), 5000 + (100 * i), 2 - (0.05 * i));
  add_line("ring", 2536, 0.25);
  ASSERT_EQ(charts().size(), 3);
  for (const Chart& chart : charts()) {
    EXPECT_EQ(chart.strips.at(0).name, "fastest of all 20");
    ASSERT_EQ(names(chart.strips[0]), (Names{"tree", "ring"}));
    EXPECT_EQ(chart.strips[0].ranges[1].colour, chart.file_stem == "time-3" ? 3 : -1);
  }
}

TEST_F(Crossovers, DifferentMachinesDoNotCompete) {
  add_line("tree", 1000, 1);
  add_line("ring", 2000, 2);
  ports_ = "2";
  add_line("tree", 2536, 0.25);
  add_line("ring", 5000, 0.5);
  EXPECT_TRUE(charts().at(0).strips.empty());
}

TEST_F(Crossovers, GeometricSizesGetALogarithmicAxisWithTheTimes) {
  for (const double size : {1, 4, 16}) add_point("ring", size, size * size, "ring");
  EXPECT_TRUE(charts().at(0).x.logarithmic);
  table_.rows.clear();
  for (const double size : {1, 6, 11, 16}) add_point("ring", size, size * size, "ring");
  EXPECT_FALSE(charts().at(0).x.logarithmic);
}

}  // namespace
}  // namespace torfly::test
