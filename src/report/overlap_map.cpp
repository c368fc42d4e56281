// The overlap ratio over message size and compute time.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/gnuplot.hpp"

namespace torfly {
namespace {

constexpr std::size_t most_maps = 12;
constexpr std::size_t most_labelled = 16;

/// The values of a swept key, each a cell wide, in ascending order.
class Scale {
 public:
  Scale(Manifest::Axis axis, const Table& results, const RowNumbers& rows)
      : axis_(std::move(axis)), results_(&results) {
    for (const std::size_t row : rows) names_[value(row)] = pretty_value(axis_, results.cell(row, axis_.key));
  }

  std::size_t size() const { return names_.size(); }
  std::ptrdiff_t position(std::size_t row) const {
    return std::distance(names_.begin(), names_.find(value(row)));
  }
  std::string ticks() const {
    std::vector<std::string> ticks;
    std::size_t position = 0;
    for (const auto& [value, name] : names_) {
      if (position % (1 + ((size() - 1) / most_labelled)) == 0)
        ticks.push_back(fmt::format("{} {}", gnuplot_text(name), position));
      ++position;
    }
    return fmt::format("({})", fmt::join(ticks, ", "));
  }

 private:
  double value(std::size_t row) const { return results_->number(row, axis_.key).value_or(0); }

  Manifest::Axis axis_;
  const Table* results_;
  std::map<double, std::string> names_;
};

Drawing draw_map(const Table& results, const RowNumbers& rows, const std::string& title) {
  const Scale sizes({"program.size", "bytes"}, results, rows);
  const Scale times({"program.compute", "ns"}, results, rows);
  std::string script = "$cells << EOD\n";
  for (const std::size_t row : rows)
    script += fmt::format("{} {} {}\n", sizes.position(row), times.position(row),
                          results.number(row, "overlap_ratio").value_or(0));
  script += fmt::format(
      "EOD\nset title {}\nunset key\nset xlabel 'message size'\nset ylabel 'compute time'\nset cblabel "
      "'overlap ratio'\n"
      "set xtics scale 0 rotate by 45 right {}\nset ytics scale 0 {}\nset xrange [-0.5:{}]\nset yrange "
      "[-0.5:{}]\nset cbrange [0:1]\n"
      "set palette defined (0 '#ffffff', 1 '#1b608e')\n"
      "plot $cells using 1:2:(0.5):(0.5):3 with boxxyerror fill solid border rgb '#cccccc' fillcolor palette",
      gnuplot_text(title), sizes.ticks(), times.ticks(), static_cast<double>(sizes.size()) - 0.5,
      static_cast<double>(times.size()) - 0.5);
  if (std::max(sizes.size(), times.size()) <= most_labelled)
    script +=
        ", $cells using 1:2:(sprintf('%.2f', $3)):($3 > 0.6 ? 0xffffff : 0) with labels textcolor rgb "
        "variable font ',10'";
  return {"overlap-map", 640, 440, script + "\n"};
}

}  // namespace

std::vector<Drawing> draw_overlap_maps(const Manifest& manifest, const Table& results) {
  SweptKeys others = manifest.axes;
  if (std::erase_if(others, [](const Manifest::Axis& axis) {
        return axis.key == "program.size" || axis.key == "program.compute";
      }) < 2)
    return {};
  RowNumbers rows;
  for (std::size_t row = 0; row < results.rows.size(); ++row) {
    if (results.number(row, "overlap_ratio") && results.number(row, "program.compute")) rows.push_back(row);
  }
  std::vector<Drawing> maps;
  for (const RowNumbers& group : group_by(others, results, rows)) {
    if (maps.size() == most_maps || group.empty()) break;
    const std::string rest = describe_row(others, results, group.front());
    maps.push_back(draw_map(results, group, titled(manifest.title, rest)));
    if (!others.empty()) maps.back().file_stem += fmt::format("-{}", maps.size());
  }
  return maps;
}

}  // namespace torfly
