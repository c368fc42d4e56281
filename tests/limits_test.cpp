// Input past a limit is refused by name, within a cap on memory and processor time.
#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>

#include "sanitizer.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

using Refusals = std::vector<std::pair<std::string, std::string>>;

const std::string ring = "topology: {name: torus, dims: [4]}\n";
const std::string loads = "study: link-load\n";
const std::string broadcast = ring + "study: collective\ncollective: {op: broadcast, size: 1, algorithm: ";

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  all.reserve(text.size() * times);
  while (times-- > 0) all += text;
  return all;
}

class Limits : public testing::Test, protected Scratch {
 protected:
  void expect_refusal(const std::string& arguments, const std::string& message) const {
    const std::string command = fmt::format(
        "cd '{}' && {} && '{}' {} >/dev/null 2>stderr.txt", path().string(),
        caps_memory ? "ulimit -t 5 && ulimit -v 524288" : "ulimit -t 60", TORFLY_BINARY, arguments);
    const int status = std::system(command.c_str());
    EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 2) << message;
    EXPECT_TRUE(contains(read("stderr.txt"), message));
  }

  void expect_studies_refused(const Refusals& cases) const {
    for (const auto& [yaml, message] : cases) {
      write("s.yaml", yaml);
      expect_refusal("run s.yaml", message);
    }
  }

  /// The study reads the file `data`.
  void expect_files_refused(const std::string& yaml, const Refusals& cases) const {
    write("s.yaml", yaml);
    for (const auto& [content, message] : cases) {
      write("data", content);
      expect_refusal("run s.yaml", message);
    }
  }
};

const std::string matrix = loads + ring + "traffic: {pattern: {name: matrix, path: data}}";
const std::string edges = loads + "topology: {name: graph, path: data}";
const std::string map = loads + ring + "mapping: {name: file, path: data}";
const std::string nodes = loads + ring + "processors: {name: file, path: data}";
const std::string schedule = broadcast + "{name: file, path: data}}";
const std::string msccl =
    ring + "study: collective\ncollective: {op: allgather, size: 1, algorithm: {name: msccl, path: data}}";
const std::string goal = ring + "study: program\nprogram: {name: goal, path: data}";
const std::string trace = ring + "study: program\nprogram: {name: simgrid-trace, path: data}";

TEST_F(Limits, NetworksWhoseSizesWouldWrapAreRefused) {
  expect_studies_refused(
      {{loads + "topology: {name: torus, dims: 4096x4096x2}", "routers, and the limit is 2^24"},
       {loads + "topology: {name: torus, dims: 65536x65536}", "the limit is 2^24"},
       {loads + "topology: {name: mesh, dims: 256x256x256x256x256x256x256x256}", "the limit is 2^24"},
       {loads + "topology: {name: torus, dims: [4294967300]}", "is out of range"},
       {loads + "topology: {name: dragonfly, p: 4096, a: 4096, h: 4096}", "the limit is 2^24"},
       {loads + "topology: {name: dragonfly, p: 4096, a: 1024, h: 1}", "hosts, and the limit is 2^28"},
       {loads + "topology: {name: dragonfly, p: 1, a: 4096, h: 1, groups: 4096}",
        "ports, and the limit is 2^31"},
       {loads + "topology: {name: torus, dims: 256x256}\nhost: {ranks: 65536}", "2^28 ranks"},
       {loads + ring + "traffic: {pattern: {name: halo, dims: [4, 65536, 65536]}}", "dims"},
       {loads + ring + "mapping: {name: blocked, dims: [4, 65536, 65536], block: [1, 1, 1]}", "dims"},
       {ring + "study: program\nprogram: {name: ping-pong, size: 1}\nhost: {ranks: 65536}\nmpi: "
               "{virtual_processors: 65536}",
        "2^28 ranks"}});
}

TEST_F(Limits, NumbersThatDoNotFitAreRefused) {
  for (const char* number : {"inf", "-inf", "nan", ".inf", ".nan", "1e999", "18446744073709551617", "+-1"}) {
    write("s.yaml", broadcast + "binomial}");
    for (const char* key : {"seed", "collective.size", "faults.random_links", "faults.nodes"})
      expect_refusal(fmt::format("run s.yaml --set {}={}", key, number), key);
    expect_refusal(fmt::format("run s.yaml --set link.latency={}s", number), "link.latency");
  }
}

TEST_F(Limits, ASweepHasAtMostAMillionPoints) {
  std::string doubling = loads + ring + "sweep:\n";
  for (int axis = 0; axis < 64; ++axis) doubling += fmt::format("  k{}: [1, 2]\n", axis);
  expect_studies_refused(
      {{doubling, "a million points"},
       {loads + ring + "sweep: {seed: {from: 0, to: 1000000, step: 1}}", "a million points"},
       {loads + ring + "sweep: {seed: {from: 0, to: 1, step: 1e-300}}", "a million points"},
       {loads + ring + "sweep: {seed: {from: 1, to: 2, factor: 1.000000000001}}", "a million points"},
       {loads + ring + "sweep: {seed: {from: 0, to: 1e308, step: 1e-308}}", "never gets"},
       {loads + ring +
            "sweep: {host.ranks: {from: 1, to: 2000, step: 1}, seed: {from: 1, to: 999999, step: 1}}",
        "a million points"}});
}

