#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "refusal.hpp"
#include "study/resource_scores.hpp"
#include "study/spare_scores.hpp"
#include "support.hpp"
#include "torfly/balls.hpp"
#include "torfly/coverage.hpp"

namespace torfly::test {
namespace {

std::string on_torus(const std::string& dims, const std::string& resources) {
  return fmt::format("topology: {{name: torus, dims: {}}}\nresources: {{name: {}}}\n", dims, resources);
}

Table placed(const std::string& yaml) {
  return run("study: placement\n" + yaml);
}

std::string layout_refusal(const std::string& yaml) {
  return refusal_of([&] { failed_processors(scenario_of(yaml)); });
}

/// Computed with exact fractions by a separate program.
struct Known {
  std::string dims;
  std::string construction;
  std::uint32_t t;
  /// Nodes by their distance to a resource.
  std::vector<std::uint32_t> histogram;
  double mean_distance;
  std::uint32_t separation;
  /// The least and most resources within t: of any node, and of those that are no resource.
  std::array<std::uint32_t, 4> covers;
  std::string nodes;
};

// clang-format off
const std::vector<Known> known{
    {"5x5", "perfect, t: 1", 1, {5, 20}, 1, 3, {1, 1, 1, 1},
     "0, 8, 11, 19, 22"},
    {"10x15", "perfect, t: 1", 1, {30, 120}, 1, 3, {1, 1, 1, 1},
     "0, 5, 10, 18, 23, 28, 31, 36, 41, 49, 54, 59, 62, 67, 72, 75, 80, 85, 93, 98, 103, 106, 111, 116,"
     "124, 129, 134, 137, 142, 147"},
    {"13x13", "perfect, t: 2", 2, {13, 52, 104}, 5.0 / 3, 5, {1, 1, 1, 1},
     "0, 18, 36, 41, 59, 77, 82, 100, 105, 123, 141, 146, 164"},
    {"13x26", "perfect, t: 2", 2, {26, 104, 208}, 5.0 / 3, 5, {1, 1, 1, 1},
     "0, 13, 31, 44, 62, 75, 80, 93, 111, 124, 142, 155, 160, 173, 191, 204, 209, 222, 240, 253, 271, 284,"
     "289, 302, 320, 333"},
    {"25x25", "perfect, t: 3", 3, {25, 100, 200, 300}, 7.0 / 3, 7, {1, 1, 1, 1},
     "0, 32, 64, 96, 103, 135, 167, 199, 206, 238, 270, 277, 309, 341, 373, 380, 412, 444, 451, 483, 515,"
     "547, 554, 586, 618"},
    {"7x7x7", "perfect, t: 1", 1, {49, 294}, 1, 3, {1, 1, 1, 1},
     "0, 11, 15, 26, 30, 41, 45, 51, 62, 66, 70, 81, 85, 96, 102, 106, 117, 121, 132, 136, 140, 153, 157,"
     "161, 172, 176, 187, 191, 197, 208, 212, 223, 227, 231, 242, 248, 252, 263, 267, 278, 282, 293, 299,"
     "303, 314, 318, 322, 333, 337"},
    {"9", "perfect, t: 1", 1, {3, 6}, 1, 3, {1, 1, 1, 1},
     "0, 3, 6"},
    {"4x6", "perfect, t: 2", 2, {2, 8, 14}, 18.0 / 11, 5, {1, 1, 1, 1},
     "0, 15"},
    {"2x2x2", "perfect, t: 1", 1, {2, 6}, 1, 3, {1, 1, 1, 1},
     "0, 7"},
    {"2x3x6", "perfect, t: 1", 1, {6, 30}, 1, 3, {1, 1, 1, 1},
     "0, 8, 16, 21, 29, 31"},
    {"3x3", "quasi-perfect, count: 3", 0, {3, 6}, 1, 1, {0, 1, 0, 0},
     "0, 1, 2"},
    {"4x4", "quasi-perfect, count: 4", 0, {4, 12}, 1, 2, {0, 1, 0, 0},
     "0, 6, 8, 14"},
    {"6x6", "quasi-perfect, count: 6", 1, {6, 24, 6}, 6.0 / 5, 3, {0, 1, 0, 1},
     "0, 8, 16, 18, 26, 34"},
    {"7x7", "quasi-perfect, count: 7", 1, {7, 28, 14}, 4.0 / 3, 3, {0, 1, 0, 1},
     "0, 9, 18, 27, 29, 38, 47"},
    {"8x8", "quasi-perfect, count: 8", 1, {8, 32, 24}, 10.0 / 7, 3, {0, 1, 0, 1},
     "0, 10, 20, 30, 32, 42, 52, 62"},
    {"9x9", "quasi-perfect, count: 9", 1, {9, 36, 36}, 3.0 / 2, 3, {0, 1, 0, 1},
     "0, 11, 22, 33, 44, 46, 57, 68, 79"},
    {"10x10", "quasi-perfect, count: 10", 1, {10, 40, 50}, 14.0 / 9, 4, {0, 1, 0, 1},
     "0, 5, 23, 28, 41, 46, 64, 69, 82, 87"},
    {"12x12", "quasi-perfect, count: 12", 1, {12, 48, 84}, 18.0 / 11, 4, {0, 1, 0, 1},
     "0, 6, 27, 33, 48, 54, 75, 81, 96, 102, 123, 129"},
    {"15x15", "quasi-perfect, count: 15", 2, {15, 60, 120, 30}, 13.0 / 7, 5, {0, 1, 0, 1},
     "0, 24, 33, 57, 66, 75, 99, 108, 132, 141, 150, 174, 183, 207, 216"},
    {"16x16", "quasi-perfect, count: 16", 2, {16, 64, 128, 48}, 29.0 / 15, 5, {0, 1, 0, 1},
     "0, 8, 35, 43, 70, 78, 97, 105, 132, 140, 167, 175, 194, 202, 229, 237"},
    {"20x20", "quasi-perfect, count: 20", 2, {20, 80, 160, 140}, 41.0 / 19, 5, {0, 1, 0, 1},
     "0, 28, 56, 64, 92, 100, 128, 156, 164, 192, 200, 228, 256, 264, 292, 300, 328, 356, 364, 392"},
    {"32x32", "quasi-perfect, count: 32", 3, {32, 128, 256, 384, 224}, 84.0 / 31, 7, {0, 1, 0, 1},
     "0, 44, 88, 100, 144, 188, 200, 244, 256, 300, 344, 356, 400, 444, 456, 500, 512, 556, 600, 612, 656,"
     "700, 712, 756, 768, 812, 856, 868, 912, 956, 968, 1012"},
    {"8x16", "quasi-perfect, count: 16", 1, {16, 64, 48}, 10.0 / 7, 3, {0, 1, 0, 1},
     "0, 8, 18, 26, 36, 44, 54, 62, 64, 72, 82, 90, 100, 108, 118, 126"},
    {"30x30", "quasi-perfect, count: 60", 2, {60, 240, 480, 120}, 13.0 / 7, 5, {0, 1, 0, 1},
     "0, 15, 39, 54, 63, 78, 102, 117, 126, 141, 150, 165, 189, 204, 213, 228, 252, 267, 276, 291, 300,"
     "315, 339, 354, 363, 378, 402, 417, 426, 441, 450, 465, 489, 504, 513, 528, 552, 567, 576, 591, 600,"
     "615, 639, 654, 663, 678, 702, 717, 726, 741, 750, 765, 789, 804, 813, 828, 852, 867, 876, 891"},
    {"9x12", "quasi-perfect, count: 18", 1, {18, 72, 18}, 6.0 / 5, 3, {0, 1, 0, 1},
     "0, 6, 14, 20, 28, 34, 36, 42, 50, 56, 64, 70, 72, 78, 86, 92, 100, 106"},
    {"4x4x4", "quasi-perfect, count: 4", 1, {4, 24, 36}, 8.0 / 5, 3, {0, 1, 0, 1},
     "0, 21, 42, 63"},
    {"6x6x6", "quasi-perfect, count: 12", 1, {12, 72, 132}, 28.0 / 17, 3, {0, 1, 0, 1},
     "0, 21, 38, 59, 76, 91, 108, 129, 146, 167, 184, 199"},
    {"4x4x8", "quasi-perfect, count: 8", 1, {8, 48, 72}, 8.0 / 5, 3, {0, 1, 0, 1},
     "0, 20, 34, 54, 68, 80, 102, 114"},
    {"8x8x8", "quasi-perfect, count: 32", 1, {32, 192, 288}, 8.0 / 5, 3, {0, 1, 0, 1},
     "0, 20, 32, 52, 66, 86, 98, 118, 132, 144, 164, 176, 198, 210, 230, 242, 256, 276, 288, 308, 322,"
     "342, 354, 374, 388, 400, 420, 432, 454, 466, 486, 498"},
    {"8x8x8", "quasi-perfect, count: 16", 2, {16, 96, 272, 128}, 64.0 / 31, 4, {0, 2, 0, 2},
     "0, 32, 75, 107, 150, 182, 217, 249, 260, 292, 335, 367, 402, 434, 477, 509"},
    {"8x8", "relaxed, t: 1", 1, {12, 44, 8}, 15.0 / 13, 2, {0, 2, 0, 2},
     "3, 9, 14, 20, 26, 31, 32, 37, 43, 49, 54, 60"},
    {"7x11", "relaxed, t: 1", 1, {15, 54, 8}, 35.0 / 31, 1, {0, 2, 0, 2},
     "4, 9, 13, 18, 22, 27, 32, 36, 41, 45, 50, 59, 64, 68, 73"},
    {"16x16", "relaxed, t: 2", 2, {20, 80, 144, 12}, 101.0 / 59, 3, {0, 2, 0, 2},
     "11, 19, 40, 48, 61, 69, 90, 98, 111, 119, 140, 148, 169, 177, 190, 198, 219, 227, 248, 255"},
    {"4x4x4", "relaxed, t: 1", 1, {9, 44, 11}, 6.0 / 5, 2, {0, 2, 0, 2},
     "0, 9, 18, 27, 28, 37, 46, 55, 56"},
    {"8x8", "base-plane", 1, {8, 16, 16, 16, 8}, 16.0 / 7, 1, {0, 3, 0, 1},
     "0, 8, 16, 24, 32, 40, 48, 56"},
    {"16x16", "base-plane", 1, {16, 32, 32, 32, 32, 32, 32, 32, 16}, 64.0 / 15, 1, {0, 3, 0, 1},
     "0, 16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240"},
    {"4x4x4", "base-plane", 1, {16, 32, 16}, 4.0 / 3, 1, {0, 5, 0, 1},
     "0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60"},
    {"7x7x7", "base-plane", 1, {49, 98, 98, 98}, 2, 1, {0, 5, 0, 1},
     "0, 7, 14, 21, 28, 35, 42, 49, 56, 63, 70, 77, 84, 91, 98, 105, 112, 119, 126, 133, 140, 147, 154,"
     "161, 168, 175, 182, 189, 196, 203, 210, 217, 224, 231, 238, 245, 252, 259, 266, 273, 280, 287, 294,"
     "301, 308, 315, 322, 329, 336"},
    {"6x6", "j-adjacent, j: 2", 1, {12, 24}, 1, 2, {1, 2, 2, 2},
     "0, 3, 7, 10, 14, 17, 18, 21, 25, 28, 32, 35"},
    {"4x6", "j-adjacent, j: 4", 1, {12, 12}, 1, 2, {1, 4, 4, 4},
     "0, 2, 4, 7, 9, 11, 12, 14, 16, 19, 21, 23"},
    {"4x4x4", "j-adjacent, j: 2", 1, {16, 48}, 1, 2, {1, 2, 2, 2},
     "0, 6, 8, 14, 17, 23, 25, 31, 34, 36, 42, 44, 51, 53, 59, 61"},
    {"3x3x3", "j-adjacent, j: 3", 1, {9, 18}, 1, 2, {1, 3, 3, 3},
     "0, 4, 8, 11, 12, 16, 19, 23, 24"},
    {"13x13", "generalized, t: 2, j: 3", 2, {39, 104, 26}, 6.0 / 5, 1, {3, 3, 3, 3},
     "0, 3, 8, 13, 18, 21, 26, 31, 36, 41, 44, 49, 54, 59, 62, 67, 72, 77, 82, 85, 90, 95, 100, 103, 105,"
     "108, 113, 118, 123, 126, 131, 136, 141, 146, 149, 154, 159, 164, 167"},
    {"8x8", "", 1, {7, 28, 26, 3}, 89.0 / 57, 3, {0, 1, 0, 1},
     "10, 20, 30, 32, 42, 52, 62"},
    {"4x4", "", 3, {1, 4, 6, 4, 1}, 32.0 / 15, 0, {0, 1, 0, 1},
     "6"},
};
// clang-format on

void expect_scores(const Known& expected, const std::string& resources) {
  SCOPED_TRACE(expected.dims + " " + resources);
  Scenario scenario = scenario_of(on_torus(expected.dims, resources));
  const std::vector<RouterId>& nodes = scenario.layout.resources.nodes;
  const Distances links(*scenario.machine.topology);
  const std::uint32_t routers = scenario.machine.topology->router_count();
  const Coverage coverage = coverage_of(links, routers, nodes);
  std::vector<std::uint32_t> histogram(coverage.radius + 1);
  for (const std::uint32_t distance : coverage.distance) ++histogram[distance];
  EXPECT_EQ(histogram, expected.histogram);
  const auto [least, most] = std::ranges::minmax(cover_counts(links, routers, nodes, expected.t));

  scenario.layout.resources.radius = expected.t;
  const Row row = score_resources(scenario);
  const auto number = [&](const char* column) {
    return static_cast<std::uint32_t>(std::stoul("0" + row.at(column)));
  };
  EXPECT_EQ(number("resources"), expected.histogram.front());
  EXPECT_EQ(number("radius"), expected.histogram.size() - 1);
  EXPECT_NEAR(std::stod(row.at("mean_distance")), expected.mean_distance, 1e-9);
  EXPECT_EQ(number("separation"), expected.separation);
  EXPECT_EQ((std::array{least, most, number("min_cover"), number("max_cover")}), expected.covers);
}

TEST(Resources, ListedNodesAndConstructionsHaveTheKnownScores) {
  for (const Known& row : known) {
    expect_scores(row, "list, nodes: [" + row.nodes + "]");
    if (!row.construction.empty()) expect_scores(row, row.construction);
  }
}

TEST(Resources, RemarksSayWhatWasReached) {
  const auto remark = [](const std::string& yaml) { return scenario_of(yaml).layout.resources.remark; };
  EXPECT_EQ(remark(on_torus("2x6x6", "perfect")), "perfect at t = 1");
  EXPECT_EQ(remark(on_torus("1x10x5", "relaxed")), "perfect at t = 1");
  EXPECT_EQ(remark(on_torus("12x12", "quasi-perfect")), "quasi-perfect at t = 1, from the 12x12 block");
  EXPECT_EQ(remark(on_torus("13x13", "quasi-perfect")), "perfect at t = 2, from the 13x13 block");
  EXPECT_EQ(remark(on_torus("30x30", "quasi-perfect, t: 2")), "quasi-perfect at t = 2, from the 15x15 block");
  EXPECT_TRUE(remark(on_torus("8x8x8", "quasi-perfect, t: 1")).starts_with("quasi-perfect at t = 1"));
  EXPECT_TRUE(remark(on_torus("8x8x8", "quasi-perfect, count: 16")).starts_with("not quasi-perfect"));

  const Table damaged = placed(on_torus("5x5", "perfect") + "faults: {nodes: [0]}");
  EXPECT_TRUE(contains(damaged.cell(0, "note"), "before the faults, perfect"));
  EXPECT_TRUE(contains(damaged.cell(0, "note"), "miss the target of 1 within distance 1: 4"));
  EXPECT_EQ(value(damaged, 0, "min_cover"), 0);
}

TEST(Resources, RefusalsNameWhatWorks) {
  EXPECT_TRUE(contains(layout_refusal(on_torus("8x11", "perfect")), "such as 10x10"));
  EXPECT_TRUE(contains(layout_refusal(on_torus("5x5x5", "perfect, t: 2")), "`search`"));
  EXPECT_TRUE(contains(layout_refusal(on_torus("7x11", "quasi-perfect, count: 9")), "use 7 or 11"));
  EXPECT_TRUE(contains(layout_refusal(on_torus("7x11", "quasi-perfect, t: 1")), "`relaxed`"));
  EXPECT_TRUE(contains(layout_refusal(on_torus("8x8", "quasi-perfect, t: 1, count: 8")), "only one"));
  EXPECT_TRUE(contains(layout_refusal(on_torus("6x6x6", "relaxed, t: 2")), "use t = 1"));
  EXPECT_TRUE(contains(layout_refusal(on_torus("8x8", "j-adjacent")), "such as 9x9"));
  EXPECT_TRUE(contains(layout_refusal(on_torus("8x8", "j-adjacent, j: 3")), "divides the 4"));
  EXPECT_TRUE(contains(layout_refusal(on_torus("5x5", "generalized, j: 5")), "lower j"));
  EXPECT_TRUE(contains(layout_refusal(on_torus("3x3", "search, count: 10")), "lower count"));
  EXPECT_TRUE(
      contains(layout_refusal("topology: {name: mesh, dims: 5x5}\nresources: perfect"), "needs a torus"));
}

TEST(Resources, BoundsCountTheBallsOfTheNetworkAtHand) {
  const auto bound = [](const std::string& yaml) { return value(placed(yaml), 0, "resources_bound"); };
  EXPECT_EQ(bound(on_torus("8x8", "quasi-perfect")), 5);
  EXPECT_EQ(bound(on_torus("4x6", "perfect, t: 2")), 2);
  EXPECT_EQ(bound(on_torus("6x6", "j-adjacent")), 12);
  EXPECT_EQ(bound(on_torus("13x13", "generalized, t: 2, j: 3")), 34);
  EXPECT_EQ(bound("topology: {name: mesh, dims: 2x8}\nresources: base-plane"), 1);
  EXPECT_EQ(bound("topology: {name: mesh, dims: 8x2}\nresources: base-plane"), 4);
}

TEST(Resources, ExactConstructionsHoldOrAreRefused) {
  std::set<std::string> built;
  check_property(200, [&] {
    const std::string dims =
        fmt::format("{}x{}x{}", pick(2, 10), pick(1, 10), pick({"1", "1", "2", "3", "4"}));
    const std::string name = pick({"perfect, t", "j-adjacent, j", "generalized, t", "quasi-perfect, t"});
    const std::uint32_t number = pick(1, 3);
    const std::string yaml = on_torus(dims, fmt::format("{}: {}", name, number));
    if (layout_refusal(yaml) != "accepted") return;
    built.insert(name);
    SCOPED_TRACE(yaml);
    const Scenario scenario = scenario_of(yaml);
    const Row row = score_resources(scenario);
    if (name.starts_with("quasi")) {
      EXPECT_LE(std::stoul(row.at("radius")), number + 1);
      EXPECT_TRUE(row.at("separation").empty() || std::stoul(row.at("separation")) > 2UL * number);
      return;
    }
    EXPECT_EQ(row.at("min_cover"), std::to_string(scenario.layout.resources.cover));
    EXPECT_EQ(row.at("max_cover"), row.at("min_cover"));
    EXPECT_TRUE(name.starts_with("generalized") || row.at("resources") == row.at("resources_bound"));
  });
  EXPECT_EQ(built.size(), 4U);
}

TEST(ResourceSearch, ReachesKnownDominationNumbers) {
  struct Case {
    const char* dims;
    int fewest;
    int bound;
  };
  for (const auto& [dims, fewest, bound] : {Case{"7x7", 12, 12},
                                            {"9x9", 18, 18},
                                            {"13x13", 38, 34},
                                            {"17x17", 64, 58},
                                            {"25x25", 125, 125},
                                            {"4x4x4", 12, 12},
                                            {"3x4x5", 10, 10},
                                            {"6x6x6", 36, 31}}) {
    const Table table = placed(on_torus(dims, "search, effort: 0.1"));
    EXPECT_EQ(value(table, 0, "resources"), fewest) << dims;
    EXPECT_EQ(value(table, 0, "resources_bound"), bound) << dims;
    EXPECT_EQ(value(table, 0, "radius"), 1) << dims;
    EXPECT_EQ(table.cell(0, "note").starts_with("proved"), fewest == bound) << dims;
  }
}

TEST(ResourceSearch, RepeatsForASeed) {
  const auto nodes = [](int seed) {
    return scenario_of(on_torus("13x14", "search, effort: 0.01") + fmt::format("seed: {}", seed))
        .layout.resources.nodes;
  };
  EXPECT_EQ(nodes(1), nodes(1));
  EXPECT_NE(nodes(1), nodes(2));
}

TEST(ResourceSearch, HandlesBallsTooLargeToList) {
  const Table table = placed(on_torus("11x11x11", "search, t: 7, effort: 0.05"));
  EXPECT_LE(value(table, 0, "radius"), 7);
  EXPECT_LE(value(table, 0, "resources"), 5);
}

/// Inside a property: a network of up to 12 nodes, often with faults.
std::string pick_tiny_network() {
  const std::string whole =
      "topology: {name: " +
      pick({"torus, dims: 3x4", "torus, dims: 2x5", "torus, dims: 11", "mesh, dims: 3x4", "mesh, dims: 2x2x3",
            "mesh, dims: 10", "dragonfly, p: 1, a: 3, h: 1"}) +
      "}\n";
  const std::string damaged = fmt::format("{}faults: {{random_nodes: {}, random_links: {}}}\nseed: {}\n",
                                          whole, pick(0, 1), pick(0, 2), pick(0, 99));
  return layout_refusal(damaged) == "accepted" ? damaged : whole;
}

/// Every set of working nodes, as a mask, and their distances.
struct BruteForce {
  explicit BruteForce(const Topology& topology) {
    Distances distances(topology);
    for (const RouterId from : Each<RouterId>{topology.router_count()}) {
      if (!topology.works(from)) continue;
      distances.search_from(from);
      hops.emplace_back();
      for (const RouterId to : Each<RouterId>{topology.router_count()}) {
        if (topology.works(to)) hops.back().push_back(distances[to]);
      }
    }
  }

