// The charts of placements, interleavings and traffic, and the pictures of layouts, link loads and deadlocks.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/csv.hpp"
#include "core/figure_files.hpp"
#include "core/text.hpp"
#include "made_up_results.hpp"
#include "report/gnuplot.hpp"
#include "report/saved_cycle.hpp"
#include "report/saved_point.hpp"
#include "support.hpp"
#include "torfly/errors.hpp"
#include "torfly/report.hpp"

namespace torfly::test {
namespace {

namespace fs = std::filesystem;
using Style = Chart::Style;
using Pairs = std::vector<std::pair<double, double>>;
using Names = std::vector<std::string>;

std::vector<Chart> charts_of(const std::string& study, const std::string& csv) {
  const Table results = table_from_csv(csv);
  return charts_for(manifest_of(study, results), results);
}

Names stems(const std::vector<Chart>& charts) {
  Names names;
  for (const Chart& chart : charts) names.push_back(chart.file_stem);
  return names;
}

Pairs samples(const Chart& chart, Style style) {
  Pairs pairs;
  for (const Chart::Series& series : chart.series) {
    if (series.style != style) continue;
    for (const Chart::Sample& sample : series.samples) pairs.emplace_back(sample.x, sample.y);
  }
  return pairs;
}

TEST(PlacementCharts, LoadsGoAgainstTheSideAndTheProcessors) {
  const auto charts = charts_of("placement",
                                "topology.dims,processors.name,status,processors,max_load,bound\n"
                                "4x4,diagonal,ok,4,2,1\n16x16,diagonal,ok,16,8,0\n"
                                "4x4,all,ok,16,8,\n16x16,all,ok,256,512,\n");
  ASSERT_EQ(stems(charts), (Names{"link-load", "load-growth"}));
  EXPECT_EQ(samples(charts[0], Style::measured), (Pairs{{4, 2}, {16, 8}, {4, 8}, {16, 512}}));
  EXPECT_EQ(samples(charts[0], Style::bound), (Pairs{{4, 1}}));
  EXPECT_TRUE(charts[1].x.logarithmic && charts[1].y.logarithmic);
  EXPECT_EQ(charts[1].series[0].name, "diagonal (slope 1.00)");
  EXPECT_EQ(charts[1].series[1].name, "all (slope 1.50)");
  EXPECT_EQ(samples(charts[1], Style::linear_growth), (Pairs{{4, 2}, {256, 128}}));
}

TEST(PlacementCharts, UnlikeGridsAreCategoriesAndAreNotAveraged) {
  const std::string header = "topology.dims,status,processors,max_load\n";
  EXPECT_FALSE(charts_of("link-load", header + "4x4x4,ok,,1\n8x8x8,ok,,2\n").at(0).categorical);
  EXPECT_TRUE(charts_of("link-load", header + "4x4,ok,,1\n8x8x8,ok,,2\n").at(0).categorical);
  const auto charts = charts_of("placement", header + "4x4,ok,16,8\n2x8,ok,16,16\n8x8,ok,64,64\n");
  EXPECT_TRUE(charts.at(0).categorical);
  EXPECT_EQ(samples(charts.at(1), Style::measured), (Pairs{{16, 8}, {16, 16}, {64, 64}}));
}

TEST(PlacementCharts, ResourcesHaveTheirBoundAndDistancesTheirRadius) {
  const auto charts =
      charts_of("placement",
                "resources.name,status,max_load,resources,resources_bound,mean_distance,radius\n"
                "lee,ok,,5,5,1,1\ncolumn,ok,,6,,1.5,2\n");
  ASSERT_EQ(stems(charts), (Names{"resources", "resource-distance"}));
  EXPECT_TRUE(charts[0].categorical);
  EXPECT_EQ(samples(charts[0], Style::bound), (Pairs{{0, 5}}));
  EXPECT_EQ(samples(charts[1], Style::measured), (Pairs{{0, 1}, {1, 1.5}}));
  EXPECT_EQ(samples(charts[1], Style::largest), (Pairs{{0, 1}, {1, 2}}));
}

TEST(PlacementCharts, InterleavingsHaveOneAndCyclesNone) {
  const std::string csv = "interleaving.t,status,colors,colors_bound\n3,ok,6,5\n4,ok,8,8\n";
  const auto charts = charts_of("interleaving", csv);
  ASSERT_EQ(stems(charts), Names{"colors"});
  EXPECT_EQ(samples(charts[0], Style::bound), (Pairs{{3, 5}, {4, 8}}));
  EXPECT_TRUE(charts_of("cycles", csv).empty());
}

TEST(TrafficCharts, AFixedLoadGivesWayToTheSweptKey) {
  const auto charts = charts_of("traffic",
                                "io.random_failed,seed,status,offered,latency_cycles,io_latency_cycles\n"
                                "0,1,ok,0.1,20,40\n0,2,ok,0.1,22,44\n1,1,ok,0.1,24,50\n1,2,ok,0.1,26,60\n"
                                "2,1,ok,0.1,30,90\n2,2,saturated,0.1,,\n");
  ASSERT_EQ(stems(charts), (Names{"latency", "io-latency"}));
  EXPECT_EQ(samples(charts[0], Style::measured), (Pairs{{0, 21}, {1, 25}}));
  EXPECT_EQ(samples(charts[1], Style::measured), (Pairs{{0, 42}, {1, 55}}));
  EXPECT_EQ(samples(charts[1], Style::partly_saturated_points), (Pairs{{2, 0}}));
}

TEST(TrafficCharts, LoadsThatASearchChoseStayAlongX) {
  const auto charts = charts_of(
      "traffic", "router.vcs,status,offered,latency_cycles\n2,ok,0.1,20\n2,ok,0.2,30\n4,ok,0.15,21\n");
  ASSERT_EQ(stems(charts), Names{"latency"});
  EXPECT_EQ(samples(charts[0], Style::measured), (Pairs{{0.1, 20}, {0.2, 30}, {0.15, 21}}));
}

TEST(TrafficCharts, MarkTheBoundAndStackThePartsUpToTheLatency) {
  const Table results =
      run("study: traffic\ntopology: {name: torus, dims: 8}\ntraffic: {pattern: tornado, cycles: 2000}\n"
          "sweep: {traffic.load: [0.05, 0.1]}");
  const std::vector<Chart> charts = charts_for({.study = "traffic", .axes = {{"traffic.load"}}}, results);
  ASSERT_EQ(charts.size(), 3);
  EXPECT_EQ(charts[0].series.back().style, Chart::Style::throughput_bound);
  EXPECT_NEAR(charts[0].series.back().samples.at(0).x, 1.0 / 3, 1e-9);
  EXPECT_EQ(charts[2].series.size(), 4);
  EXPECT_NEAR(charts[2].series.front().samples.at(1).y, value(results, 1, "latency_cycles"), 1e-6);
  const std::string text = readable(results);
  EXPECT_LT(text.find("\n\n"), text.find("queue_cycles"));
}

TEST(FigureNames, AreOnlyThoseThatTorflyWrites) {
  for (const char* name : {"layout-0.svg", "heat-map-11.png", "io-latency.svg", "load-growth-2.png",
                           "colors.svg", "resources.svg", "resource-distance.png"})
    EXPECT_TRUE(is_figure_name(name)) << name;
  for (const char* name : {"layout.svg", "heat-map.png", "layout-old.svg", "colors.txt", "7.svg", ".svg"})
    EXPECT_FALSE(is_figure_name(name)) << name;
}

class PointPictures : public testing::Test, public Scratch {
 protected:
  using Rows = std::vector<std::vector<double>>;

