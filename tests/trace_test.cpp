#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "scripted_program.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

const std::string ring = "topology: {name: torus, dims: [4]}\n";

std::string study_of(const std::string& format, const std::string& settings = ring) {
  return fmt::format("study: program\nprogram: {{name: {}, path: trace}}\n{}", format, settings);
}

Table replay(const std::string& format, const std::string& text, const std::string& settings = ring) {
  const Scratch scratch;
  scratch.write("trace", text);
  return scratch.run(study_of(format, settings));
}

double time_of(const std::string& format, const std::string& text) {
  const Table table = replay(format, text);
  EXPECT_EQ(table.cell(0, "note"), "");
  return value(table, 0, "time_ns");
}

void expect_refusals(const std::string& format,
                     const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, message] : cases) {
    const Scratch scratch;
    scratch.write("trace", text);
    scratch.write("study.yaml", study_of(format));
    const Scratch::Outcome outcome = scratch.torfly("run study.yaml --no-plots");
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_TRUE(contains(outcome.err, message));
  }
}

TEST(Goal, FollowsDependenciesRatherThanLines) {
  const auto time = [](const std::string& block) {
    return time_of("goal",
                   "\xEF\xBB\xBFnum_ranks 2 // two\r\n/* a\r\nb */ rank 1 { recv 160b from -1 tag -1 }\r\n"
                   "rank 0\r\n{\r\n" +
                       block + "}");
  };
  const std::string both = "c: calc 500\ns: send 160b to 1 tag 9\n";
  EXPECT_EQ(time(both), lone(160));
  EXPECT_EQ(time("s requires c\n" + both), 500 + lone(160));
  EXPECT_EQ(time(both + "s irequires c\n"), 500 + lone(160));
  EXPECT_EQ(time("c: calc 500 cpu 3\ns: send 160b to 1 cpu 0 nic 1\ns irequires c\n"), lone(160));
  EXPECT_EQ(time(both + "calc 2000\n"), 2500);
  EXPECT_EQ(time(both + "calc 2000 cpu 1\n"), 2000);
}

TEST(Goal, TakesTheLongestPathWhenEachCalcHasItsOwnCpu) {
  check_property(25, [] {
    std::string text = "num_ranks 1\nrank 0 {\n";
    std::vector<std::pair<std::uint32_t, std::uint32_t>> spans;
    std::uint32_t longest = 0;
    for (std::uint32_t i = 0, count = pick(1, 12); i < count; ++i) {
      std::uint32_t start = 0;
      for (std::uint32_t j = 0; j < i; ++j) {
        const std::uint32_t sort = pick(0, 4);
        if (sort > 1) continue;
        text += fmt::format("l{} {}requires l{}\n", i, sort == 0 ? "i" : "", j);
        start = std::max(start, sort == 0 ? spans[j].first : spans[j].second);
      }
      spans.emplace_back(start, start + pick(0, 50));
      text += fmt::format("l{0}: calc {1} cpu {0}\n", i, spans[i].second - start);
      longest = std::max(longest, spans[i].second);
    }
    EXPECT_EQ(time_of("goal", text + "}"), longest) << text;
  });
}

TEST(Goal, RefusesBadFilesWithTheLine) {
  const std::string start = "num_ranks 1\nrank 0 {\na: calc 1\n";
  expect_refusals("goal",
                  {{start + "a requires b\n}", "trace:4: this rank has no label 'b'"},
                   {start + "b: calc 1\nb irequires b\na requires b\n}", "trace:5: 'b' waits for 'b'"},
                   {start + "a: calc 2\n}", "trace:4: this rank already has a label 'a'"},
                   {start + "b: put 8b to 0\n}", "trace:4: expected send, recv or calc"},
                   {start + "send 8b to 1\n}", "trace:4: '1' is not a rank"},
                   {start, "trace:3: the file ends inside rank 0"},
                   {"num_ranks 2\nrank 0 { }\n", "rank 1 has no block"},
                   {"num_ranks 4000000000\n", "needs at least 4000000000 ranks"}});
}

