#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "sanitizer.hpp"
#include "support.hpp"
#include "torfly/study.hpp"

namespace torfly::test {
namespace {

namespace fs = std::filesystem;

class LongSweep : public testing::Test, public Scratch {
 protected:
  LongSweep() {
    write("m.csv", "0,5,1\n1,6,2\n");
    write("s.yaml", R"(
study: traffic
topology: {name: torus, dims: 4x4}
traffic: {warmup: 200, cycles: 1000}
save: [links]
sweep: {traffic.pattern: [uniform, {name: matrix, path: m.csv}], traffic.load: [0.001, 0.002, 0.003, auto]})");
  }

  /// With `$torfly` for the binary.
  int shell(const std::string& command) const {
    return WEXITSTATUS(std::system(
        fmt::format("cd '{}' && torfly='{}' && ({}) >log.txt 2>&1", path().string(), TORFLY_BINARY, command)
            .c_str()));
  }

  StudyResult run_into(const std::string& folder, const std::vector<std::string>& overrides = {}) const {
    return Study(path() / "s.yaml", overrides).run({.out = path() / folder});
  }

  /// That the shards did everything, and that merging them gives what one process does.
  void expect_whole(const std::string& folder) const {
    EXPECT_FALSE(fs::exists(path() / folder / "results.csv"));
    const Outcome merge = torfly("run s.yaml --no-plots --out " + folder);
    const std::size_t points = table(folder + "/results.csv").rows.size();
    EXPECT_TRUE(contains(merge.err, fmt::format("Reused:  {} finished points", points)));
    torfly("run s.yaml --no-plots --out alone");
    for (const std::string& file :
         {std::string("/results.csv"), fmt::format("/points/{}/links.csv", points - 1)})
      EXPECT_EQ(read(folder + file), read("alone" + file));
  }
};

TEST_F(LongSweep, RepeatsOnlyWhatIsMissingOrHasChanged) {
  const Table first = run_into("out").table;
  EXPECT_EQ(run_into("out").reused, first.rows.size());
  EXPECT_EQ(table("out/results.csv").rows, first.rows);
  write("m.csv", "0,5,1\n1,7,2\n");
  const StudyResult edited = run_into("out");
  const auto is_uniform = [](const std::vector<std::string>& row) { return row.at(1) == "uniform"; };
  EXPECT_EQ(edited.reused, std::ranges::count_if(first.rows, is_uniform));
  EXPECT_EQ(edited.table.rows, run_into("fresh").table.rows);
  EXPECT_EQ(run_into("out", {"sweep.traffic.load=[0.0007, 0.002]"}).reused, 2U);
  EXPECT_EQ(read("out/points/1/links.csv"), read("fresh/points/1/links.csv"));
  EXPECT_EQ(run_into("out", {"sweep.traffic.load=[0.0007, 0.002]", "link.latency=2ns"}).reused, 0U);
}

TEST_F(LongSweep, NoticesAChangeInAFileThatAnIndexLists) {
  write("index.txt", "rank0.txt\n");
  for (const int seconds : {1, 2}) {
    write("rank0.txt", fmt::format("0 sleep {}\n", seconds));
    const Table replay =
        run("study: program\ntopology: {name: torus, dims: [2]}\nprogram: {name: simgrid-trace, path: "
            "index.txt}");
    EXPECT_EQ(value(replay, 0, "time_ns"), seconds * 1e9);
  }
}

TEST_F(LongSweep, DoesNotBelieveAStoredPointThatWasCutShort) {
  const Table first = run_into("out", {"traffic.load=0.1"}).table;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path() / "out/.torfly-points")) {
    if (entry.path().filename() == "rows.csv") fs::resize_file(entry.path(), entry.file_size() / 2);
  }
  const StudyResult again = run_into("out", {"traffic.load=0.1"});
  EXPECT_EQ(again.reused, 0U);
  EXPECT_EQ(again.table.rows, first.rows);
}

