#include <fmt/format.h>

#include <cmath>

#include "engine/mpi/switch_tree.hpp"
#include "refusal.hpp"
#include "scripted_program.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

const std::string in_network =
    "mpi: {algorithms: {broadcast: in-network, reduce: in-network, allreduce: in-network, barrier: "
    "in-network}}\n";

Table study(const std::string& topology, const std::string& rest, const std::vector<std::string>& more = {}) {
  return run(fmt::format("study: program\ntopology: {{name: {}}}\n{}", topology, rest), more);
}

void expect_clean(const Table& table) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    EXPECT_EQ(table.cell(row, "status"), "ok") << row;
    EXPECT_EQ(table.cell(row, "note"), "") << row;
  }
}

TEST(InNetwork, FollowsTheFormulaOfAPipeline) {
  const Table table = study("mesh, dims: 5x5", in_network + R"(program: {name: collective}
host: {latency: 50ns, overhead: 200ns}
router: {vcs: 2}
sweep: {model: [flow, flit], program.op: [broadcast, reduce, allreduce], program.size: [16, 512, 8KiB]})");
  expect_clean(table);
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    // From the corner to the corner, or to the middle and back.
    const int hops = 8;
    const double size = value(table, row, "program.size");
    const double packet = std::min(size, 512.0);
    const double expected =
        1000 + (2 * (200 + 50 + 4)) + (hops * (1 + 8)) + ((size + ((hops + 1) * packet)) / 16);
    EXPECT_NEAR(value(table, row, "time_ns"), expected, 1e-6) << row;
    const double messages = std::array{1 + 24 + 24, 25 + 24 + 1, 2 * (25 + 24)}.at(row / 3 % 3);
    EXPECT_EQ(value(table, row, "messages"), messages);
    EXPECT_EQ(value(table, row, "bytes"), messages * size);
  }
}

TEST(InNetwork, PaysOneStartUpUnderRegimes) {
  const std::string call =
      in_network + "program: {name: collective, size: 8KiB}\nsweep: {model: [flow, flit]}\n";
  const Table plain = study("torus, dims: 4x4", call + "host: {startup: 3us}");
  const Table fitted = study("torus, dims: 4x4",
                             call + "host: {regimes: [{from: 0, startup: 1us}, {from: 4KiB, startup: 3us}]}");
  for (const std::size_t row : {0, 1}) EXPECT_EQ(value(fitted, row, "time_ns"), value(plain, row, "time_ns"));
}

/// By rank: the ways by which its contribution reaches that node.
std::map<Rank, int> contributions_at(const SwitchTree& tree, SwitchTree::NodeIndex node) {
  std::map<Rank, int> ways;
  for (const Rank rank : tree.nodes()[node].ranks) {
    if (tree.nodes()[node].inputs == 0 && tree.contributes(rank)) ways[rank] = 1;
  }
  for (const SwitchTree::Leg& leg : tree.legs()) {
    if (leg.to != node) continue;
    for (const auto& [rank, count] : contributions_at(tree, leg.from)) ways[rank] += count;
  }
  return ways;
}

TEST(InNetwork, CountsEachContributionOnceOverWorkingLinks) {
  check_property(20, [] {
    const Machine machine = machine_of(fmt::format(
        "topology: {{name: {}}}\nrouting: shortest-path\nhost: {{ranks: {}}}\nfaults: {{random_links: 2, "
        "random_nodes: 1}}\nseed: {}\n",
        pick({"torus, dims: 4x5", "torus, dims: 3x3x2", "dragonfly, p: 2, a: 4, h: 2"}), pick(1, 2),
        pick(1, 99)));
    const Rank root{pick(0, machine.rank_count() - 1)};
    for (const Operation op : {Operation::broadcast, Operation::reduce, Operation::allreduce}) {
      const SwitchTree tree(machine, 1, op, root, {512});
      std::map<Rank, int> once;
      for (const Rank rank : Each<Rank>{machine.rank_count()}) {
        if (op != Operation::broadcast || rank == root) once[rank] = 1;
      }
      const Rank receiver = op == Operation::reduce ? root : Rank{pick(0, machine.rank_count() - 1)};
      EXPECT_EQ(contributions_at(tree, tree.seat(receiver).ender), once);
      for (const SwitchTree::Leg& leg : tree.legs()) {
        if (raw(leg.port) >= machine.topology->radix()) continue;
        const Link link = machine.topology->link(tree.nodes()[leg.from].router, leg.port);
        EXPECT_TRUE(machine.topology->works(link));
        EXPECT_EQ(link.to, tree.nodes()[leg.to].router);
      }
    }
  });
}

