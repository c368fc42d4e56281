// The report's findings, the page in a browser, and users' text in everything that is written.
#include <fmt/format.h>
#include <unistd.h>

#include "core/child_process.hpp"
#include "core/csv.hpp"
#include "core/text.hpp"
#include "made_up_results.hpp"
#include "report/findings.hpp"
#include "support.hpp"
#include "torfly/report.hpp"

namespace torfly::test {
namespace {

namespace fs = std::filesystem;

Sentences found_by(Sentences (*find)(const Manifest&, const Table&), const std::string& study,
                   const std::string& csv) {
  const Table results = table_from_csv(csv);
  return find(manifest_of(study, results), results);
}

const std::string sizes =
    "collective.algorithm,collective.size,status,time_ns,bound_ns\n"
    "tree,1,ok,10,10\ntree,2,ok,20,10\ntree,4,ok,40,10\ntree,8,ok,90,30\n"
    "ring,1,ok,30,10\nring,2,ok,30,10\nring,4,ok,40,10\nring,8,ok,45,30\n";

TEST(Findings, NameTheWinnerOfEachRange) {
  const Sentences expected{"size 1 to 2: tree has the least time; the next best has 1.5 to 3 times as much.",
                           "size 4: ring and tree tie for the least time.",
                           "size 8: ring has the least time; the next best has 2 times as much."};
  EXPECT_EQ(found_by(winners_in, "collective", sizes), expected);
  EXPECT_EQ(found_by(winners_in, "collective", sizes + "auto,1,ok,10,10\nauto,2,skipped,,\n"), expected);
  EXPECT_EQ(found_by(winners_in, "collective", sizes + "new,4,error,,\nnew,8,deadlock,,\n"),
            Sentences{expected[0]});
}

TEST(Findings, NameNoWinnerWithoutAFairRival) {
  EXPECT_EQ(found_by(winners_in, "link-load", "routing,status,max_load\ndor,ok,1\nrlb,skipped,\n"),
            Sentences{});
  EXPECT_EQ(found_by(winners_in, "placement",
                     "resources.name,status,resources,mean_distance\na,ok,4,2\nb,ok,8,1\n"),
            Sentences{});
  EXPECT_TRUE(
      contains(found_by(winners_in, "link-load",
                        "routing,seed,status,max_load\ndor,1,ok,10\ndor,2,ok,12\nrlb,1,ok,11\nrlb,2,ok,14\n")
                   .at(0),
               "dor and rlb cannot be told apart"));
}

TEST(Findings, GiveTheDistanceFromABoundThatExists) {
  EXPECT_EQ(
      found_by(distances_from_bound, "collective", sizes),
      (Sentences{"tree: time 1 to 4 times the lower bound.", "ring: time 1.5 to 4 times the lower bound."}));
  EXPECT_EQ(found_by(distances_from_bound, "link-load",
                     "routing,status,max_load,bound\na,ok,1.0004,1\nb,ok,2,0\nc,ok,2,\n"),
            Sentences{"a: largest link load 1.0004 times the lower bound."});
}

TEST(Findings, ClaimNoMoreOfSaturationThanTheLoadsShow) {
  EXPECT_EQ(
      found_by(
          saturation_in, "traffic",
          "routing,traffic.load,seed,status,offered\na,1,1,ok,1\na,1,2,ok,1\na,2,1,ok,2\na,2,2,saturated,2\n"
          "b,1,1,ok,1\nb,2,1,ok,2\nc,1,1,ok,1\nc,2,1,deadlock,2\n"),
      (Sentences{"a: stable at 1, and saturated at 2 with some seeds.",
                 "b: stable at every load tried, up to 2."}));
  EXPECT_EQ(found_by(saturation_in, "traffic",
                     "status,offered,saturation,throughput_bound\nok,0.3,0.3,1\nsaturated,0.4,0.3,1\n"),
            Sentences{"stable up to 0.3; the throughput bound is 1."});
  EXPECT_EQ(found_by(saturation_in, "traffic", "status,offered\nok,0.3\n"), Sentences{});
}

TEST(Spreadsheets, RunNoCellAndEveryTableReadsBackTheSame) {
  EXPECT_EQ(csv_line({"-1.5", "-1+2", "@a", "\tb", " =c", "d\t=e"}),
            "-1.5,'-1+2,'@a,\"'\tb\",' =c,\"d\t=e\"\n");
  check_property(300, [] {
    std::string text;
    for (std::uint32_t i = pick(0, 4); i > 0; --i)
      text += pick({"'", "=", "+", "-", "@", "\t", "\r", "\n", " ", "\"", ",", "1", "a"});
    const Table table{{text, "b"}, {{text, "1"}}};
    const Table again = table_from_csv(to_csv(table));
    EXPECT_EQ(again.columns, table.columns);
    EXPECT_EQ(again.rows, table.rows);
    const std::string cell = parse_csv(to_csv(table)).at(1).at(0);
    EXPECT_TRUE(cell.find_first_of("=+-@\t\r") != 0 || parse_number(cell)) << cell;
  });
}

class Browser : public testing::Test, public Scratch {
 protected:
  /// Opens the report, and gives what `script` returns once it has loaded. The page's policy turns every
  /// attempt at a request into an event, which `requests` counts.
  std::string evaluate(const fs::path& folder, const std::string& script) const {
    std::string page = read(folder / "report.html");
    page.insert(page.find("<title>"), R"(<script>let requests = 0, errors = 0;
        addEventListener('securitypolicyviolation', () => ++requests); addEventListener('error', () => ++errors);
        const all = query => Array.from(document.querySelectorAll(query));
        onload = async () => {
          const pause = () => new Promise(resume => setTimeout(resume, 100));
          await pause();
          document.documentElement.textContent = await (async () => {)" +
                                          script + "})(); };</script>");
    std::vector<std::string> command = split(
        "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --virtual-time-budget=2000 --dump-dom",
        ' ');
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    command.push_back("--user-data-dir=" + (path() / "profile").string());
    command.push_back("file://" + write("page.html", page).string());
    const ChildResult result =
        start_program(
            {"sh", "-c", fmt::format("'{}' > '{}'", fmt::join(command, "' '"), (path() / "dom").string())},
            "")
            .finish();
    return result.failure.value_or(read("dom"));
  }
};

TEST_F(Browser, ShowsUsersTextAsTextAndSortsEveryRow) {
  const std::string hostile =
      "</script><img src=x.png>`touch x`\\' @GPVAL_TERM \" id=\"a\" x_1^{2} %s &amp; &#x3c;";
  const fs::path folder = "a`touch x`\n'@b";
  Table table{{"job", "program.iterations", "status", "time_ns", "latency_ns", "note"}};
  for (int row = 0; row < 600; ++row) {
    table.rows.push_back({row % 2 == 0 ? hostile : "\xff\nb", std::to_string(row / 2),
                          row == 7 ? "error" : "ok", row == 7 ? "" : std::to_string(1000 - (2 * row)), "1",
                          hostile});
  }
  fs::create_directory(path() / folder);
  write_manifest(path() / folder, {"0", "program", hostile, hostile, {{"job"}, {"program.iterations"}}});
  write(folder / "results.csv", to_csv(table));
  write(folder / "study.resolved.yaml", hostile);
  write_report(path() / folder, draw_figures(path() / folder, {.formats = {"png", "pdf"}}));
  EXPECT_FALSE(fs::exists("x"));
  EXPECT_TRUE(contains(evaluate(folder, R"(
      const text = document.title, ids = all('[id]').map(element => element.id);
      const first = () => all('tbody tr').slice(0, 2).map(row => row.cells[3].textContent).join(' ');
      const facts = {
        requests, errors, images: all('img').length, figures: all('figure > svg').length,
        twins: ids.length - new Set(ids).size,
        strays: all('use').filter(use => !use.closest('svg').getElementById(use.href.baseVal.slice(1))).length,
        labels: all('text').filter(label => label.textContent.trim().replace('\u2060', '') === text).length > 0,
        blocks: all('h1, pre').filter(block => block.textContent === text).length};
      all('th')[3].click();
      facts.up = first();
      facts.notes = all('tbody tr').filter(row => row.cells[5].textContent === text).length;
      all('th')[3].click();
      facts.down = first();
      all('#more')[0].click();
      facts.last = all('tbody tr').at(-1).cells[2].textContent;
      new Image().src = 'absent.png';
      await pause();
      facts.control = requests;
      return Object.entries(facts).map(fact => fact.join('=')).join(', ');)"),
                       "requests=0, errors=0, images=0, figures=2, twins=0, strays=0, labels=true, blocks=3, "
                       "up=-198 -196, notes=500, down=1000 998, last=error, control=1"));
}

}  // namespace
}  // namespace torfly::test
