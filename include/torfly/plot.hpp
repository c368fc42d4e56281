// What a study's `plot:` and the flags of `torfly plot` choose.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace torfly {

/// Names are columns of the results or swept keys. Whatever is empty is chosen automatically.
struct PlotChoice {
  std::string x;
  /// Each has a figure, in place of the automatic charts.
  std::vector<std::string> y;
  std::vector<std::string> series;
  std::vector<std::string> panels;
  /// The logarithmic axes: `none`, `x`, `y` or `xy`.
  std::string log;
  /// Of `svg`, `png` and `pdf`. SVG is written in any case, since the report holds it.
  std::vector<std::string> formats;
  /// An empty text leaves the title out.
  std::optional<std::string> title;
  std::string x_label;
  std::string y_label;
};

}  // namespace torfly