Task among_traffic(Process& mpi) {
  std::vector<Request> requests;
  for (const Operation op : {Operation::allreduce, Operation::broadcast, Operation::alltoall,
                             Operation::reduce, Operation::barrier, Operation::allreduce})
    requests.push_back(mpi.icollective({op, Bytes{op == Operation::alltoall ? 256.0 : 1100}, Rank{3}}));
  co_await mpi.wait_all(requests);
  co_await mpi.migrate(Core{raw(mpi.rank()) % 3}, Bytes{64});
  for (const Operation op : {Operation::broadcast, Operation::reduce, Operation::allreduce}) {
    const CollectiveCall call{op, Bytes{600}, Rank{5}};
    co_await mpi.collective(call);
  }
}

TEST(InNetwork, FinishesAmongTrafficUnderEveryFlowControl) {
  script = among_traffic;
  const std::string busy =
      in_network + "program: scripted\nmodel: flit\nhost: {startup: 0ns, packet: 128B}\n";
  expect_clean(study("torus, dims: 4x4", busy + "sweep: {routing: [dor, min-adaptive, valiant, bubble], "
                                                "host.ports: [1, all]}"));
  expect_clean(study("torus, dims: 4x4", busy + "routing: minus-first"));
  expect_clean(study("torus, dims: 4x4", busy + "router: {speedup: 2}\nmapping: random",
                     {"mpi.virtual_processors=2", "mpi.progress=in-calls"}));
  expect_clean(study("dragonfly, p: 2, a: 2, h: 1",
                     busy + "sweep: {model: [flow, flit], link.global.bandwidth: [4GB/s, 40GB/s]}"));
}

TEST(InNetwork, SharesLinksButNotProcessors) {
  script = [](Process& mpi) -> Task {
    const Bytes size{64 << 10};
    std::vector<Request> requests{mpi.icollective({Operation::broadcast, size})};
    if (mpi.rank() == Rank{1}) requests.push_back(mpi.isend(Rank{2}, size));
    if (mpi.rank() == Rank{2}) requests.push_back(mpi.irecv(Rank{1}, size));
    co_await mpi.wait_all(requests);
  };
  const Table shared = study(
      "mesh, dims: [3]",
      in_network + "program: scripted\nhost: {startup: 0ns}\nrouter: {vcs: 2}\nsweep: {model: [flow, flit]}");
  for (const std::size_t row : {0, 1}) EXPECT_NEAR(value(shared, row, "time_ns") / (2 * 4096), 1, 0.03);

  const Table table =
      study("torus, dims: 4x4", R"(program: {name: collective, size: 8, busy: 0.25, iterations: 4}
sweep: {mpi.algorithms.allreduce: [in-network, recursive-doubling], mpi.progress: [background, in-calls], program.compute: [1ns, 1ms]})");
  for (const std::size_t row : {1, 2, 3})
    EXPECT_NEAR(value(table, row, "latency_ns"), value(table, 0, "latency_ns"), 1e-6);
  EXPECT_GT(value(table, 7, "latency_ns"), 1e6 / 2);
}

