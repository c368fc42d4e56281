#include "torfly/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "study/nodes_file.hpp"
#include "study/plan.hpp"
#include "study/point_key.hpp"
#include "study/point_runner.hpp"
#include "study/resolved_study.hpp"
#include "study/results_folder.hpp"

namespace torfly {
namespace {

/// One row of the results: a combination of the sweep, and what is known of it so far.
struct Run {
  std::size_t combination = 0;
  Row settings;
  Row cells;
  /// Its place among the jobs of its point. The first job's run fills the rows of all.
  std::size_t job = 0;
  /// In the store, unless it needed no process.
  std::string key;

  bool pending() const { return !cells.contains("status"); }
  bool failed() const { return cells.at("status") == "error" || cells.at("status") == "deadlock"; }
};

bool is_own(std::size_t combination, const RunOptions& options) {
  return !options.shard || combination % options.shard->count == options.shard->index;
}

/// What every kind of study has to say of its layout.
void add_remarks(Row& row, const Layout& layout, std::size_t job) {
  add_note(row, layout.resources.remark);
  add_note(row, (layout.jobs.empty() ? layout : layout.jobs[job]).processors.remark);
}

std::vector<Row> expand_point(const StudyKind& kind, const Scenario& scenario) {
  std::vector<Row> rows = kind.expand(scenario);
  for (Row& row : rows) {
    if (row.contains("status")) add_remarks(row, scenario.layout, 0);
  }
  return rows;
}

/// For each point that stands for several runs, a row for each.
std::vector<std::vector<Row>> expand_points(const StudyPlan& plan, const RunOptions& options, PointKeys& keys,
                                            PointRunner& runner) {
  std::vector<PointRunner::Point> searches;
  for (std::size_t i = 0; i < plan.points.size(); ++i) {
    if (!plan.points[i].needs.expands || !is_own(i, options)) continue;
    searches.push_back({keys.of(plan.arguments(i), plan.points[i].other_files),
                        [&plan, i](const std::filesystem::path& /*folder*/) {
                          return expand_point(*plan.kind, plan.scenario(i));
                        },
                        plan.points[i].needs});
  }
  return runner.run("saturation searches", searches);
}

Run run_for(std::size_t combination, const Row& expansion) {
  Run run{combination};
  for (const auto& cell : expansion)
    (cell.first.find('.') != std::string::npos ? run.settings : run.cells).insert(cell);
  return run;
}

std::vector<Run> list_runs(const StudyPlan& plan, const RunOptions& options, PointKeys& keys,
                           PointRunner& runner) {
  const std::vector<std::vector<Row>> found = expand_points(plan, options, keys, runner);
  std::vector<Run> runs;
  for (std::size_t i = 0, search = 0; i < plan.points.size(); ++i) {
    if (!is_own(i, options)) continue;
    const StudyPlan::Point& point = plan.points[i];
    const Row known = point.skipped ? Row{{"status", "skipped"}, {"note", *point.skipped}} : Row{};
    for (std::size_t job = 0; job < point.jobs.size(); ++job)
      runs.emplace_back(Run{i, {}, known, job}).cells["job"] = point.jobs[job];
    if (!point.jobs.empty()) continue;
    if (point.skipped) {
      runs.push_back({i, {}, known});
      continue;
    }
    for (const Row& row : point.needs.expands ? found[search++] : std::vector<Row>(1))
      runs.push_back(run_for(i, row));
  }
  return runs;
}

std::vector<Row> run_point(const StudyKind& kind, const Scenario& scenario,
                           const std::filesystem::path& folder) {
  if (scenario.saves("nodes")) write_nodes(folder, scenario);
  std::vector<Row> rows = kind.run_jobs ? kind.run_jobs(scenario) : std::vector{kind.run(scenario, folder)};
  for (std::size_t job = 0; job < rows.size(); ++job) add_remarks(rows[job], scenario.layout, job);
  return rows;
}

void simulate(const StudyPlan& plan, std::vector<Run>& runs, PointKeys& keys, PointRunner& runner) {
  std::vector<PointRunner::Point> wanted;
  for (Run& run : runs) {
    if (!run.pending() || run.job > 0) continue;
    const StudyPlan::Point& point = plan.points[run.combination];
    run.key = keys.of(plan.arguments(run.combination, run.settings), point.other_files);
    const auto work = [&](const std::filesystem::path& folder) {
      return run_point(*plan.kind, plan.scenario(run.combination, run.settings), folder);
    };
    wanted.push_back({run.key, work, point.needs});
  }
  const std::vector<std::vector<Row>> results = runner.run("points", wanted);
  std::size_t points = 0;
  for (Run& run : runs) {
    if (!run.pending()) continue;
    if (run.job == 0) ++points;
    // A point that failed has one row for all its jobs.
    const std::vector<Row>& rows = results[points - 1];
    run.cells.merge(Row(rows.at(rows.size() > 1 ? run.job : 0)));
    run.cells.emplace("status", "ok");
  }
}

void add_further_columns(Table& table, const std::vector<Run>& runs) {
  std::set<std::string> further;
  for (const Run& run : runs) {
    for (const auto& [column, cell] : run.cells) {
      if (column != "note" && !table.find_column(column)) further.insert(column);
    }
  }
  table.columns.insert(table.columns.end(), further.begin(), further.end());
}

Table tabulate(const StudyPlan& plan, const std::vector<Run>& runs) {
  Table table{{"point"}};
  for (const Manifest::Axis& axis : plan.axes) table.columns.push_back(axis.key);
  const std::size_t first_result = table.columns.size();
  if (plan.kind->run_jobs) table.columns.emplace_back("job");
  table.columns.emplace_back("status");
  for (const std::string& column : plan.kind->columns) {
    if (!table.find_column(column)) table.columns.push_back(column);
  }
  const std::vector<std::string>& optional = plan.kind->optional_columns;
  const auto fills_one = [&](const Run& run) {
    return std::ranges::any_of(optional,
                               [&](const std::string& column) { return run.cells.contains(column); });
  };
  if (std::ranges::any_of(runs, fills_one))
    table.columns.insert(table.columns.end(), optional.begin(), optional.end());
  if (plan.kind->further_columns) add_further_columns(table, runs);
  table.columns.emplace_back("note");
  for (const Run& run : runs) {
    std::vector<std::string> row = plan.points[run.combination].labels;
    row.insert(row.begin(), std::to_string(table.rows.size()));
    for (std::size_t column = first_result; column < table.columns.size(); ++column) {
      const auto cell = run.cells.find(table.columns[column]);
      row.push_back(cell != run.cells.end() ? cell->second : "");
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

/// What a run found, without the columns that only echo a setting.
Row measured_by(const Run& run) {
  Row measured = run.cells;
  for (const char* echo : {"algorithm", "parameters", "model", "ports", "vcs", "buffer", "note"})
    measured.erase(echo);
  return measured;
}

/// Whether all points that differ only along this axis measured the same.
bool has_no_effect(const StudyPlan& plan, const std::vector<Run>& runs, std::size_t axis) {
  std::map<std::vector<std::string>, std::span<const Run>> first_seen;
  bool compared = false;
  for (auto begin = runs.begin(), end = begin; begin != runs.end(); begin = end) {
    end = std::find_if(begin, runs.end(),
                       [&](const Run& run) { return run.combination != begin->combination; });
    const std::span<const Run> own(begin, end);
    if (std::ranges::any_of(own, &Run::failed)) return false;
    std::vector<std::string> others = plan.points[begin->combination].labels;
    others[axis].clear();
    const auto [first, fresh] = first_seen.emplace(others, own);
    if (!std::ranges::equal(first->second, own, {}, measured_by, measured_by)) return false;
    compared = compared || (!fresh && begin->cells.at("status") != "skipped");
  }
  return compared;
}

}  // namespace

Study::Study(const std::filesystem::path& file, const std::vector<std::string>& overrides, unsigned jobs)
    : plan_(std::make_shared<const StudyPlan>(file, overrides, jobs)) {}

std::size_t Study::point_count() const {
  return plan_->points.size();
}

std::vector<std::string> Study::skipped() const {
  std::vector<std::string> reasons;
  for (const StudyPlan::Point& point : plan_->points) {
    if (point.skipped) reasons.push_back(*point.skipped);
  }
  return reasons;
}

std::vector<std::string> Study::remarks() const {
  return plan_->idle.remarks();
}

double Study::peak_memory_bytes() const {
  double peak = 0;
  for (const StudyPlan::Point& point : plan_->points) peak = std::max(peak, point.needs.memory_bytes);
  return peak;
}

StudyResult Study::run(const RunOptions& options) const {
  const StudyPlan& plan = *plan_;
  const std::string title = plan.file.stem().string();
  if (options.shard && options.out.empty())
    throw InputError("--shard", "needs --out, the folder that all shards share");
  const ResultsFolder folder(options.out, title, resolved_study(plan));
  PointKeys keys;
  PointRunner runner(folder.store(), options);
  std::vector<Run> runs = list_runs(plan, options, keys, runner);
  simulate(plan, runs, keys, runner);

  StudyResult result{.table = tabulate(plan, runs),
                     .folder = folder.path(),
                     .remarks = remarks(),
                     .reused = runner.reused()};
  std::vector<std::string> row_keys;
  for (const Run& run : runs) {
    result.failures += run.failed() ? 1 : 0;
    row_keys.push_back(run.key);
  }
  if (options.shard) return result;
  Manifest manifest{TORFLY_VERSION, plan.kind_name, title, options.command, plan.axes, plan.plot};
  manifest.plugins = loaded_plugins();
  // Figures tell jobs apart as they do the values of a swept key.
  if (plan.kind->run_jobs) manifest.axes.push_back({"job"});
  folder.commit(manifest, result.table, row_keys, runner.keys());
  for (std::size_t axis = 0; axis < plan.axes.size(); ++axis) {
    if (!plan.idle.covers(plan.sweep.axes()[axis].key) && has_no_effect(plan, runs, axis)) {
      result.remarks.push_back(
          fmt::format("the swept key {} has no effect on any result", plan.axes[axis].key));
    }
  }
  return result;
}

}  // namespace torfly
