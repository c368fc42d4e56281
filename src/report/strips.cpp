#include "report/strips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/crossovers.hpp"

namespace torfly {
namespace {

/// Where seeds disagree, all their choices are named.
std::vector<std::pair<double, std::string>> what_ran(const Table& results, const RowNumbers& line,
                                                     bool with_algorithm) {
  std::map<double, std::set<std::string>> by_size;
  for (const std::size_t row : line) {
    const std::string& parameters = results.cell(row, "parameters");
    std::string name = with_algorithm || parameters.empty() ? results.cell(row, "algorithm") : "";
    name += (name.empty() || parameters.empty() ? "" : " ") + parameters;
    by_size[results.number(row, "collective.size").value_or(0)].insert(name);
  }
  std::vector<std::pair<double, std::string>> ran;
  ran.reserve(by_size.size());
  for (const auto& [size, names] : by_size)
    ran.emplace_back(size, fmt::format("{}", fmt::join(names, " or ")));
  return ran;
}

class StripMaker {
 public:
  StripMaker(const SizeSweep& sweep, std::span<const RowNumbers> drawn, const Chart& chart)
      : sweep_(&sweep), drawn_(drawn), chart_(&chart) {
    for (const Manifest::Axis& axis : sweep.axes)
      (axis.key.starts_with("collective.algorithm") ? algorithm_axes_ : setting_axes_).push_back(axis);
  }

  std::vector<Chart::Strip> make() const {
    std::vector<Chart::Strip> strips = winner_strips();
    if (std::ranges::all_of(strips, [](const Chart::Strip& strip) { return strip.ranges.size() < 2; }))
      strips.clear();
    for (std::size_t i = 0; i < drawn_.size(); ++i) add_choices(drawn_[i], chart_->series[i].name, strips);
    if (strips.size() == 1) strips[0].marks_plot = true;
    return strips;
  }

 private:
  std::string algorithm_of(const RowNumbers& line) const {
    return describe_row(algorithm_axes_, *sweep_->results, line.front());
  }
  std::string setting_of(const RowNumbers& line) const {
    return describe_row(setting_axes_, *sweep_->results, line.front());
  }

  /// Lines compete only with those that differ from them in nothing but the algorithm and its parameters.
  std::vector<Contender> contenders_in(const std::string& setting) const {
    std::vector<Contender> contenders;
    for (const RowNumbers& line : sweep_->lines) {
      if (setting_of(line) != setting) continue;
      const auto here = std::ranges::find(drawn_, line);
      contenders.push_back({algorithm_of(line),
                            here == drawn_.end() ? -1 : static_cast<int>(here - drawn_.begin()),
                            sweep_->times(line)});
    }
    return contenders;
  }

  std::vector<Chart::Strip> winner_strips() const {
    std::vector<std::string> settings;
    for (const RowNumbers& line : drawn_) {
      if (std::ranges::count(settings, setting_of(line)) == 0) settings.push_back(setting_of(line));
    }
    std::vector<Chart::Strip> strips;
    for (const std::string& setting : settings) {
      const std::vector<Contender> contenders = contenders_in(setting);
      if (contenders.size() < 2) continue;
      const bool all_here = std::ranges::count(contenders, -1, &Contender::colour) == 0;
      strips.push_back(
          {fmt::format("fastest{}{}", all_here ? "" : fmt::format(" of all {}", contenders.size()),
                       settings.size() > 1 ? ": " + setting : ""),
           winners(contenders, chart_->x), settings.size() == 1});
    }
    return strips;
  }

  void add_choices(const RowNumbers& line, const std::string& series,
                   std::vector<Chart::Strip>& strips) const {
    const Table& results = *sweep_->results;
    const std::string& first = results.cell(line.front(), "algorithm");
    const bool series_names_it =
        series.find(first) != std::string::npos &&
        std::ranges::all_of(line, [&](std::size_t row) { return results.cell(row, "algorithm") == first; });
    std::vector<Chart::Range> ranges =
        choices(what_ran(results, line, !series_names_it),
                winners(contenders_in(setting_of(line)), chart_->x), chart_->x);
    const bool is_auto = algorithm_of(line) == "auto";
    if (ranges.size() < 2 && !is_auto) return;
    // `auto` mostly runs the winner, and one strip can then say both.
    const auto twin = std::ranges::find_if(strips, [&](const Chart::Strip& strip) {
      return (strip.marks_plot || strip.name.ends_with(": " + setting_of(line))) &&
             std::ranges::equal(strip.ranges, ranges, [](const Chart::Range& a, const Chart::Range& b) {
               return a.name == b.name && a.from == b.from;
             });
    });
    if (is_auto && twin != strips.end()) {
      twin->name += " (= auto)";
    } else {
      strips.push_back({drawn_.size() == 1 ? "chosen" : "chosen: " + series, std::move(ranges)});
    }
  }

  const SizeSweep* sweep_;
  std::span<const RowNumbers> drawn_;
  const Chart* chart_;
  SweptKeys algorithm_axes_;
  SweptKeys setting_axes_;
};

}  // namespace

std::vector<Chart::Strip> strips_for(const SizeSweep& sweep, std::span<const RowNumbers> drawn,
                                     const Chart& chart) {
  return StripMaker(sweep, drawn, chart).make();
}

}  // namespace torfly
