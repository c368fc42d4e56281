// What saves time in sweeps and on large schedules, against the plain way of finding the same.
#include <fmt/format.h>

#include "analysis/link_load.hpp"
#include "analysis/schedule_cost.hpp"
#include "support.hpp"
#include "torfly/compose.hpp"
#include "torfly/route_graph.hpp"
#include "torfly/study.hpp"

namespace torfly::test {
namespace {

const std::string curve = "study: traffic\ntopology: {name: torus, dims: 4x4}\n";

TEST(AutoLoad, EachRowIsTheRunAtItsLoad) {
  const Table found = run(curve, {"traffic.windows=short"});
  ASSERT_GE(found.rows.size(), 8U);
  EXPECT_EQ(run(curve, {"traffic.windows=short", "save=[nodes]"}).rows, found.rows);
  for (std::size_t row = 0; row < found.rows.size(); ++row) {
    const Table alone = run(curve, {"traffic.windows=short", "traffic.load=" + found.cell(row, "offered")});
    for (const char* column : {"status", "accepted", "latency_cycles", "throughput_bound", "note"})
      EXPECT_EQ(found.cell(row, column), alone.cell(0, column)) << column << " of row " << row;
  }
}

TEST(AutoLoad, FindsWhereLongRunsSaturateThoughTheBacklogGrowsSlowly) {
  const std::string hot = "study: traffic\ntopology: {name: torus, dims: 6x6}\ntraffic: {pattern: hotspot}\n";
  const Table found = run(hot);
  EXPECT_EQ(run(hot, {"save=[nodes]"}).rows, found.rows);
  const double saturation = value(found, 0, "saturation");
  const Table sides =
      run(fmt::format("{}sweep: {{traffic.load: [{}, {}]}}", hot, saturation, 1.02 * saturation));
  EXPECT_EQ(sides.cell(0, "status"), "ok");
  EXPECT_EQ(sides.cell(1, "status"), "saturated");
}

TEST(Sweeps, ShareABoundOnlyAmongLoads) {
  const std::string study = curve + "traffic: {warmup: 0, cycles: 20, pattern: permutation}\n";
  const Table swept = run(study + "sweep: {seed: [1, 2, 3, 4], traffic.load: [0.1, 0.2]}");
  for (std::size_t row = 0; row < swept.rows.size(); ++row) {
    const Table alone = run(study, {"traffic.load=0.1", "seed=" + swept.cell(row, "seed")});
    EXPECT_EQ(value(swept, row, "throughput_bound"), value(alone, 0, "throughput_bound"));
  }
}

TEST(Sweeps, AreCheckedAlikeBySeveralProcesses) {
  for (const char* yaml :
       {"study: placement\nresources: {name: search, effort: 0.01}\n"
        "processors: {name: search, count: 6, effort: 0.002}\nsweep: {topology.dims: [4x5, 2x2, 6x6]}",
        "study: link-load\ntraffic: {pattern: shuffle}\nmapping: {name: search, effort: 0.002}\n"
        "sweep: {topology.dims: [4x4, 3x3, 4x8]}",
        "study: collective\nmodel: flit\ncollective: {op: allgather, size: 16B, algorithm: pairwise}\n"
        "sweep: {topology.dims: [8x16, 4x4], routing: [dor, par, valiant]}"}) {
    const Scratch scratch;
    const auto file = scratch.write("s.yaml", std::string("topology: torus\n") + yaml);
    EXPECT_EQ(Study(file, {}, 3).run({.out = scratch.path() / "several"}).table.rows,
              Study(file).run({.out = scratch.path() / "one"}).table.rows);
  }
}

TEST(ScheduleCheck, DroppingAMessageIsCaughtAmongScatteredPieces) {
  const Machine machine = machine_of("topology: {name: torus, dims: 6x7}");
  for (const auto& [op, algorithm] :
       {std::pair(Operation::allreduce, "rabenseifner"), std::pair(Operation::allreduce, "hamiltonian"),
        std::pair(Operation::allgather, "hamiltonian")}) {
    const Collective collective{op, 42, Rank{0}, Bytes{4200}};
    const Schedule whole = schedule_of(machine, collective, algorithm);
    EXPECT_EQ(verdict(machine, collective, whole), "right");
    for (std::size_t broken = 0; broken < whole.steps; broken += 1 + (whole.steps / 12)) {
      Schedule lacking = whole;
      lacking.write = [&](std::size_t index, Step& step) {
        Step all;
        whole.write(index, all);
        for (std::size_t i = index == broken ? 1 : 0; i < all.size(); ++i)
          step.send(all[i].from, all[i].to).reducing(all[i].reduces).carrying(all[i].pieces);
      };
      EXPECT_NE(verdict(machine, collective, lacking), "right") << algorithm << " in step " << broken;
    }
  }
}

TEST(ScheduleCheck, FollowsEmptyBlocksThatPartFromTheFirst) {
  const Machine machine = machine_of("topology: {name: torus, dims: 3x3}");
  const Collective collective{Operation::allreduce, 9, Rank{0}, Bytes{1000}};
  const Schedule whole = schedule_of(machine, collective, "scatter-allgather");
  ASSERT_EQ(whole.block_bytes.front(), collective.size);
  EXPECT_EQ(verdict(machine, collective, whole), "right");
  const auto only_below = [&](std::uint64_t end) {
    return with_pieces(whole, [end](const Message& message, Step& step) {
      for (const PieceRun& run : message.pieces)
        step.carrying(run.first, std::min(run.end(), end) - run.first);
    });
  };
  EXPECT_TRUE(contains(verdict(machine, collective, only_below(whole.parts)), "(block 1) of rank 0 lacks"));
  EXPECT_TRUE(
      contains(verdict(machine, collective, only_below(8 * whole.parts)), "(block 8) of rank 0 lacks"));
  // A ring sends each block on its own, whatever their sizes.
  Schedule ring = without_symmetry(schedule_of(machine, collective, "ring"), collective);
  ring.block_bytes = whole.block_bytes;
  EXPECT_EQ(verdict(machine, collective, ring), "right");
}

TEST(ScheduleCost, DrawnPathsBesideFoldedOnesCostWhatAllMessagesDo) {
  for (const char* settings : {"host: {ports: all}", "host: {ports: 1}", "routing: udr"}) {
    const Machine machine = machine_of(std::string("topology: {name: torus, dims: 6x6}\n") + settings);
    const Collective collective{Operation::alltoall, 36, Rank{0}, Bytes{4096}};
    const Schedule folded = schedule_of(machine, collective, "virtual-grid");
    const Schedule written_out = without_symmetry(folded, collective);
    const ScheduleCost quick = cost_of(Transfers(machine, collective, folded, Seed{1}));
    const ScheduleCost plain = cost_of(Transfers(machine, collective, written_out, Seed{1}));
    EXPECT_EQ(quick.analytic_time.value, plain.analytic_time.value);
    EXPECT_EQ(quick.volume, plain.volume);
    EXPECT_EQ(quick.messages, plain.messages);
  }
}

TEST(ScheduleCost, TheLargestOfUnevenBlocksNeedNotBeTheSlowest) {
  // Every step moves three blocks of 100 B and one of 101 B, on links of their own.
  const std::string study =
      "study: collective\ntopology: {name: torus, dims: [4]}\n"
      "host: {regimes: [{from: 0B, startup: 10us}, {from: 101B, startup: 1us}]}\n"
      "collective: {op: allreduce, size: 401B, algorithm: ring}\n";
  const double time = value(run(study + "model: analytic"), 0, "time_ns");
  EXPECT_GT(time, 6 * 10000);
  EXPECT_NEAR(time, value(run(study + "model: flow"), 0, "time_ns"), 1e-6);
}

TEST(LinkLoad, LegsThatShareGraphsLoadTheLinksAsEachPairDoes) {
  const Scenario scenario =
      scenario_of("topology: {name: torus, dims: 7x8}\nrouting: rlb\ntraffic: {pattern: permutation}");
  const Machine& machine = scenario.machine;
  const Pattern pattern = pattern_of(scenario);
  std::vector<double> rest = link_amounts(machine, pattern);
  RouteGraph graph(*machine.topology, *machine.routing);
  for (const Demand& demand : pattern.demands) {
    graph.for_each_share(machine.router_of(demand.source), machine.router_of(demand.first),
                         [&](LinkId link, double share) { rest[raw(link)] -= demand.each * share; });
  }
  for (const double amount : rest) EXPECT_NEAR(amount, 0, 1e-12);
}

}  // namespace
}  // namespace torfly::test
