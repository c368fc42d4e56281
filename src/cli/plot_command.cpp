#include "cli/plot_command.hpp"

#include <fmt/format.h>

#include <memory>

#include "core/manifest.hpp"
#include "torfly/report.hpp"

namespace torfly {

void plot(const std::filesystem::path& folder, const PlotChoice& choice) {
  const std::vector<std::filesystem::path> figures = draw_figures(folder, choice);
  write_report(folder, figures);
  for (const std::filesystem::path& figure : figures) fmt::print(stderr, "Figure:  {}\n", figure.string());
  fmt::print(stderr, "Report:  {}\n", (folder / report_file).string());
}

CLI::App* add_plot_command(CLI::App& app) {
  struct Options {
    std::string folder;
    PlotChoice choice;
  };
  const auto options = std::make_shared<Options>();
  PlotChoice& choice = options->choice;
  CLI::App* command = app.add_subcommand("plot", "Draw a results folder's figures again, without simulating");
  const auto add_list = [&](const char* flag, std::vector<std::string>& names, const char* help) {
    command->add_option(flag, names, help)->delimiter(',')->allow_extra_args(false)->type_name("NAME,");
  };
  command->add_option("DIR", options->folder, "A folder that `torfly run` wrote")->required();
  command->add_option("--x,-x", choice.x, "The column or swept key along x")->type_name("NAME");
  add_list("--y,-y", choice.y, "The columns to draw, a figure each");
  add_list("--series", choice.series, "What tells lines or bars apart");
  add_list("--panels", choice.panels, "What has a panel for each of its values");
  command->add_option("--log", choice.log, "The logarithmic axes: none, x, y or xy")->type_name("AXES");
  add_list("--formats,--format", choice.formats, "Of svg, png and pdf; SVG is always written");
  command->add_option_function<std::string>(
      "--title", [options](const std::string& text) { options->choice.title = text; },
      "In place of the study's name; '' for none");
  command->add_option("--x-label", choice.x_label, "The text under the x axis");
  command->add_option("--y-label", choice.y_label, "The text beside the y axis");
  command->callback([options] { plot(options->folder, options->choice); });
  return command;
}

}  // namespace torfly
