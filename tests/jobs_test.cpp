// Several jobs on one network, against formulas and against the plain studies.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "refusal.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

const std::string some_traffic = "traffic: {load: 0.2, packet: 4}";
const std::string an_alltoall = "collective: {op: alltoall, algorithm: direct, size: 200B}";

/// Job a is on nodes 0 and 2 of a line, and job b on 1 and 3. They share the link between 1 and 2.
std::string interleaved(const std::string& a, const std::string& b) {
  return fmt::format(
      "study: jobs\ntopology: {{name: mesh, dims: [4]}}\njobs:\n"
      "  - {{name: a, processors: {{name: list, nodes: [0, 2]}}, {}}}\n"
      "  - {{name: b, processors: {{name: list, nodes: [1, 3]}}, {}}}\n",
      a, b);
}

std::string broadcast_of(int bytes) {
  return fmt::format("collective: {{op: broadcast, algorithm: binomial, size: {}B}}", bytes);
}

std::string crossing_at(double load) {
  return fmt::format("traffic: {{pattern: bit-complement, load: {}}}", load);
}

TEST(Jobs, ThoseThatShareNoLinkAreNotSlowedAtAll) {
  const std::vector<std::array<std::string, 3>> mixes{
      {"flit", some_traffic, "traffic: {load: 0.1, pattern: permutation}"},
      {"flow", an_alltoall, "collective: {op: allgather, algorithm: ring, size: 1kB, sync: none}"},
      {"flit", an_alltoall, "collective: {op: allgather, algorithm: ring, size: 1kB, sync: none}"},
      {"flit", some_traffic, an_alltoall}};
  for (const auto& [model, a, b] : mixes) {
    const Table table = run(
        fmt::format("study: jobs\ntopology: {{name: mesh, dims: [4, 4]}}\nmodel: {}\nrouting: o1turn\nhost: "
                    "{{ports: 1}}\n"
                    "processors: {{name: contiguous, count: 8}}\njobs: [{{{}}}, {{mapping: random, {}}}]\n",
                    model, a, b));
    ASSERT_EQ(table.rows.size(), 2);
    for (std::size_t row = 0; row < 2; ++row) {
      EXPECT_EQ(table.cell(row, "job"), fmt::format("job{}", row));
      EXPECT_EQ(table.cell(row, "slowdown"), "1") << model << a << b;
      EXPECT_EQ(table.cell(row, "accepted"), table.cell(row, "alone_accepted"));
    }
  }
}

TEST(Jobs, TwoFlowsOnOneLinkTakeTheWaterFillingTime) {
  const Table table = run(interleaved(broadcast_of(1000), broadcast_of(3000)) +
                          "link: {bandwidth: 1GB/s, latency: 0ns}\nrouter: {delay: 0ns}\n"
                          "host: {startup: 0ns, latency: 0ns}\n");
  // Each has half of the link until the smaller is done.
  EXPECT_NEAR(value(table, 0, "time_ns"), 2000, 1e-6);
  EXPECT_NEAR(value(table, 1, "time_ns"), 4000, 1e-6);
  EXPECT_NEAR(value(table, 0, "slowdown"), 2, 1e-9);
  EXPECT_NEAR(value(table, 1, "slowdown"), 4.0 / 3, 1e-9);
}

TEST(Jobs, FlowsSlowThoseThatTheyMeetAndNoOthers) {
  const Table table =
      run("study: collective\ntopology: {name: mesh, dims: [8]}\n" + broadcast_of(1000) +
          "\nlink: {latency: 0ns}\nrouter: {delay: 0ns}\nhost: {startup: 0ns, latency: 0ns}\n"
          "processors: list\njobs: [{processors: {nodes: [0, 2]}}, {processors: {nodes: [6, 7]}}, "
          "{processors: {nodes: [3, 5]}}, {processors: {nodes: [1, 4]}}]\n");
  const std::array slowdowns{2, 1, 2, 2};
  for (std::size_t row = 0; row < 4; ++row) EXPECT_NEAR(value(table, row, "slowdown"), slowdowns[row], 1e-9);
}

TEST(Jobs, TwoWormsShareALinkFlitByFlitOrWaitForItsOneVc) {
  const Table table = run(interleaved(broadcast_of(160000), broadcast_of(160000)) +
                          "model: flit\nhost: {startup: 0ns}\nsweep: {router.vcs: [1, 2]}\n");
  // Job b is nearer to the link.
  const std::array slowdowns{2, 1, 2, 2};
  for (std::size_t row = 0; row < 4; ++row) EXPECT_NEAR(value(table, row, "slowdown"), slowdowns[row], 0.01);
}

