// Collectives that are built for the network at hand.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "../algorithms/collectives/primitives/link_balance.hpp"
#include "support.hpp"
#include "torfly/grid.hpp"

namespace torfly::test {
namespace {

Table gossip(const std::string& dims, const std::vector<std::string>& settings = {}) {
  return run(
      "study: collective\nmodel: analytic\ncollective: {op: allgather, algorithm: breadth-first, size: "
      "1KiB}\n"
      "topology: {name: torus, dims: " +
          dims + "}",
      settings);
}

TEST(BreadthFirst, MeetsTheVolumeBoundOnUnequalSides) {
  for (const auto& [dims, volume] :
       {std::pair{"8x32", 255.0 / 4}, {"4x4x8", 127.0 / 6}, {"4x8", 31.0 / 4}, {"3x7", 5}}) {
    EXPECT_NEAR(value(gossip(dims), 0, "volume"), volume, 1e-9) << dims;
  }
  EXPECT_EQ(value(gossip("2x2", {"topology={name: dragonfly, p: 1, a: 4, h: 2}"}), 0, "volume"), 9);
}

TEST(BreadthFirst, StaysWithinTwoPercentOfTheBoundAfterFiveLinksFail) {
  const Table table = gossip("16x16", {"faults.random_links=5", "sweep.seed={from: 1, to: 20, step: 1}"});
  for (std::size_t row = 0; row < 20; ++row) {
    const Machine machine = machine_of(fmt::format(
        "topology: {{name: torus, dims: 16x16}}\nfaults: {{random_links: 5}}\nseed: {}", row + 1));
    std::vector<double> degrees(256);
    machine.topology->for_each_working_link([&](const Link& link) { ++degrees[raw(link.from)]; });
    const double ratio = value(table, row, "volume") / (255 / std::ranges::min(degrees));
    EXPECT_GE(ratio, 1 - 1e-9) << row;
    EXPECT_LE(ratio, 1.02) << row;
  }
}

// By Hall's theorem, the deadline is set by the set of links that is worst off with the work only it can do.
int least_deadline(const BalanceProblem& problem, const std::vector<std::uint32_t>& masks) {
  int least = 0;
  for (std::uint32_t set = 1; set < 1U << problem.speeds.size(); ++set) {
    std::int64_t spare = 0;
    for (std::size_t i = 0; i < masks.size(); ++i)
      spare -= (masks[i] & ~set) == 0 ? problem.groups[i].pieces : 0;
    int deadline = 0;
    for (; spare < 0; ++deadline) {
      for (std::uint32_t rest = set; rest != 0; rest &= rest - 1) {
        spare += (deadline + 1) % std::lround(1 / problem.speeds[std::countr_zero(rest)]) == 0 ? 1 : 0;
      }
    }
    least = std::max(least, deadline);
  }
  return least;
}

TEST(LinkBalance, FinishesWhenTheWorstSetOfLinksCan) {
  check_property(200, [] {
    BalanceProblem problem;
    for (std::uint32_t links = pick(1, 5); links > 0; --links) problem.speeds.push_back(1.0 / pick(1, 3));
    const auto sets = 1U << problem.speeds.size();
    std::vector<std::uint32_t> masks(pick(1, 6));
    for (std::uint32_t& mask : masks) {
      mask = pick(1, sets - 1);
      problem.groups.push_back({{}, pick(1, 30)});
      for (std::uint32_t rest = mask; rest != 0; rest &= rest - 1)
        problem.groups.back().links.push_back(std::countr_zero(rest));
    }
    const Shares shares = balance(problem);
    std::vector<double> busy(problem.speeds.size());
    for (std::size_t group = 0; group < masks.size(); ++group) {
      std::int64_t left = problem.groups[group].pieces;
      for (std::size_t i = 0; i < shares[group].size(); ++i) {
        const std::uint32_t link = problem.groups[group].links[i];
        busy[link] += static_cast<double>(shares[group][i]) / problem.speeds[link];
        left -= shares[group][i];
      }
      EXPECT_EQ(left, 0);
    }
    EXPECT_NEAR(std::ranges::max(busy), least_deadline(problem, masks), 1e-9);
  });
}

/// Node 0 is the root.
void expect_tolerated(const std::vector<std::uint32_t>& sides, const std::set<std::uint32_t>& failed) {
  const std::string yaml = fmt::format("topology: {{name: torus, dims: [{}]}}\nfaults: {{nodes: [{}]}}",
                                       fmt::join(sides, ", "), fmt::join(failed, ", "));
  SCOPED_TRACE(yaml);
  const Machine machine = machine_of(yaml);
  const Collective collective{Operation::broadcast, machine.rank_count()};
  for (const bool cuts_through : {true, false}) {
    const Schedule schedule =
        schedule_of(machine, collective,
                    cuts_through ? "fault-tolerant" : "{name: fault-tolerant, switching: store-and-forward}");
    ASSERT_EQ(verdict(machine, collective, schedule), "right");
    std::size_t messages = 0;
    for (const Step& step : steps_of(schedule, collective)) {
      std::set<Rank> senders;
      for (std::size_t i = 0; i < step.size(); ++i, ++messages) {
        ASSERT_TRUE(senders.insert(step[i].from).second);
        ASSERT_TRUE(cuts_through || step[i].route.size() == 1);
        RouterId at = machine.router_of(step[i].from);
        for (const Port port : step[i].route)
          ASSERT_FALSE(failed.contains(raw(at = machine.topology->link(at, port).to)));
      }
    }
    EXPECT_EQ(messages, collective.ranks - 1);
    std::size_t most = cuts_through ? 3 : sides.size() + 1;
    for (const std::uint32_t side : sides) most += cuts_through ? std::bit_width(side - 1) : (side + 1) / 2;
    if (std::ranges::max(sides) >= (2 * sides.size()) - 1) {
      EXPECT_LE(schedule.steps, most);
    }
  }
}

TEST(FaultTolerant, SurvivesEveryPairOfFailuresInThePlane) {
  for (const std::vector<std::uint32_t>& sides :
       {std::vector{3U, 3U}, {3U, 4U}, {4U, 4U}, {5U, 3U}, {6U, 5U}, {8U, 4U}}) {
    for (std::uint32_t first = 1; first < sides[0] * sides[1]; ++first) {
      for (std::uint32_t second = first; second < sides[0] * sides[1]; ++second)
        expect_tolerated(sides, {first, second});
    }
  }
}

TEST(FaultTolerant, SurvivesFailuresThatCrowdTheRootInMoreDimensions) {
  check_property(500, [] {
    const std::vector<std::vector<std::uint32_t>> shapes{{3, 3, 5}, {5, 4, 4}, {3, 6, 4},   {5, 5, 5},
                                                         {3, 3, 3}, {4, 4, 4}, {3, 3, 7, 3}};
    const std::vector<std::uint32_t>& sides = shapes[pick(0, 6)];
    const Grid torus(sides, true);
    const std::uint32_t reach = pick(1, 5);
    std::set<std::uint32_t> failed;
    while (failed.size() < (2 * sides.size()) - 2) {
      const std::uint32_t node = pick(1, torus.router_count() - 1);
      if (torus.distance(RouterId{0}, RouterId{node}) <= reach) failed.insert(node);
    }
    expect_tolerated(sides, failed);
  });
}

TEST(FaultTolerant, OthersAreRefusedWithThePartThatStopsThem) {
  const Scratch scratch;
  scratch.write(
      "s.yaml",
      "study: collective\ntopology: {name: torus, dims: 5x5}\ncollective: {op: broadcast, size: 1KiB}");
  for (const auto& [algorithm, faults, part] :
       {std::tuple{"knight", "nodes=[7]", "knight would use the failed node 7 (1,2)"},
        {"knight", "links=[[0, 5]]", "knight would cross the failed link between nodes 0 (0,0) and 5 (1,0)"},
        {"binomial", "nodes=[5]", "binomial would cross the failed node 5 (1,0)"}}) {
    const Scratch::Outcome outcome = scratch.torfly(
        fmt::format("run s.yaml --set collective.algorithm={} --set 'faults.{}'", algorithm, faults));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, part));
    EXPECT_TRUE(contains(outcome.err, "fault-tolerant"));
  }
}

}  // namespace
}  // namespace torfly::test
