// Hamiltonian cycles, and what is built on them: the allgather, Gray order and the rearrangement.
#include "torfly/cycles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/progress.hpp"
#include "study/algorithm_choice.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

using Tours = std::vector<std::vector<RouterId>>;

Tours tours_of(const std::vector<Cycle>& cycles) {
  Tours tours;
  for (const Cycle& cycle : cycles) {
    std::ranges::transform(cycle, std::back_inserter(tours.emplace_back()), &Link::from);
  }
  return tours;
}

/// From coordinates alone.
int cables_between(const Grid& grid, RouterId a, RouterId b) {
  if (grid.distance(a, b) != 1) return 0;
  const std::size_t dimension = grid.first_difference(a, b);
  return grid.sides()[dimension] == 2 && grid.wraps() && grid.has_two_ways(dimension) ? 2 : 1;
}

void expect_disjoint_and_hamiltonian(const Grid& grid, const Tours& tours, std::size_t count) {
  SCOPED_TRACE(grid.name());
  EXPECT_EQ(tours.size(), count);
  std::map<std::pair<RouterId, RouterId>, int> uses;
  for (const std::vector<RouterId>& tour : tours) {
    ASSERT_EQ(tour.size(), grid.router_count());
    ASSERT_EQ(std::set(tour.begin(), tour.end()).size(), tour.size());
    for (std::size_t i = 0; i < tour.size(); ++i) ++uses[std::minmax(tour[i], tour[(i + 1) % tour.size()])];
  }
  for (const auto& [ends, times] : uses) ASSERT_LE(times, cables_between(grid, ends.first, ends.second));
}

void expect_cycles(const Grid& grid, std::size_t count, Seed seed = Seed{1}) {
  expect_disjoint_and_hamiltonian(grid, tours_of(hamiltonian_cycles(grid, seed)), count);
  EXPECT_EQ(cycle_count(grid), count) << grid.name();
}

/// By lower node·nodes + higher node: the cables taken between them.
using Uses = std::vector<int>;

void collect_cycles(const Grid& grid, std::vector<RouterId> path, std::set<Uses>& all) {
  const std::size_t nodes = grid.router_count();
  if (path.size() == nodes && grid.distance(path.back(), path.front()) == 1) {
    Uses uses(nodes * nodes);
    for (std::size_t i = 0; i < nodes; ++i) {
      const auto [low, high] = std::minmax(path[i], path[(i + 1) % nodes]);
      ++uses[(raw(low) * nodes) + raw(high)];
    }
    all.insert(uses);
  }
  for (const RouterId next : Each<RouterId>{grid.router_count()}) {
    if (grid.distance(path.back(), next) != 1 || std::ranges::count(path, next) > 0) continue;
    path.push_back(next);
    collect_cycles(grid, path, all);
    path.pop_back();
  }
}

TEST(Cycles, TakeEveryCableOfATorus) {
  for (std::uint32_t m = 3; m <= 10; ++m) {
    for (std::uint32_t n = 3; n <= 10; ++n) expect_cycles({{m, n}, true}, 2);
  }
  for (const std::vector<std::uint32_t>& sides :
       std::vector<std::vector<std::uint32_t>>{{2},
                                               {7},
                                               {100, 37},
                                               {2, 40},
                                               {7, 11, 13},
                                               {16, 16, 16},
                                               {9, 2, 7},
                                               {9, 2, 2, 2},
                                               {2, 30, 2},
                                               {3, 3, 3, 2},
                                               {3, 3, 3, 3, 3},
                                               {4, 4, 4, 4, 4, 4},
                                               {2, 2, 2, 2, 2, 2, 2, 2}}) {
    expect_cycles({sides, true}, sides.size());
  }
  check_property(60, [] {
    expect_cycles({{pick(3, 9), 1, pick(2, 9), pick(3, 9)}, true}, 3, Seed{pick(0, 1000)});
  });
}

TEST(Cycles, PairOffTheSidesThatHaveOneCable) {
  for (std::size_t dimensions = 1; dimensions <= 8; ++dimensions) {
    for (const bool wraps : {false, true})
      expect_cycles({std::vector<std::uint32_t>(dimensions, 2), wraps, true}, dimensions / 2);
  }
  expect_cycles({{1, 1}, true}, 0);
  expect_cycles({{5, 2}, true, true}, 1);
  expect_cycles({{3, 2, 3}, true, true}, 2);
  expect_cycles({{2, 7, 2}, true, true}, 2);
}

