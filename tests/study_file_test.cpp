// What a study file may say, and what happens when it is wrong.
#include <fmt/format.h>

#include "core/units.hpp"
#include "refusal.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

const std::string broadcast =
    "study: collective\nmodel: analytic\ntopology: {name: torus, dims: [5, 5]}\n"
    "collective: {op: broadcast, algorithm: knight, size: 4KiB}\n";

std::vector<std::string> column(const Table& table, const std::string& name) {
  std::vector<std::string> cells;
  for (std::size_t row = 0; row < table.rows.size(); ++row) cells.push_back(table.cell(row, name));
  return cells;
}

TEST(Units, BitsBytesAndBinaryPrefixesDiffer) {
  using enum ParameterType;
  for (const auto& [text, type, amount] :
       std::vector<std::tuple<std::string, ParameterType, double>>{{"200Gb/s", bandwidth, 25},
                                                                   {"25GB/s", bandwidth, 25},
                                                                   {"1GiB/s", bandwidth, 1.073741824},
                                                                   {"100 Gbps", bandwidth, 12.5},
                                                                   {"175MB/s", bandwidth, 0.175},
                                                                   {"4 KiB", size, 4096},
                                                                   {"4kB", size, 4000},
                                                                   {"010", size, 10},
                                                                   {"1e-6s", time, 1000},
                                                                   {"1.5\u00b5s", time, 1500},
                                                                   {"1.5 \u03bcs", time, 1500},
                                                                   {"4\u00a0KiB", size, 4096},
                                                                   {"4 KBytes", size, 4000},
                                                                   {"25 GB/S", bandwidth, 25},
                                                                   {"200 GBit/s", bandwidth, 25},
                                                                   {"175 MB/sec", bandwidth, 0.175},
                                                                   {"250ps", time, 0.25}}) {
    EXPECT_DOUBLE_EQ(parse_amount(text, type).amount, amount) << text;
  }
  for (const char* setting : {"link.bandwidth=16gb/s", "link.bandwidth=16GBPS", "collective.size=4kb"})
    EXPECT_TRUE(contains(refusal(broadcast, {setting}), "could be bits or bytes"));
}

TEST(StudyFile, ReadsTheSameHoweverItWasTyped) {
  const Table clean = run(broadcast);
  for (const char* yaml :
       {"\xEF\xBB\xBFStudy: Collective\r\nmodel: analytic\r\n\r\ntopology:\r\n  name: Torus\r\n  dims: "
        "5x5\r\n"
        "collective: {op: BROADCAST, algorithm: {name: knight}, size: 4 KiB}\r\n",
        "---\nstudy: collective\nmodel: 'analytic'\ntopology: {name: torus, dims: [&side 05, "
        "*side]}\nrouter:\n"
        "link: &speeds {latency: 1e-9s}\nhost: {<<: *speeds, startup: 1000 cycles}\n"
        "collective: {<<: {op: broadcast, size: 1}, algorithm: knight, size: 4096}\n...\n"}) {
    EXPECT_EQ(run(yaml).rows, clean.rows) << yaml;
  }
  for (const char* dims : {"5X5", "5 x 5", "5\u00d75", "005x05"})
    EXPECT_EQ(run(broadcast, {std::string("topology.dims=") + dims}).rows, clean.rows) << dims;
}

TEST(StudyFile, OwnKeysBeatIncludesAndOverridesBeatBoth) {
  const Scratch scratch;
  scratch.write("machines/base.yaml",
                "link: {bandwidth: 1GB/s, latency: 7ns}\nsweep: {host.startup: [1ns, 2ns]}");
  scratch.write("machines/mine.yaml",
                "include: base.yaml\ntopology: {name: dragonfly, p: 1, a: 2, h: 1}\nhost: {latency: 3ns}");
  const std::string study =
      "study: collective\ninclude: machines/mine.yaml\ntopology: {name: mesh, dims: [2]}\n"
      "link: {bandwidth: 2GB/s}\nhost: {startup: 0}\ncollective: {op: broadcast, size: 100}";
  EXPECT_EQ(column(scratch.run(study), "time_ns"), std::vector<std::string>{"71"});
  EXPECT_EQ(column(scratch.run(study, {"link.latency=17ns", "collective={size: 200}"}), "time_ns"),
            std::vector<std::string>{"131"});
}

TEST(Sweep, IsTheProductOfListsAndRangesWithTheLastKeyFastest) {
  const Table table =
      run(broadcast +
          "sweep:\n  topology.dims: [[5, 5], 4x4]\n  collective.size: {from: 8B, to: 1KiB, factor: 8}");
  EXPECT_EQ(column(table, "topology.dims"),
            (std::vector<std::string>{"5x5", "5x5", "5x5", "4x4", "4x4", "4x4"}));
  EXPECT_EQ(column(table, "collective.size"), (std::vector<std::string>{"8", "64", "512", "8", "64", "512"}));
  EXPECT_EQ(column(table, "status"),
            (std::vector<std::string>{"ok", "ok", "ok", "skipped", "skipped", "skipped"}));
  EXPECT_EQ(
      column(run(broadcast + "sweep: {link.latency: {from: 0.1us, to: 0.3us, step: 100ns}}"), "link.latency"),
      (std::vector<std::string>{"100", "200", "300"}));
  EXPECT_EQ(column(run(broadcast + "sweep: {routing: [dor, {name: dor, ties: plus}]}"), "routing"),
            (std::vector<std::string>{"dor", "dor ties=plus"}));
}