TEST(Jobs, ACollectiveGetsWhatTheTrafficLeavesOfALink) {
  const Table table = run(interleaved(broadcast_of(800000) + ", host: {startup: 0ns}", crossing_at(0.3)) +
                          "router: {vcs: 2}\n");
  EXPECT_NEAR(value(table, 0, "slowdown"), 1 / (1 - 0.3), 0.03);
  EXPECT_EQ(table.cell(1, "status"), "ok");
  EXPECT_EQ(value(table, 1, "measured_cycles"), value(table, 0, "time_ns"));
  EXPECT_NEAR(value(table, 1, "accepted"), 0.3, 0.01);
  EXPECT_GT(value(table, 1, "slowdown"), 1.1);
}

TEST(Jobs, ASaturatedJobHasItsThroughputButNoSlowdown) {
  const Table table = run(interleaved(crossing_at(0.7), crossing_at(0.7)) + "router: {vcs: 2, setup: 0ns}\n");
  for (std::size_t row = 0; row < 2; ++row) {
    EXPECT_EQ(table.cell(row, "status"), "saturated");
    EXPECT_EQ(table.cell(row, "slowdown"), "");
    EXPECT_NEAR(value(table, row, "accepted"), 0.5, 0.01);
    EXPECT_NEAR(value(table, row, "alone_accepted"), 0.7, 0.02);
  }
}

TEST(Jobs, AShortCollectiveDoesNotHideThatTheTrafficIsSaturated) {
  const Table table = run(interleaved(broadcast_of(16) + ", host: {startup: 0ns}", crossing_at(1.1)));
  EXPECT_EQ(table.cell(1, "status"), "saturated");
  EXPECT_EQ(table.cell(1, "alone_latency_cycles"), "");
  EXPECT_TRUE(contains(table.cell(0, "note"), "saturated"));
}

TEST(Jobs, OneJobEqualsThePlainStudy) {
  const std::string machine =
      "topology: {name: torus, dims: [4, 4]}\nrouting: valiant\nseed: 5\nprocessors: {name: random, count: "
      "9}\n"
      "mapping: random\n";
  const std::vector<std::array<std::string, 2>> studies{
      {"study: traffic\ntraffic: {load: 0.1}\n", "latency_cycles"},
      {"study: collective\ncollective: {op: allgather, size: 1kB}\n", "time_ns"},
      {"study: collective\nmodel: flit\ncollective: {op: alltoall, size: 100B}\n", "time_ns"}};
  for (const auto& [study, measure] : studies) {
    const Table plain = run(machine + study);
    const Table jobs = run(machine + study + "jobs: [{name: only}]\n");
    EXPECT_GT(value(plain, 0, measure), 0);
    for (const std::string& column : {measure, std::string("vcs"), std::string("ports")})
      EXPECT_EQ(jobs.cell(0, column), plain.cell(0, column)) << study;
    EXPECT_EQ(jobs.cell(0, "alone_" + measure), plain.cell(0, measure));
  }
}

/// An all-to-all in one step among the even or the odd nodes of a ring of eight, with every route clockwise.
std::string clockwise_job(const Scratch& scratch, int first) {
  std::vector<std::string> messages;
  for (int from = 0; from < 4; ++from) {
    for (int ahead = 1; ahead < 4; ++ahead) {
      std::vector<int> route;
      for (int hop = 0; hop <= 2 * ahead; ++hop) route.push_back((first + (2 * from) + hop) % 8);
      const int to = (from + ahead) % 4;
      messages.push_back(fmt::format(R"({{"from": {}, "to": {}, "route": [{}], "pieces": [[{}, 1]]}})", from,
                                     to, fmt::join(route, ","), (4 * from) + to));
    }
  }
  const std::string file = fmt::format("clockwise{}.json", first);
  scratch.write(
      file, fmt::format(R"({{"format": "torfly-schedule/1", "op": "alltoall", "ranks": 4, "steps": [[{}]]}})",
                        fmt::join(messages, ",")));
  return fmt::format("collective: {{op: alltoall, size: 800B, algorithm: {{name: file, path: {}}}}}", file);
}