TEST(InNetwork, NamesTheAbsentRankAndSaysWhereItWorks) {
  script = [](Process& mpi) -> Task {
    const CollectiveCall call{Operation::barrier};
    if (mpi.rank() != Rank{2}) co_await mpi.collective(call);
  };
  EXPECT_TRUE(contains(study("torus, dims: [4]", in_network + "program: scripted").cell(0, "note"),
                       "rank 0 waits for its barrier; rank 2 has ended"));
  const std::string torus = "topology: {name: torus, dims: 4x4}\n";
  EXPECT_TRUE(
      contains(refusal(torus + "study: collective\ncollective: {op: reduce, size: 8, algorithm: in-network}"),
               "`mpi.algorithms.reduce: in-network`"));
  EXPECT_TRUE(
      contains(refusal(torus + "study: program\nprogram: {name: collective, op: gather, size: 8}\nmpi: "
                               "{algorithms: {gather: in-network}}"),
               "does only broadcast, reduce, allreduce and barrier"));
  EXPECT_TRUE(
      contains(refusal(torus + "study: program\nprogram: {name: collective, size: 1TiB}\n" + in_network),
               "the limit is 2^28"));
}

TEST(AsynchronousAlltoall, LeavesTheProcessorOnlyItsOverhead) {
  const Table table = study("torus, dims: 3x3", R"(host: {overhead: 100ns}
program: {name: collective, op: alltoall, size: 4KiB, compute: 1ms}
sweep: {program.overlap: [true, false], program.compute: [0ns, 1ms]})");
  EXPECT_NEAR(value(table, 1, "time_ns"), 1e6 + (2 * 8 * 100), 1e-6);
  EXPECT_NEAR(value(table, 3, "time_ns"), 1e6 + value(table, 2, "time_ns"), 1e-6);
}

TEST(VirtualStencil, KeepsItsWorkAndBytesWhileItHidesTheExchange) {
  const Table table = study("torus, dims: 3x3", R"(host: {startup: 0ns}
program: {name: virtual-stencil, size: 8KiB, compute: 10us, iterations: 10}
sweep: {mpi.virtual_processors: [1, 4]})");
  expect_clean(table);
  for (const std::size_t row : {0, 1}) {
    EXPECT_EQ(value(table, row, "bytes"), 10 * 9 * 4 * 8192);
    EXPECT_NEAR(value(table, row, "busiest_core_ns"), 1e4, 1e-6);
  }
  EXPECT_NEAR(value(table, 0, "time_ns"), 10 * (1e4 + 512 + 11), 1e-6);
  EXPECT_GT(value(table, 1, "time_ns"), 10 * 1e4);
  EXPECT_LE(value(table, 1, "time_ns"), (10 * 1e4) + 512 + 11);
}

TEST(VirtualStencil, BalancesToWithinOneSlab) {
  const Table table = study("torus, dims: 3x3", R"(mpi: {virtual_processors: 8}
program: {name: virtual-stencil, size: 1KiB, compute: 1ms, imbalance: 0.8, iterations: 8, periodic: false}
sweep: {program.balance_every: [0, 2]})");
  expect_clean(table);
  EXPECT_EQ(value(table, 0, "migrations"), 0);
  EXPECT_GT(value(table, 1, "migrations"), 0);
  EXPECT_LE(value(table, 1, "busiest_core_ns"), 1e6 + (value(table, 0, "busiest_core_ns") / 8));
  EXPECT_GE(value(table, 0, "time_ns"), 8 * value(table, 0, "busiest_core_ns"));
  EXPECT_GE(value(table, 1, "time_ns"), 8e6);
  EXPECT_LT(value(table, 1, "time_ns"), 0.9 * value(table, 0, "time_ns"));
}

TEST(Migration, LeavesEarlierSendsOnTheOldCore) {
  script = [](Process& mpi) -> Task {
    if (mpi.rank() == Rank{0}) {
      const Request send = mpi.isend(Rank{1}, Bytes{16});
      co_await mpi.migrate(Core{7}, Bytes{16});
      co_await mpi.wait(send);
    } else if (mpi.rank() == Rank{1}) {
      co_await mpi.recv(Rank{0}, Bytes{16});
      co_await mpi.compute({1e4});
    }
  };
  EXPECT_NEAR(value(study("mesh, dims: [8]", "program: scripted\nhost: {overhead: 100ns}"), 0, "time_ns"),
              200 + 1000 + 11 + 1 + 1e4, 1e-6);
}

