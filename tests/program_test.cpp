#include <fmt/format.h>

#include "engine/mpi/mailbox.hpp"
#include "scripted_program.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

const std::string torus = "study: program\ntopology: {name: torus, dims: 4x4}\n";

Table play(std::function<Task(Process&)> program, const std::string& settings = "", int ranks = 2) {
  script = std::move(program);
  return run(fmt::format("study: program\nprogram: scripted\ntopology: {{name: torus, dims: [{}]}}\n{}",
                         ranks, settings));
}

TEST(PingPong, FollowsTheFormulaOfEachProtocolInBothModels) {
  const Table table = run(torus +
                          "program: {name: ping-pong, to: 6, iterations: 3}\nhost: {overhead: 200ns}\n"
                          "sweep: {model: [flow, flit], program.size: [0, 8KiB, 8208, 64KiB]}");
  for (std::size_t row = 0; row < 8; ++row) {
    const double size = value(table, row, "program.size");
    EXPECT_NEAR(value(table, row, "latency_ns"), 400 + lone(size, 3) + (size > 8192 ? 2 * lone(0, 3) : 0),
                1e-6)
        << row;
    EXPECT_EQ(value(table, row, "messages"), 6);
    EXPECT_EQ(table.cell(row, "note"), "");
  }
  EXPECT_NEAR(value(run(torus + "program: {name: ping-ping, size: 4KiB}"), 0, "latency_ns"), lone(4096),
              1e-6);
}

TEST(RingShift, BySendThenReceiveNeedsEagerBuffering) {
  const Table table = run(torus +
                          "program: {name: ring-shift, style: send-recv}\nsweep: {model: [flow, flit], "
                          "program.size: [8192, 8193]}");
  for (const std::size_t row : {0, 2}) {
    EXPECT_EQ(table.cell(row, "status"), "ok");
    EXPECT_TRUE(contains(table.cell(row, "note"), "warning: it finishes only thanks to eager buffering"));
    EXPECT_EQ(table.cell(row + 1, "status"), "deadlock");
    EXPECT_TRUE(contains(
        table.cell(row + 1, "note"),
        "a cycle of 16 waiting ranks: rank 0 waits for its send of 8193 B to rank 1 (tag 0); rank 1"));
    EXPECT_TRUE(contains(table.cell(row + 1, "note"), "...; rank 15 waits for its send of 8193 B to rank 0"));
  }
}

TEST(RingShift, IsSafeInTheOtherStyles) {
  const Table table = run(R"(
study: program
topology: {name: torus}
program: {name: ring-shift}
sweep: {topology.dims: [[1], [2], [3], 8x8], program.style: [sendrecv, ordered], program.size: [0, 8192, 8193, 1MiB]})");
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    // A lone rank that sends first waits for itself, unless its message is buffered.
    const bool waits_for_itself = row >= 4 && row < 8;
    const bool stuck = waits_for_itself && value(table, row, "program.size") > 8192;
    EXPECT_EQ(table.cell(row, "status"), stuck ? "deadlock" : "ok") << row;
    EXPECT_EQ(table.cell(row, "note").empty(), !waits_for_itself) << row;
  }
  EXPECT_TRUE(contains(table.cell(7, "note"), "a cycle of 1 waiting rank"));
}

TEST(Overlap, TakesTheLongerInTheBackgroundAndTheSumInCalls) {
  const Table table = run(torus + R"(program: {name: overlap, size: 16MiB}
sweep: {mpi.progress: [background, in-calls], program.routine: [isend, irecv], program.compute: [500us, 2ms, transfer]})");
  const double transfer = lone(16 << 20) + (2 * lone(0));
  for (std::size_t row = 0; row < 12; ++row) {
    const double compute = std::array{5e5, 2e6, transfer}.at(row % 3);
    EXPECT_NEAR(value(table, row, "transfer_ns"), transfer, 1e-3);
    EXPECT_NEAR(value(table, row, "time_ns") / (row < 6 ? std::max(compute, transfer) : compute + transfer),
                1, 0.002)
        << row;
    EXPECT_NEAR(value(table, row, "overlap_ratio"), row < 6 ? 1 : 0, 0.005) << row;
  }
  const Table collectives = run(torus +
                                "program: {name: overlap, size: 1MiB}\nsweep: {mpi.progress: [background, "
                                "in-calls], program.routine: [ibcast, igather, ireduce, iscatter]}");
  for (std::size_t row = 0; row < 8; ++row)
    EXPECT_NEAR(value(collectives, row, "overlap_ratio"), row < 4 ? 1 : 0, 0.01) << row;
}