/// Whether the cables that are left fall into that many of these cycles.
bool falls_into(const Uses& left, const std::set<Uses>& all, std::size_t cycles) {
  if (cycles == 1) return all.contains(left);
  return std::ranges::any_of(all, [&](Uses rest) {
    std::ranges::transform(left, rest, rest.begin(), std::minus());
    return falls_into(rest, all, cycles - 1);
  });
}

TEST(Cycles, AreOneShortOnlyWhereExhaustiveSearchFindsNoFullSet) {
  for (const std::vector<std::uint32_t>& sides : std::vector<std::vector<std::uint32_t>>{
           {2, 2}, {3, 2}, {4, 2}, {2, 5}, {7, 2}, {2, 2, 2}, {2, 3, 2}}) {
    const Grid torus(sides, true);
    std::set<Uses> all;
    collect_cycles(torus, {RouterId{0}}, all);
    Uses cables;
    for (const RouterId low : Each<RouterId>{torus.router_count()}) {
      for (const RouterId high : Each<RouterId>{torus.router_count()})
        cables.push_back(low < high ? cables_between(torus, low, high) : 0);
    }
    expect_cycles(torus, sides.size() - (falls_into(cables, all, sides.size()) ? 0 : 1));
  }
  expect_cycles({{9, 2, 2}, true}, 2);
}

TEST(Cycles, AreSavedAndTheSameForOneSeed) {
  const Scratch scratch;
  const Table table =
      scratch.run("study: cycles\ntopology: {name: torus, dims: 4x6x5}\nsave: [cycles]\nseed: 7");
  EXPECT_EQ(value(table, 0, "cycles"), 3);
  EXPECT_EQ(value(table, 0, "cycles_bound"), 3);
  const Table saved = scratch.table("out/points/0/cycles.csv");
  Tours tours(3, std::vector<RouterId>(120));
  for (std::size_t row = 0; row < saved.rows.size(); ++row) {
    const auto cell = [&](const char* column) {
      return static_cast<std::uint32_t>(value(saved, row, column));
    };
    tours.at(cell("cycle")).at(cell("position")) = RouterId{cell("node")};
  }
  EXPECT_EQ(tours, tours_of(hamiltonian_cycles({{4, 6, 5}, true}, Seed{7})));
  EXPECT_THROW(run("study: cycles\ntopology: {name: mesh, dims: 4x4}"), InputError);
}

TEST(Hamiltonian, IsExclusiveAndAtTheVolumeBound) {
  for (const auto& [topology, nodes] :
       {std::pair{"torus, dims: 4x7", 28}, {"torus, dims: 3x2x4", 24}, {"mesh, dims: 2x2x2x2", 16}}) {
    const Table table = run(fmt::format(
        "study: collective\nmodel: analytic\ntopology: {{name: {}}}\ncollective: {{algorithm: hamiltonian, "
        "size: 8064B}}\nsweep: {{collective.op: [allgather, reduce-scatter, allreduce]}}",
        topology));
    for (std::size_t row = 0; row < 3; ++row) {
      EXPECT_EQ(value(table, row, "steps"), (nodes - 1) * (row == 2 ? 2 : 1));
      EXPECT_EQ(table.cell(row, "exclusive"), "true");
    }
    for (const std::size_t row : {0, 2})
      EXPECT_NEAR(value(table, row, "volume"), value(table, row, "volume_bound"), 1e-6) << topology;
  }
}

TEST(Gray, MapsSuccessiveRanksToNeighbours) {
  for (const char* topology :
       {"torus, dims: 5x5", "torus, dims: 4x1x4x4", "torus, dims: 3x7", "torus, dims: 5x2",
        "torus, dims: 4x3x6", "mesh, dims: 2x2x2", "torus, dims: [6]"}) {
    const Machine machine = machine_of(fmt::format("topology: {{name: {}}}\nmapping: gray", topology));
    Tours tours(1);
    for (const Rank rank : Each<Rank>{machine.rank_count()}) tours[0].push_back(machine.router_of(rank));
    expect_disjoint_and_hamiltonian(require_grid(*machine.topology), tours, 1);
  }
  std::vector<RouterId> reflected;
  for (std::uint32_t rank = 0; rank < 16; ++rank) reflected.push_back(RouterId{rank ^ (rank / 2)});
  EXPECT_EQ(gray_order({{2, 2, 2, 2}, false}), reflected);
}

