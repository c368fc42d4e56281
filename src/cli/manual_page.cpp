#include "cli/manual_page.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

namespace torfly {
namespace {

constexpr std::string_view closing_sections = R"(.SH EXIT STATUS
0 when all is done, 1 when a point failed or the figures could not be drawn, and 2 for bad input.
.SH EXAMPLES
.EX
torfly new collective > study.yaml
torfly run study.yaml
torfly list keys
.EE
.SH FILES
Under the prefix that torfly is installed in, such as /usr:
.TP
.I share/torfly/configs
The machines that a study can include by name.
.TP
.I share/torfly/experiments
Example studies, with their findings.
.TP
.I share/torfly/README.md
The first page of the full manual.
.SH SEE ALSO
.BR gnuplot (1)
)";

/// The leading mark keeps a line from being read as a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '-' || letter == '\\' || letter == '`') escaped += '\\';
    escaped += letter == '\\' ? 'e' : letter;
  }
  return escaped;
}

std::string option_entry(const CLI::Option& option) {
  const bool takes_value = !option.get_positional() && option.get_items_expected_max() > 0;
  const std::string type = option.get_type_name();
  return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n",
                     roff(option.get_name(option.get_positional(), !option.get_positional())),
                     takes_value ? " \\fI" + roff(type.substr(0, type.find(':'))) + "\\fR" : "",
                     roff(option.get_description()));
}

std::string command_section(const CLI::App& command) {
  std::string usage = "torfly " + command.get_name();
  std::string entries;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    if (option->get_positional())
      usage += option->get_required() ? " " + option->get_name(true) : " [" + option->get_name(true) + "]";
    entries += option_entry(*option);
  }
  return fmt::format(".SS {}\n{}.\n{}", roff(usage), roff(command.get_description()), entries);
}

}  // namespace

std::string manual_page(const CLI::App& app) {
  std::string page = fmt::format(
      ".TH TORFLY 1 \"\" \"{}\" \"User Commands\"\n.SH NAME\ntorfly \\- {}\n.SH SYNOPSIS\n"
      "\\fBtorfly\\fR \\fICOMMAND\\fR [\\fIARGUMENTS\\fR] [\\fIOPTIONS\\fR]\n.SH OPTIONS\n",
      app.version(), app.get_description());
  for (const CLI::Option* option : app.get_options()) page += option_entry(*option);
  page += ".SH COMMANDS\n";
  for (const CLI::App* command : app.get_subcommands({})) page += command_section(*command);
  return page + std::string(closing_sections);
}

}  // namespace torfly