TEST(Halo, SendsEveryFaceAndHidesItBehindTheInterior) {
  const Table table =
      run(torus + R"(program: {name: halo, size: 4KiB, compute: 10us, boundary: 0.1, iterations: 5}
sweep: {program.overlap: [false, true], program.periodic: [true, false]})");
  for (std::size_t row = 0; row < 4; ++row) {
    EXPECT_NEAR(value(table, row, "time_ns"), 5 * (10000 + (row < 2 ? lone(4096) : 0)), 1e-6);
    EXPECT_EQ(value(table, row, "messages"), 5 * (row % 2 == 0 ? 64 : 48));
    EXPECT_EQ(table.cell(row, "warnings"), "0");
  }
  const Table buggy = run(torus + "program: {name: halo, size: 8, dims: 2x2x2, reuse_buffer: true}");
  EXPECT_TRUE(contains(buggy.cell(0, "note"),
                       "a buffer is written between post and wait (40 times): rank 0 writes buffer 1"));
}

TEST(ProgramCollectives, TakeTheTimeOfAnUnsynchronisedCollectiveStudyWhenEager) {
  for (const std::string algorithm : {"ring", "rabenseifner", "breadth-first", "bucket", "swing"}) {
    const std::string machine =
        "topology: {name: torus, dims: 4x4}\nrouter: {vcs: 8}\nsweep: {model: [flow, flit]}\n";
    const Table program = run(machine +
                              "study: program\nprogram: {name: allreduce, size: 16KiB}\nmpi: {eager_limit: "
                              "1GiB, algorithms: {allreduce: " +
                              algorithm + "}}");
    const Table study =
        run(machine + "study: collective\ncollective: {op: allreduce, size: 16KiB, sync: none, algorithm: " +
            algorithm + "}");
    for (const std::size_t row : {0, 1}) {
      EXPECT_NEAR(value(program, row, "time_ns") / value(study, row, "time_ns"), 1, 0.01) << algorithm << row;
      EXPECT_EQ(program.cell(row, "messages"), study.cell(row, "messages"));
    }
  }
}

TEST(Allreduce, SendsTwiceWhatItsFirstHalfDoesAndKnowsItsOrder) {
  const Table table = run(torus + R"(program: {name: allreduce, size: 64KiB, versus: recursive-doubling}
mpi: {algorithms: {reduce-scatter: ring}}
sweep: {mpi.algorithms.allreduce: [ring, rabenseifner]})");
  for (const std::size_t row : {0, 1}) {
    EXPECT_EQ(value(table, row, "allreduce_bytes"), 2 * 15 * 65536);
    EXPECT_EQ(value(table, row, "reduce_scatter_bytes"), 15 * 65536);
    EXPECT_EQ(table.cell(row, "same_on_all_ranks"), "true");
    // A ring adds along a chain. The other two both add neighbours first, in a balanced tree.
    EXPECT_EQ(table.cell(row, "reduce_scatter_same_order"), row == 0 ? "true" : "false");
    EXPECT_EQ(table.cell(row, "versus_same_order"), row == 1 ? "true" : "false");
  }
}

void require(bool holds) {
  if (!holds) throw std::runtime_error("the program saw something unexpected");
}

TEST(Matching, NeverLetsAShortMessageOvertakeALongOne) {
  const auto program = [](Process& mpi) -> Task {
    if (mpi.rank() == Rank{0}) {
      std::vector<Request> sends;
      for (const double size : {8000, 64, 100000, 8})
        sends.push_back(mpi.isend(Rank{1}, {size}, size > 10 ? 7 : 9));
      co_await mpi.wait_all(sends);
      co_return;
    }
    const Status tagged = co_await mpi.recv(any_source, {1e6}, 9);
    require(tagged.size.value == 8 && tagged.source == Rank{0});
    for (int i = 0; i < 3; ++i) {
      const Status status = co_await mpi.recv(Rank{0}, {1e6}, any_tag);
      require(status.tag == 7 && status.size.value == (i == 0 ? 8000 : i == 1 ? 64 : 100000));
    }
    const Status nothing = co_await mpi.recv(null_process, {8});
    require(nothing.source == null_process && nothing.size.value == 0);
  };
  const Table table = play(program, "host: {ports: 4}\nsweep: {model: [flow, flit]}");
  for (const std::size_t row : {0, 1}) EXPECT_EQ(table.cell(row, "status") + table.cell(row, "note"), "ok");
}

TEST(Matching, IsThatOfTwoPlainLists) {
  check_property(200, [] {
    struct Item {
      std::uint32_t id;
      Rank source;
      Tag tag;
    };
    std::array<std::vector<Item>, 2> lists;
    Mailbox mailbox;
    for (std::uint32_t id = 0; id < 40; ++id) {
      const std::size_t receives = pick(0, 1);
      Item item{id, Rank{pick(0, 2)}, pick(0, 2)};
      if (receives == 1 && pick(0, 2) == 0) item.source = any_source;
      if (receives == 1 && pick(0, 2) == 0) item.tag = any_tag;
      const auto found = std::ranges::find_if(lists.at(1 - receives), [&](const Item& other) {
        return (item.source == other.source || std::max(item.source, other.source) == any_source) &&
               (item.tag == other.tag || std::min(item.tag, other.tag) == any_tag);
      });
      const bool matched = found != lists.at(1 - receives).end();
      const std::uint32_t got =
          receives == 1 ? raw(mailbox.post(Request{id}, item.source, item.tag).value_or(MessageId{99}))
                        : raw(mailbox.offer(MessageId{id}, item.source, item.tag).value_or(Request{99}));
      EXPECT_EQ(got, matched ? found->id : 99);
      matched ? static_cast<void>(lists.at(1 - receives).erase(found)) : lists.at(receives).push_back(item);
    }
  });
}