  SavedPoint point_of(const std::string& yaml) const {
    run(yaml);
    return read_saved_point(path() / "out/points/0");
  }

  /// The data, under the legend, of the plots whose style includes those words.
  static Rows plotted(const Drawing& drawing, const std::string& style) {
    const std::string& script = drawing.script;
    Rows rows;
    const std::size_t command = script.rfind("\nplot ");
    for (std::size_t at = script.find("$shapes", command); at != std::string::npos;) {
      const std::size_t next = script.find("$shapes", at + 1);
      const std::string plot = script.substr(at, next - at);
      at = next;
      if (plot.find(style) == std::string::npos) continue;
      const std::size_t start =
          script.find('\n', script.find(plot.substr(0, plot.find(' ')) + " << END")) + 1;
      for (const std::string& line : split(script.substr(start, script.find("\nEND", start) - start), '\n')) {
        std::vector<double> row;
        for (const std::string& cell : split(line, ' ')) row.push_back(parse_number(cell).value_or(-1));
        if (row.at(1) < -80) rows.push_back(row);
      }
    }
    return rows;
  }

  static std::multiset<double> last_cells(const Rows& rows) {
    std::multiset<double> cells;
    for (const auto& row : rows) cells.insert(row.back());
    return cells;
  }

  std::multiset<double> saved_loads() const {
    const Table links = table("out/points/0/links.csv");
    std::multiset<double> loads;
    for (std::size_t row = 0; row < links.rows.size(); ++row) loads.insert(value(links, row, "load"));
    return loads;
  }