std::string on_a_ring(const std::string& even, const std::string& odd) {
  return fmt::format(
      "study: jobs\ntopology: {{name: torus, dims: [8]}}\nmodel: flit\nhost: {{startup: 0ns}}\n"
      "jobs: [{{processors: {{name: list, nodes: [0, 2, 4, 6]}}, {}}}, {{{}}}]\n",
      even, odd);
}

TEST(Jobs, ExplicitRoutesAndTheRoutingsNeverDeadlockTogether) {
  const Scratch scratch;
  const std::string even = clockwise_job(scratch, 0);
  for (const std::string& odd : {clockwise_job(scratch, 1), an_alltoall, crossing_at(0.9)}) {
    const Table table =
        scratch.run(on_a_ring(even, odd) + "sweep: {routing: [dor, valiant, min-adaptive, bubble, goal]}\n",
                    {"host.packet=64B"});
    for (std::size_t row = 0; row < table.rows.size(); row += 2)
      EXPECT_GE(value(table, row, "time_ns"), 6 * 50)
          << odd << table.cell(row, "routing") << table.cell(row, "note");
  }
  const std::string among_traffic = on_a_ring(even, some_traffic);
  EXPECT_EQ(scratch.run(among_traffic).cell(0, "vcs"), "4");
  scratch.write("few.yaml", among_traffic + "router: {vcs: 2}\n");
  EXPECT_TRUE(contains(scratch.torfly("check few.yaml").err, "few.yaml:6: router.vcs: 2 is too few"));
}

TEST(Jobs, ADeadlockThatWasAllowedIsReportedForEveryJob) {
  const Scratch scratch;
  const Table table = scratch.run(on_a_ring(clockwise_job(scratch, 0), "traffic: {load: 0.01}") +
                                  "router: {vcs: 2, allow_deadlock: true}\n");
  for (std::size_t row = 0; row < 2; ++row) EXPECT_EQ(table.cell(row, "status"), "deadlock");
}

TEST(Jobs, RandomMixesFinishAndKeepTheirTimeAloneWhateverTheOthersSend) {
  check_property(12, [] {
    const std::string study = fmt::format(
        "study: jobs\ntopology: {}\nmodel: flit\nseed: {}\nhost: {{startup: 10ns, ports: {}}}\n"
        "jobs: [{{processors: {{name: random, count: 5}}, collective: {{op: {}, size: 300B, sync: {}}}}}, "
        "{{{}}}]\n"
        "sweep: {{jobs.job1.mapping: [linear, random]}}\n",
        pick({"{name: torus, dims: [4, 3]}\nrouting: " + pick({"dor", "romm", "min-adaptive", "bubble"}),
              "{name: dragonfly, p: 2, a: 3, h: 1}\nrouting: " + pick({"minimal", "ugal-l", "par"})}),
        pick(0, 99), pick({"1", "2", "all"}), pick({"alltoall", "allgather", "allreduce"}),
        pick({"barrier", "none"}), pick({an_alltoall, std::string("traffic: {load: 0.2, warmup: 500}")}));
    const Table table = run(study);
    EXPECT_GT(value(table, 0, "time_ns"), 0) << study;
    EXPECT_GT(value(table, 2, "time_ns"), 0) << study;
    EXPECT_EQ(value(table, 0, "alone_time_ns"), value(table, 2, "alone_time_ns")) << study;
  });
}

TEST(Jobs, LaterJobsGetTheNodesThatAreLeft) {
  const Scratch scratch;
  scratch.run(
      "study: collective\ntopology: {name: torus, dims: [4, 4]}\nsave: nodes\n" + an_alltoall +
      "\njobs:\n  - processors: {name: list, nodes: [1, 4]}\n  - processors: {name: contiguous, count: 4}\n"
      "  - processors: {name: random, count: 5}\n  - {}\n");
  const Table nodes = scratch.table("out/points/0/nodes.csv");
  std::string jobs;
  for (std::size_t node = 0; node < 16; ++node) jobs += nodes.cell(node, "job");
  EXPECT_EQ(jobs.substr(0, 6), "101101");
  EXPECT_EQ(std::ranges::count(jobs, '2'), 5);
  EXPECT_EQ(std::ranges::count(jobs, '3'), 5);
}