TEST(Copy, IsPaidOnlyByAMessageThatComesBeforeItsReceive) {
  const auto receiving_after = [](double delay) {
    return value(play(
                     [delay](Process& mpi) -> Task {
                       if (mpi.rank() == Rank{1}) co_await mpi.compute({delay});
                       co_await mpi.wait(mpi.rank() == Rank{0} ? mpi.isend(Rank{1}, {4096})
                                                               : mpi.irecv(Rank{0}, {4096}));
                     },
                     "host: {copy_bandwidth: 1GB/s}"),
                 0, "time_ns");
  };
  EXPECT_NEAR(receiving_after(1000), lone(4096), 1e-6);
  EXPECT_NEAR(receiving_after(2000), 2000 + 4096, 1e-6);
}

TEST(Diagnosis, NamesEachKindOfMistake) {
  const auto note_of = [](std::function<Task(Process&)> program) {
    const Table table = play(std::move(program));
    return table.cell(0, "status") + ": " + table.cell(0, "note");
  };
  EXPECT_TRUE(
      contains(note_of([](Process& mpi) -> Task {
                 if (mpi.rank() == Rank{0}) mpi.isend(Rank{1}, {8}, 3);
                 co_return;
               }),
               "ok: warning: a request is never completed: rank 0 does not wait for its send of 8 B to rank "
               "1 (tag 3); warning: a message is never received: 8 B from rank 0 to rank 1 (tag 3)"));
  EXPECT_EQ(
      note_of([](Process& mpi) -> Task {
        if (mpi.rank() == Rank{1}) co_await mpi.recv(Rank{0}, {8}, 5);
      }),
      "deadlock: 1 of 2 ranks never end: rank 1 waits for its receive from rank 0 (tag 5); rank 0 has ended");
  EXPECT_EQ(note_of([](Process& mpi) -> Task {
              co_await mpi.wait(mpi.rank() == Rank{0} ? mpi.icollective({}) : mpi.irecv(Rank{0}, {8}));
            }),
            "deadlock: a cycle of 2 waiting ranks: rank 0 waits for its receive from rank 1 (in barrier); "
            "rank 1 waits for its receive from rank 0 (tag 0)");
  EXPECT_TRUE(contains(note_of([](Process& mpi) -> Task {
                         co_await mpi.wait(mpi.icollective({Operation::broadcast, {8}, mpi.rank()}));
                       }),
                       "collective call 1 is broadcast of 8 B with root 0 on rank 0, but broadcast of 8 B "
                       "with root 1 on rank 1"));
  EXPECT_TRUE(contains(
      note_of([](Process& mpi) -> Task { co_await mpi.sendrecv(mpi.rank(), {16}, mpi.rank(), {8}); }),
      "a message is longer than its receive (2 times)"));
}

TEST(VirtualProcessors, ShareACoreAndTakeTheirMessagesAlongWhenTheyMove) {
  const auto program = [](Process& mpi) -> Task {
    co_await mpi.compute({10000});
    if (mpi.rank() == Rank{1}) {
      co_await mpi.migrate(Core{1}, {1600});
      co_await mpi.recv(Rank{0}, {16});
    }
    if (mpi.rank() != Rank{0}) co_return;
    const std::optional<Status> none = co_await mpi.wait_any(Nanoseconds{50000});
    require(!none && mpi.now().value == 50000);
    co_await mpi.send(Rank{1}, {16});
  };
  const Table table = play(program, "mpi: {virtual_processors: 2}");
  EXPECT_NEAR(value(table, 0, "time_ns"), 50000 + lone(16), 1e-6) << table.cell(0, "note");
  EXPECT_EQ(value(table, 0, "bytes"), 1616);
  EXPECT_EQ(
      value(run(torus +
                "mpi: {virtual_processors: 3}\nprogram: {name: halo, size: 0, dims: [1], compute: 1us}"),
            0, "time_ns"),
      1000);
}

TEST(Timeline, HasEachRanksSpansAndMessages) {
  const Scratch scratch;
  scratch.run(torus + "program: {name: halo, size: 4KiB, dims: [2], compute: 3us}\nsave: [timeline]");
  const std::string text = scratch.read("out/points/0/timeline.json");
  EXPECT_TRUE(contains(text, R"({"ph": "X", "name": "wait", "pid": 2, "tid": 2, "ts": 0.000, "dur": )"));
  EXPECT_TRUE(contains(text, R"("dur": 3.000})"));
  EXPECT_TRUE(contains(text, R"("args": {"to": 1, "bytes": 4096}})"));
}

}  // namespace
}  // namespace torfly::test
