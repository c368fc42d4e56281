// The command line: its declarations, and which command it asks for.
#include <CLI/CLI.hpp>
#include <span>

#include "cli/commands.hpp"
#include "cli/fit_command.hpp"
#include "cli/manual_page.hpp"
#include "cli/plot_command.hpp"
#include "cli/run_limits.hpp"
#include "cli/starters.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "study/listing.hpp"
#include "study/schema.hpp"
#include "torfly/errors.hpp"
#include "torfly/plugins.hpp"
#include "torfly/registry.hpp"

namespace torfly {
namespace {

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

/// Collected by hand, because a list option would split a value in brackets at its commas.
void add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values, const char* type,
                    const std::string& help) {
  command
      .add_option_function<std::string>(
          name, [&values](const std::string& text) { values.push_back(text); }, help + "; may be repeated")
      ->type_name(type)
      ->trigger_on_parse();
}

int dispatch(int argc, char** argv) {
  Options options{.run = {.command = shell_line({argv, static_cast<std::size_t>(argc)})}};
  CLI::App app("Simulates and analyses torus and dragonfly networks.", "torfly");
  app.set_version_flag("--version", "torfly " TORFLY_VERSION);
  app.add_flag("--manual", options.manual, "Print the manual page's source");
  CLI::App* new_command = app.add_subcommand("new", "Write a starter study, to standard output");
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
  CLI::App* schema_command =
      app.add_subcommand("schema", "Write a JSON Schema of studies for an editor, to standard output");
  for (CLI::App* command : {run_command, check_command, export_command}) {
    command->add_option("STUDY", options.study, "The study's YAML file")->required();
    add_repeatable(*command, "--set", options.overrides, "KEY=VALUE",
                   "Override a key, such as collective.size=4KiB");
  }
  for (CLI::App* command : {run_command, check_command, list_command, export_command, schema_command})
    add_repeatable(*command, "--plugin", options.plugins, "FILE",
                   "Load a shared library with entries of your own");
  new_command->add_option("KIND", options.kind, alternatives(names_in(catalog().at("study"))))->required();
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
                           "study, topology, routing, collective, pattern, program, machine, keys and so on");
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
  for (const std::string& plugin : options.plugins) load_plugin(plugin);
  if (run_command->count("--shard") > 0) read_shard(options.shard, options.run);
  if (*run_command) return run(options);
  if (*fit_command || *plot_command) return all_done;
  if (*check_command) {
    check(options);
  } else if (*list_command) {
    print_whole(options.markdown ? reference_page() : listing(options.kind, options.name), "the list");
  } else if (*new_command) {
    print_whole(starter_study(options.kind), "the study");
  } else if (*schema_command) {
    print_whole(study_schema(), "the schema");

  } else if (*export_command) {
    export_study(options);
  } else if (*import_command) {
    import_study(options);
  } else if (options.manual) {
    print_whole(manual_page(app), "the manual page");
  } else {
    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
    throw InputError("", "give a command: " + alternatives(commands) + "; see torfly --help");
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