TEST(SimGridTrace, TimesItsActions) {
  const auto time = [](const std::string& text) { return time_of("simgrid-trace", text); };
  EXPECT_EQ(time("0 compute 1e3\n\n# note\n1 recv 0 2 20 0\n0 sleep 1e-6\n0 send 1 2 20 0"),
            2000 + lone(160));
  EXPECT_EQ(time("0 init 1\n1 init 1\n1 recv -333 -444 20\n0 send 1 2 20"), lone(160));
  // Only the last test of a request can have ended it.
  const std::string polls =
      "0 send 1 2 16\n1 irecv 0 2 16\n1 test 0 1 2\n1 compute 100\n1 test 0 1 2\n1 compute 7\n";
  EXPECT_EQ(time(polls), lone(16) + 7);
  EXPECT_EQ(time(polls + "1 wait 0 1 2"), lone(16));
  const Table widened = replay("simgrid-trace", "0 irecv 0 1 8\n0 isend 0 1 8\n0 waitall 1\n0 wait 0 0 1");
  EXPECT_EQ(value(widened, 0, "widened_waits"), 1);
}

TEST(SimGridTrace, GivesTheSameInterleavedOrIndexedAndAsGoal) {
  constexpr int rounds = 300;
  const Scratch scratch;
  std::string interleaved;
  std::string index;
  std::string goal = "num_ranks 4\n";
  const auto round = [](int rank, int i) {
    return fmt::format("{0} irecv {1} {3} {3}\n{0} isend {2} {3} {3}\n{0} waitall 2\n{0} compute 9\n", rank,
                       (rank + 3) % 4, (rank + 1) % 4, 16 * i);
  };
  for (int i = 0; i < 4 * rounds; ++i) interleaved += round(i % 4, 1 + (i / 4));
  double expected = 0;
  for (int rank = 0; rank < 4; ++rank) {
    std::string own;
    goal += fmt::format("rank {} {{\nc0: calc 0\n", rank);
    for (int i = 1; i <= rounds; ++i) {
      own += round(rank, i);
      goal += fmt::format(
          "r{0}: recv {1}b from {2}\ns{0}: send {1}b to {3}\nc{0}: calc 9\nr{0} requires c{4}\n"
          "s{0} requires c{4}\nc{0} requires r{0}\nc{0} requires s{0}\n",
          i, 16 * i, (rank + 3) % 4, (rank + 1) % 4, i - 1);
      expected += (lone(16 * i) + 9) / 4;
    }
    goal += "}\n";
    scratch.write(fmt::format("files/{}.txt", rank), own);
    index += fmt::format("where/it/was/files/{}.txt\n", rank);
  }
  scratch.write("trace", index);
  EXPECT_EQ(value(scratch.run(study_of("simgrid-trace")), 0, "time_ns"), expected);
  EXPECT_EQ(time_of("simgrid-trace", interleaved), expected);
  EXPECT_EQ(time_of("goal", goal), expected);
}

TEST(SimGridTrace, RefusesWhatItCannotReplayWithTheLine) {
  expect_refusals("simgrid-trace",
                  {{"0 init\n0 send 0 0 1 -1", "trace:2: the datatype is a derived one"},
                   {"0 init\n0 send 0 0", "trace:2: send has 2 arguments"},
                   {"0 init\n0 compute -1", "trace:2: '-1' is not a number of flops"},
                   {"0 init\n0 wait 0 0 1", "trace:2: rank 0 has no open request"},
                   {"0 init\n0 send 1 0 1", "trace:2: rank 1 has no actions"},
                   {"0 finalize\n1 init", "trace:2: rank 1 ends without finalize"},
                   {"0 init\n1 barrier", "trace:2: rank 1 calls 1 collectives and rank 0 calls 0"},
                   {"0 irecv -333 0 1\n0 irecv -333 0 1\n0 send 0 0 1", "trace:2: source -333 may be"},
                   {"0 recv 0 -444 1\n0 scan 1 0", "trace:1: a receive of any tag could take"},
                   {"0 init\n4 init", "needs at least 5 ranks"},
                   {"absent.txt", "trace:1: 'absent.txt' is neither"}});
}

TEST(SimGridTrace, SavesATimeline) {
  const Scratch scratch;
  scratch.write("trace", "0 compute 2000\n0 send 1 0 160\n1 recv 0 0 160");
  scratch.run(study_of("simgrid-trace", ring + "save: [timeline]"));
  std::map<std::string, double> ends;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path())) {
    if (!entry.path().filename().string().starts_with("timeline")) continue;
    const nlohmann::json timeline = nlohmann::json::parse(scratch.read(entry.path()));
    for (const nlohmann::json& event : timeline.at("traceEvents")) {
      if (event.contains("ts"))
        ends[fmt::format("{} {}", event.value("name", ""), event.value("pid", 0) - 1)] =
            std::round(1000 * (event.value("ts", 0.0) + event.value("dur", 0.0)));
    }
  }
  const std::map<std::string, double> expected{
      {"compute 0", 2000}, {"message 0", 2000 + lone(160)}, {"wait 1", 2000 + lone(160)}};
  EXPECT_EQ(ends, expected);
}