  bool saved(const std::string& file) const { return fs::exists(path() / "out/points/0" / file); }
};

TEST_F(PointPictures, ALayoutPrintsEachDistanceWhereItsNodeIs) {
  const Drawing drawing = draw_layout(
      point_of(
          "study: placement\ntopology: {name: mesh, dims: 4x3}\nresources: {name: list, nodes: [[0, 0]]}\n"
          "routing: shortest-path\nfaults: {nodes: [[3, 2]]}"),
      "");
  const Rows squares = plotted(drawing, "pt 5 ");
  const Rows numbers = plotted(drawing, "with labels");
  ASSERT_EQ(numbers.size(), 11);
  for (const auto& row : numbers)
    EXPECT_NEAR(row[0] - squares.at(0)[0] + row[1] - squares[0][1], 44 * row[2], 0.1);
  EXPECT_TRUE(contains(drawing.script, "failed node"));
}

TEST_F(PointPictures, ColoursArePrintedFromNodesAlone) {
  write("nodes.csv",
        "node,coordinates,role,first_rank,color\n0,0,processor,0,1\n1,1,router,,0\n3,3,processor,1,2\n");
  const SavedPoint point = read_saved_point(path());
  EXPECT_EQ(point.nodes.at(2).role, SavedPoint::Role::failed);
  const Drawing drawing = draw_layout(point, "");
  EXPECT_EQ(last_cells(plotted(drawing, "with labels")), (std::multiset<double>{0, 1, 2}));
  EXPECT_EQ(plotted(drawing, "pt 13 ").size(), 2);  // An outline and a fill.
}

TEST_F(PointPictures, PlanesShareAScaleAndShowTheLinksBetweenThem) {
  const Drawing drawing =
      draw_heat_map(point_of("study: link-load\ntopology: {name: mesh, dims: 2x3x4}"), "", "");
  const Rows arrows = plotted(drawing, "with vectors");
  EXPECT_EQ(last_cells(arrows), saved_loads());
  EXPECT_EQ(std::ranges::count_if(arrows, [](const auto& row) { return row[2] != 0 && row[3] != 0; }),
            2 * 6 * 3);
  EXPECT_TRUE(contains(drawing.script, fmt::format("cbrange [0:{}]", *saved_loads().rbegin())));
  EXPECT_TRUE(contains(drawing.script, R"("z = 3")"));
}

TEST_F(PointPictures, ADragonflyIsDrawnGroupByGroup) {
  const SavedPoint point = point_of(
      "study: placement\ntopology: {name: dragonfly, p: 1, a: 4, h: 2}\nprocessors: {name: list, nodes: [0, "
      "5, 35]}");
  const Drawing drawing = draw_heat_map(point, "", "");
  EXPECT_EQ(last_cells(plotted(drawing, "lc palette")), saved_loads());
  EXPECT_EQ(last_cells(plotted(drawing, "pt 7 ")).count(0x1b608e), 3);
  EXPECT_TRUE(contains(draw_layout(point, "").script, R"("G8")"));
}

TEST_F(PointPictures, SlowLinksAreMarked) {
  for (const std::string topology : {"{name: torus, dims: 4x4}", "{name: dragonfly, p: 1, a: 2, h: 1}"}) {
    const SavedPoint point =
        point_of("study: link-load\nfaults: {slow_links: [[0, 1]]}\ntopology: " + topology);
    ASSERT_EQ(point.shape.slow_links.size(), 2);
    EXPECT_EQ(point.shape.slow_links[0].from + point.shape.slow_links[0].to, 1);
    const Drawing drawing = draw_heat_map(point, "", "");
    EXPECT_TRUE(contains(drawing.script, "slow link"));
    EXPECT_TRUE(contains(drawing.script, "with lines lc rgb '#000000'"));
  }
}

TEST_F(PointPictures, FailedLinksAreCrossedOut) {
  const Drawing drawing =
      draw_heat_map(point_of("study: link-load\ntopology: {name: torus, dims: 3x3x3}\nrouting: "
                             "shortest-path\nfaults: {links: [[[0, 0, 0], [0, 0, 1]]]}"),
                    "", "");
  EXPECT_EQ(plotted(drawing, "with vectors").size(), (27 * 6) - 2);
  EXPECT_TRUE(contains(drawing.script, "failed link"));
}

TEST_F(PointPictures, OlderFoldersPlotAndDamagedOnesAreRefused) {
  run("study: link-load\ntopology: {name: torus, dims: 3x5}");
  write("out/points/0/shape.json", "{}");
  EXPECT_THROW(draw_figures(path() / "out"), InputError);
  fs::remove(path() / "out/points/0/shape.json");
  EXPECT_EQ(read_saved_point(path() / "out/points/0").shape.axes.at(1).side, 5);
  EXPECT_EQ(draw_figures(path() / "out").back(), path() / "out/heat-map-0.svg");
}

TEST_F(PointPictures, PlacementsSaveThemByDefaultAndTheResolvedStudySaysSo) {
  const Table results =
      run("study: placement\ntopology: {name: torus, dims: 3x3x3}\n"
          "sweep: {processors: [{name: list, nodes: [0, 4]}, {name: list, nodes: [0, 4, 8]}]}");
  EXPECT_EQ(value(results, 1, "processors"), 3);
  const std::string resolved = read("out/study.resolved.yaml");
  EXPECT_TRUE(contains(resolved, "save: [links, nodes]"));
  EXPECT_EQ(run(resolved).rows, results.rows);
  EXPECT_TRUE(saved("links.csv") && saved("nodes.csv"));

  const std::string resources =
      "study: placement\nresources: {name: list, nodes: [0]}\ntopology: {name: torus, dims: 4x4}";
  run(resources);
  EXPECT_TRUE(!saved("links.csv") && saved("nodes.csv"));
  run(resources, {"topology.dims=3x3x3x3"});
  EXPECT_FALSE(fs::exists(path() / "out/points"));
}

TEST_F(PointPictures, TitlesStayText) {
  write("`touch ran` it's @a_b.yaml", "study: placement\ntopology: {name: torus, dims: [5]}");
  ASSERT_EQ(torfly("run ./*.yaml --out out").status, 0);
  for (const char* figure : {"out/layout-0.svg", "out/heat-map-0.svg"})
    EXPECT_TRUE(contains(read(figure), "`touch ran` it's @a_b"));
  EXPECT_FALSE(fs::exists(path() / "ran"));
}

TEST(DeadlockFigure, FollowsTheCycleOnItsNetworkOrOnARingOfItsOwn) {
  const Scratch scratch;
  scratch.run(
      "study: deadlock\ntopology: {name: torus}\nrouter: {vcs: 1}\nsweep: {topology.dims: [5x5, 300, 3]}");
  const SavedCycle small = read_saved_cycle(scratch.path() / "out/points/0");
  ASSERT_EQ(small.channels.size(), 5);
  for (std::size_t i = 0; i < 5; ++i) {
    EXPECT_EQ(small.network.links[small.channels[i].link].to,
              small.network.links[small.channels[(i + 1) % 5].link].from);
  }
  const SavedCycle large = read_saved_cycle(scratch.path() / "out/points/1");
  EXPECT_EQ(large.length, 300);
  EXPECT_EQ(large.stands_for.size(), large.channels.size() + 1);
  EXPECT_EQ(draw_figures(scratch.path() / "out").size(), 2);
}

}  // namespace
}  // namespace torfly::test
