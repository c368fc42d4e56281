// What users of other network simulators have tripped over, and what happens here.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support.hpp"

namespace torfly::test {
namespace {

constexpr const char* all_models = "sweep: {model: [analytic, flow, flit]}\n";
const std::string small_dragonfly = "topology: {name: dragonfly, p: 2, a: 4, h: 2}\n";

class UserCase : public testing::Test, protected Scratch {
 protected:
  Outcome command(const std::string& name, const std::string& yaml) const {
    write("s.yaml", yaml);
    return torfly(name + " s.yaml" + (name == "run" ? " --no-plots --out out" : ""));
  }

  /// The message with which a study is turned away on loading.
  std::string refusal(const std::string& yaml) const {
    const Outcome outcome = command("check", yaml);
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  }
};

TEST_F(UserCase, BandwidthChangesTheTimeAndASweptKeyThatDoesNotIsNamed) {
  const Outcome outcome = command("run", R"(
study: collective
topology: {name: torus, dims: 3x3}
collective: {op: alltoall, algorithm: shift, size: 1MiB}
sweep: {seed: [1, 2], link.bandwidth: [1GB/s, 2GB/s, 4GB/s]})");
  const Table results = table("out/results.csv");
  for (const std::size_t row : {0, 1})
    EXPECT_NEAR(value(results, row, "time_ns") / value(results, row + 1, "time_ns"), 2, 0.01);
  EXPECT_TRUE(contains(outcome.err, "the swept key seed has no effect"));
  EXPECT_FALSE(contains(outcome.err, "link.bandwidth"));
}

TEST_F(UserCase, ARingAllgatherIsSevenLoneMessages) {
  const Table table =
      run(std::string("study: collective\ntopology: {name: torus, dims: [8]}\nhost: {ports: 1}\n"
                      "collective: {op: allgather, algorithm: ring, size: 1KiB}\n") +
          all_models);
  for (std::size_t row = 0; row < 3; ++row)
    EXPECT_NEAR(value(table, row, "time_ns"), 7 * (1000 + 5 + 64 + 6), 1e-6);
}

TEST_F(UserCase, ATorusTurnedWithItsRanksTakesTheSameTime) {
  // dor's order cannot be turned, but each step here loads the links alike in either order.
  std::string turned;
  for (int rank = 0; rank < 16; ++rank) turned += fmt::format("{} {} 0\n", rank % 8, rank / 8);
  write("turned.map", turned);
  const std::string study =
      "study: collective\ncollective: {op: alltoall, algorithm: pairwise, size: 4KiB}\n"
      "sweep: {model: [analytic, flow]}\nrouting: {name: dor, ties: plus}\n";
  const Table wide = run(study + "topology: {name: torus, dims: 2x8}");
  const Table tall =
      run(study + "topology: {name: torus, dims: 8x2}\nmapping: {name: file, path: turned.map}");
  for (const std::size_t row : {0, 1}) EXPECT_EQ(wide.cell(row, "time_ns"), tall.cell(row, "time_ns"));
}

TEST_F(UserCase, ABandwidthNeedsItsUnitAndColumnsNameTheirs) {
  const std::string study =
      small_dragonfly + "study: collective\ncollective: {op: broadcast, algorithm: binomial, size: 1MB}\n";
  EXPECT_TRUE(contains(refusal(study + "link: {bandwidth: 200}"),
                       "s.yaml:4: link.bandwidth: '200' has no unit; write it like 25GB/s"));
  const Table bits = run(study + "link: {bandwidth: 200Gb/s}");
  EXPECT_EQ(bits.rows, run(study + "link: {bandwidth: 25GB/s}").rows);
  EXPECT_GE(value(bits, 0, "time_ns"), value(bits, 0, "bound_ns"));
  EXPECT_GE(value(bits, 0, "bound_ns"), 1e6 / 25);
}

TEST_F(UserCase, OneMessageKeepsEachOfItsLinksBusyForItsFlits) {
  run("study: collective\nmodel: flit\ntopology: {name: torus, dims: 8x8}\nprocessors: {name: list, nodes: "
      "[[0, 0], [2, 3]]}\n"
      "collective: {op: broadcast, algorithm: direct, size: 96B}\nsave: links");
  const Table links = table("out/points/0/links.csv");
  double bytes = 0;
  for (std::size_t row = 0; row < links.rows.size(); ++row) {
    EXPECT_EQ(value(links, row, "busy_cycles"), value(links, row, "load") > 0 ? 6 : 0);
    bytes += value(links, row, "load");
  }
  EXPECT_EQ(bytes, 96 * 5);
}

TEST_F(UserCase, OverloadEndsAsSaturatedWithItsThroughput) {
  const Table table =
      run("study: traffic\ntopology: {name: torus, dims: 10x10}\nsweep: {traffic.load: [1.0, 0.1]}");
  EXPECT_EQ(table.cell(0, "status"), "saturated");
  EXPECT_EQ(table.cell(0, "latency_cycles"), "");
  EXPECT_GT(value(table, 0, "accepted"), 0.1);
  EXPECT_LT(value(table, 0, "accepted"), 0.8);
  EXPECT_LT(value(table, 0, "cycles"), 20000);
  EXPECT_EQ(table.cell(1, "status"), "ok");
}

TEST_F(UserCase, TheProofOfUgalCoversPairsWithinAGroup) {
  // The first four routers are one group.
  const std::string study = small_dragonfly + "routing: ugal-l\n";
  const Table proof = run(study + "study: deadlock\nsweep: {router.vcs: [2, 3]}");
  EXPECT_EQ(proof.cell(0, "verdict"), "cycle");
  EXPECT_EQ(proof.cell(1, "verdict"), "free");
  const Table overload = run(study +
                             "study: traffic\nrouter: {vcs: 3}\ntraffic: {load: 2, warmup: 0, cycles: 3000}\n"
                             "sweep: {processors: [{name: contiguous, count: 4}, all]}");
  for (const std::size_t row : {0, 1}) {
    EXPECT_EQ(overload.cell(row, "status"), "saturated");
    EXPECT_GT(value(overload, row, "accepted"), 0.1);
  }
}

TEST_F(UserCase, TooFewVirtualChannelsAreRefusedWithTheNumberNeeded) {
  EXPECT_TRUE(contains(refusal(small_dragonfly + "study: traffic\nrouting: par\nrouter: {vcs: 2}"),
                       "2 is too few: par on this dragonfly (p=2, a=4, h=2, groups=9) needs 4"));
}

TEST_F(UserCase, ACollectiveFinishesOnATwistedTorusAndARealStallNamesWhoWaits) {
  const Table twisted = run(R"(
study: collective
topology: {name: torus, dims: 4x4x8, twist: true}
link: {latency: 37ns}
host: {latency: 3ns}
faults: {random_slow_links: 20, slowdown: 3}
collective: {op: allreduce, algorithm: ring, size: 64KiB, sync: none})");
  EXPECT_EQ(twisted.cell(0, "status"), "ok");
  EXPECT_GE(value(twisted, 0, "time_ns"), 2 * 127 * 1000);

  write("stall.txt", "0 recv 1 0 1\n1 recv 0 0 1\n0 send 1 0 1\n1 send 0 0 1\n");
  const Outcome stall =
      command("run", small_dragonfly + "study: program\nprogram: {name: simgrid-trace, path: stall.txt}");
  EXPECT_EQ(stall.status, 1);
  for (const char* wait : {"rank 0 waits for", "from rank 1", "rank 1 waits for", "from rank 0"})
    EXPECT_TRUE(contains(stall.err, wait));
}

TEST_F(UserCase, TheListSaysWhichUgalThisIs) {
  const std::string text = torfly("list routing ugal-l").out;
  for (const char* fact : {"Singh, 2005", "q(minimal)", "credits", "3 VCs"})
    EXPECT_TRUE(contains(text, fact));
}

TEST_F(UserCase, AdaptiveRoutingDiffersFromMinimalAndShowsItsDetours) {
  const Table results = run(R"(
study: traffic
topology: {name: dragonfly, p: 4, a: 8, h: 4}
traffic: {pattern: next-group, load: 0.05, warmup: 2000, cycles: 2000}
sweep: {routing: [minimal, ugal-l]})");
  // The 32 hosts of a group share one link to the next.
  EXPECT_LT(value(results, 0, "accepted"), 1.01 / 32);
  EXPECT_NEAR(value(results, 1, "accepted"), 0.05, 0.005);
  EXPECT_GT(value(results, 1, "non_minimal"), 1 - (1.0 / 32 / 0.05) - 0.05);
}

TEST_F(UserCase, PairwiseOnTwelveRanksSaysWhatRan) {
  const Table results =
      run("study: collective\ntopology: {name: torus, dims: 3x4}\ncollective: {op: alltoall, algorithm: "
          "pairwise, size: 1}");
  EXPECT_EQ(results.cell(0, "algorithm"), "pairwise");
  EXPECT_TRUE(
      contains(results.cell(0, "note"), "sends to rank + i, because XOR partners need a power of two"));
}

TEST_F(UserCase, ABroadcastFromAnyRootReachesEachRankOnce) {
  const Machine machine = machine_of(small_dragonfly);
  for (const char* algorithm : {"binomial", "group-first", "router-first"}) {
    for (const Rank root : Each<Rank>{72}) {
      const Collective collective{Operation::broadcast, 72, root, {1024}};
      const Schedule schedule = schedule_of(machine, collective, algorithm);
      std::vector<std::uint64_t> pieces(72);
      pieces[raw(root)] = schedule.parts;
      for (const Step& step : steps_of(schedule, collective)) {
        for (std::size_t i = 0; i < step.size(); ++i) {
          for (const PieceRun& carried : step[i].pieces) pieces[raw(step[i].to)] += carried.count;
        }
      }
      EXPECT_EQ(pieces, std::vector(72, schedule.parts)) << algorithm << " from " << raw(root);
      EXPECT_EQ(verdict(machine, collective, schedule), "right");
    }
  }
}

TEST_F(UserCase, AnAllreduceThatAddsAContributionTwiceIsRejected) {
  const std::string add = R"([{"from": 1, "to": 0, "pieces": [[0, 2]], "reduce": true}])";
  write("twice.json", fmt::format(R"({{"format": "torfly-schedule/1", "op": "allreduce", "ranks": 2,
      "steps": [{0}, {0}, [{{"from": 0, "to": 1, "pieces": [[0, 2]]}}]]}})",
                                  add));
  const Outcome outcome =
      command("run",
              "study: collective\ntopology: {name: mesh, dims: [2]}\n"
              "collective: {op: allreduce, size: 64B, algorithm: {name: file, path: twice.json}}");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "step 1: the message from rank 1 adds the contribution of rank 1 twice"));
}