TEST(Jobs, KeysInsideAJobAreSweptAndSetAndTheResolvedStudyRunsTheSame) {
  const Scratch scratch;
  const Table table = scratch.run(
      interleaved(broadcast_of(1600), crossing_at(0.1)) + "sweep: {jobs.B.traffic.load: [0.1, 0.3]}\n",
      {"jobs.a.collective.size=3200B"});
  ASSERT_EQ(table.rows.size(), 4);
  EXPECT_EQ(value(table, 1, "offered"), 0.1);
  EXPECT_EQ(value(table, 3, "offered"), 0.3);
  EXPECT_EQ(table.cell(2, "jobs.b.traffic.load"), "0.3");
  // Start-up, 200 flits, two host links, two links and three routers.
  EXPECT_EQ(value(table, 0, "alone_time_ns"), 1000 + 200 + 2 + 2 + 12);
  // The traffic does not pay the collective's start-up.
  EXPECT_LT(value(table, 1, "alone_latency_cycles"), 30);
  ASSERT_EQ(scratch.torfly("run out/study.resolved.yaml --out again").status, 0);
  EXPECT_EQ(scratch.read("again/results.csv"), scratch.read("out/results.csv"));
  EXPECT_TRUE(contains(scratch.read("again/slowdown.svg"), "job b"));
}

TEST(Jobs, APointThatOneJobCannotRunIsSkippedForAll) {
  const Table table =
      run("study: jobs\ntopology: {name: torus, dims: [4]}\n" + an_alltoall +
          "\nprocessors: contiguous\njobs: [{processors: {count: 2}}, {processors: {count: 2}}]\n"
          "sweep: {jobs.job1.processors.count: [3, 2]}\n");
  ASSERT_EQ(table.rows.size(), 4);
  EXPECT_EQ(table.cell(1, "job"), "job1");
  EXPECT_EQ(table.cell(1, "status"), "skipped");
  EXPECT_TRUE(contains(table.cell(0, "note"), "jobs.job1.processors: contiguous has a count of 3"));
  EXPECT_EQ(table.cell(3, "status"), "ok");
}

TEST(Jobs, BadInputNamesTheJobAndTheLine) {
  const std::string good = interleaved(an_alltoall, some_traffic);
  const std::vector<std::array<std::string, 2>> cases{
      {interleaved(an_alltoall, "traffic: {lod: 1}"), "study.yaml:5: jobs.b.traffic.lod: unknown key"},
      {interleaved(an_alltoall, "traffic: {}"), "study.yaml:5: jobs.b.traffic.load: must be a number"},
      {interleaved("collective: {op: alltoall}", some_traffic),
       "study.yaml:4: jobs.a.collective.size: is missing"},
      {interleaved(an_alltoall, "traffic: {load: 0.1, pattern: next-group}"),
       "study.yaml:5: jobs.b.traffic.pattern"},
      {interleaved(an_alltoall, "mapping: linear"), "study.yaml:5: jobs.b: needs a workload"},
      {interleaved(an_alltoall + ", " + some_traffic, some_traffic), "study.yaml:4: jobs.a: has both"},
      {good + "  - {name: A, traffic: {load: 0.1}}\n", "study.yaml:6: jobs.a: is the name of two jobs"},
      {good + "  - {traffic: {load: 0.1}}\n", "study.yaml:6: jobs.job2.processors: find no node free"},
      {good + "  - {processors: {name: list, nodes: [3]}, traffic: {load: 0.1}}\n", "belongs to job b"},
      {good + "sweep: {jobs.c.traffic.load: [0.1]}\n",
       "study.yaml:6: jobs.c.traffic.load: there is no job 'c'"},
      {good + "model: flow\n", "study.yaml:6: model: synthetic traffic runs only in the flit model"},
      {good + "model: analytic\n", "study.yaml:6: model"},
      {good + "io: {load: 0.1}\n", "study.yaml:6: io.load: cannot be combined with jobs"},
      {interleaved(an_alltoall, an_alltoall) + "routing: min-adaptive\n", "routing: adapts to the queues"},
      {"study: jobs\ntopology: {name: mesh, dims: [4]}\n", "jobs: is missing"},
      {"study: jobs\ntopology: {name: mesh, dims: [4]}\njobs: 4\n", "study.yaml:3: jobs: must be a list"}};
  for (const auto& [yaml, message] : cases) EXPECT_TRUE(contains(refusal(yaml), message));
  EXPECT_TRUE(
      contains(refusal(good, {"study=link-load"}), "study.yaml:3: jobs: cannot run in a link-load study"));
}

}  // namespace
}  // namespace torfly::test
