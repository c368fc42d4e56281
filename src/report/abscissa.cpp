#include "report/abscissa.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"

namespace torfly {
namespace {

using enum Recipe::Against;

class Chooser {
 public:
  Chooser(const Recipe& recipe, const Manifest& manifest, const Table& results, const RowNumbers& rows)
      : recipe_(&recipe), manifest_(&manifest), results_(&results), rows_(&rows), ran_(rows) {
    std::erase_if(ran_, [&](std::size_t row) { return !has_run(results, row); });
    for (const auto* names : {&manifest.plot.series, &manifest.plot.panels}) {
      for (const std::string& name : *names) groupings_.push_back({name});
    }
  }

  Abscissa choose() {
    SweptKeys& keys = x_.free_keys;
    for (const Manifest::Axis& axis : manifest_->axes) {
      if (group_by({axis}, *results_, *rows_).size() > 1) keys.push_back(axis);
    }
    // Seeds are repeats of one experiment, so they are averaged, unless they are all that could go along x.
    if (is_traffic() || recipe_->against == processors || keys.size() > 1 || !manifest_->plot.x.empty())
      take("seed");
    for (const Manifest::Axis& grouping : groupings_) take_what_follows_from(grouping);
    if (manifest_->plot.x.empty()) {
      choose_automatically();
    } else {
      use_column(manifest_->plot.x);
    }
    keep_searched_loads_apart();
    // Where there are too many lines for one chart, the keys that name what is compared stay together
    // longest.
    std::ranges::stable_partition(keys, [&](const Manifest::Axis& axis) { return is_numeric(axis); });
    for (std::size_t i = 0; x_.categorical && i < rows_->size(); ++i) {
      if (const std::size_t row = (*rows_)[i]; is_swept(x_.axis.key) || has_run(*results_, row))
        x_.categories.emplace(results_->cell(row, x_.axis.key), x_.categories.size());
    }
    return x_;
  }

 private:
  bool is_traffic() const { return recipe_->against == load_or_swept_key; }
  bool is_swept(std::string_view key) const { return has_key(manifest_->axes, key); }
  /// Among the rows that ran, since the others lack results.
  std::size_t distinct(const SweptKeys& keys) const { return group_by(keys, *results_, ran_).size(); }

  void take(const std::string& key) {
    std::erase_if(x_.free_keys, [&](const Manifest::Axis& axis) { return axis.key == key; });
  }

  /// The `algorithm` column, for one, says all that a swept `collective.algorithm` does.
  void take_what_follows_from(const Manifest::Axis& column) {
    take(column.key);
    if (is_swept(column.key)) return;
    std::erase_if(x_.free_keys, [&](const Manifest::Axis& axis) {
      return distinct({axis}) > 1 && distinct({column, axis}) == distinct({column});
    });
  }

  bool is_numeric(const Manifest::Axis& axis) const {
    return std::ranges::all_of(*rows_, [&](std::size_t row) {
      return results_->cell(row, axis.key).empty() || results_->number(row, axis.key);
    });
  }

  /// 2 for 4x4, 8x8 and so on, and 0 unless the key's values are all like that.
  std::size_t equal_sides(const Manifest::Axis& axis) const {
    if (axis.key != "topology.dims" || (recipe_->against == size_or_swept_key && manifest_->plot.x.empty()))
      return 0;
    const std::size_t dimensions = split(results_->cell(rows_->front(), axis.key), 'x').size();
    const bool equal = std::ranges::all_of(*rows_, [&](std::size_t row) {
      const std::vector<std::string> sides = split(results_->cell(row, axis.key), 'x');
      return sides == std::vector(dimensions, sides[0]) && parse_number(sides[0]);
    });
    return equal ? dimensions : 0;
  }

  Manifest::Axis best_of(const SweptKeys& keys) const {
    // Routings are compared pattern by pattern, so their bars stand side by side.
    const bool by_pattern = has_key(keys, "routing");
    return std::ranges::max(keys, {}, [&](const Manifest::Axis& axis) {
      return std::tuple(axis.key == recipe_->preferred_x, is_numeric(axis) || equal_sides(axis) > 0,
                        by_pattern && axis.key == "traffic.pattern",
                        group_by({axis}, *results_, *rows_).size());
    });
  }