TEST_F(UserCase, ACutLinkStopsDimensionOrderAndShortestPathsGoRound) {
  const std::string cut = "topology: {name: torus, dims: [5]}\nfaults: {links: [[0, 1]]}\n";
  // On a ring of 5, each direction of a cable lies on 3 paths.
  EXPECT_TRUE(contains(refusal(cut + "study: link-load"), "6 in all: 1->0, 2->0, 0->1, 4->1, 0->2, 1->4"));
  // What is left is a line, whose middle links part 2 nodes from 3.
  EXPECT_EQ(value(run(cut + "study: link-load\nrouting: shortest-path"), 0, "max_load"), 6);
  EXPECT_EQ(run(cut + "study: deadlock\nrouting: shortest-path").cell(0, "verdict"), "free");
}

TEST_F(UserCase, ScatteredRanksFinishAndGiveTheSameBytesAgain) {
  write("four.map", "2 2 0\n5 6 0\n0 7 0\n1 0 0\n");
  write("s.yaml",
        std::string(
            "study: collective\ntopology: {name: torus, dims: 10x10}\nmapping: {name: file, path: four.map}\n"
            "collective: {op: allgather, algorithm: ring, size: 1KiB}\n") +
            all_models);
  for (const std::string folder : {"one", "two"})
    ASSERT_EQ(torfly("run s.yaml --no-plots --out " + folder).status, 0);
  for (const std::size_t row : {0, 1, 2}) EXPECT_EQ(value(table("one/results.csv"), row, "messages"), 4 * 3);
  EXPECT_EQ(read("one/results.csv"), read("two/results.csv"));
}