TEST_F(LongSweep, KeepsItsFinishedPointsAndNoProcessWhenKilled) {
  write("k.yaml",
        "study: traffic\ntopology: {name: torus, dims: 4x4}\ntraffic: {load: 0.1}\nsweep: {traffic.cycles: "
        "[100, 200, 100000000000]}");
  for (const char* signal : {"TERM", "KILL"}) {
    fs::remove_all(path() / "results");
    EXPECT_EQ(shell(fmt::format(R"sh(
$torfly run "$PWD/k.yaml" -j1 & pid=$!
until [ "$(ls results/k/.torfly-points/*/rows.csv | grep -v partial | wc -l)" = 2 ]; do sleep 0.02; done
kill -{} $pid; wait $pid
timeout 10 sh -c 'while grep -qs "$PWD/[k].yaml" /proc/[0-9]*/cmdline; do sleep 0.02; done')sh",
                                signal)),
              0)
        << read("log.txt");
    const Outcome rest = torfly("run k.yaml --no-plots --timeout 0.2");
    EXPECT_EQ(rest.status, 1);
    EXPECT_TRUE(contains(rest.err, "Reused:  2 finished points"));
    EXPECT_EQ(table("results/k/results.csv").cell(2, "note"), "took longer than --timeout");
  }
}

TEST_F(LongSweep, EndsOnlyThePointThatOutgrowsItsMemory) {
  if (!caps_memory) GTEST_SKIP() << "needs the cap on memory";
  write("m.yaml", "study: link-load\ntopology: torus\nsweep: {topology.dims: [100x100x100, 4x4]}");
  EXPECT_EQ(torfly("run m.yaml --no-plots --out out --memory 64MiB").status, 1);
  EXPECT_EQ(table("out/results.csv").cell(0, "note"), "ran out of memory");
  EXPECT_EQ(table("out/results.csv").cell(1, "status"), "ok");
}

TEST_F(LongSweep, LosesNoEarlierResultWhenFilesCannotBeWritten) {
  torfly("run s.yaml --no-plots --out out");
  const std::string before = read("out/results.csv");
  EXPECT_EQ(shell("trap '' XFSZ; ulimit -f 1; $torfly run s.yaml --no-plots --out out --set seed=2"), 1);
  EXPECT_EQ(read("out/results.csv"), before);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path() / "out"))
    EXPECT_NE(entry.path().extension(), ".partial");
  EXPECT_TRUE(contains(torfly("run s.yaml --no-plots --out out").err,
                       fmt::format("Reused:  {} ", table("out/results.csv").rows.size())));
}

TEST_F(LongSweep, IsSharedOutByNumberByAJobArrayAndByMpirun) {
  EXPECT_EQ(shell("for k in 1 2 3; do $torfly run s.yaml --out numbered --shard $k/3 & done; wait"), 0);
  expect_whole("numbered");
  EXPECT_EQ(
      shell(
          R"(export SLURM_ARRAY_TASK_MIN=10 SLURM_ARRAY_TASK_MAX=15 SLURM_ARRAY_TASK_STEP=5 SLURM_ARRAY_TASK_COUNT=2 SLURM_STEP_NUM_TASKS=2
for id in 10 15; do for task in 0 1; do SLURM_ARRAY_TASK_ID=$id SLURM_PROCID=$task $torfly run s.yaml --out array --shard auto; done; done)"),
      0);
  expect_whole("array");
  EXPECT_EQ(shell("OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun.openmpi --oversubscribe "
                  "--mca plm isolated -n 3 $torfly run s.yaml --out mpi --shard auto"),
            0)
      << read("log.txt");
  expect_whole("mpi");
}

TEST_F(LongSweep, RefusesSharesAndLimitsThatMeanNothing) {
  for (const auto& [options, message] : {std::pair{"--shard 0/2 --out o", "K from 1"},
                                         {"--shard 3/2 --out o", "K from 1"},
                                         {"--shard 1/2", "needs --out"},
                                         {"--shard auto --out o", "finds no srun"},
                                         {"--timeout 0", "out of range"},
                                         {"--memory lots", "--memory"}}) {
    const Outcome outcome = torfly(std::string("run s.yaml ") + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_TRUE(contains(outcome.err, message));
  }
}

}  // namespace
}  // namespace torfly::test