  /// For each node outside the set, the distance to its j-th nearest member: the largest, and the sum.
  std::pair<std::uint32_t, std::uint32_t> reach(std::uint32_t set, std::uint32_t j) const {
    std::pair<std::uint32_t, std::uint32_t> result;
    for (std::size_t node = 0; node < hops.size(); ++node) {
      if ((set >> node & 1U) != 0) continue;
      std::array<std::uint32_t, 12> to_members{};
      for (std::size_t other = 0; other < to_members.size(); ++other)
        to_members[other] = (set >> other & 1U) != 0 ? hops[node][other] : 99;
      std::ranges::sort(to_members);
      result = {std::max(result.first, to_members[j - 1]), result.second + to_members[j - 1]};
    }
    return result;
  }
  std::uint32_t sets() const { return 1U << hops.size(); }

  std::vector<std::vector<std::uint32_t>> hops;
};

TEST(ResourceSearch, FindsAndProvesTheFewestOnTinyNetworks) {
  check_property(30, [] {
    const std::string network = pick_tiny_network();
    const std::uint32_t t = pick(1, 2);
    const std::uint32_t j = pick(1, 3);
    const BruteForce all(*machine_of(network).topology);
    int fewest = 99;
    for (std::uint32_t set = 1; set < all.sets(); ++set) {
      if (std::popcount(set) < fewest && all.reach(set, j).first <= t) fewest = std::popcount(set);
    }
    const Table table = placed(fmt::format("{}resources: {{name: search, t: {}, j: {}}}", network, t, j));
    EXPECT_EQ(value(table, 0, "resources"), fewest) << network;
    EXPECT_EQ(value(table, 0, "resources_bound"), fewest) << network;
    EXPECT_GE(table.number(0, "min_cover").value_or(j), j) << network;
  });
}

TEST(ResourceSearch, FindsTheNearestOnTinyNetworks) {
  check_property(30, [] {
    const std::string network = pick_tiny_network();
    const std::uint32_t count = pick(1, 4);
    const BruteForce all(*machine_of(network).topology);
    std::pair<std::uint32_t, std::uint32_t> best{99, 0};
    for (std::uint32_t set = 1; set < all.sets(); ++set) {
      if (std::popcount(set) == static_cast<int>(count)) best = std::min(best, all.reach(set, 1));
    }
    const Table table = placed(fmt::format("{}resources: {{name: search, count: {}}}", network, count));
    EXPECT_EQ(value(table, 0, "resources"), count) << network;
    EXPECT_EQ(value(table, 0, "radius"), best.first) << network;
    EXPECT_NEAR(value(table, 0, "mean_distance") * static_cast<double>(all.hops.size() - count), best.second,
                1e-6)
        << network;
  });
}

TEST(Spares, OneFailureJumpsOrShifts) {
  // The processors of a 7-ring form a line of five pairs.
  const Table table = placed(on_torus("7", "list, nodes: [0]") + "spares: {failed: [3]}");
  EXPECT_EQ(value(table, 0, "longest_move"), 3);
  EXPECT_EQ(value(table, 0, "max_stretch"), 3);
  EXPECT_DOUBLE_EQ(value(table, 0, "mean_stretch"), (1 + 2 + 3 + 1 + 1) / 5.0);
  EXPECT_EQ(value(table, 0, "shift_max_stretch"), 2);
  EXPECT_DOUBLE_EQ(value(table, 0, "shift_mean_stretch"), (1 + 1 + 2 + 1 + 1) / 5.0);
}

TEST(Spares, TheLongestMoveComesBeforeTheTotal) {
  // Moves of 1 and 5 would total less than these two of 4.
  const Table table =
      placed(on_torus("13x13", "list, nodes: [[0, 0], [0, 3]]") + "spares: {failed: [[1, 0], [3, 1]]}");
  EXPECT_EQ(value(table, 0, "longest_move"), 4);
  EXPECT_EQ(value(table, 0, "total_move"), 8);
  EXPECT_EQ(table.cell(0, "shift_max_stretch"), "");
}

TEST(Spares, TheMatchingIsTheBestOfAll) {
  check_property(60, [] {
    const Scenario scenario =
        scenario_of(on_torus("7x9", "list, nodes: [0, 1, 11, 30, 35]") +
                    fmt::format("spares: {{random_failed: {}}}\nseed: {}", pick(0, 5), pick(0, 999)));
    const std::vector<RouterId> failed = failed_processors(scenario);
    std::vector<RouterId> spares = scenario.layout.resources.nodes;
    std::pair<std::uint32_t, std::uint32_t> best{99, 0};
    do {
      std::pair<std::uint32_t, std::uint32_t> cost;
      for (std::size_t i = 0; i < failed.size(); ++i) {
        const std::uint32_t hops = scenario.machine.topology->distance(failed[i], spares[i]);
        cost = {std::max(cost.first, hops), cost.second + hops};
      }
      best = std::min(best, cost);
    } while (std::ranges::next_permutation(spares).found);
    const Row row = score_spares(scenario);
    EXPECT_EQ(row.at("longest_move"), std::to_string(best.first));
    EXPECT_EQ(row.at("total_move"), std::to_string(best.second));
    EXPECT_LE(std::stoul(row.at("max_stretch")), (2 * best.first) + 1);
  });
}

TEST(Spares, WhatCannotBeReplacedIsRefused) {
  const std::string study = on_torus("5x5", "perfect");
  EXPECT_TRUE(
      contains(layout_refusal(study + "spares: {failed: [1], random_failed: 5}"), "too few spares: 6"));
  EXPECT_TRUE(contains(layout_refusal(study + "spares: {failed: [0]}"), "is a spare"));
  EXPECT_TRUE(contains(layout_refusal(study + "spares: {random_failed: 21}"), "the 20 processors"));
}

}  // namespace
}  // namespace torfly::test
