#include "report/render.hpp"

#include <fmt/format.h>

#include "core/child_process.hpp"

namespace torfly {
namespace {

namespace fs = std::filesystem;

std::string terminal_for(const Drawing& drawing, const std::string& format) {
  if (format == "svg") {
    return fmt::format("svg size {},{} background 'white' font 'DejaVu Sans,13'", drawing.width,
                       drawing.height);
  }
  // A pixel is a point.
  if (format == "pdf") {
    return fmt::format(
        "pdfcairo size {},{} font 'DejaVu Sans,10' fontscale 0.975 linewidth 2 pointscale 1.25 dashlength "
        "1.6",
        drawing.width / 72.0, drawing.height / 72.0);
  }
  // PNG files have twice the pixels, so that they stay sharp on slides, unless they are huge already.
  const int scale = drawing.width * drawing.height > 8000000 ? 1 : 2;
  return fmt::format(
      "pngcairo size {0},{1} font 'DejaVu Sans,10' fontscale {2} linewidth {2} pointscale {3} dashlength 1.6",
      scale * drawing.width, scale * drawing.height, scale, 1.25 * scale);
}

ChildProcess start_gnuplot(const fs::path& folder, const std::vector<Drawing>& drawings,
                           const std::string& format) {
  std::string script = "set encoding utf8\n";
  for (const Drawing& drawing : drawings) {
    const fs::path file = absolute(folder) / (drawing.file_stem + "." + format);
    script += fmt::format("set terminal {} noenhanced\nreset\nset output {}\n{}unset output\n",
                          terminal_for(drawing, format), gnuplot_string(file.string()), drawing.script);
  }
  return start_program({"gnuplot", "--default-settings"}, script);
}

}  // namespace

std::optional<std::string> render(const fs::path& folder, const std::vector<Drawing>& drawings,
                                  const std::set<std::string>& formats) {
  std::vector<ChildProcess> children;
  children.reserve(formats.size());
  for (const std::string& format : formats) children.push_back(start_gnuplot(folder, drawings, format));
  for (ChildProcess& child : children) {
    if (std::optional<std::string> failure = child.finish().failure) return failure;
  }
  return std::nullopt;
}

}  // namespace torfly
