// Every format that is read a line at a time gives the same result however its file was saved.
#include "core/text.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

struct Format {
  /// It reads the file `data`.
  std::string study;
  std::string clean;
  std::string column;
  double expected;
  /// Other ways to write the same.
  std::vector<std::string> typed;
};

/// With a byte-order mark, blank rows, no end to the last line, and the line ends taken in turn.
std::string saved_with(const std::string& text, const std::vector<std::string>& line_ends) {
  std::string saved = "\xEF\xBB\xBF";
  std::size_t count = 0;
  for (const std::string& line : split(text, '\n')) {
    if (count > 0) saved += line_ends[count % line_ends.size()] + (count == 2 ? line_ends[0] : "");
    saved += line;
    ++count;
  }
  return saved;
}

void expect_same_result(const Format& format) {
  std::vector<std::string> texts = format.typed;
  texts.insert(texts.end(),
               {format.clean, saved_with(format.clean, {"\r\n"}), saved_with(format.clean, {"\r"}),
                saved_with(format.clean, {"\n", "\r", "\r\n"})});
  for (const std::string& text : texts) {
    const Scratch scratch;
    scratch.write("data", text);
    EXPECT_DOUBLE_EQ(value(scratch.run(format.study), 0, format.column), format.expected) << text;
  }
}

const std::string line = "topology: {name: mesh, dims: [12]}\n";

TEST(SavedFiles, Matrix) {
  expect_same_result({line + "study: link-load\ntraffic: {pattern: {name: matrix, path: data}}",
                      "0,10,1.5\n1,2,10\n3,2,1",
                      "total_load",
                      (10 * 1.5) + 10 + 1,
                      {"0,010,1.5\n01,02,010\n3,2,1", "Traffic of run 7\n0 10 1.5\n1 2 10\n3 2 1",
                       "Amount;From;To\n(MB);-;-\n1,5;0;10\n10;1;2\n1;3;2"}});
}

TEST(SavedFiles, EdgeList) {
  // On a line of 4, the 12 ordered pairs are 20 hops apart in all.
  expect_same_result(
      {"study: link-load\ntopology: {name: graph, path: data}",
       "0 1\n1 2\n2 3",
       "total_load",
       20,
       {"A line of 4 nodes\n0 1\n1 2\n2 3", "Weight,Source,Target\n-,-,-\n1,0,1\n1,1,2\n1,2,3"}});
}

TEST(SavedFiles, ListOfNodes) {
  expect_same_result(
      {"study: link-load\ntopology: {name: mesh, dims: 2x12}\nprocessors: {name: file, path: data}",
       "x,y\n0,0\n1,10",
       "total_load",
       2 * 11,
       {"Y;X\n-;-\n0;0\n010;1"}});
}

TEST(SavedFiles, MapFile) {
  expect_same_result({line + "study: link-load\nmapping: {name: file, path: data}",
                      "0 0\n10 0\n4 0",
                      "total_load",
                      2 * (10 + 4 + 6),
                      {"X,T\n-,-\n0,0\n010,0\n4,0"}});
}

/// Start-up, one hop, and 160 B at 16 GB/s.
constexpr double one_message = 1000 + 11 + 10;

TEST(SavedFiles, Goal) {
  expect_same_result(
      {line + "study: program\nprogram: {name: goal, path: data}",
       "num_ranks 2\nrank 0 {\nsend 0160b to 1 tag 010\n}\nrank 1 {\nrecv 160b from 0 tag 10\n}", "time_ns",
       one_message});
}

TEST(SavedFiles, SimGridTrace) {
  expect_same_result({line + "study: program\nprogram: {name: simgrid-trace, path: data}",
                      "0 init\n0 send 1 010 0160\n1 recv 0 10 160", "time_ns", one_message});
}

TEST(SavedFiles, Measurements) {
  const Scratch scratch;
  const auto fitted = [&](const std::string& text) {
    scratch.write("data", text);
    return scratch.torfly("fit data --json --one-way").out;
  };
  const std::string clean = "bytes,latency (us)\n10,2\n20,3\n40,5\n80,9";
  const std::string expected = fitted(clean);
  EXPECT_TRUE(contains(expected, "\"to_bytes\""));
  EXPECT_EQ(fitted(saved_with(clean, {"\n", "\r", "\r\n"})), expected);
  EXPECT_EQ(fitted("Size;Latency\n(bytes);(us)\n010;2,0\n20;3\n40;5\n80;9"), expected);
}

}  // namespace
}  // namespace torfly::test
