// Every registered algorithm, on every operation that it offers and many machines.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/collective_bound.hpp"
#include "analysis/schedule_cost.hpp"
#include "study/algorithm_choice.hpp"
#include "support.hpp"
#include "torfly/compose.hpp"
#include "torfly/cycles.hpp"

namespace torfly::test {
namespace {

/// The plainest reading of the format, to judge the checker by: a table of what each rank has of each piece.
/// A copy is 1. In a reduction, rank r contributes 3^r modulo 2^64.
class PlainPlayer {
 public:
  PlainPlayer(const Collective& collective, std::uint64_t parts) : collective_(collective), parts_(parts) {
    const bool from_root = collective.op == Operation::broadcast || collective.op == Operation::scatter;
    std::uint64_t contribution = 1;
    for (std::uint64_t rank = 0; rank < collective.ranks; ++rank, contribution *= 3) {
      total_ += contribution;
      std::vector<std::uint64_t>& own = values_.emplace_back(collective.block_count() * parts);
      for (std::uint64_t piece = 0; piece < own.size(); ++piece) {
        const std::uint64_t block =
            piece / parts / (collective.op == Operation::alltoall ? collective.ranks : 1);
        own[piece] = is_reduction(collective.op)
                         ? contribution
                         : (rank == (from_root ? raw(collective.root) : block) ? 1 : 0);
      }
    }
  }

  bool performs(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      const std::vector<std::vector<std::uint64_t>> before = values_;
      for (std::size_t i = 0; i < step.size(); ++i) {
        if (!deliver(step[i], before[raw(step[i].from)])) return false;
      }
    }
    for (std::uint64_t rank = 0; rank < collective_.ranks; ++rank) {
      for (std::uint64_t piece = 0; piece < values_[rank].size(); ++piece) {
        if (needs(rank, piece / parts_) &&
            values_[rank][piece] != (is_reduction(collective_.op) ? total_ : 1))
          return false;
      }
    }
    return true;
  }

 private:
  bool deliver(const Message& message, const std::vector<std::uint64_t>& sent) {
    std::vector<std::uint64_t>& own = values_[raw(message.to)];
    if (collective_.op == Operation::barrier) {
      std::ranges::transform(own, sent, own.begin(), std::bit_or());
      return true;
    }
    for (const PieceRun& run : message.pieces) {
      for (std::uint64_t piece = run.first; piece < run.end(); ++piece) {
        if (sent[piece] == 0) return false;
        own[piece] = sent[piece] + (message.reduces ? own[piece] : 0);
      }
    }
    return true;
  }

  bool needs(std::uint64_t rank, std::uint64_t block) const {
    const Operation op = collective_.op;
    if (op == Operation::gather || op == Operation::reduce) return rank == raw(collective_.root);
    if (op == Operation::rearrange) return rank == raw(collective_.destinations->at(block));
    const bool personal =
        op == Operation::scatter || op == Operation::alltoall || op == Operation::reduce_scatter;
    return !personal || block % collective_.ranks == rank;
  }

