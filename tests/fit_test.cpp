#include "torfly/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "analysis/fit/line_fit.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

using Rows = std::vector<Measurement>;

/// Eager up to 8 KiB, and then a handshake and a faster copy.
double two_protocols(double size) {
  return size <= 8192 ? 1000 + (0.5 * size) : 12000 + (0.1 * size);
}

Rows doubling(const std::function<double(double)>& time) {
  Rows rows{{{0}, {time(0)}}};
  for (int power = 0; power <= 22; ++power) rows.push_back({{std::exp2(power)}, {time(std::exp2(power))}});
  return rows;
}

/// osu_latency on an InfiniBand cluster, from github.com/stackhpc/hpc-tests.
Rows infiniband() {
  const std::vector<double> times{1.50,  1.50,  1.50,  1.51,  1.50,   1.50,   1.51,   1.53,
                                  1.58,  1.98,  2.09,  2.27,  2.69,   3.53,   4.95,   8.06,
                                  10.37, 14.79, 23.81, 71.66, 107.19, 178.11, 334.58, 642.53};
  return doubling([&, row = std::size_t{0}](double) mutable { return 1e3 * times.at(row++); });
}

/// The pattern's arguments are bytes, then microseconds, seconds, round-trip nanoseconds and megabits a
/// second.
std::string table_of(const std::string& pattern) {
  std::string text;
  for (const auto& [size, time] : doubling(two_protocols)) {
    text += fmt::format(fmt::runtime(pattern), std::llround(size.value), time.value / 1e3, time.value / 1e9,
                        2 * time.value, 8e9 * size.value / time.value / 0x1p20);
  }
  return text;
}

void expect_two_protocols(const Fit& fit, double error) {
  ASSERT_EQ(fit.regimes.size(), 2U);
  EXPECT_NEAR(fit.regimes[0].line.alpha.value, 1000, 1000 * error);
  EXPECT_NEAR(fit.regimes[0].line.beta_ns_per_byte, 0.5, 0.5 * error);
  EXPECT_NEAR(fit.regimes[1].line.alpha.value, 12000, 12000 * error);
  EXPECT_NEAR(fit.regimes[1].line.beta_ns_per_byte, 0.1, 0.1 * error);
  ASSERT_EQ(fit.steps.size(), 1U);
  EXPECT_LE(fit.steps[0].after.value, 8192);
  EXPECT_GT(fit.steps[0].by.value, 8192);
}

const std::string osu_header =
    "# OSU MPI Latency Test v7.1\n# Size          Latency (us)\n# Datatype: MPI_CHAR.\n";

TEST(Fit, EveryFormatGivesTheSameRegimes) {
  const std::string imb_columns = "#---\n   #bytes #repetitions   t[usec]   Mbytes/sec\n";
  std::string decimal_commas = table_of("{0};{1:.4f}\r\n");
  std::ranges::replace(decimal_commas, '.', ',');
  const std::vector<std::pair<std::string, MeasurementOptions>> files{
      {"job 12 of 40 on 2 nodes\n" + osu_header + table_of("{0:<12}{1:.4f}\n") + "2 tasks have now ended\n",
       {}},
      {"# Benchmarking PingPing\n" + imb_columns + table_of("{0} 1000 {3} 1\n") +
           "\n# Benchmarking PingPong\n" + imb_columns + table_of("  {0} 1000 {1} 1\n") +
           "\n# All processes entering MPI_Finalize\n\n1 2 3 4\n",
       {}},
      {table_of("{0:8} {4:f} {2:.10f}\n"), {}},
      {"run,RTT (ns),Size (bytes),Bandwidth (MB/s)\n" + table_of("a,{3},{0},1\n"), {}},
      {"\xEF\xBB\xBFOur cluster;\r\n\r\nBytes;Latency [\u00b5s]\r\n" + decimal_commas,
       {.trip = Trip::one_way}},
      {table_of("{0},{2},7\n"), {.time_unit = Nanoseconds{1e9}, .trip = Trip::one_way}},
      {"x\ty\tz\n" + table_of("{3}\t1\t{0}\n"),
       {.size_column = "z", .time_column = "1", .time_unit = Nanoseconds{1}, .trip = Trip::round_trip}}};
  const Scratch scratch;
  for (const auto& [text, options] : files) {
    SCOPED_TRACE(text);
    const Fit fit = fit_regimes(read_measurements(scratch.write("data", text), options).rows);
    expect_two_protocols(fit, 1e-6);
    EXPECT_EQ(fit.regimes[0].rows, 15U);
    EXPECT_EQ(fit.floor.value, 1003);
  }
}

