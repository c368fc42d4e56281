#include <fmt/format.h>

#include <algorithm>

#include "path_oracle.hpp"
#include "refusal.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

/// Inside a property: a random tree with further edges, some of them parallel.
Machine pick_graph() {
  std::vector<std::uint32_t> nodes(pick(2, 16));
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    nodes[i] = i;
    std::swap(nodes[i], nodes[pick(0, i)]);
  }
  const auto count = static_cast<std::uint32_t>(nodes.size());
  std::vector<std::string> edges;
  for (std::uint32_t i = 1, end = count + pick(0, count); i < end; ++i) {
    const std::uint32_t later = i < count ? i : pick(1, count - 1);
    edges.push_back(fmt::format("[{}, {}]", nodes[later], nodes[pick(0, later - 1)]));
  }
  return machine_of(fmt::format("topology: {{name: graph, edges: [{}]}}", fmt::join(edges, ", ")));
}

std::string study_of_file(const Scratch& scratch, const std::string& content, const std::string& more) {
  return fmt::format("study: link-load\ntopology: {{name: graph, path: {}, {}}}",
                     scratch.write("edges.txt", content).string(), more);
}

TEST(Graph, CablesDistancesAndTheFarthestPairMatchBruteForce) {
  check_property(100, [] {
    const Machine machine = pick_graph();
    const Topology& graph = *machine.topology;
    expect_cables_and_distances(graph);
    const PathOracle oracle(graph);
    std::vector<std::uint32_t> farthest(graph.router_count());
    for (const RouterId from : Each<RouterId>{graph.router_count()}) {
      for (const RouterId to : Each<RouterId>{graph.router_count()}) {
        const RouterId any{pick(0, graph.router_count() - 1)};
        EXPECT_EQ(graph.distance(any, to), oracle.distance(any, to));
        farthest[raw(from)] = std::max(farthest[raw(from)], oracle.distance(from, to));
      }
    }
    EXPECT_EQ(farthest[raw(graph.outermost_routers().at(0))], std::ranges::max(farthest));
    for (const Cut& inside : graph.cuts()) {
      bool crossed = false;
      graph.for_each_link(
          [&](const Link& link) { crossed = crossed || inside(link.from) != inside(link.to); });
      EXPECT_TRUE(crossed);
    }
  });
}

TEST(Graph, NeitherItsRoutingNorArbitraryRoutesCanDeadlock) {
  check_property(100, [] {
    const Machine machine = pick_graph();
    expect_all_shortest_paths(machine);
    expect_safe_classes(*machine.topology);
  });
}

TEST(Graph, BoundFindsTheBridgeOfABarbell) {
  const Table table =
      run("study: link-load\ntopology: {name: graph, p: 2, edges: [[0, 2], [2, 4], [4, 0], [1, 3], [3, 5], "
          "[5, 1], [4, 3]]}");
  EXPECT_EQ(value(table, 0, "max_load"), 6 * 6);
  EXPECT_EQ(value(table, 0, "bound"), 6 * 6);
}

TEST(Graph, ATorusAsAnEdgeListHasTheTorusLoads) {
  const std::string torus = "topology: {name: torus, dims: 4x6x2}\nrouting: minimal";
  std::string lines;
  machine_of(torus).topology->for_each_link(
      [&](const Link& link) { lines += fmt::format("{} {}\n", raw(link.from), raw(link.to)); });
  const Table expected = run("study: link-load\n" + torus);
  const Table table = run(study_of_file(Scratch(), lines, "both_ways: one-cable"));
  for (const char* column : {"max_load", "mean_load", "total_load", "bound"})
    EXPECT_NEAR(value(table, 0, column), value(expected, 0, column), 1e-9) << column;
}

TEST(Graph, ReadsListsAsToolsWriteThem) {
  for (const auto& [content, more] : std::vector<std::pair<std::string, std::string>>{
           {"0 1 {}\n1 2 {}\n2 3 {}\n", ""},
           {"# a line\r\n0\t1\t1.0\r\n2\t1\t1.0\r\n2\t3\t1.0\r\n", ""},
           {",source,target\n0,0,1\n1,1,2\n2,2,3\n", ""},
           {"Weight;Target;Source\n5;0;1\n7;1;2\n2,5;2;3\n", "extra_columns: ignore"},
           {"0 1 {'weight': 2}\n1 2 {}\n2 3 {'a': 1, 'b': 2}\n", "extra_columns: ignore"},
           {"1,2\n2,3\n3,4\n", "numbered_from: 1"},
           {"0 1\n1 0\n1 2\n2 1\n2 3\n", "both_ways: one-cable"}}) {
    const Table table = run(study_of_file(Scratch(), content, more));
    EXPECT_EQ(value(table, 0, "max_load"), 4) << content;
    EXPECT_EQ(value(table, 0, "total_load"), 20) << content;
  }
  EXPECT_EQ(value(run(study_of_file(Scratch(), "0 1\n0 1\n", "")), 0, "max_load"), 0.5);
  EXPECT_EQ(value(run(study_of_file(Scratch(), "0 1\n1 0\n", "both_ways: two-cables")), 0, "max_load"), 0.5);
}

TEST(Graph, RefusesWhatItWouldHaveToGuess) {
  for (const auto& [content, message] : std::vector<std::pair<std::string, std::string>>{
           {"0 1\n1 0\n1 2\n2 1\n", "lists 2 of its 2 pairs in both directions"},
           {"1 2\n2 3\n", "add numbered_from: 1"},
           {"0 1\n1 1\n", "edges.txt:2: joins node 1 to itself"},
           {"0 1 1\n1 2 4\n", "edges.txt:2: has a weight or label in column 3"},
           {"0 1 {'weight': 2}\n", "has attributes"},
           {"0 1\n1 3\n", "has no edge at node 2"},
           {"0 1\n1 2.5\n", "2.5 is not a node"},
           {"0 1\n1 1e12\n", "is not a node"},
           {"0\n1\n", "has one value"},
           {"0,1 {}\n {}\n1,2 {}\n", "edges.txt:2: has 1 values, but line 1 has 2"},
           {"0,1\n#REF!,2\n1,2\n", "edges.txt:2: column 1: '#REF!' is not a number"},
           {"0 1\n2 3\n", "graph is split into 2 parts: node 0 cannot reach node 2"}}) {
    EXPECT_TRUE(contains(refusal(study_of_file(Scratch(), content, "")), message));
  }
  EXPECT_TRUE(contains(refusal("study: link-load\ntopology: graph"), "topology.edges: is missing"));
  EXPECT_TRUE(contains(refusal("study: link-load\ntopology: {name: graph, edges: []}"), "is empty"));
}

TEST(Graph, LonePacketsTakeTheirFormulasTime) {
  // Every packet of bit-complement on this square goes two links.
  const Table table =
      run("study: traffic\ntopology: {name: graph, edges: [[0, 1], [0, 2], [1, 3], [2, 3]]}\n"
          "traffic: {pattern: bit-complement, load: 0.001}");
  EXPECT_NEAR(value(table, 0, "latency_cycles"), (5 * 2) + 8 + 6, 0.1);
}

}  // namespace
}  // namespace torfly::test
