// Which charts each kind of study has.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/manifest.hpp"

namespace torfly {

/// What one kind of chart plots. Any of its columns may be blank or absent.
struct Recipe {
  enum class Against : std::uint8_t {
    size_or_swept_key,
    side_or_swept_key,
    /// The offered load, unless that is fixed and something else is swept.
    load_or_swept_key,
    /// On logarithmic axes, whose slopes show the order of growth.
    processors,
  };

  struct Part {
    std::string column;
    std::string name;
  };

  std::string file_stem;
  std::string column;
  /// Empty for that of the column.
  std::string label;
  Against against = Against::side_or_swept_key;
  /// The swept key to put along x if there is a choice.
  std::string preferred_x;
  std::string bound_column;
  std::string error_column;
  /// The largest of the values that `column` is the mean of.
  std::string largest_column;
  /// Whether y turns logarithmic when it spans decades.
  bool logarithmic = false;
  bool counts = false;
  /// Whether all runs of a load that is `auto` have the same value.
  bool once_a_search = false;
  /// An offered load to mark.
  std::string limit_column;
  /// What `column` is the sum of, from the bottom up. Each series then has a chart of its own.
  std::vector<Part> parts;
};

/// For each column of `plot.y`, or else those of the kind of study.
std::vector<Recipe> recipes_for(const Manifest& manifest);

/// Words for an axis. Those for times, sizes and bandwidths lack the unit.
std::string label_of(const std::string& column);

}  // namespace torfly