TEST(Fit, BadInputGetsOneLine) {
  const std::string osu = osu_header + table_of("{0} {1}\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {osu_header + "1 1.5\n2 n/a\n4 1.5\n", "data:5: time: 'n/a' is not a number"},
      {osu_header + "1 1.5\n2x 1.5\n4 1.5\n", "data:5: size"},
      {osu_header + "1 1.5\n2 -1\n4 1.5\n", "data:5: time: '-1' is not above zero"},
      {osu_header + "1 1.5\n2 1.5\n4\n", "data:6: has 1 value where"},
      {osu_header + "1 1.5\nnot a row\n4 1.5\n", "data:5: has 3 values"},
      {osu_header + "1 1.5\n", "fewer than two message sizes"},
      {osu + osu, "give --section with 1 to 2"},
      {"# OSU MPI Bandwidth Test v5.6.2\n# Size Bandwidth (MB/s)\n1 0.8\n2 2.7\n", "many messages in flight"},
      {"# OSU MPI Allreduce Latency Test v5.6.2\n4 1.8\n8 2.7\n", "is not a ping-pong"},
      {"size,MB/s\n1,0.8\n2,2.7\n", "many messages in flight"},
      {"size,latency (us)\n1,1.5\n2,1.6\n", "give either --one-way or --round-trip"},
      {"size,rtt\n1,1.5\n2,1.6\n", "give --unit"},
      {"size (KB),rtt_us\n1,1.5\n2,1.6\n", "give --size-unit"},
      {"size,min_rtt_us,max_rtt_us\n1,1,2\n2,1,2\n", "give --time-column"},
      {"size,rtt_us\n1,1.5\n2,1,6\n4,1.7\n", "data:3: has 3 values"},
      {"size;rtt_ns\n1;900\n2;1.250\n", "data:3: time: '1.250' could be a fraction or thousands"},
      {"", "has no rows"}};
  const Scratch scratch;
  for (const auto& [text, message] : cases) {
    scratch.write("data", text);
    const Scratch::Outcome outcome = scratch.torfly("fit data");
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_TRUE(contains(outcome.err, message));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
}

TEST(Fit, NoiseRepeatsAndOutliersLeaveTheRegimes) {
  std::mt19937 random(1);
  const auto noisy = [&](double size) {
    return two_protocols(size) * (0.97 + (0.06 * static_cast<double>(random()) / 0x1p32));
  };
  for (int trial = 0; trial < 20; ++trial) {
    Rows rows = doubling(noisy);
    for (const std::size_t stray : {0, 6, 19}) rows[stray].time = rows[stray].time * 1.7;
    std::ranges::reverse(rows);
    expect_two_protocols(fit_regimes(rows), 0.1);
  }
  Rows dense;
  for (int size = 0; size < 200000; size += 8)
    dense.push_back({{1.0 * size}, {noisy(size) * (size % 808 == 8 ? 5 : 1)}});
  const Fit fit = fit_regimes(dense);
  ASSERT_EQ(fit.regimes.size(), 2U);
  EXPECT_EQ(fit.regimes[0].rows + fit.regimes[1].rows, dense.size());
  EXPECT_NEAR(fit.regimes[0].to.value, 8192, 170);
  EXPECT_NEAR(fit.regimes[1].line.beta_ns_per_byte, 0.1, 0.001);
}

/// Tries every way to cut the points.
std::size_t fewest_windows(std::span<const Fit::Point> points, double tolerance) {
  std::size_t fewest = points.size();
  for (std::size_t length = 1; length <= points.size(); ++length) {
    const LineFit window(points.first(length));
    if (window.count() > 0 && worst_residual(window.best(), points.first(length)) <= tolerance)
      fewest = std::min(fewest, 1 + fewest_windows(points.subspan(length), tolerance));
  }
  return fewest;
}

TEST(Fit, RegimesAreFewestAndNeverNegative) {
  check_property(60, [] {
    Rows rows;
    double time = 1000;
    for (std::uint32_t power = 0; power < 11; ++power)
      rows.push_back({{std::exp2(power)}, {time *= pick(85, 100 + (15 * power)) / 100.0}});
    const Fit fit = fit_regimes(rows, 0.05);
    std::vector<Fit::Point> points;
    for (const Fit::Regime& regime : fit.regimes) {
      EXPECT_GE(regime.line.alpha.value, 0);
      EXPECT_GE(regime.line.beta_ns_per_byte, 0);
      EXPECT_LE(regime.worst, 0.05);
      points.insert(points.end(), regime.points.begin(), regime.points.end());
    }
    EXPECT_EQ(points.size(), rows.size());
    EXPECT_EQ(fit.regimes.size(), fewest_windows(points, 0.05));
  });
}

TEST(Fit, AMeasuredClusterIsFittedAndSimulatedWithinSixPercent) {
  const Rows rows = infiniband();
  const Fit fit = fit_regimes(rows);
  EXPECT_LE(fit.regimes.size(), 5U);
  ASSERT_FALSE(fit.steps.empty());
  EXPECT_EQ(fit.steps.back().after.value, 131072);
  EXPECT_EQ(fit.steps.back().by.value, 262144);
  std::string sizes;
  for (const Measurement& row : rows) {
    EXPECT_NEAR(fit.regime_at(row.size).line.residual(row), 0, 0.05);
    sizes += fmt::format("{}, ", std::llround(row.size.value));
  }
  const Scratch scratch;
  scratch.write("machine.yaml", fitted_machine(fit).yaml);
  const Table table = scratch.run(
      "study: program\ninclude: machine.yaml\nhost: {ports: 1}\nprogram: {name: ping-pong, iterations: 1}\n"
      "sweep: {topology: [{name: torus, dims: [4]}, {name: dragonfly, p: 2, a: 2, h: 1}], program.size: [" +
      sizes + "]}");
  for (std::size_t row = 0; row < 2 * rows.size(); ++row)
    EXPECT_NEAR(value(table, row, "latency_ns") / rows[row % rows.size()].time.value, 1, 0.06) << row;
}

TEST(Fit, OurOwnPingPongGivesBackItsMachine) {
  const Scratch scratch;
  scratch.run(
      "study: program\ntopology: {name: torus, dims: [4]}\nlink: {bandwidth: 5GB/s}\nhost: {startup: 700ns}\n"
      "mpi: {eager_limit: 1GiB}\nprogram: ping-pong\nsweep: {program.size: {from: 1B, to: 4MiB, factor: 4}}");
  const Fit fit = fit_regimes(read_measurements(scratch.path() / "out/results.csv").rows);
  ASSERT_EQ(fit.regimes.size(), 1U);
  EXPECT_NEAR(fit.regimes[0].line.alpha.value, 711, 1e-3);
  EXPECT_NEAR(fit.regimes[0].line.beta_ns_per_byte, 0.2, 1e-6);
  // No handshake fits into those times.
  EXPECT_TRUE(contains(fitted_machine(fit).yaml, "eager_limit: 1TiB"));
  EXPECT_TRUE(contains(fitted_machine(fit).yaml, "{from: 0B, startup: 700ns}"));
}

TEST(Fit, TheCommandClassifiesAndDraws) {
  const Scratch scratch;
  scratch.write("osu.txt", osu_header + table_of("{0} {1}\n"));
  const Scratch::Outcome outcome = scratch.torfly("fit osu.txt --json --classify 1KiB,1MiB --machine m.yaml");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(
      outcome.out,
      R"({"from_bytes": 16384, "to_bytes": 4194304, "alpha_ns": 12000, "beta_ns_per_byte": 0.1, "rows": 9)"));
  EXPECT_TRUE(contains(outcome.out, R"("time_ns": 1512, "latency_share": 0.661, "bound": "latency")"));
  EXPECT_TRUE(contains(outcome.out, R"("bound": "bandwidth")"));
  EXPECT_TRUE(contains(scratch.read("results/fit-osu/fit.svg"), "a step lies in here"));
  EXPECT_TRUE(contains(scratch.read("m.yaml"), "eager_limit: 16383B"));
}

}  // namespace
}  // namespace torfly::test