  Collective collective_;
  std::uint64_t parts_;
  std::uint64_t total_ = 0;
  std::vector<std::vector<std::uint64_t>> values_;
};

struct Case {
  const Machine& machine;
  Collective collective;
  const Candidate& candidate;
};

/// To or from Gray order where the machine has one, and otherwise each block to the rank before.
std::shared_ptr<const std::vector<Rank>> some_destinations(const Machine& machine, Draw draw) {
  try {
    return destinations_in(draw.below(2) == 0 ? NodeOrder::gray : NodeOrder::cartesian, machine);
  } catch (const NotApplicable&) {
    std::vector<Rank> ranks{Rank{machine.rank_count() - 1}};
    for (const Rank rank : Each<Rank>{machine.rank_count() - 1}) ranks.push_back(rank);
    return std::make_shared<const std::vector<Rank>>(ranks);
  }
}

/// Visits every candidate of every operation, each with a root and a size of its own.
void for_each_case(const std::string& yaml, const std::function<void(const Case&)>& visit) {
  const Scenario scenario = scenario_of(yaml);
  const std::uint32_t ranks = scenario.machine.rank_count();
  for (const Operation op : all_operations) {
    const Draw draw = Draw(Seed{std::hash<std::string>()(yaml)}).of(raw(op));
    const std::array<double, 5> sizes{0, 3, 1001, 48.0 * ranks, 65537};
    const Collective collective{
        op,
        ranks,
        Rank{draw.below(ranks)},
        {op == Operation::barrier ? 0 : sizes.at(draw.of(0).below(5))},
        op == Operation::rearrange ? some_destinations(scenario.machine, draw.of(1)) : nullptr};
    for (const Candidate& candidate : all_candidates(scenario, collective)) {
      SCOPED_TRACE(fmt::format("{} by {} {}, root {}, size {}\n{}", name_of(op), candidate.algorithm,
                               candidate.parameters, raw(collective.root), collective.size.value, yaml));
      visit({scenario.machine, collective, candidate});
    }
  }
}

std::vector<std::string> many_machines() {
  std::vector<std::string> topologies;
  for (const char* dims : {"[1]", "[2]",   "[7]",   "[12]",  "1x1",   "2x2",   "3x3",   "4x4",
                           "5x5", "6x6",   "7x7",   "9x9",   "10x10", "15x15", "2x5",   "4x6",
                           "3x8", "5x1x5", "2x2x2", "3x3x3", "2x3x4", "4x4x4", "7x7x7", "2x3x2x2"}) {
    topologies.push_back(fmt::format("name: torus, dims: {}", dims));
  }
  for (const char* dims : {"[5]", "3x4", "2x3x3"})
    topologies.push_back(fmt::format("name: mesh, dims: {}", dims));
  for (const char* shape :
       {"p: 1, a: 1, h: 3", "p: 3, a: 3, h: 0", "p: 1, a: 4, h: 2", "p: 2, a: 4, h: 2, wiring: relative",
        "p: 3, a: 3, h: 2, groups: 4, wiring: circulant", "p: 1, a: 5, h: 3, groups: 2",
        "p: 2, a: 2, h: 4, groups: 6"}) {
    topologies.push_back(fmt::format("name: dragonfly, {}", shape));
  }
  std::vector<std::string> machines;
  for (const std::string& topology : topologies) {
    for (const char* host : {"ports: all", "ports: 1, startup: 5ns", "ports: 3, ranks: 2, startup: 0"}) {
      const std::string yaml = fmt::format("topology: {{{}}}\nhost: {{{}}}\n", topology, host);
      if (machine_of(yaml).rank_count() <= 130 || machines.empty() || host == std::string("ports: all"))
        machines.push_back(yaml);
    }
  }
  for (const char* other :
       {"topology: {name: torus, dims: 5x5}\nmapping: random\nhost: {ranks: 2}",
        "topology: {name: torus, dims: 4x4}\nmapping: random",
        "topology: {name: torus, dims: 6x6}\nprocessors: linear\nrouting: udr",
        "topology: {name: torus, dims: 2x4, cables: 1}",
        "topology: {name: dragonfly, p: 2, a: 4, h: 2}\nmapping: random",
        "topology: {name: dragonfly, p: 2, a: 4, h: 2}\nprocessors: {name: random, count: 11}",
        "topology: {name: graph, p: 2, edges: [[0, 1], [1, 2], [2, 0], [2, 3], [2, 3], [3, 4]]}"}) {
    machines.emplace_back(other);
  }
  return machines;
}

void expect_within_bounds(const Case& one, const ScheduleCost& cost) {
  const CollectiveBound bound =
      bound_of(one.machine, one.collective, BlockSizes(one.candidate.schedule, one.collective));
  EXPECT_GE(cost.analytic_time.value, bound.time.value - 1e-6);
  EXPECT_GE(cost.volume, bound.volume - 1e-9);
  EXPECT_GE(cost.steps, cost.exclusive ? bound.steps.value_or(0) : 0);
}

TEST(EveryAlgorithm, KeepsToTheBoundsWhereAMappingLeavesSlotsEmpty) {
  const Scratch scratch;
  const std::string sparse = fmt::format(
      "topology: {{name: torus, dims: 2x3}}\nhost: {{ranks: 4, ports: 1}}\nmapping: {{name: file, path: "
      "{}}}\n",
      scratch.write("sparse.map", "0 0 0\n0 1 0\n0 2 0\n1 0 0\n1 1 0\n1 2 0\n").string());
  for_each_case(sparse, [](const Case& one) {
    expect_within_bounds(one, cost_of(Transfers(one.machine, one.collective, one.candidate.schedule, {})));
  });
  // Each port sends five blocks, at 8 GB/s.
  const Table table = run(sparse +
                          "study: collective\nlink: {bandwidth: 8GB/s}\nmodel: analytic\n"
                          "collective: {op: alltoall, size: 8000B, algorithm: shift}");
  EXPECT_EQ(value(table, 0, "bound_ns"), 5000);
}

TEST(EveryAlgorithm, PassesTheCheckerKeepsToTheBoundsAndCostsTheSameWithoutSymmetry) {
  std::set<std::pair<std::string, Operation>> seen;
  for (const std::string& yaml : many_machines()) {
    for_each_case(yaml, [&](const Case& one) {
      const Schedule& schedule = one.candidate.schedule;
      seen.emplace(one.candidate.algorithm, one.collective.op);
      ASSERT_EQ(verdict(one.machine, one.collective, schedule), "right");
      const ScheduleCost cost = cost_of(Transfers(one.machine, one.collective, schedule, {}));
      expect_within_bounds(one, cost);
      if (schedule.symmetry.empty() || one.collective.ranks > 100) return;
      const Schedule whole = without_symmetry(schedule, one.collective);
      ASSERT_EQ(verdict(one.machine, one.collective, whole), "right");
      const ScheduleCost plain = cost_of(Transfers(one.machine, one.collective, whole, {}));
      EXPECT_NEAR(cost.analytic_time.value, plain.analytic_time.value, 1e-6);
      EXPECT_NEAR(cost.volume, plain.volume, 1e-9);
      EXPECT_EQ(std::tie(cost.steps, cost.messages, cost.exclusive),
                std::tie(plain.steps, plain.messages, plain.exclusive));
    });
  }
  for (const auto& [name, factory] : factories<CollectiveFactory>()) {
    for (const Operation op : all_operations) {
      EXPECT_EQ(seen.contains({name, op}), factory.automatic && factory.offers(op))
          << name << ' ' << name_of(op);
    }
  }
}

TEST(EveryAlgorithm, IsRightOrRefusedUnderFaults) {
  std::map<Operation, int> served;
  for (const char* topology :
       {"torus, dims: 5x5", "torus, dims: 4x3x3", "mesh, dims: 4x5", "dragonfly, p: 2, a: 4, h: 2"}) {
    for (const char* faults : {"random_links: 1", "random_nodes: 1", "random_nodes: 2, random_links: 2"}) {
      const std::string yaml =
          fmt::format("topology: {{name: {}}}\nfaults: {{{}}}\nrouting: shortest-path\n", topology, faults);
      for_each_case(yaml, [&](const Case& one) {
        ASSERT_EQ(verdict(one.machine, one.collective, one.candidate.schedule), "right");
        try {
          const Transfers transfers(one.machine, one.collective, one.candidate.schedule, {});
          expect_within_bounds(one, cost_of(transfers));
          const std::string& name = one.candidate.algorithm;
          const bool goes_round = one.collective.op == Operation::rearrange
                                      ? name == "direct"
                                      : name == "breadth-first" || name == "bruck";
          served[one.collective.op] += goes_round ? 1 : 0;
        } catch (const NotApplicable& error) {
          EXPECT_TRUE(contains(error.what(), "would cross the failed"));
        }
      });
    }
  }
  for (const Operation op : all_operations) EXPECT_GE(served[op], 12) << name_of(op);
}

/// With one message of one step dropped, doubled, or moved to the start.
enum class Damage : std::uint8_t { dropped, doubled, early };

Schedule damaged(Schedule schedule, Damage damage, Draw draw) {
  std::vector<Step> steps(schedule.steps);
  std::vector<std::pair<std::size_t, std::size_t>> messages;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    schedule.write(index, steps[index]);
    for (std::size_t i = 0; i < steps[index].size(); ++i) messages.emplace_back(index, i);
  }
  const auto victim = messages[draw.below(static_cast<std::uint32_t>(messages.size()))];
  ++schedule.steps;
  schedule.write = [=](std::size_t index, Step& step) {
    const auto copy = [&](const Message& message) {
      step.send(message.from, message.to)
          .along(message.route)
          .carrying(message.pieces)
          .reducing(message.reduces);
    };
    if (index == 0 && damage == Damage::early) copy(steps[victim.first][victim.second]);
    for (std::size_t i = 0; index > 0 && i < steps[index - 1].size(); ++i) {
      const bool hit = std::pair(index - 1, i) == victim;
      for (int copies = hit ? (damage == Damage::doubled ? 2 : 0) : 1; copies > 0; --copies)
        copy(steps[index - 1][i]);
    }
  };
  return schedule;
}

