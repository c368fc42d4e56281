// The pictures of a schedule: its arrows and shades.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/arrows.hpp"
#include "report/gnuplot.hpp"
#include "report/progress.hpp"
#include "study/network_file.hpp"
#include "support.hpp"
#include "torfly/errors.hpp"
#include "torfly/grid.hpp"
#include "torfly/report.hpp"

namespace torfly::test {
namespace {

namespace fs = std::filesystem;

class SchedulePictures : public testing::Test, public Scratch {
 protected:
  SavedSchedule saved(const std::string& topology, const std::string& collective) const {
    run(
        fmt::format("study: collective\nmodel: analytic\nsave: [schedule]\ntopology: {{{}}}\n"
                    "collective: {{size: 1KiB, {}}}\n",
                    topology, collective));
    return read_saved_schedule(path() / "out/points/0");
  }
  SavedSchedule written(const Machine& machine, const std::string& op, const std::string& steps) const {
    write_network(path(), machine);
    write("schedule.json",
          fmt::format(R"({{"op": "{}", "ranks": {}, "root": 0, "parts": 2, "steps": [{}, []]}})", op,
                      machine.rank_count(), steps));
    return read_saved_schedule(path());
  }
  static Machine pair() { return machine_of("topology: {name: torus, dims: [2]}"); }
  static std::size_t nearest_router(const NetworkLayout& layout, Spot spot) {
    const auto nearest =
        std::ranges::min_element(layout.routers, {}, [&](Spot router) { return std::abs(router - spot); });
    return static_cast<std::size_t>(nearest - layout.routers.begin());
  }
};

TEST_F(SchedulePictures, KnightsMovesEndAtTheNodesInformedNext) {
  const SavedSchedule schedule = saved("name: torus, dims: [5, 5]", "op: broadcast, algorithm: knight");
  const NetworkLayout layout = lay_out(schedule.network, 1);
  std::set<std::size_t> reached{0};
  std::size_t stub_pairs = 0;
  for (const Arrow& arrow : arrows_of(schedule.network, layout, schedule.steps.at(0)).arrows) {
    EXPECT_EQ(nearest_router(layout, arrow.strokes.front().front()), 0);
    reached.insert(nearest_router(layout, arrow.strokes.back().back()));
    stub_pairs += arrow.strokes.size() - 1;
  }
  // (2,1), (-1,2), (-2,-1) and (1,-2), which wrap round 0, 1, 2 and 1 times.
  EXPECT_EQ(reached, (std::set<std::size_t>{0, 11, 22, 19, 8}));
  EXPECT_EQ(stub_pairs, 4);
  const std::vector<NodeProgress> progress = progress_of(schedule);
  for (std::size_t router = 0; router < 25; ++router) {
    EXPECT_EQ(progress.at(0)[router], router == 0 ? 1 : 0);
    EXPECT_EQ(progress.at(1)[router], reached.contains(router) ? 1 : 0);
  }
}

TEST_F(SchedulePictures, MessagesShareACableSideBySideAndLanesPickTheCable) {
  const SavedSchedule schedule = written(pair(), "barrier", R"([
      {"from": 0, "to": 1, "route": [0, 1], "pieces": []}, {"from": 0, "to": 1, "route": [0, 1], "pieces": []},
      {"from": 1, "to": 0, "route": [1, 0], "lanes": [1], "pieces": []},
      {"from": 0, "to": 1, "route": [0, 1], "lanes": [1], "pieces": []}])");
  const NetworkLayout layout = lay_out(schedule.network, 3);
  const auto [arrows, spacing] = arrows_of(schedule.network, layout, schedule.steps[0]);
  for (std::size_t i = 0; i < 3; ++i) {
    ASSERT_EQ(arrows.at(i).strokes.size(), 1);
    EXPECT_NEAR((arrows[i].strokes[0][0] - layout.routers[0]).imag(), (static_cast<double>(i) - 1) * spacing,
                1e-9);
  }
  ASSERT_EQ(arrows.at(3).strokes.size(), 2);
  EXPECT_LT(arrows[3].strokes[0].back().real(), layout.routers[0].real());
  EXPECT_GT(arrows[3].strokes[1].front().real(), layout.routers[1].real());
}

TEST_F(SchedulePictures, ProgressFollowsTheOperation) {
  const auto after = [&](const std::string& op, const std::string& load) {
    return progress_of(
               written(pair(), op, R"([{"from": 0, "to": 1, "route": [0, 1], "pieces": )" + load + "}]"))
        .at(1);
  };
  EXPECT_EQ(after("broadcast", "[[1, 1]]"), (NodeProgress{1, 0.5}));
  EXPECT_EQ(after("scatter", "[[0, 3]]"), (NodeProgress{1, 0.5}));
  EXPECT_EQ(after("allgather", "[[0, 1]]"), (NodeProgress{0.5, 0.75}));
  EXPECT_EQ(after("alltoall", "[[0, 3]]"), (NodeProgress{0.5, 0.75}));
  EXPECT_EQ(after("allreduce", R"([[2, 2]], "reduce": true)"), (NodeProgress{0.5, 0.75}));
  EXPECT_EQ(after("allreduce", "[[2, 2]]"), (NodeProgress{0.5, 0.5}));
  EXPECT_EQ(after("reduce-scatter", R"([[2, 2]], "reduce": true)"), (NodeProgress{0.5, 1}));
  EXPECT_EQ(after("barrier", "[]"), (NodeProgress{0.5, 1}));
}

TEST_F(SchedulePictures, ARouterShowsTheMeanOfItsRanks) {
  const SavedSchedule schedule =
      saved("name: dragonfly, p: 2, a: 2, h: 1", "op: broadcast, algorithm: binomial, root: 5");
  EXPECT_EQ(progress_of(schedule).at(0), (NodeProgress{0, 0, 0.5, 0, 0, 0}));
}

TEST_F(SchedulePictures, FaultsAreMarked) {
  Machine machine = machine_of("topology: {name: mesh, dims: [4]}");
  machine.topology = Topology::with_faults(std::make_shared<Grid>(std::vector<std::uint32_t>{4}, false),
                                           {{RouterId{3}}, {LinkId{0}}});
  const SavedSchedule schedule = written(machine, "broadcast", "[]");
  EXPECT_EQ(schedule.network.failed, (std::vector{false, false, false, true}));
  for (const SavedNetwork::Link& link : schedule.network.links)
    EXPECT_EQ(link.failed, raw(link.from) + raw(link.to) != 3);
  const std::string script = draw_schedule(schedule, "", 2).script;
  EXPECT_TRUE(contains(script, "failed node"));
  EXPECT_TRUE(contains(script, "failed link"));
}

TEST_F(SchedulePictures, TheTitleSaysWhatIsLeftOut) {
  EXPECT_EQ(saved("name: torus, dims: [20]", "op: allgather, algorithm: ring").steps.size(), 16);
  ASSERT_EQ(torfly("plot out").status, 0);
  EXPECT_TRUE(contains(read("out/schedule-0.svg"), "allgather by ring (the first 16 of 19 steps)"));
  EXPECT_TRUE(contains(read("out/report.html"), "step 15: 20 messages"));
  const SavedSchedule wide = saved("name: torus, dims: [10, 10]", "op: alltoall, algorithm: direct");
  EXPECT_TRUE(contains(draw_schedule(wide, "", 1).script, "only the first"));
}

TEST_F(SchedulePictures, FoldersWithoutTheNetworkStillPlot) {
  saved("name: mesh, dims: [3]", "op: broadcast");
  write("out/points/0/network.json", "{}");
  EXPECT_THROW(draw_figures(path() / "out"), InputError);
  fs::remove(path() / "out/points/0/network.json");
  EXPECT_EQ(draw_figures(path() / "out"), std::vector{path() / "out/time.svg"});
}

TEST_F(SchedulePictures, ARerunRemovesThemAndALargeNetworkHasNone) {
  saved("name: mesh, dims: [3]", "op: broadcast");
  write("out/schedule-0.png", "ours");
  write("out/schedule.png", "the user's");
  run(read("study.yaml"), {"topology.dims=33x33"});
  EXPECT_TRUE(fs::exists(path() / "out/points/0/schedule.json"));
  EXPECT_FALSE(fs::exists(path() / "out/points/0/network.json"));
  EXPECT_FALSE(fs::exists(path() / "out/schedule-0.png"));
  EXPECT_TRUE(fs::exists(path() / "out/schedule.png"));
}

}  // namespace
}  // namespace torfly::test