TEST(Sweep, AnOverrideReplacesASweptKeyOrAddsOne) {
  const std::string study = broadcast + "sweep: {collective.size: [1, 2, 3]}";
  EXPECT_EQ(run(study, {"collective.size=4KiB"}).rows, run(broadcast).rows);
  EXPECT_EQ(run(study, {"sweep.seed=[1, 2]"}).rows.size(), 6U);
}

TEST(Sweep, AllPointsGetTheVirtualChannelsThatTheHungriestNeeds) {
  const Table table = run(broadcast + "sweep: {collective.algorithm: [binomial, knight]}",
                          {"model=flit", "collective.sync=none"});
  EXPECT_GT(value(table, 1, "vcs"), 2);
  EXPECT_EQ(table.cell(0, "vcs"), table.cell(1, "vcs"));
}

TEST(StudyFile, TheRoutingsVirtualChannelsAreGivenEvenToAScheduleThatNeedsFewer) {
  const Table table = run(R"(
study: collective
model: flit
topology: {name: dragonfly, p: 1, a: 4, h: 2}
collective: {op: allgather, algorithm: gfa2a, size: 64B})");
  EXPECT_EQ(table.cell(0, "vcs"), "2");
}

TEST(StudyFile, TheResolvedStudyGivesTheSameResultsFromAnywhere) {
  const Scratch scratch;
  scratch.write("in/m.csv", "0,3,1\n1,2,2\n");
  scratch.write("in/more.yaml", "traffic: {pattern: {name: matrix, path: m.csv}}");
  const Table first = scratch.run(
      "study: traffic\ninclude: in/more.yaml\ntopology: {name: torus, dims: [4]}\n"
      "sweep: {routing.ties: [plus, split], traffic.load: {from: 0.1, to: 0.2, step: 0.1}}",
      {"seed=7"});
  EXPECT_EQ(run(scratch.read("out/study.resolved.yaml")).rows, first.rows);
}

TEST(BadInput, NamesTheLineTheKeyAndWhatWouldWork) {
  const std::string traffic = "study: traffic\ntopology: {name: torus, dims: [8, 8]}\n";
  const std::string dragonfly = "study: link-load\ntopology: {name: dragonfly, p: 1, a: 2, h: 1";
  for (const auto& [yaml, message] : std::vector<std::pair<std::string, std::string>>{
           {broadcast + "link:\n  bandwith: 1GB/s",
            "study.yaml:6: link.bandwith: unknown key; did you mean 'bandwidth'?"},
           {broadcast + "link:\n  latency: 1ns\n  latency: 2ns",
            "study.yaml:7: link.latency: is repeated (first on line 6)"},
           {broadcast + "link.latency: 5ns", "study.yaml:5: link.latency: unknown key; dotted names are for"},
           {broadcast + "sweep:\n  collective.size:\n    - 1\n    - -4KiB",
            "study.yaml:8: collective.size: '-4KiB' is negative; give a size"},
           {broadcast + "sweep:\n  collective.sise: [1]",
            "study.yaml:6: collective.sise: unknown key; did you mean 'size'?"},
           {broadcast + "sweep: {collective.size: [1e30]}",
            "study.yaml:5: collective.size: '1e30' is out of range"},
           {broadcast + "sweep: {seed: {from: 1, to: 9, step: 0}}",
            "study.yaml:5: sweep.seed: never gets from"},
           {broadcast + "sweep: {seed: {from: 0, to: 1000000, step: 1}}", "limit of a million points"},
           {broadcast + "sweep: {collective.root: [25]}",
            "study.yaml:5: collective.root: there is no rank 25; use 0 to 24"},
           {broadcast + "sweep: {topology.dims: [8x8]}",
            "study.yaml:4: collective.algorithm: knight needs dims of 5x5"},
           {broadcast + "sweep: {topology.dims: [8x8]}",
            "not this 8x8 torus; bine, binomial, breadth-first, by-dimension, diagonal, direct, "
            "disjoint-trees, fault-tolerant or scatter-allgather would work"},
           {broadcast + "sweep: {collective.sync: [none]}",
            "study.yaml:5: collective.sync: the analytic model needs barriers"},
           {broadcast + "include: study.yaml", "study.yaml:5: include: "},
           {broadcast + "---\nseed: 2", "study.yaml:6: a second document"},
           {broadcast + "seed: [1, 2]", "study.yaml:5: seed: is a list"},
           {"study: collective\ntopology: {name: torus, dims: [4]}\ncollective: {op: alltoall}",
            "study.yaml:3: collective.size: is missing"},
           {"topology: {name: torus, dims: [4]}",
            "study.yaml:1: study: is missing; give collective, cycles, deadlock, "},
           {"study: traffic\ntopology: torus", "study.yaml:2: topology.dims: is missing"},
           {"study: traffic\n\ttopology: torus", "is not valid YAML"},
           {"", "holds no settings"},
           {traffic + "router:\n  vcs: 1",
            "study.yaml:4: router.vcs: 1 is too few: dor on this 8x8 torus needs 2"},
           {traffic + "link: {bandwidth: 1GB/s}\ntraffic: {packet: 1}", "router.flit: 1B works"},
           {traffic + "faults: {links: [[0, 1]]}", "routing: dor sends from rank"},
           {traffic + "save: [schedule]", "study.yaml:3: save: a traffic study has no schedule"},
           {traffic + "sweep: {topology.dims: [[4096, 4096, 2]]}", "the limit is 2^24"},
           {traffic + "sweep: {topology.dims: [[1, 1, 1, 1, 1, 1, 1, 1, 1]]}",
            "study.yaml:3: topology.dims: has 9 sides"},
           {"study: collective\ntopology: {name: torus, dims: 100x100x100}\ncollective: {op: alltoall, "
            "algorithm: direct, size: 1}",
            "of memory"},
           {dragonfly + ", groups: 4}", "study.yaml:2: topology.groups: 4 is too many"},
           {"study: collective\ntopology: {name: dragonfly, a: 2, h: 1}\ncollective: {op: broadcast, size: "
            "1}\nsweep: {topology.p: [1, 2]}",
            "host.ports: defaults to 1"},
       }) {
    EXPECT_TRUE(contains(refusal(yaml), message));
  }
  EXPECT_TRUE(contains(refusal(broadcast, {"link.latency=5"}), "--set: link.latency: '5' has no unit"));
}