TEST(EveryAlgorithm, AndEveryDamagedCopyGetsThePlainPlayersVerdict) {
  std::map<Damage, int> caught;
  std::uint64_t trial = 0;
  for (const char* topology :
       {"torus, dims: 2x4", "torus, dims: 3x3", "torus, dims: 5x5", "dragonfly, p: 2, a: 2, h: 1"}) {
    for_each_case(fmt::format("topology: {{name: {}}}", topology), [&](const Case& one) {
      const Schedule& schedule = one.candidate.schedule;
      const auto performs = [&](const Schedule& played) {
        return PlainPlayer(one.collective, played.parts).performs(steps_of(played, one.collective));
      };
      EXPECT_TRUE(performs(schedule));
      for (const Damage damage : {Damage::dropped, Damage::doubled, Damage::early}) {
        const Schedule wrong = damaged(schedule, damage, Draw(Seed{++trial}));
        const std::string said = verdict(one.machine, one.collective, wrong);
        caught[damage] += said == "right" ? 0 : 1;
        // A symmetric barrier is held to the news that it lists, which asks more of it.
        if (one.collective.op == Operation::barrier && !wrong.symmetry.empty() && said != "right") continue;
        EXPECT_EQ(said == "right", performs(wrong)) << said << ", damage " << int{raw(damage)};
      }
    });
  }
  for (const Damage damage : {Damage::dropped, Damage::doubled, Damage::early})
    EXPECT_GT(caught[damage], 100);
}

