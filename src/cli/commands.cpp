#include "cli/commands.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <map>
#include <system_error>

#include "cli/interruption.hpp"
#include "cli/plot_command.hpp"
#include "cli/progress_line.hpp"
#include "core/units.hpp"
#include "torfly/booksim.hpp"
#include "torfly/errors.hpp"
#include "torfly/report.hpp"

namespace torfly {
namespace {

StudyResult run_until_interrupted(const Study& study, RunOptions options) {
  const Interruption interruption;
  options.on_progress = [line = ProgressLine()](const Progress& progress) mutable {
    Interruption::check();
    line(progress);
  };
  return study.run(options);
}

}  // namespace

ExitStatus run(const Options& options) {
  const StudyResult result =
      run_until_interrupted(Study(options.study, options.overrides, options.run.jobs), options.run);
  if (!options.run.shard) fmt::print("{}", readable(result.table));
  std::fflush(stdout);
  for (const std::string& remark : result.remarks) fmt::print(stderr, "Note: {}\n", remark);
  for (std::size_t row = 0, shown = 0; row < result.table.rows.size() && shown < 5; ++row) {
    const std::string& status = result.table.cell(row, "status");
    if (status != "error" && status != "deadlock") continue;
    fmt::print(stderr, "torfly: {} failed ({}): {}\n",
               options.run.shard ? "a point" : fmt::format("point {}", row), status,
               result.table.cell(row, "note"));
    ++shown;
  }
  if (result.reused > 0)
    fmt::print(stderr, "Reused:  {} finished point{}\n", result.reused, result.reused == 1 ? "" : "s");
  if (const std::optional<Shard> shard = options.run.shard) {
    fmt::print(stderr, "Shard {}/{} is stored in {}; once all are, run without --shard to merge them\n",
               shard->index + 1, shard->count, result.folder.string());
    return result.failures > 0 ? point_failed : all_done;
  }
  fmt::print(stderr, "Results: {}\n", (result.folder / "results.csv").string());
  write_report(result.folder, {});
  if (!options.no_plots) plot(result.folder);
  return result.failures > 0 ? point_failed : all_done;
}

void check(const Options& options) {
  const Study study(options.study, options.overrides, 0);
  fmt::print("{}: {} point{}; the largest needs about {} of memory\n", options.study, study.point_count(),
             study.point_count() == 1 ? "" : "s", format_memory(study.peak_memory_bytes()));
  std::map<std::string, std::size_t> skipped;
  for (const std::string& reason : study.skipped()) ++skipped[reason];
  for (const auto& [reason, count] : skipped) fmt::print("{} will be skipped: {}\n", count, reason);
  for (const std::string& remark : study.remarks()) fmt::print(stderr, "Note: {}\n", remark);
}

void print_whole(const std::string& text, const std::string& what) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + what);
}

void export_study(const Options& options) {
  if (options.format == "simgrid")
    return print_whole(Study(options.study, options.overrides).export_simgrid_platform(), "the platform");
  if (options.format == "simgrid-hosts")
    return print_whole(Study(options.study, options.overrides).export_simgrid_hosts(), "the host file");
  MappingFormat format{};
  try {
    format = mapping_format_named(options.format);
  } catch (const InputError& error) {
    throw InputError(error.key(), error.problem() + "; for smpirun, use simgrid or simgrid-hosts");
  }
  print_whole(Study(options.study, options.overrides).export_mapping(format), "the mapping");
}

void import_study(const Options& options) {
  const ImportedStudy study = import_booksim(options.configuration, options.overrides);
  print_whole(study.yaml, "the study");
  for (const ImportedStudy::Difference& difference : study.differences)
    fmt::print(stderr, "Note: {}\n", difference.message);
}

}  // namespace torfly