TEST(CutThrough, RefusesAMessageLongerThanItsRehearsalShowed) {
  script = [](Process& mpi) -> Task {
    for (int i = 0; i < 2; ++i) {
      const Bytes size{mpi.now().value > 5000 ? 4096.0 : 16};
      co_await mpi.sendrecv(Rank{(raw(mpi.rank()) + 1) % 4}, size, any_source, Bytes{4096});
    }
  };
  EXPECT_TRUE(contains(
      study("torus, dims: [4]", "program: scripted\nmodel: flit\nrouting: bubble\nlink: {latency: 5us}")
          .cell(0, "note"),
      "sends 4096 B, and the routers' buffers allow packets of 16 B; set host.packet"));
}

TEST(InNetwork, IsRefusedIfTheRehearsalBuiltNoEngines) {
  script = [](Process& mpi) -> Task {
    co_await mpi.sendrecv(Rank{1 - raw(mpi.rank())}, Bytes{}, any_source, Bytes{});
    const CollectiveCall call{Operation::barrier};
    if (mpi.now().value > 5000) co_await mpi.collective(call);
  };
  EXPECT_TRUE(
      contains(study("torus, dims: [2]", in_network + "program: scripted\nmodel: flit\nlink: {latency: 5us}")
                   .cell(0, "note"),
               "made no in-network call in its rehearsal"));
}

TEST(StrategySwitching, SettlesOnTheFastestOfEachSize) {
  const std::string machine = "host: {startup: 10us, ports: 1}\nlink: {bandwidth: 250MB/s}\n";
  const Table alone = study("torus, dims: 4x4", machine + R"(program: {name: collective, op: alltoall}
sweep: {program.size: [8, 256, 8KiB], mpi.algorithms.alltoall: [direct, virtual-grid, hypercube]})");
  std::vector<std::string> fastest;
  for (const std::size_t first : {0, 3, 6}) {
    const std::size_t best = std::ranges::min({first, first + 1, first + 2}, {},
                                              [&](std::size_t row) { return value(alone, row, "time_ns"); });
    fastest.push_back(alone.cell(best, "mpi.algorithms.alltoall"));
  }
  EXPECT_NE(fastest.front(), fastest.back());
  const Table learned =
      study("torus, dims: 4x4",
            machine + "program: {name: strategy-switching, size: 8KiB, phases: 3, iterations: 4}");
  expect_clean(learned);
  EXPECT_EQ(learned.cell(0, "strategies"), fmt::format("{}", fmt::join(fastest, " ")));
}

TEST(Streaming, DeliversEveryItemOnce) {
  check_property(16, [] {
    const std::uint32_t ranks = pick(2, 14);
    const std::uint32_t items = pick(1, 60);
    const std::string settings = fmt::format(
        "model: {}\nhost: {{overhead: {}}}\nmpi: {{eager_limit: 32, virtual_processors: 2}}\nprogram: "
        "{{name: streaming, size: 8, items: {}, "
        "bundle: {}, timeout: {}, interval: {}, route: {}}}",
        pick({"flow", "flit"}), pick({"0ns", "70ns"}), items, pick(1, 9), pick({"0ns", "1us", "10ms"}),
        pick({"0ns", "33.3ns", "2us"}), pick({"direct", "mesh"}));
    SCOPED_TRACE(settings);
    const Table table = study(fmt::format("torus, dims: [{}]", ranks), settings);
    expect_clean(table);
    EXPECT_EQ(value(table, 0, "items"), 2 * ranks * items);
    // The end never waits for a time-out.
    EXPECT_LT(value(table, 0, "time_ns"), 1e7);
  });
}

TEST(Streaming, SendsByCountOrByTimeOut) {
  const Table table =
      study("torus, dims: [2]", R"(program: {name: streaming, size: 16, items: 40, interval: 10us, bundle: 4}
sweep: {program.timeout: [1ms, 15us]})");
  EXPECT_EQ(value(table, 0, "items_a_bundle"), 4);
  EXPECT_NEAR(value(table, 0, "latency_ns"), 15000 + 1011 + 4, 1e-6);
  EXPECT_EQ(value(table, 1, "items_a_bundle"), 2);
  EXPECT_NEAR(value(table, 1, "worst_latency_ns"), 15000 + 1011 + 2, 1e-6);
}

}  // namespace
}  // namespace torfly::test
