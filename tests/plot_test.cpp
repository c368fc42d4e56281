// Choosing figures, and averaging over seeds.
#include <cmath>

#include "core/csv.hpp"
#include "core/plot_choice.hpp"
#include "made_up_results.hpp"
#include "report/chart.hpp"
#include "report/repeats.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

namespace fs = std::filesystem;
using Style = Chart::Style;
using Numbers = std::vector<double>;

std::vector<Chart> plotted(const std::string& study, const std::string& csv, const PlotChoice& plot = {}) {
  const Table results = table_from_csv(csv);
  Manifest manifest = manifest_of(study, results);
  manifest.plot = checked(plot, results, "");
  return charts_for(manifest, results);
}

Numbers all(const Chart& chart, Style style, double Chart::Sample::*field) {
  Numbers numbers;
  for (const Chart::Series& series : chart.series) {
    if (series.style != style) continue;
    for (const Chart::Sample& sample : series.samples) numbers.push_back(sample.*field);
  }
  return numbers;
}

TEST(Seeds, GiveStudentsInterval) {
  // Printed tables give t = 12.7062 for 1 degree of freedom, and 2.7764 for 4.
  EXPECT_NEAR(estimate_of({10, 12}).error, 12.7062, 1e-4);
  const Chart chart =
      plotted("link-load",
              "router.vcs,seed,status,max_load\n1,1,ok,2\n1,2,ok,4\n1,3,ok,4\n1,4,ok,5\n1,5,ok,10\n"
              "2,1,ok,0.1\n2,2,ok,0.1\n2,3,ok,0.1\n2,4,skipped,\n2,5,skipped,\n")
          .at(0);
  EXPECT_EQ(all(chart, Style::measured, &Chart::Sample::y), (Numbers{5, 0.1}));
  // The squared deviations are 9, 1, 1, 0 and 25, so s is 3.
  EXPECT_NEAR(chart.series[0].samples[0].error, 2.7764 * 3 / std::sqrt(5), 1e-4);
  EXPECT_EQ(chart.series[0].samples[1].error, 0);
  EXPECT_EQ(all(chart, Style::skipped_points, &Chart::Sample::x), Numbers{2});
  EXPECT_TRUE(contains(chart.notes.at(0), "3 to 5 seeds"));
}

TEST(Seeds, AreNeverAveragedOverStableAndSaturatedRuns) {
  const Chart chart =
      plotted("traffic",
              "traffic.load,seed,status,offered,accepted\n1,1,ok,1,1\n1,2,ok,1,1\n2,1,ok,2,2\n"
              "2,2,saturated,2,1.5\n3,1,saturated,3,1.5\n3,2,saturated,3,2.5\n4,1,ok,4,4\n4,2,deadlock,,\n")
          .at(0);
  EXPECT_EQ(all(chart, Style::measured, &Chart::Sample::x), (Numbers{1, 3}));
  EXPECT_TRUE(chart.series[0].samples.at(1).after_gap);
  EXPECT_EQ(all(chart, Style::partly_saturated_points, &Chart::Sample::x), Numbers{2});
  EXPECT_EQ(all(chart, Style::saturation, &Chart::Sample::x), Numbers{2});
  EXPECT_EQ(all(chart, Style::failed_points, &Chart::Sample::x), Numbers{4});
}

TEST(Seeds, ThatSearchedTheirOwnLoadsMeetWhereAllAreStable) {
  const Chart chart = plotted("traffic",
                              "seed,status,offered,latency_cycles\n1,ok,1,10\n1,ok,3,30\n1,saturated,4,\n"
                              "2,ok,2,22\n2,ok,6,62\n2,saturated,7,\n")
                          .at(0);
  EXPECT_EQ(all(chart, Style::measured, &Chart::Sample::x), (Numbers{2, 3}));
  EXPECT_EQ(all(chart, Style::measured, &Chart::Sample::y), (Numbers{21, 31}));
  EXPECT_NEAR(chart.series[0].samples.at(1).error, 12.7062, 1e-4);
  EXPECT_EQ(all(chart, Style::saturation, &Chart::Sample::x), Numbers{4});
  EXPECT_TRUE(contains(chart.notes.at(0), "interpolated"));
}

const std::string grid =
    "routing,router.vcs,traffic.load,status,offered,accepted,latency_cycles\n"
    "dor,2,1,ok,1,0.9,10\ndor,2,2,ok,2,1.8,20\ndor,4,1,ok,1,0.9,11\ndor,4,2,ok,2,1.9,21\n"
    "rlb,2,1,skipped,,,\nrlb,2,2,skipped,,,\nrlb,4,1,ok,1,0.8,13\nrlb,4,2,ok,2,1.7,23\n";

TEST(ChosenFigures, KeysWithoutARoleBecomePanelsThatShareColoursAndAxes) {
  const auto charts = plotted("traffic", grid, {.y = {"Latency-Cycles"}, .series = {"routing"}, .log = "y"});
  ASSERT_EQ(charts.size(), 2);
  EXPECT_EQ(charts[0].file_stem, charts[1].file_stem);
  EXPECT_EQ(charts[1].heading, "router.vcs 4");
  EXPECT_EQ(all(charts[0], Style::measured, &Chart::Sample::y), (Numbers{10, 20}));
  EXPECT_EQ(all(charts[0], Style::skipped_points, &Chart::Sample::x), (Numbers{1, 2}));
  EXPECT_EQ(all(charts[1], Style::measured, &Chart::Sample::y), (Numbers{11, 21, 13, 23}));
  EXPECT_TRUE(charts[0].y.logarithmic && !charts[0].x.logarithmic && charts[0].y.high > 23);
}

