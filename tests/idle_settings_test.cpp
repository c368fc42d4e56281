// A setting is pointed out exactly when changing it changes no result.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "study/document.hpp"
#include "study/study_keys.hpp"
#include "support.hpp"
#include "torfly/study.hpp"

namespace torfly::test {
namespace {

/// For each key, a setting to try.
std::map<std::string, std::string> other_values() {
  std::map<std::string, std::string> values;
  for (const std::string& setting :
       split("routing=valiant;routing.ties=plus;model=flit;link.bandwidth=8GB/s;link.latency=9ns;"
             "link.global.bandwidth=4GB/s;link.global.latency=30ns;router.flit=32B;router.delay=8ns;"
             "router.setup=4ns;router.vcs=6;router.buffer=2;router.switching=cut-through;"
             "router.flow_control=safe-buffers;router.speedup=3;router.credit_delay=20ns;"
             "router.allow_deadlock=true;host.startup=30ns;host.regimes=[{startup: 70ns}];host.latency=5ns;"
             "host.ports=2;host.ranks=2;host.packet=32B;host.overhead=50ns;host.copy_bandwidth=1MB/s;"
             "faults.nodes=[3];faults.links=[[0, 1]];faults.random_nodes=1;faults.random_links=1;"
             "faults.slow_links=[[0, 1]];faults.random_slow_links=8;faults.slowdown=5;"
             "processors={name: contiguous, count: 3};resources={name: list, nodes: [1]};mapping=random;"
             "placement.link_failure=true;spares.failed=[2];spares.random_failed=1;interleaving.t=3;"
             "collective.op=alltoall;collective.algorithm=direct;collective.size=3KiB;collective.root=3;"
             "collective.to=cartesian;collective.sync=none;traffic.pattern=hotspot;traffic.load=0.15;"
             "traffic.packet=3;traffic.warmup=70;traffic.cycles=300;traffic.windows=short;"
             "program={name: ping-pong, size: 1};mpi.eager_limit=1B;mpi.progress=in-calls;"
             "mpi.virtual_processors=2;io.load=0.1;io.request=2;io.reply=3;io.service=9ns;io.target=striped;"
             "io.priority=true;io.failed=[0];io.random_failed=1",
             ';'))
    values[setting.substr(0, setting.find('='))] = setting;
  for (const Parameter& key : study_keys()) {
    if (lies_within(key.name, "mpi.algorithms")) values[key.name] = key.name + "=direct";
  }
  return values;
}

struct Case {
  std::string name;
  std::string yaml;
  /// Keys that the study reads, although that other value happens to give the same rows.
  std::string coincidences;
};

std::ostream& operator<<(std::ostream& out, const Case& study) {
  return out << study.name;
}

Table measured(const Study& study) {
  const Scratch scratch;
  Table table = study.run({.out = scratch.path()}).table;
  for (const char* echo : {"ports", "vcs", "buffer"}) {
    if (const auto column = table.find_column(echo)) table.rows.at(0).at(*column).clear();
  }
  return table;
}

bool mentions(const std::vector<std::string>& remarks, const std::string& key) {
  return std::ranges::any_of(remarks, [&](const std::string& remark) {
    const std::size_t end = remark.find(" has no effect");
    const std::size_t begin = remark.rfind(' ', end - 1) + 1;
    return lies_within(key, remark.substr(begin, end - begin));
  });
}

class EachKey : public testing::TestWithParam<Case> {};

TEST_P(EachKey, ChangesAResultOrIsPointedOut) {
  const Scratch scratch;
  const std::filesystem::path file = scratch.write("study.yaml", GetParam().yaml);
  const Study plain(file);
  EXPECT_EQ(plain.remarks(), std::vector<std::string>{});
  const Table before = measured(plain);
  std::vector<std::string> pointed_out;
  std::set<std::string> silent;
  for (const auto& [key, setting] : other_values()) {
    try {
      const Study changed(file, {setting});
      if (mentions(changed.remarks(), key)) {
        pointed_out.push_back(setting);
      } else if (measured(changed).rows == before.rows) {
        silent.insert(key);
      }
    } catch (const InputError&) {
      continue;  // A refusal is not silent.
    }
  }
  EXPECT_EQ(fmt::format("{}", fmt::join(silent, " ")), GetParam().coincidences);
  for (const std::string& setting : pointed_out)
    EXPECT_EQ(measured(Study(file, {setting})).rows, before.rows) << setting;
}

const std::string torus = "topology: {name: torus, dims: 4x4}\n";
const std::string odd_torus = "topology: {name: torus, dims: 3x5}\n";
const std::string dragonfly = "topology: {name: dragonfly, p: 2, a: 2, h: 1}\n";
const std::string short_traffic = "study: traffic\ntraffic: {load: 0.4, warmup: 50, cycles: 200}\n";

INSTANTIATE_TEST_SUITE_P(
    Studies, EachKey,
    testing::Values(
        Case{"analytic",
             torus + "study: collective\nmodel: analytic\ncollective: {op: broadcast, algorithm: binomial, "
                     "size: 1KiB}",
             "router.flit routing.ties"},
        Case{"flow",
             odd_torus + "study: collective\ncollective: {op: allgather, algorithm: bruck, size: 1KiB}",
             "router.flit"},
        Case{"flit",
             dragonfly +
                 "study: collective\nmodel: flit\ncollective: {op: allgather, algorithm: bruck, size: 64B}",
             "model router.allow_deadlock"},
        Case{"traffic", torus + short_traffic, "host.ranks model router.allow_deadlock"},
        Case{"io", dragonfly + short_traffic + "resources: {name: list, nodes: [0, 4]}\nio: {load: 0.05}",
             "model router.allow_deadlock"},
        Case{"link_load", dragonfly + "study: link-load\ntraffic: {pattern: permutation}"},
        Case{"processors", torus + "study: placement\nprocessors: {name: contiguous, count: 7}"},
        Case{"resources", torus + "study: placement\nresources: {name: list, nodes: [0, 5]}",
             "faults.links faults.random_links"},
        Case{"deadlock", torus + "study: deadlock", "router.switching router.vcs"},
        Case{"cycles", torus + "study: cycles"},
        Case{"interleaving", torus + "study: interleaving\ninterleaving: {t: 2}", "processors resources"},
        Case{"program",
             "topology: {name: mesh, dims: [5]}\nstudy: program\nprogram: {name: collective, op: allgather, "
             "size: 1KiB, iterations: 1}",
             "host.copy_bandwidth host.ports mpi.progress router.flit"}));

TEST(IdleSettings, EveryDeclaredKeyIsTried) {
  const std::map<std::string, std::string> tried = other_values();
  const std::set<std::string> never_idle{"study", "topology", "jobs", "save", "plot", "seed", "version"};
  for (const Parameter& key : study_keys())
    EXPECT_TRUE(tried.contains(key.name) || never_idle.contains(split(key.name, '.').front())) << key.name;
}

std::string remarks_on(const std::string& yaml) {
  const Scratch scratch;
  scratch.write("machine.yaml", "router: {vcs: 4}\nlink: {global: {latency: 1us}}\nmpi: {eager_limit: 1KiB}");
  return fmt::format("{}", fmt::join(Study(scratch.write("s.yaml", yaml)).remarks(), "\n"));
}

const std::string allgather =
    torus + "study: collective\ncollective: {op: allgather, algorithm: ring, size: 64B}\n";

TEST(IdleSettings, RunAndCheckNameEachOnceWithItsLine) {
  const Scratch scratch;
  scratch.write("s.yaml", allgather + "sweep: {router.vcs: [2, 4]}");
  for (const char* command : {"check s.yaml", "run s.yaml --no-plots --out out"}) {
    const std::string err = scratch.torfly(command).err;
    EXPECT_TRUE(contains(err, "Note: s.yaml:4: router.vcs has no effect outside the flit model\n"));
    EXPECT_EQ(err.find("no effect"), err.rfind("no effect"));
  }
  EXPECT_EQ(scratch.torfly("check out/study.resolved.yaml").err, "");
}

TEST(IdleSettings, NoneIsOfAnIncludedFileOrReadByAnyPointOrJob) {
  EXPECT_EQ(remarks_on(allgather + "include: machine.yaml"), "");
  EXPECT_EQ(remarks_on(allgather + "router: {vcs: 4}\nsweep: {model: [flow, flit]}"), "");
  EXPECT_EQ(remarks_on(allgather + "routing: {ties: plus}\nsweep: {topology.dims: [3x3, 3x4]}"), "");
  EXPECT_EQ(remarks_on(allgather +
                       "mapping: {name: blocked, block: 2x2}\ntraffic: {pattern: {name: halo, dims: 2x8}}"),
            "");
  const std::string jobs = torus +
                           "study: jobs\nhost: {packet: 32B}\nprocessors: {name: contiguous, count: 4}\n"
                           "jobs: [{traffic: {load: 0.1}}, {name: b, collective: {op: allgather, size: 64B";
  EXPECT_EQ(remarks_on(jobs + "}}]"), "");
  EXPECT_TRUE(contains(remarks_on(jobs + ", root: 1}}]"), "jobs.b.collective.root has no effect"));
}

TEST(IdleSettings, ParametersThatOthersSwitchOffArePointedOut) {
  const std::string program = torus + "study: program\nprogram: {size: 64B, ";
  const std::string collective = torus + "study: collective\nmodel: analytic\ncollective: {size: 1KiB, ";
  for (const auto& [yaml, key, one, other] : std::vector<std::array<std::string, 4>>{
           {collective + "op: barrier}", "collective.size", "1", "9"},
           {collective + "op: alltoall, algorithm: by-dimension}", "collective.algorithm.strands", "1", "2"},
           {collective + "op: allgather, algorithm: swing}", "collective.algorithm.phases", "1", "2"},
           {torus + "study: link-load", "topology.cables", "1", "2"},
           {program + "name: collective, op: allreduce}", "program.root", "1", "2"},
           {program + "name: collective, op: barrier}", "program.size", "1", "9000"},
           {program + "name: halo, compute: 1us, overlap: false}", "program.boundary", "0", "0.5"},
           {program + "name: virtual-stencil, balance_every: 0}", "program.planning", "1us", "9us"}}) {
    const Scratch scratch;
    const Study study(scratch.write("s.yaml", yaml), {fmt::format("{}={}", key, one)});
    EXPECT_TRUE(mentions(study.remarks(), key)) << key;
    Table table = run(yaml, {fmt::format("{}={}", key, other)});
    const char* result = table.find_column("time_ns") ? "time_ns" : "max_load";
    EXPECT_EQ(measured(study).cell(0, result), table.cell(0, result)) << key;
  }
}

TEST(IdleSettings, ASweptKeyIsNamedBesideSaturatedAndSkippedPoints) {
  const Scratch scratch;
  const Study study(scratch.write("s.yaml", torus + short_traffic +
                                                "sweep: {router.allow_deadlock: [false, true], traffic.load: "
                                                "[0.1, 2], traffic.pattern: [uniform, next-group]}"));
  EXPECT_EQ(study.run({.out = scratch.path() / "out"}).remarks,
            std::vector<std::string>{"the swept key router.allow_deadlock has no effect on any result"});
}

}  // namespace
}  // namespace torfly::test
