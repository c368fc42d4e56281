#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <map>
#include <span>
#include <system_error>

#include "cli/fit_command.hpp"
#include "cli/interruption.hpp"
#include "cli/plot_command.hpp"
#include "cli/progress_line.hpp"
#include "cli/run_limits.hpp"
#include "core/units.hpp"
#include "study/listing.hpp"
#include "torfly/booksim.hpp"
#include "torfly/errors.hpp"
#include "torfly/report.hpp"
#include "torfly/study.hpp"

namespace torfly {
namespace {

enum ExitStatus : std::uint8_t { all_done = 0, point_failed = 1, bad_input = 2 };

struct Options {
  std::string study;
  std::vector<std::string> overrides;
  RunOptions run;
  std::string shard;
  bool no_plots = false;
  std::string kind;
  std::string name;
  bool markdown = false;
  std::string format;
  std::string configuration;
};

std::string shell_line(std::span<char*> words) {
  std::string line = "torfly";
  for (const std::string word : words.subspan(1)) {
    const bool plain =
        !word.empty() && word.find_first_of(" \t\n\"'\\[]{}()<>|&;*?$`#!~") == std::string::npos;
    std::string escaped;
    for (const char letter : word) escaped += letter == '\'' ? "'\\''" : std::string(1, letter);
    line += plain ? " " + word : " '" + escaped + "'";
  }
  return line;
}

StudyResult run_until_interrupted(const Study& study, RunOptions options) {
  const Interruption interruption;
  options.on_progress = [line = ProgressLine()](const Progress& progress) mutable {
    Interruption::check();
    line(progress);
  };
  return study.run(options);
}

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
}

/// A rank order or a study that a full disk cut short could pass for a whole one.
void print_whole(const std::string& text, const std::string& what) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + what);
}

void export_mapping(const Options& options) {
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

int dispatch(int argc, char** argv) {
  Options options{.run = {.command = shell_line({argv, static_cast<std::size_t>(argc)})}};
  CLI::App app("Simulates and analyses torus and dragonfly networks.", "torfly");
  app.set_version_flag("--version", "torfly " TORFLY_VERSION);
  CLI::App* run_command =
      app.add_subcommand("run", "Run a study: print its table, and write its results and figures");
  CLI::App* check_command =
      app.add_subcommand("check", "Validate a study; print its points and the memory needed");
  CLI::App* list_command =
      app.add_subcommand("list", "Show what there is, with parameters, sources and limits");
  const CLI::App* plot_command = add_plot_command(app);
  CLI::App* export_command =
      app.add_subcommand("export", "Write a study's mapping of ranks, or its network, to standard output");
  CLI::App* import_command =
      app.add_subcommand("import", "Write a BookSim 2 configuration as a study, to standard output");
  for (CLI::App* command : {run_command, check_command, export_command}) {
    command->add_option("STUDY", options.study, "The study's YAML file")->required();
    // Collected by hand, because a list option would split a value in brackets at its commas.
    command
        ->add_option_function<std::string>(
            "--set", [&](const std::string& text) { options.overrides.push_back(text); },
            "Override a key, such as collective.size=4KiB; may be repeated")
        ->type_name("KEY=VALUE")
        ->trigger_on_parse();
  }
  run_command->add_option("--out", options.run.out, "The results folder (default: results/<study's name>)")
      ->type_name("DIR");
  run_command->add_option("--jobs,-j", options.run.jobs, "Points at a time (default: one a core)")
      ->check(CLI::Range(1, 4096));
  run_command
      ->add_option("--shard", options.shard,
                   "Run a share of the points into --out: K/N, or auto under Slurm or mpirun")
      ->type_name("SHARE");
  run_command
      ->add_option_function<std::string>(
          "--timeout", [&](const std::string& text) { options.run.timeout = read_timeout(text); },
          "The longest that a point may take, such as 600s")
      ->type_name("TIME");
  run_command
      ->add_option_function<std::string>(
          "--memory", [&](const std::string& text) { options.run.memory = read_memory(text); },
          "The most that a point may use, such as 4GiB")
      ->type_name("SIZE");
  run_command->add_flag("--no-plots", options.no_plots, "Draw no figures");
  list_command->add_option("KIND", options.kind,
                           "study, topology, routing, collective, pattern, program, keys and so on");
  list_command->add_option("NAME", options.name, "One entry of that kind");
  list_command->add_flag("--markdown", options.markdown, "Print the whole reference page");
  export_command
      ->add_option(
          "--format", options.format,
          "bluegene for a map file, cray for MPICH_RANK_ORDER, or simgrid and simgrid-hosts for smpirun")
      ->type_name("FORMAT")
      ->required();
  import_command->add_option("FILE", options.configuration, "The configuration of a torus, mesh or dragonfly")
      ->required();
  import_command->add_option("OVERRIDES", options.overrides, "BookSim's keys, such as injection_rate=0.2")
      ->type_name("KEY=VALUE");
  const CLI::App* fit_command = add_fit_command(app);
  app.require_subcommand(0, 1);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw InputError("", std::string(error.what()) + "; see torfly --help");
  }
  if (run_command->count("--shard") > 0) read_shard(options.shard, options.run);
  if (*run_command) return run(options);
  if (*fit_command || *plot_command) return all_done;
  if (*check_command) {
    check(options);
  } else if (*list_command) {
    fmt::print("{}", options.markdown ? reference_page() : listing(options.kind, options.name));
  } else if (*export_command) {
    export_mapping(options);
  } else if (*import_command) {
    import_study(options);
  } else {
    throw InputError("", "give a command: run, check, list, plot, fit, export or import; see torfly --help");
  }
  return all_done;
}

}  // namespace
}  // namespace torfly

int main(int argc, char** argv) {
  try {
    return torfly::dispatch(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "torfly: %s\n", error.what());
    return dynamic_cast<const torfly::InputError*>(&error) != nullptr ? torfly::bad_input
                                                                      : torfly::point_failed;
  }
}