TEST(EveryAlgorithm, KeepsToTheBoundInEveryModel) {
  check_property(45, [] {
    std::string study = "study: collective\n" + pick_topology();
    study += "host: {ports: " + pick({"all", "1", "3"});
    study += ", ranks: " + pick({"1", "1", "2"});
    study += ", startup: " + pick({"0", "20ns"}) + "}\n";
    study += "link: {global: {bandwidth: " + pick({"16GB/s", "6GB/s", "40GB/s"});
    study += ", latency: " + pick({"1ns", "30ns"}) + "}}\n";
    const std::uint32_t ranks = machine_of(study.substr(study.find('\n') + 1)).rank_count();
    if (ranks > 72) return;
    const Operation op = all_operations.at(pick(0, all_operations.size() - 1));
    if (op == Operation::rearrange && study.find("torus") == std::string::npos) return;
    study += fmt::format("collective: {{op: {}, root: {}", name_of(op), pick(0, ranks - 1));
    study += ", size: " + pick({"0", "1", "100"});
    study += ", sync: " + pick({"barrier", "none"}) + "}\n";
    std::vector<std::string> algorithms;
    for (const auto& [name, factory] : factories<CollectiveFactory>()) {
      if (factory.automatic && factory.offers(op)) algorithms.push_back(name);
    }
    study += fmt::format("sweep: {{model: [analytic, flow, flit], collective.algorithm: [{}]}}",
                         fmt::join(algorithms, ", "));
    SCOPED_TRACE(study);
    const Table table = run(study);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      if (table.cell(row, "status") == "skipped") continue;
      ASSERT_EQ(table.cell(row, "status"), "ok") << table.cell(row, "algorithm") << table.cell(row, "note");
      EXPECT_GE(value(table, row, "time_ns"), value(table, row, "bound_ns") - 1e-6) << "row " << row;
    }
  });
}

TEST(EveryAlgorithm, TakesTheSameTimeInAllModelsWhenNothingIsShared) {
  int compared = 0;
  for (const char* op : {"broadcast", "scatter", "allgather", "alltoall", "reduce", "allreduce", "barrier"}) {
    const Table table = run(fmt::format(R"(
study: collective
topology: {{name: torus, dims: 5x5}}
host: {{startup: 10ns}}
collective: {{op: {}, size: 4800B}}
sweep:
  collective.algorithm: [knight, diagonal, {{name: tile, levels: 1}}, {{name: disjoint-trees, packets: 3}},
    scatter-allgather, no-combining, bucket, breadth-first, {{name: by-dimension, strands: 2}}, fault-tolerant]
  model: [analytic, flow, flit])",
                                        op));
    for (std::size_t row = 0; row < table.rows.size(); row += 3) {
      if (table.cell(row, "exclusive") != "true") continue;
      SCOPED_TRACE(op + (" by " + table.cell(row, "algorithm")));
      EXPECT_NEAR(value(table, row + 1, "time_ns"), value(table, row, "time_ns"), 1e-6);
      EXPECT_NEAR(value(table, row + 2, "time_ns"), value(table, row, "time_ns"), 1e-6);
      ++compared;
    }
  }
  EXPECT_GT(compared, 40);
}

}  // namespace
}  // namespace torfly::test
