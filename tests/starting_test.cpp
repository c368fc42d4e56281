// What a new user meets first: starter studies, machines by name and the manual page.
#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "study/shipped_machines.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

const std::string broadcast =
    "study: collective\nmodel: analytic\ncollective: {op: broadcast, algorithm: binomial, size: 1KiB}\n";

TEST(Starting, EveryKindHasAStarterThatRunsCleanly) {
  const Scratch scratch;
  for (const auto& [kind, description] : catalog().at("study")) {
    const std::string starter = scratch.torfly("new " + kind).out;
    EXPECT_TRUE(contains(starter, "\nstudy: " + kind + "\n"));
    scratch.write("study.yaml", starter);
    const Scratch::Outcome outcome = scratch.torfly("run study.yaml --no-plots --out " + kind);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_FALSE(contains(outcome.err, "Note:") || contains(outcome.out, "skipped")) << kind << outcome.err;
  }
  const Scratch::Outcome unknown = scratch.torfly("new trafic");
  EXPECT_EQ(unknown.status, 2);
  EXPECT_TRUE(contains(unknown.err, "did you mean 'traffic'"));
}

TEST(Starting, AMachineIsFoundByNameUnlessAFileHasThatName) {
  const Scratch scratch;
  // A binomial tree takes log2 N steps, and the midplane has 512 nodes.
  for (const char* name : {"bluegene-l", "BlueGene_L", "[tpu-v4, bluegene-l]"})
    EXPECT_EQ(value(scratch.run(broadcast + "include: " + name), 0, "steps"), 9) << name;
  scratch.write("bluegene-l", "topology: {name: torus, dims: [4]}");
  EXPECT_EQ(value(scratch.run(broadcast + "include: bluegene-l"), 0, "steps"), 2);
}

TEST(Starting, AnUnknownMachineListsTheKnownOnes) {
  const Scratch scratch;
  scratch.write("s.yaml", broadcast + "include: slingshoot");
  const Scratch::Outcome outcome = scratch.torfly("check s.yaml");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.err, "s.yaml:4: include: there is no file slingshoot"));
  EXPECT_TRUE(contains(outcome.err, "did you mean 'slingshot'? Use bluegene-l, bluegene-q"));
  EXPECT_TRUE(contains(scratch.torfly("list machines tpu-v4").out, "bandwidth: 50GB/s"));
}

TEST(Starting, EveryFigureOfAMachineHasItsOriginBesideIt) {
  EXPECT_GE(shipped_machines().size(), 5U);
  for (const auto& [name, file] : shipped_machines()) {
    for (const std::string& line : split(read_file(file), '\n'))
      EXPECT_TRUE(line.empty() || line.ends_with(':') || contains(line, "# ")) << name << ": " << line;
  }
}

TEST(Starting, TheManualPageHasEveryOptionOfTheHelp) {
  const Scratch scratch;
  std::string page = scratch.torfly("--manual").out;
  std::erase(page, '\\');
  for (const char* part :
       {".TH TORFLY 1", "torfly run STUDY\n", "torfly list [KIND] [NAME]\n", "torfly fit FILE\n"})
    EXPECT_TRUE(contains(page, part));
  int options = 0;
  for (const std::string command : {"run", "plot", "fit"}) {
    for (const std::string& word : split(scratch.torfly(command + " --help").out, ' ')) {
      if (!word.starts_with("--")) continue;
      EXPECT_TRUE(contains(page, word.substr(0, word.find_first_of(";:,\n"))));
      ++options;
    }
  }
  EXPECT_GE(options, 20);
}

}  // namespace
}  // namespace torfly::test
