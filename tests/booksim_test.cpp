// Figures from BookSim 2 are of commit 28f43299; docs/booksim.md gives the method.
#include "torfly/booksim.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "refusal.hpp"
#include "support.hpp"
#include "torfly/study.hpp"

namespace torfly::test {
namespace {

const std::string small_torus = "routing_function = dim_order;\nnum_vcs = 2;\n";
const std::string modelled_allocators =
    "vc_allocator = separable_input_first; sw_allocator = separable_input_first;\n";
const std::string dragonfly = "topology = dragonflynew; n = 1; vc_buf_size = 256;\n" + modelled_allocators;
const std::string in_flits = "packet_size = 8; injection_rate_uses_flits = 1; use_noc_latency = 0;\n";

ImportedStudy imported(const std::string& configuration, const std::vector<std::string>& overrides = {}) {
  return import_booksim(Scratch().write("case.cfg", configuration), overrides);
}

/// Without the comments at the top.
std::string body(const ImportedStudy& study) {
  return study.yaml.substr(study.yaml.find("\nstudy:"));
}

std::set<std::string> reported(const std::string& configuration) {
  std::set<std::string> keys;
  for (const ImportedStudy::Difference& difference : imported(configuration).differences)
    keys.insert(difference.key);
  return keys;
}

std::string import_refusal(const std::string& configuration, const std::vector<std::string>& overrides = {}) {
  return refusal_of([&] { imported(configuration, overrides); });
}

TEST(BookSim, TheDefaultTorusHasItsLatency) {
  const Table table = run(imported(small_torus, {"injection_rate=0.15"}).yaml);
  EXPECT_NEAR(value(table, 0, "latency_cycles") / 33.7, 1, 0.02);
}

TEST(BookSim, ADragonflyWithSpeedupAndCreditDelayHasItsLatency) {
  const ImportedStudy study =
      imported(dragonfly + in_flits +
               "k = 4; routing_function = min; num_vcs = 2; packet_size = 10; injection_rate = 0.5;\n"
               "routing_delay = 0; credit_delay = 2; internal_speedup = 2.0; sample_period = 250;");
  EXPECT_TRUE(study.differences.empty());
  EXPECT_NEAR(value(run(study.yaml), 0, "latency_cycles") / 157.6, 1, 0.02);
}

TEST(BookSim, ValiantAndUgalFollowItsCurves) {
  const std::string ugal = dragonfly + "routing_function = ugal; num_vcs = 3; warmup_periods = 2;";
  const std::map<std::string, std::map<double, double>> curves{
      {"routing_function = valiant; num_vcs = 4; sample_period = 5000;",
       {{0.01, 54.03}, {0.06, 57.67}, {0.12, 64.19}}},
      {ugal + "k = 2; sample_period = 3000;", {{0.01, 127.98}, {0.15, 137.51}, {0.3, 156.58}}},
      {ugal + "k = 2; sample_period = 3000; traffic = bad_dragon;",
       {{0.01, 143.36}, {0.08, 175.71}, {0.15, 370.26}}},
      {ugal + "k = 4; sample_period = 400;", {{0.01, 139.44}, {0.1, 144.35}, {0.3, 170.55}}},
      {ugal + "k = 4; sample_period = 2000; traffic = bad_dragon;",
       {{0.01, 160.67}, {0.03, 321.85}, {0.05, 406.15}, {0.08, 422.34}, {0.11, 472.27}}}};
  for (const auto& [configuration, latencies] : curves) {
    for (const auto& [load, latency] : latencies) {
      const Table table =
          run(imported(in_flits + configuration, {fmt::format("injection_rate={}", load)}).yaml);
      EXPECT_NEAR(value(table, 0, "latency_cycles") / latency, 1, 0.04) << configuration << " at " << load;
    }
  }
}

TEST(BookSim, LonePacketsTakeAsLong) {
  // On a ring of 5, every packet of tornado crosses 2 links.
  const std::string ring = small_torus + "k = 5; n = 1; traffic = tornado; injection_rate = 0.002;\n";
  for (const auto& [settings, latency] : std::map<std::string, double>{
           {"", 19},
           {"routing_delay = 0;", 16},
           {"internal_speedup = 2.0;", 13},
           {"internal_speedup = 2.0; routing_delay = 0; packet_size = 4;", 16},
           {"internal_speedup = 3.0;", 13},
           {"internal_speedup = 4.0;", 10},
           {"internal_speedup = 2.0; routing_delay = 3;", 19},
           {"internal_speedup = 3.0; st_prepare_delay = 1; st_final_delay = 2;", 19},
           {"speculative = 1;", 16},
           {"speculative = 1; routing_delay = 0; use_noc_latency = 0;", 11},
       }) {
    EXPECT_NEAR(value(run(imported(ring + settings).yaml), 0, "latency_cycles"), latency, 0.2) << settings;
  }
}

TEST(BookSim, ItsUgalHasACycleThatAFourthVcRemoves) {
  for (const int vcs : {3, 4}) {
    const ImportedStudy study =
        imported(dragonfly + fmt::format("k = 2; routing_function = ugal; num_vcs = {};", vcs));
    EXPECT_EQ(body(study).find("allow_deadlock") != std::string::npos, vcs == 3);
    ASSERT_EQ(study.differences.size(), 1U);
    EXPECT_TRUE(contains(study.differences[0].message, vcs == 3 ? "can deadlock" : "only on 3"));
    const std::string network = study.yaml.substr(0, study.yaml.find("traffic:\n"));
    EXPECT_EQ(run(network, {"study=deadlock"}).cell(0, "verdict"), vcs == 3 ? "cycle" : "free");
  }
}

TEST(BookSim, EveryRoutingGivesAValidStudyOnAnyVcs) {
  const std::map<std::string, std::vector<std::string>> routings{
      {"torus", {"dim_order", "dim_order_bal", "dim_order_ni", "valiant", "valiant_ni", "min_adapt"}},
      {"mesh",
       {"dor", "dim_order", "dim_order_ni", "dim_order_pni", "xy_yx", "romm", "romm_ni", "valiant",
        "min_adapt"}},
      {"dragonflynew", {"min", "ugal"}}};
  const Scratch scratch;
  for (const auto& [topology, names] : routings) {
    const bool is_grid = topology != "dragonflynew";
    for (const std::string& name : names) {
      for (int vcs = is_grid ? 1 : 3; vcs <= 5; ++vcs) {
        const std::string configuration =
            fmt::format("topology = {}; routing_function = {}; num_vcs = {}; k = {}; n = {};", topology, name,
                        vcs, is_grid ? 4 : 2, is_grid ? 2 : 1);
        EXPECT_NO_THROW(Study(scratch.write("study.yaml", imported(configuration).yaml))) << configuration;
      }
    }
  }
}

/// The busiest link's load when BookSim's node s, whose lowest digit is its first coordinate, sends to
/// partner(s).
double busiest_link(int k, int n, int (*partner)(int)) {
  std::map<std::pair<int, int>, double> loads;
  double most = 0;
  int nodes = 1;
  for (int dimension = 0; dimension < n; ++dimension) nodes *= k;
  for (int source = 0; source < nodes; ++source) {
    for (int at = source, stride = 1; stride < nodes; stride *= k) {
      for (int left = (partner(source) / stride % k) - (at / stride % k); left != 0;
           left += left > 0 ? -1 : 1) {
        const int next = at + (left > 0 ? stride : -stride);
        most = std::max(most, ++loads[{at, next}]);
        at = next;
      }
    }
  }
  return most;
}

TEST(BookSim, PatternsLoadAMeshAsInItsNumbering) {
  struct Case {
    std::string traffic;
    int k;
    int n;
    int (*partner)(int);
  };
  for (const auto& [traffic, k, n, partner] : std::vector<Case>{
           {"bitcomp", 4, 3, [](int node) { return 63 - node; }},
           {"shuffle", 8, 2, [](int node) { return (2 * node % 64) + (node / 32); }},
           {"transpose", 4, 4, [](int node) { return (node % 16 * 16) + (node / 16); }},
           {"tornado", 5, 2, [](int node) { return ((node + 2) % 5) + (((node / 5) + 2) % 5 * 5); }},
           {"hotspot(2)", 5, 2, [](int) { return 2; }},
           {"hotspot(10)", 5, 2, [](int) { return 10; }}}) {
    const std::string configuration = modelled_allocators + fmt::format(
                                                                "topology = mesh; routing_function = dor; "
                                                                "k = {}; n = {}; traffic = {};",
                                                                k, n, traffic);
    const ImportedStudy study = imported(configuration);
    EXPECT_TRUE(study.differences.empty());
    const std::string pattern = study.yaml.substr(0, study.yaml.find("  packet:"));
    EXPECT_EQ(value(run(pattern, {"study=link-load"}), 0, "max_load"), busiest_link(k, n, partner))
        << traffic;
  }
  EXPECT_TRUE(
      contains(imported(small_torus + "traffic = hotspot({{1,10},{2,4}});").yaml, "ranks: [8, 17, 17]"));
}

TEST(BookSim, DefaultsAndUnitsAreItsOwn) {
  const std::string plain = imported("routing_function = dim_order;").yaml;
  for (const char* part :
       {"dims: [8, 8]", "latency: 2 cycles", "vcs: 16", "buffer: 8 ", "packet: 1 ", "load: 0.1 "})
    EXPECT_TRUE(contains(plain, part));
  for (const auto& [settings, part] : std::map<std::string, std::string>{
           {"topology = mesh;", "latency: 1 cycle}"},
           {"packet_size = 4;", "load: 0.4 "},
           {"packet_size = 4; injection_rate_uses_flits = 1;", "load: 0.1 "},
           {"packet_size = {2,6};", "packet: 2 "},
           {"packet_size = {{1,5}}; packet_size_rate = {{3,1}};", "load: 0.2 "},
           {"buf_size = 25;", "buffer: 12 "},
           {"sample_period = 100; warmup_periods = 2; max_samples = 4;", "warmup: 200\n  cycles: 200 "}}) {
    EXPECT_TRUE(contains(imported(small_torus + settings).yaml, part)) << settings;
  }
}

TEST(BookSim, ReportsWhatItDoesNotFollowAndNothingElse) {
  using Keys = std::set<std::string>;
  EXPECT_EQ(reported(small_torus), (Keys{"sw_allocator", "vc_allocator"}));
  const std::string exact = small_torus + modelled_allocators;
  EXPECT_EQ(
      reported(exact + "watch_out = -; stats_out = a//b.m; print_csv_results = 1; latency_thres = 500.0;"),
      Keys{});
  for (const std::string setting : {"wait_for_tail_credit = 1", "input_speedup = 2", "internal_speedup = 1.5",
                                    "num_vcs = 3", "num_vcs = 1", "routing_delay = 2", "speculative = 1",
                                    "classes = 2", "sim_type = batch", "seed = time", "traffic = randperm",
                                    "injection_rate = {0.1,0.2}", "injection_process = on_off(0.1,0.2)"}) {
    EXPECT_EQ(reported(exact + setting + ";"), Keys{setting.substr(0, setting.find(' '))});
  }
  EXPECT_EQ(reported(exact + "k = 4; n = 3; traffic = shuffle;"), Keys{"traffic"});
  EXPECT_EQ(reported(exact + "num_vcs = 4; routing_function = min_adapt;"), Keys{"routing_function"});
}

TEST(BookSim, LayoutAndLineEndsDoNotMatter) {
  const std::string clean = body(imported(small_torus + "k = 4;\n"));
  for (const char* saved :
       {"\xEF\xBB\xBF// caf\xE9\r\nrouting_function=dim_order;\r\n\tnum_vcs =\r\n2; k=4;",
        "// old Mac\rrouting_function = dim_order;\rnum_vcs = 2;// k = 6;\rk = 9; k = 4// last\r;"})
    EXPECT_EQ(body(imported(saved)), clean);
  EXPECT_EQ(body(imported(small_torus + "k = 6;", {"k=5", "k = 4"})), clean);
}

TEST(BookSim, BadInputNamesItsLineAndCause) {
  for (const auto& [third_line, message] : std::map<std::string, std::string>{
           {"num_vc = 4;", "'num_vc' is not a key of BookSim 2; did you mean 'num_vcs'?"},
           {"k = 4\nn = 2;", "expected ';' after '4', not 'n = 2;'"},
           {"k: 4", "expected '=' after 'k'"},
           {"# remark", "expected a key"},
           {"traffic = \"uniform\";", "expected a value"},
           {"k = four;", "k: 'four' is not a number"},
           {"k = 2.5;", "k: '2.5' is not a whole number"},
           {"k = 5000;", "k: '5000' gives a network that has 25000000 routers"},
           {"topology = fattree;", "topology: 'fattree' cannot be imported; use torus, mesh or dragonflynew"},
           {"routing_function = chaos;", "routing_function: 'chaos' cannot be imported for a torus"},
           {"traffic = neighbor;", "traffic: 'neighbor' cannot be imported: it adds 1"},
           {"traffic = bad_dragon;", "traffic: 'bad_dragon' cannot be imported for a torus"},
           {"traffic = hotspot(64);",
            "traffic: 'hotspot(64)' has '64', which is not a whole number from 0 to 63"},
           {"traffic = hotspot(3;", "traffic: 'hotspot(3' has brackets that do not match"},
           {"traffic = bitrev; k = 6;", "traffic: 'bitrev' needs a power of two"},
           {"injection_rate = 1.5;", "injection_rate: '1.5' counts packets a cycle, and is out of range"}}) {
    EXPECT_TRUE(contains(import_refusal(small_torus + third_line), "case.cfg:3: " + message));
  }
  EXPECT_TRUE(contains(import_refusal(""),
                       "case.cfg: routing_function: 'none' (BookSim's default) cannot be imported"));
  EXPECT_TRUE(contains(import_refusal(small_torus, {"k"}), "command line: expected '='"));
}

TEST(BookSim, TheCommandPrintsTheStudyAndItsNotesApart) {
  const Scratch scratch;
  const auto file = scratch.write("case.cfg", small_torus);
  const Scratch::Outcome good = scratch.torfly("import case.cfg k=4 'packet_size={{1,5}}'");
  EXPECT_EQ(good.status, 0);
  EXPECT_EQ(good.out, import_booksim(file, {"k=4", "packet_size={{1,5}}"}).yaml);
  EXPECT_TRUE(
      contains(good.err, "Note: vc_allocator = islip (default): not modelled; allocation is separable"));
  const Scratch::Outcome bad = scratch.torfly("import case.cfg topology=fly");
  EXPECT_EQ(bad.status, 2);
  EXPECT_EQ(bad.out, "");
  EXPECT_EQ(bad.err,
            "torfly: command line: topology: 'fly' cannot be imported; use torus, mesh or dragonflynew\n");
}

}  // namespace
}  // namespace torfly::test
