#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/link_load.hpp"
#include "path_oracle.hpp"
#include "refusal.hpp"
#include "support.hpp"
#include "torfly/grid.hpp"

namespace torfly::test {
namespace {

using Numbers = std::vector<std::uint32_t>;

std::string twisted(const std::string& dims) {
  return "topology: {name: torus, dims: " + dims + ", twist: true}\n";
}

struct Twist {
  Numbers sides;
  std::vector<Numbers> shifts;

  std::string yaml() const {
    std::vector<std::string> rows;
    rows.reserve(shifts.size());
    for (const Numbers& shift : shifts) rows.push_back(fmt::format("[{}]", fmt::join(shift, ", ")));
    return fmt::format("topology: {{name: torus, dims: [{}], shifts: [{}]}}\n", fmt::join(sides, ", "),
                       fmt::join(rows, ", "));
  }

  Numbers one_up(Numbers position, std::size_t dimension) const {
    if (++position[dimension] < sides[dimension]) return position;
    for (std::size_t i = 0; i < sides.size(); ++i)
      position[i] = (position[i] + shifts[dimension][i]) % sides[i];
    return position;
  }
};

/// Inside a property: some dimensions shift the others, and at least one shift is not 0.
Twist pick_twist() {
  const std::uint32_t dimensions = pick(2, 3);
  Twist twist{Numbers(dimensions), std::vector(dimensions, Numbers(dimensions))};
  for (std::uint32_t& side : twist.sides) side = pick(2, dimensions == 2 ? 7 : 4);
  const std::uint32_t shifting = pick(1, (1U << dimensions) - 2);
  const auto shifts = [&](std::uint32_t dimension) { return ((shifting >> dimension) & 1U) != 0; };
  std::uint32_t least = 1;
  for (std::uint32_t i = 0; i < dimensions; ++i) {
    for (std::uint32_t j = 0; j < dimensions; ++j) {
      if (shifts(i) && !shifts(j)) twist.shifts[i][j] = pick(std::exchange(least, 0), twist.sides[j] - 1);
    }
  }
  return twist;
}

TEST(TwistedTorus, IsWiredAsItsShiftsSayAndKnowsItsDistances) {
  check_property(40, [] {
    const Twist twist = pick_twist();
    SCOPED_TRACE(twist.yaml());
    const Machine machine = machine_of(twist.yaml());
    const Topology& torus = *machine.topology;
    const Grid& grid = *torus.coordinate_grid();
    torus.for_each_link([&](const Link& link) {
      if (Grid::direction_of(link.port) == Direction::minus) return;
      EXPECT_EQ(grid.coordinates(link.to),
                twist.one_up(grid.coordinates(link.from), Grid::dimension_of(link.port)));
    });
    expect_cables_and_distances(torus);
  });
}

TEST(TwistedTorus, TakesAllShortestPathsAndNoRoutesCanDeadlock) {
  check_property(12, [] {
    const Machine machine = machine_of(pick_twist().yaml());
    expect_all_shortest_paths(machine);
    expect_safe_classes(*machine.topology);
  });
}

TEST(TwistedTorus, LowersTheLargestAllToAllLoadWhateverTheOrderOfItsSides) {
  const Table table = run(
      "study: link-load\ntopology: torus\nrouting: shortest-path\n"
      "sweep: {topology.dims: [4x4x8, 4x8x4, 8x4x4, 4x8x8, 8x4x8, 8x1x8x4], topology.twist: [false, true]}");
  for (std::size_t shape = 0; shape < 6; ++shape) {
    EXPECT_NEAR(value(table, 2 * shape, "max_load"), shape < 3 ? 128 : 256, 1e-6);
    for (const char* column : {"max_load", "bound"})
      EXPECT_NEAR(value(table, (2 * shape) + 1, column), shape < 3 ? 220.0 / 3 : 184, 1e-6);
  }
}

TEST(TwistedTorus, HasTheDiameterOfItsKind) {
  // k in two dimensions, and 3k/2 in three.
  for (const auto& [dims, diameter] : {std::pair{"5x10", 5U}, {"16x8", 8U}, {"4x4x8", 6U}, {"12x6x12", 9U}}) {
    const Machine machine = machine_of(twisted(dims));
    std::uint32_t farthest = 0;
    for (const RouterId to : Each<RouterId>{machine.topology->router_count()})
      farthest = std::max(farthest, machine.topology->distance(RouterId{7}, to));
    EXPECT_EQ(farthest, diameter) << dims;
  }
}

TEST(TwistedTorus, LoadsRespectTheirBound) {
  check_property(40, [] {
    const std::string yaml = pick_twist().yaml() + "routing: " + pick({"minimal", "valiant", "up-down"});
    const Scenario scenario = scenario_of(
        yaml + "\ntraffic: {pattern: " + pick({"all-to-all", "tornado", "halo", "neighbor", "permutation"}) +
        "}");
    const Pattern pattern = pattern_of(scenario);
    const LinkLoads loads = link_loads(scenario.machine, pattern);
    EXPECT_LE(loads.bound, loads.max + 1e-9) << yaml;
    EXPECT_EQ(loads.by_link, link_loads(scenario.machine, {pattern.demands}).by_link) << yaml;
  });
}

TEST(TwistedTorus, RunsCollectivesInEveryModel) {
  const Table table = run(
      "study: collective\ncollective: {op: allreduce, size: 16KiB}\n" + twisted("4x4x8") +
      "sweep: {collective.algorithm: [ring, rabenseifner, breadth-first], model: [analytic, flow, flit]}");
  for (std::size_t row = 0; row < 9; ++row)
    EXPECT_GE(value(table, row, "time_ns"), value(table, row, "bound_ns")) << table.cell(row, "note");
  EXPECT_EQ(value(table, 0, "steps"), 2 * 127);
  EXPECT_EQ(value(table, 6, "steps"), 2 * 6);
}

TEST(TwistedTorus, SurvivesOverload) {
  const Table table =
      run("study: traffic\nrouter: {buffer: 2}\ntraffic: {load: 1, warmup: 500, cycles: 3000}\n" +
          twisted("3x3x6") + "sweep: {routing: [minimal, valiant, up-down]}");
  for (std::size_t row = 0; row < 3; ++row) EXPECT_EQ(table.cell(row, "status"), "saturated");
}

TEST(TwistedTorus, NamesNodesByCoordinates) {
  const Scratch scratch;
  scratch.run("study: link-load\nrouting: shortest-path\nsave: [nodes, links]\n" + twisted("3x6") +
              "faults: {links: [[[2, 0], [0, 3]]]}\nprocessors: {name: list, nodes: [[0, 1], [2, 5]]}");
  const Table nodes = scratch.table("out/points/0/nodes.csv");
  EXPECT_EQ(nodes.cell(17, "coordinates"), "2 5");
  EXPECT_EQ(nodes.cell(17, "first_rank"), "1");
  EXPECT_EQ(scratch.table("out/points/0/links.csv").rows.size(), (4U * 18) - 2);

  const std::string map = fmt::format("mapping: {{name: file, path: {}}}\n",
                                      scratch.write("ranks.map", "2 5 0\n1 1 0\n").string());
  EXPECT_EQ(machine_of(twisted("3x6") + map).router_of(Rank{1}), RouterId{7});
  EXPECT_TRUE(contains(refusal("study: link-load\nfaults: {nodes: [[1, 1]]}\n" + twisted("3x6") + map),
                       "node 7 (1,1) has failed"));
}

TEST(TwistedTorus, WithoutAShiftIsAPlainOne) {
  for (const char* keys : {"twist: false, shifts: [[0, 4], [0, 0]]", "shifts: [[0, 0], [0, 0]]"})
    EXPECT_EQ(machine_of(fmt::format("topology: {{name: torus, dims: 4x8, {}}}", keys)).topology->name(),
              "4x8 torus");
}

TEST(TwistedTorus, RefusesWhatDoesNotFit) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"dims: 4x4x4, twist: true}", "study.yaml:2: topology: torus has no standard twist for 4x4x4"},
           {"dims: 2x4x8, twist: true}", "no standard twist"},
           {"dims: 1x2, twist: true}", "no standard twist"},
           {"dims: 2x4, cables: 1, twist: true}", "no wraparound link to twist along x"},
           {"dims: 4x8, shifts: [0, 4]}", "a list for each side of 4x8"},
           {"dims: 4x8, shifts: [[0, 8], [0, 0]]}", "a number below each side"},
           {"dims: 4x8, shifts: [[0, 4], [2, 0]]}", "cannot have x both shift and be shifted"},
           {"dims: 4x8, shifts: [[0, 0], [0, 1]]}", "cannot have y both"},
           {"dims: 4x8, twist: true}\nrouting: dor",
            "dor needs a torus or mesh without a twist, not this 4x8 twisted torus"},
           {"dims: 4x8, twist: true}\nfaults: {links: [[[3, 0], [0, 0]]]}", "no cable joins"}}) {
    EXPECT_TRUE(contains(refusal("study: link-load\ntopology: {name: torus, " + keys), message));
  }
  EXPECT_TRUE(
      contains(refusal("study: collective\ncollective: {op: allgather, size: 8, algorithm: bucket}\n" +
                       twisted("4x8")),
               "needs a torus without a twist"));
}

}  // namespace
}  // namespace torfly::test
