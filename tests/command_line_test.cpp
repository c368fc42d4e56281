#include <csignal>

#include <algorithm>

#include "core/child_process.hpp"
#include "core/files.hpp"
#include "study/job_pool.hpp"
#include "support.hpp"
#include "torfly/study.hpp"

namespace torfly::test {
namespace {

namespace fs = std::filesystem;

const fs::path source = TORFLY_SOURCE_DIR;

const std::string sizes = R"(study: collective
topology: {name: torus, dims: [4, 4]}
collective: {op: alltoall}
sweep:
  collective.algorithm: [direct, by-dimension]
  collective.size: {from: 64B, to: 64KiB, factor: 32}
)";

class CommandLine : public testing::Test, protected Scratch {
 protected:
  void expect_figure(const std::string& stem, const std::vector<std::string>& texts) const {
    EXPECT_EQ(read(stem + ".png").substr(1, 3), "PNG");
    for (const std::string& text : texts) EXPECT_TRUE(contains(read(stem + ".svg"), text));
  }
};

TEST_F(CommandLine, RunPrintsATableAndWritesResultsAndFigures) {
  write("sizes.yaml", sizes);
  const Outcome outcome = torfly("run sizes.yaml");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 7);
  EXPECT_TRUE(contains(outcome.err, "remaining"));
  EXPECT_TRUE(contains(outcome.err, "6/6 points"));
  EXPECT_EQ(table("results/sizes/results.csv").rows.size(), 6U);
  expect_figure("results/sizes/time", {"by-dimension", "lower bound", "64 KiB"});
  EXPECT_TRUE(contains(read("results/sizes/report.html"), "<svg"));
}

TEST_F(CommandLine, PlotDrawsFromTheFolderAlone) {
  write("s.yaml",
        "study: traffic\ntopology: {name: torus, dims: 4x4}\nsave: links\nsweep: {traffic.load: [0.1, 0.3, "
        "1]}");
  ASSERT_EQ(torfly("run s.yaml --out out --no-plots").status, 0);
  EXPECT_FALSE(fs::exists(path() / "out/latency.svg"));
  fs::remove(path() / "s.yaml");
  ASSERT_EQ(torfly("plot out").status, 0);
  expect_figure("out/latency", {"offered load", "saturated"});
  expect_figure("out/heat-map-1", {"offered 0.3"});
  EXPECT_EQ(torfly("plot .").status, 2);
}

TEST_F(CommandLine, LinkLoadsAreDrawnAgainstTheSweptKeyWithHeatMaps) {
  write("s.yaml", "study: link-load\ntopology: torus\nsweep: {topology.dims: [4x4, 3x6]}");
  ASSERT_EQ(torfly("run s.yaml --out out").status, 0);
  expect_figure("out/link-load", {"network", "3x6"});
  expect_figure("out/heat-map-0", {"4x4"});
}

TEST_F(CommandLine, ResultsDependOnTheSeedAndNotOnTheJobs) {
  write("s.yaml",
        "study: traffic\ntopology: {name: torus, dims: 4x4}\ntraffic: {warmup: 200, cycles: 2000}\nsweep: "
        "{router.vcs: [2, 4]}");
  for (const char* run : {"--out one --jobs 1", "--out many --jobs 5", "--out other --set seed=2"}) {
    ASSERT_EQ(torfly(std::string("run s.yaml --no-plots ") + run).status, 0);
  }
  EXPECT_EQ(read("one/results.csv"), read("many/results.csv"));
  EXPECT_NE(read("one/results.csv"), read("other/results.csv"));
}

TEST_F(CommandLine, AFailedPointLeavesItsReasonAndTheRestGoOn) {
  write(
      "wrong.json",
      R"({"format": "torfly-schedule/1", "op": "alltoall", "ranks": 16, "steps": [[{"from": 0, "to": 5, "route": [0, 5], "pieces": [[5, 1]]}]]})");
  write("s.yaml", sizes);
  const Outcome outcome = torfly(
      "run s.yaml --out out --set 'sweep.collective.algorithm=[{name: file, path: wrong.json}, direct]' "
      "--set collective.size=1 --set model=flit");
  EXPECT_EQ(outcome.status, 1);
  const Table results = table("out/results.csv");
  EXPECT_EQ(results.cell(0, "status"), "error");
  EXPECT_TRUE(contains(results.cell(0, "note"),
                       "step 0: the route from rank 0 to rank 5 needs a link from router 0 to router 5"));
  EXPECT_EQ(results.cell(1, "status"), "ok");
}

TEST(JobPool, ACrashEndsOnlyItsOwnJob) {
  const std::vector<ChildResult> results = run_jobs(
      {{[] { return std::to_string(std::raise(SIGKILL)); }}, {[] { return std::string(200000, 'x'); }}}, 2,
      [](std::size_t) {});
  EXPECT_TRUE(contains(results[0].failure.value_or(""), "SIGKILL"));
  EXPECT_EQ(results[1].output.size(), 200000U);
}