TEST_F(UserCase, AnUnknownActionInATraceIsAnErrorWithItsLine) {
  for (const std::string action : {"waitAny", "teleport"}) {
    write("trace", "0 init\n0 " + action + " 2\n0 finalize\n");
    EXPECT_TRUE(
        contains(refusal(small_dragonfly + "study: program\nprogram: {name: simgrid-trace, path: trace}"),
                 "trace:2: the action '" + action + "' is not supported"));
  }
}

TEST_F(UserCase, ATorusOfUnequalSidesKeepsThem) {
  run("study: link-load\ntopology: {name: torus, dims: [4, 6]}\nsave: nodes");
  const Table nodes = table("out/points/0/nodes.csv");
  ASSERT_EQ(nodes.rows.size(), 24U);
  EXPECT_EQ(nodes.cell(23, "coordinates"), "3 5");
}

TEST_F(UserCase, CutThroughWithBuffersBelowAPacketIsRefusedWithTheSizeNeeded) {
  EXPECT_TRUE(
      contains(refusal(small_dragonfly +
                       "study: traffic\nrouter: {buffer: 4, switching: cut-through}\ntraffic: {packet: 8}"),
               "s.yaml:3: router.buffer: 4 flits cannot hold a whole packet, as cut-through requires; give "
               "at least 8"));
}

}  // namespace
}  // namespace torfly::test