TEST(ScheduleFile, WhatIsSavedReadsBackToTheSameResult) {
  for (const char* settings :
       {"topology: {name: torus, dims: 2x4}\ncollective: {op: alltoall, algorithm: by-dimension, size: 100}",
        "topology: {name: torus, dims: 4x4}\ncollective: {op: alltoall, algorithm: direct, size: 100}",
        "topology: {name: dragonfly, p: 2, a: 1, h: 4, groups: 2}\ncollective: {op: allgather, algorithm: "
        "gfa2a, size: 1}"}) {
    const Scratch scratch;
    const std::string study = fmt::format("study: collective\n{}\nsave: [schedule]", settings);
    const Table built_in = scratch.run(study);
    const std::string saved = scratch.read("out/points/0/schedule.json");
    scratch.write("mine.json", saved);
    const Table read_back = scratch.run(
        study, {"collective.algorithm={name: file, path: " + (scratch.path() / "mine.json").string() + "}",
                "seed=2"});
    for (const char* name : {"status", "time_ns", "steps", "messages", "volume"})
      EXPECT_EQ(column(read_back, name), column(built_in, name));
    EXPECT_EQ(scratch.read("out/points/0/schedule.json"), saved);
  }
}

TEST(ScheduleFile, MalformedOnesAreRefusedByLine) {
  const Scratch scratch;
  const std::string head = "{\"format\": \"torfly-schedule/1\",\n\"op\": \"broadcast\", \"ranks\": 25,\n";
  for (const auto& [json, message] : std::vector<std::pair<std::string, std::string>>{
           {head + "\"steps\": [[\n{\"from\": 0, \"to\": -1, \"pieces\": []}]]}",
            "s.json:4: to: '-1' is not a whole number"},
           {head + "\"steps\": [[\n{\"from\": 0, \"to\": 1, \"peices\": []}]]}",
            "s.json:4: unknown key 'peices'; did you mean 'pieces'?"},
           {head + "\"steps\": [[{\"from\": 0, \"from\": 1}]]}", "s.json:3: from: is given twice"},
           {head + "\"steps\": [{\"from\": 0}]}", "s.json:3: steps: each step must be a list"},
           {head + "\"parts\": 0,\n\"steps\": []}", "s.json:3: parts: '0' is not a whole number from 1"},
           {head + "\"steps\": [\n[,]]}", "s.json:4: is not valid JSON"},
           {R"({"format": "torfly-schedule/1", "op": "broadcast", "ranks": 8, "steps": []})",
            "is a schedule for 8 ranks, but the study has 25"},
           {"[1, 2]", "is not a schedule"}}) {
    const std::string path = scratch.write("s.json", json).string();
    EXPECT_TRUE(
        contains(refusal(broadcast, {"collective.algorithm={name: file, path: " + path + "}"}), message));
  }
}

}  // namespace
}  // namespace torfly::test