TEST_F(CommandLine, BadInputExitsTwoWithOneLineAndWritesNothing) {
  write("s.yaml", sizes + "modle: flit\n");
  write("good.yaml", sizes);
  for (const char* arguments : {"run s.yaml", "check s.yaml", "run absent.yaml", "run", "", "fly",
                                "run good.yaml --jobs 0", "list routing fast"}) {
    const Outcome outcome = torfly(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_FALSE(fs::exists(path() / "results"));
}

TEST_F(CommandLine, NoResultsAreLostAndNoneGoStale) {
  write("s.yaml", sizes);
  write("theirs/results.csv", "precious");
  EXPECT_EQ(torfly("run s.yaml --out theirs").status, 2);
  EXPECT_EQ(read("theirs/results.csv"), "precious");

  for (const char* seed : {"1", "2", "1"})
    ASSERT_EQ(torfly(std::string("run s.yaml --no-plots --set seed=") + seed).status, 0);
  EXPECT_TRUE(fs::exists(path() / "results/s-2"));
  EXPECT_FALSE(fs::exists(path() / "results/s-3"));

  write("out/notes.txt", "mine");
  ASSERT_EQ(torfly("run s.yaml --out out --set 'save=[links, schedule]'").status, 0);
  EXPECT_EQ(
      torfly(
          "run s.yaml --out out --set 'collective.algorithm={name: file, path: out/points/0/schedule.json}'")
          .status,
      2);
  ASSERT_EQ(torfly("run s.yaml --out out --no-plots").status, 0);
  EXPECT_FALSE(fs::exists(path() / "out/points") || fs::exists(path() / "out/time.svg"));
  EXPECT_EQ(read("out/notes.txt"), "mine");
}

TEST_F(CommandLine, UsersTextStaysText) {
  const std::vector<std::string> names{"=1+1", "`touch x`'<b>%s.csv"};
  for (const std::string& name : names) write(name, "0,1,1\n");
  write("<i>'$(touch x).yaml",
        "study: link-load\ntopology: {name: torus, dims: 2x2}\ntraffic: {pattern: matrix}\n"
        "sweep: {traffic.pattern.path: [\"" +
            names[0] + "\", \"" + names[1] + "\"]}");
  const Outcome outcome = torfly("run *.yaml --out out");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_FALSE(fs::exists(path() / "x"));
  EXPECT_TRUE(contains(read("out/results.csv"), ",'=1+1,"));
  EXPECT_TRUE(contains(read("out/link-load.svg"), "`touch x`'&lt;b>%s.csv"));
  EXPECT_FALSE(contains(read("out/report.html"), "<b>") || contains(read("out/report.html"), "<i>"));
  EXPECT_TRUE(contains(outcome.err, "the swept key traffic.pattern.path has no effect"));
}

TEST_F(CommandLine, CheckAndListDescribeWithoutRunning) {
  write("s.yaml", sizes);
  EXPECT_TRUE(contains(torfly("check s.yaml").out, "6 points; the largest needs about"));
  EXPECT_TRUE(contains(torfly("list").out, "by-dimension"));
  EXPECT_TRUE(contains(torfly("list collective knight").out, "Reconstruction"));
  for (const auto& [kind, entries] : catalog())
    EXPECT_TRUE(contains(read_file(source / "docs/reference.md"), "## Kind: " + kind));
  EXPECT_TRUE(contains(torfly("list topologies").out, "wiring (absolute)"));
  EXPECT_EQ(torfly("list --markdown").out, read_file(source / "docs/reference.md"));
}

TEST(Shipped, EveryStudyRunsAndEveryMachineLoads) {
  int files = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source / "experiments")) {
    if (entry.path().extension() != ".yaml") continue;
    const Scratch scratch;
    const std::string text = read_file(entry.path());
    // Whole curves and long overloads would take minutes.
    std::vector<std::string> shorter;
    if (text.find("study: traffic") != std::string::npos && text.find("io:") == std::string::npos)
      shorter = {"traffic.load=0.02", "traffic.warmup=1000", "traffic.cycles=1000"};
    EXPECT_EQ(Study(entry.path(), shorter).run({.out = scratch.path()}).failures, 0U) << entry.path();
    ++files;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(source / "configs")) {
    const Table table =
        run("study: collective\ncollective: {op: broadcast, size: 4KiB}\nsweep: {model: [analytic, "
            "flit]}\ninclude: " +
            entry.path().string());
    for (const std::size_t row : {0, 1})
      EXPECT_GE(value(table, row, "time_ns"), value(table, row, "bound_ns")) << entry.path();
    ++files;
  }
  EXPECT_GE(files, 8);
}

}  // namespace
}  // namespace torfly::test