TEST(ChosenFigures, AResultAlongXFollowsTheLoad) {
  const Chart chart = plotted("traffic", grid, {.x = "accepted", .y = {"latency_cycles"}}).at(0);
  EXPECT_EQ(all(chart, Style::measured, &Chart::Sample::x), (Numbers{0.9, 1.8, 0.9, 1.9, 0.8, 1.7}));
  EXPECT_EQ(chart.series.at(2).name, "router.vcs 4, rlb");
  EXPECT_TRUE(contains(chart.notes.at(0), "router.vcs 2, rlb (skipped)"));
}

TEST(ChosenFigures, TheLoadsOfASearchAreNoRepeats) {
  const std::string csv =
      "routing,status,offered,hops,saturation\ndor,ok,1,2,1\ndor,saturated,2,4,1\nrlb,ok,1,6,3\nrlb,ok,3,8,"
      "3\n";
  EXPECT_EQ(
      all(plotted("traffic", csv, {.x = "routing", .y = {"hops"}}).at(0), Style::measured, &Chart::Sample::y),
      (Numbers{2, 6, 4, 8}));
  EXPECT_EQ(all(plotted("traffic", csv, {.y = {"saturation"}}).at(0), Style::measured, &Chart::Sample::y),
            (Numbers{1, 3}));
}

TEST(Crossings, AreDrawnAsStrips) {
  const Scratch scratch;
  scratch.write(
      "s.yaml",
      "study: collective\nmodel: analytic\ntopology: {name: torus, dims: 16}\ncollective: {op: allreduce}\n"
      "sweep: {collective.algorithm: [recursive-doubling, ring], collective.size: [16B, 4KiB, 16MiB]}");
  ASSERT_EQ(scratch.torfly("run s.yaml --out out").status, 0);
  EXPECT_TRUE(contains(scratch.read("out/time.svg"), "≈"));
  EXPECT_TRUE(contains(scratch.read("out/report.html"), "size 16MiB: ring has the least time"));
}

TEST(ChosenFigures, TimesReadInTheirUnitAndZeroIsNotLostSilently) {
  const std::string csv = "program.iterations,status,time_ns\n0,ok,1000000\n1,ok,2000000\n2,ok,3000000\n";
  EXPECT_EQ(plotted("program", csv).at(0).y.ticks.back(), (std::pair<double, std::string>(3e6, "3 ms")));
  EXPECT_TRUE(contains(plotted("program", csv, {.log = "x"}).at(0).notes.at(0), "1 point at 0"));
}

class PlotCommand : public testing::Test, public Scratch {
 protected:
  Outcome run_with(const std::string& plot) const {
    write("s.yaml",
          "study: link-load\nsave: []\ntopology: torus\nsweep: {routing: [dor, valiant], topology.dims: "
          "[3x3, 4x4]}\n" +
              plot);
    return torfly("run s.yaml");
  }
};

TEST_F(PlotCommand, AnotherPlotReusesThePointsAndFlagsWin) {
  ASSERT_EQ(run_with("").status, 0);
  write("results/s/link-load.pdf", "the user's");
  EXPECT_TRUE(contains(run_with("plot: {y: mean_load, series: routing, formats: pdf, title: Mine}").err,
                       "Reused:  4"));
  EXPECT_EQ(read("results/s/mean_load.pdf").substr(0, 4), "%PDF");
  EXPECT_FALSE(fs::exists(path() / "results/s/mean_load.png") ||
               fs::exists(path() / "results/s/link-load.svg"));
  ASSERT_EQ(torfly("plot --x routing --y total_load,throughput results/s").status, 0);
  for (const char* part : {">Mine<", ">total load<", ">routing<", ">4x4<"})
    EXPECT_TRUE(contains(read("results/s/total_load.svg"), part));
  EXPECT_TRUE(contains(run_with("").err, "Reused:  4"));
  EXPECT_FALSE(fs::exists(path() / "results/s/mean_load.pdf") ||
               fs::exists(path() / "results/s/total_load.svg"));
  EXPECT_EQ(read("results/s/link-load.pdf"), "the user's");
  const Outcome wrong = torfly("plot results/s --panels routin");
  EXPECT_EQ(wrong.status, 2);
  EXPECT_TRUE(
      contains(wrong.err, "--panels: 'routin' is neither a column nor a swept key; did you mean 'routing'?"));
}

TEST_F(PlotCommand, AWrongPlotIsRefusedBeforeAnythingRuns) {
  for (const auto& [plot, message] : std::vector<std::pair<std::string, std::string>>{
           {"{x: side}",
            "s.yaml:5: plot.x: 'side' is neither a column nor a swept key; use routing, topology.dims,"},
           {"{y: routing}", "'routing' is no column of numbers"},
           {"{x: routing, panels: [routing]}", "is already in plot.x"},
           {"{log: z}", "xy"}}) {
    const Outcome outcome = run_with("plot: " + plot);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, message));
    EXPECT_FALSE(fs::exists(path() / "results"));
  }
  write("p.yaml", "study: program\ntopology: {name: torus, dims: 4}\nprogram: {name: ping-pong, size: 8B}\n");
  EXPECT_EQ(torfly("check p.yaml --set plot.y=latency_ns").status, 0);
  EXPECT_TRUE(contains(torfly("check p.yaml --set plot.y=latency_us").err, "did you mean 'latency_ns'?"));
}

}  // namespace
}  // namespace torfly::test