TEST(Rearrange, SendsBlocksToTheirGrayCodesAndBack) {
  const std::string study = "topology: {name: torus, dims: 3x3}\ncollective: {op: rearrange, size: 8B";
  const auto gray = collective_of(scenario_of(study + "}")).destinations;
  const auto back = collective_of(scenario_of(study + ", to: cartesian}")).destinations;
  for (std::uint32_t block = 0; const std::uint32_t code : {0, 1, 2, 5, 3, 4, 7, 8, 6}) {
    EXPECT_EQ(gray->at(block), Rank{code});
    EXPECT_EQ(back->at(code), Rank{block++});
  }
}

TEST(Rearrange, TurnsRingsWithOneBlockOnEachNode) {
  check_property(30, [] {
    const std::uint32_t side = pick(2, 6);
    const std::uint32_t dimensions = pick(1, 4);
    const Scenario scenario = scenario_of(fmt::format(
        "topology: {{name: torus, dims: [{}], cables: {}}}\ncollective: {{op: rearrange, size: 8B, to: {}}}",
        fmt::join(std::vector(dimensions, side), ", "), pick(1, 2), pick({"gray", "cartesian"})));
    const Collective collective = collective_of(scenario);
    const Schedule schedule = schedule_of(scenario.machine, collective, "rearrange");
    EXPECT_EQ(verdict(scenario.machine, collective, schedule), "right");
    EXPECT_EQ(schedule.steps, (dimensions - 1) * (side / 2));
    for (const Step& step : steps_of(schedule, collective)) {
      std::set<Rank> senders;
      std::set<Rank> receivers;
      for (std::size_t i = 0; i < step.size(); ++i) {
        EXPECT_EQ(step[i].route.size(), 1);
        senders.insert(step[i].from);
        receivers.insert(step[i].to);
      }
      EXPECT_EQ(senders, receivers);
      EXPECT_EQ(senders.size(), step.size());
    }
  });
}

TEST(Rearrange, KeepsToItsBoundInEveryModel) {
  const Table table = run(R"(
study: collective
topology: {name: torus}
host: {startup: 0}
collective: {op: rearrange, size: 64B}
sweep:
  topology.dims: [[5], 4x4, 3x5]
  collective.algorithm: [auto, rearrange]
  host.ranks: [1, 2]
  model: [analytic, flow, flit])");
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    ASSERT_EQ(table.cell(row, "status"), row < 30 ? "ok" : "skipped") << row;
    if (row >= 30) continue;
    EXPECT_GE(value(table, row, "time_ns"), value(table, row, "bound_ns") - 1e-6) << row;
    // On a ring the two orders are the same.
    EXPECT_EQ(value(table, row, "time_ns") == 0, row < 12) << row;
  }
  // On 4x4 a block goes two hops: 5h + 6 ns, and its first flit.
  EXPECT_EQ(value(table, 12, "bound_ns"), 17);
}

TEST(Rearrange, IsSavedReadBackAndDrawn) {
  const std::string study =
      "study: collective\nmodel: analytic\ntopology: {name: torus, dims: 5x5}\n"
      "collective: {op: rearrange, algorithm: rearrange, size: 64B}\nsave: [schedule]";
  const Scratch scratch;
  const double time = value(scratch.run(study), 0, "time_ns");
  const std::filesystem::path point = scratch.path() / "out/points/0";
  const std::string from_file =
      fmt::format("collective.algorithm={{name: file, path: {}}}", (point / "schedule.json").string());
  EXPECT_EQ(value(run(study, {from_file}), 0, "time_ns"), time);
  EXPECT_THROW(run(study, {from_file, "collective.to=cartesian"}), InputError);

  // Row 0 stays, and rows 1 and 4 turn by one.
  const std::vector<NodeProgress> progress = progress_of(read_saved_schedule(point));
  for (std::size_t node = 0; node < 25; ++node) {
    EXPECT_EQ(progress.at(0).at(node), node < 5 ? 1 : 0) << node;
    EXPECT_EQ(progress.at(1).at(node), node < 10 || node >= 20 ? 1 : 0) << node;
  }
}

}  // namespace
}  // namespace torfly::test