TEST_F(Limits, YamlHasAtMost64MiBAnd64Levels) {
  std::string wide = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i)
    wide += fmt::format("a{0}: &a{0} [{1}]\n", i, repeated(fmt::format("*a{}, ", i - 1), 8));
  std::string deep = "a0: &a0 [x]\n";
  for (int i = 1; i < 70; ++i) deep += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  std::string many_keys;
  for (int i = 0; i < 5000; ++i) many_keys += fmt::format("k{}: 1\n", i);
  expect_studies_refused({{wide, "64 MiB"},
                          {deep, "64 levels"},
                          {"a: " + std::string(70, '[') + std::string(70, ']'), "64 levels"},
                          {std::string(10'000'000, '['), "64 levels"},
                          {repeated("- ", 100'000), "64 levels"},
                          {"sweep:\n  ? " + repeated("a.", 100'000) + "a\n  : [1]", "64 levels"},
                          {many_keys, "4096 keys"},
                          {"a: &a [*a]", "refers to what contains it"}});
  std::filesystem::resize_file(path() / "s.yaml", (64U << 20U) + 1);
  expect_refusal("run s.yaml", "the limit of 64 MiB");
}

TEST_F(Limits, APointThatNeedsMoreMemoryThanThereIsIsRefused) {
  expect_studies_refused(
      {{"study: collective\ntopology: {name: torus, dims: 100x100x100}\ncollective: {op: alltoall, "
        "algorithm: direct, size: 1}",
        "of memory"}});
  if (!caps_memory) return;
  for (const char* study :
       {"link-load", "placement", "traffic", "cycles", "interleaving\ninterleaving: {t: 3}",
        "collective\ncollective: {op: allgather, size: 1}", "program\nprogram: {name: halo, size: 1}"})
    expect_studies_refused(
        {{fmt::format("topology: {{name: torus, dims: 4096x4096}}\nstudy: {}", study), "of memory"}});
}

TEST_F(Limits, AFileThatWouldFillTheMemoryIsRefused) {
  if (!caps_memory) GTEST_SKIP() << "needs the cap on memory";
  const std::string rows = repeated("0,1,1\n", 3'000'000);
  for (const std::string& study : {matrix, edges, map, nodes})
    expect_files_refused(study, {{rows, "too large to read"}});
  expect_refusal("fit data", "too large to read");
  expect_studies_refused({{"a: [" + repeated("0,", 5'000'000) + "]", "too large to read"}});
}

TEST_F(Limits, HugeNumbersInFilesAreRefused) {
  expect_files_refused(edges, {{"0 1\n1 4294967296", "data:2: 4294967296 is not a node"},
                               {"0 1\n1 16777215", "has no edge at node 2"},
                               {"0 1\n1 inf", "data:2: column 2: 'inf' is not a number"}});
  expect_files_refused(matrix, {{"0,4294967297,1", "there is no rank 4294967297"},
                                {"0,1,1e308\n0,1,1e308", "is out of range"},
                                {"0,1,nan", "'nan' is not a number"}});
  expect_files_refused(
      map, {{"4294967296 0", "'4294967296' is no rank"}, {"0-4294967295", "there is no rank 4294967295"}});
  expect_files_refused(nodes, {{"4294967297", "is no node number"}});
  expect_files_refused(goal, {{"num_ranks 4294967295", "needs at least 4294967295 ranks"},
                              {"num_ranks 4294967297", "is not a number of ranks"},
                              {"num_ranks 1\nrank 0 {\ncalc inf\n}", "data:3: 'inf' is not a time"}});
  expect_files_refused(trace, {{"2147483647 init", "needs at least 2147483648 ranks"},
                               {"0 init\n0 send 4294967296 0 1", "data:2: '4294967296' is not"},
                               {"0 init\n0 send 0 0 1e30", "data:2: '1e30' is not a count"}});
  const std::string head = R"({"format": "torfly-schedule/1", "op": "broadcast", )";
  expect_files_refused(schedule,
                       {{head + R"("ranks": 4294967300, "steps": []})", "ranks: '4294967300' is not"},
                        {head + R"("ranks": 4, "parts": 18446744073709551616, "steps": []})", "parts:"},
                        {head + R"("ranks": 4, "steps": [[{"from": 0, "to": 4294967297, "pieces": []}]]})",
                         "to: '4294967297' is not"},
                        {head + R"("ranks": 1e999})", "is not valid JSON"},
                        {std::string(1'000'000, '['), "nested more deeply"}});
}

TEST_F(Limits, EndlessAndWrongFilesAreRefused) {
  expect_refusal("run /dev/zero", "the limit of 64 MiB");
  for (const std::string command : {"fit", "import"})
    expect_refusal(command + " /dev/zero", "is not plain text");
  for (const std::string command : {"run", "fit", "import"}) {
    expect_refusal(command + " .", "Is a directory");
    expect_refusal(fmt::format("{} '{}'", command, TORFLY_BINARY), TORFLY_BINARY);
  }
  for (const std::string& study : {matrix, edges, map, nodes, schedule, msccl, goal, trace}) {
    expect_files_refused(study, {{std::string("\x1f\x8b\x08\0\0\xff", 6), "data"}, {"", "data"}});
    for (const char* target : {".", "/dev/zero"}) {
      std::filesystem::remove(path() / "data");
      std::filesystem::create_symlink(target, path() / "data");
      expect_refusal("run s.yaml", "there is no file data");
    }
    std::filesystem::remove(path() / "data");
  }
}

TEST_F(Limits, IncludesThatLoopOrMultiplyAreRefused) {
  write("other.yaml", "include: s.yaml");
  for (int i = 0; i < 40; ++i)
    write(fmt::format("{}.yaml", i), fmt::format("include: [{0}.yaml, {0}.yaml]", i + 1));
  write("40.yaml", "seed: 1");
  expect_studies_refused(
      {{"include: other.yaml", "would include itself"}, {"include: 0.yaml", "at most 256 files"}});
}

}  // namespace
}  // namespace torfly::test