  /// The column of the offered load that changes from run to run, unless it tells series or panels apart.
  std::string varying_load() const {
    const auto is_free = [&](const char* column, const char* key) {
      return is_traffic() && distinct({{column}}) > 1 && !has_key(groupings_, column) &&
             !has_key(groupings_, key);
    };
    if (!is_swept("io.load") && !is_swept("io") && is_free("io_offered", "io.load")) return "io_offered";
    return is_free("offered", "traffic.load") ? "offered" : "";
  }

  void choose_automatically() {
    const std::string load = varying_load();
    if (recipe_->against == processors) {
      x_.axis = {"processors"};
      take(key_that_sets(x_.axis));
    } else if (!load.empty()) {
      use_column(load);
    } else if (!x_.free_keys.empty()) {
      use_column(best_of(x_.free_keys).key);
    } else if (!groupings_.empty()) {
      x_.categorical = true;  // One nameless group of bars.
    } else if (is_traffic()) {
      use_column("offered");
    } else {
      x_.axis = {results_->find_column("algorithm") ? "algorithm" : "point"};
      x_.categorical = true;
    }
  }

  void use_column(const std::string& column) {
    x_.axis = axis_of(*manifest_, is_traffic() && column == "traffic.load" ? "offered" : column);
    x_.dimensions = equal_sides(x_.axis);
    x_.categorical = (!is_numeric(x_.axis) && x_.dimensions == 0) || column == "seed";
    take(column);
    if (is_swept(x_.axis.key)) return;
    if (x_.categorical) return take_what_follows_from(x_.axis);
    if (x_.is_offered_load()) return take(x_.axis.key == "offered" ? "traffic.load" : "io.load");
    x_.driver = varying_load();
    if (x_.driver.empty()) x_.driver = key_that_sets(x_.axis);
    take(x_.driver == "offered" ? "traffic.load" : x_.driver);
  }

  /// A line follows a key that sets an amount, so long as no two of its points have the same x.
  std::string key_that_sets(const Manifest::Axis& result) const {
    SweptKeys all = x_.free_keys;
    all.insert(all.end(), groupings_.begin(), groupings_.end());
    all.push_back(result);
    SweptKeys amounts;
    for (const Manifest::Axis& axis : x_.free_keys) {
      if ((is_numeric(axis) || axis.key == "topology.dims" || axis.key == "topology") &&
          distinct(without_key(all, axis.key)) == distinct(all))
        amounts.push_back(axis);
    }
    return amounts.empty() ? "" : best_of(amounts).key;
  }

  /// The runs of a load that is `auto` agree in every swept key, and yet are no repeats.
  void keep_searched_loads_apart() {
    if (x_.is_offered_load() || is_load(x_.driver) || distinct(manifest_->axes) == ran_.size()) return;
    if (const std::string load = varying_load(); !load.empty()) x_.free_keys.push_back({load});
  }

  const Recipe* recipe_;
  const Manifest* manifest_;
  const Table* results_;
  const RowNumbers* rows_;
  RowNumbers ran_;
  /// What was chosen for series and panels.
  SweptKeys groupings_;
  Abscissa x_;
};

}  // namespace

std::string Abscissa::label() const {
  if (dimensions == 0) return label_of(axis.key);
  return fmt::format("side k of the {} network", fmt::join(std::string(dimensions, 'k'), "×"));
}

std::optional<double> Abscissa::value(const Table& results, std::size_t row) const {
  const std::string& cell = results.cell(row, axis.key);
  if (categorical) {
    const auto found = categories.find(cell);
    return found == categories.end() ? std::nullopt : std::optional(found->second);
  }
  if (cell.empty() && axis.key == "offered") return results.number(row, "traffic.load");
  return parse_number(cell.substr(0, cell.find('x')));
}

Abscissa choose_abscissa(const Recipe& recipe, const Manifest& manifest, const Table& results,
                         const RowNumbers& rows) {
  return Chooser(recipe, manifest, results, rows).choose();
}

}  // namespace torfly