/// Runs a program of tests/mpi on the exported machine, leaves its trace, and returns what it prints.
std::string under_smpirun(const Scratch& scratch, const std::string& program, const std::string& machine) {
  scratch.write("machine.yaml", "study: program\nprogram: {name: ping-pong, size: 0}\n" + machine);
  scratch.write("platform.xml", scratch.torfly("export machine.yaml --format simgrid").out);
  scratch.write("hosts", scratch.torfly("export machine.yaml --format simgrid-hosts").out);
  const std::string command = fmt::format(
      "cd '{}' && (test -f program || smpicc '{}/tests/mpi/{}.c' -o program) >log 2>&1 && smpirun -platform "
      "platform.xml -hostfile hosts -trace-ti -trace-file trace --cfg=smpi/simulate-computation:no "
      "--cfg=surf/precision:1e-15 ./program >printed 2>log",
      scratch.path().string(), TORFLY_SOURCE_DIR, program);
  EXPECT_EQ(std::system(command.c_str()), 0) << scratch.read("log");
  return scratch.read("printed");
}

TEST(Smpi, AgreesWithTheReplayOfItsTrace) {
  const Scratch scratch;
  for (const std::string network :
       {"topology: {name: torus, dims: 4x4}\nhost: {startup: 0ns}\n",
        "topology: {name: dragonfly, p: 2, a: 2, h: 1}\nhost: {startup: 0ns, ports: 2}\nmapping: random\n"
        "link: {global: {bandwidth: 4GB/s}}\n",
        "topology: {name: mesh, dims: 3x3}\nhost: {startup: 0ns, ranks: 2}\nrouting: up-down\n"
        "faults: {links: [[0, 1]], slow_links: [[3, 4], [0, 3]], slowdown: 5}\n"}) {
    const double theirs = std::stod(under_smpirun(scratch, "relay", network));
    const Table table = scratch.run(study_of("simgrid-trace", network));
    EXPECT_EQ(value(table, 0, "bytes"), value(table, 0, "ranks") * 0x1p20);
    EXPECT_NEAR(value(table, 0, "time_ns"), theirs, theirs / 100) << network;
  }
}

TEST(Smpi, HasOurLatencies) {
  // Without a handshake, all that differs is SMPI's envelope of 16 bytes, which takes a nanosecond.
  const Scratch scratch;
  const std::string network =
      "topology: {name: torus, dims: 3x4}\nlink: {latency: 7us}\nhost: {latency: 3us}\n";
  const double theirs = std::stod(under_smpirun(scratch, "relay", network));
  const Table table = scratch.run(study_of("simgrid-trace", network + "mpi: {eager_limit: 1MiB}"));
  EXPECT_NEAR(value(table, 0, "time_ns") + 12, theirs, 0.1);
}

TEST(Smpi, WritesCallsThatReplayWithTheirVolume) {
  const Scratch scratch;
  const std::string network = "topology: {name: torus, dims: [3]}\n";
  under_smpirun(scratch, "calls", network);
  const Table table = scratch.run(study_of(
      "simgrid-trace",
      network +
          "mpi: {algorithms: {allreduce: ring, reduce-scatter: ring, allgather: ring, alltoall: pairwise}}"));
  EXPECT_EQ(table.cell(0, "note"), "");
  EXPECT_EQ(value(table, 0, "bytes"), 168 + 160 + 240 + 340 + 216 + 128);
}

TEST(SimGridPlatform, RefusesWhatItCannotExpress) {
  for (const auto& [settings, message] : std::vector<std::pair<std::string, std::string>>{
           {ring + "routing: min-adaptive\nmodel: flit", "is adaptive"},
           {ring + "faults: {links: [[2, 3]]}\nrouting: dor", "use a routing that avoids faults"},
           {ring + "sweep: {link.latency: [1ns, 2ns]}", "its points differ in network"},
           {"topology: {name: torus, dims: 64x64}", "the limit is 1"}}) {
    const Scratch scratch;
    scratch.write("study.yaml", "study: program\nprogram: {name: ping-pong, size: 0}\n" + settings);
    const Scratch::Outcome outcome = scratch.torfly("export study.yaml --format simgrid");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, message));
  }
}

}  // namespace
}  // namespace torfly::test
