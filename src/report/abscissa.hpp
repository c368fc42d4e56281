// What goes along a chart's x axis, and which swept keys are left to make its series.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "report/chart_recipes.hpp"
#include "report/swept_keys.hpp"

namespace torfly {

struct Abscissa {
  /// A swept key, or a column of results.
  Manifest::Axis axis;
  /// Where x is a result: the setting that changes from one sample of a line to the next, if any.
  std::string driver;
  bool categorical = false;
  /// The position of each of its values.
  std::map<std::string, double> categories;
  /// Above 0 where x is the side of grids with this many equal sides.
  std::size_t dimensions = 0;
  /// The keys that vary and have no role yet, numeric ones first. Seeds that are to be averaged are not among
  /// them.
  SweptKeys free_keys;

  bool is_offered_load() const { return is_load(axis.key); }
  std::string label() const;
  /// Empty for a row that has no place, as when x is a result that it lacks.
  std::optional<double> value(const Table& results, std::size_t row) const;
};

/// `rows` are those to be drawn or marked.
Abscissa choose_abscissa(const Recipe& recipe, const Manifest& manifest, const Table& results,
                         const RowNumbers& rows);

}  // namespace torfly
