// The samples and marks that the rows of one line give.
#pragma once

#include <string>
#include <vector>

#include "report/abscissa.hpp"
#include "report/chart.hpp"

namespace torfly {

class SeriesMaker {
 public:
  SeriesMaker(const Table& results, const Recipe& recipe, const Abscissa& x)
      : results_(&results), recipe_(&recipe), x_(&x) {}

  /// Means over seeds, where there is one to give.
  std::vector<Chart::Sample> samples(const RowNumbers& rows, const std::string& column) const;
  /// What goes with the measured series: bounds, and marks for the points that did not end well.
  std::vector<Chart::Series> companions(const RowNumbers& rows, int colour) const;
  /// The recipe's parts, stacked, from the top down. Empty where one is missing.
  std::vector<Chart::Series> layers(const RowNumbers& rows) const;

 private:
  struct Place {
    double x = 0;
    RowNumbers repeats;
  };

  /// Where each seed's search chose loads of its own: the stable runs, interpolated to loads that all cover.
  std::vector<Chart::Sample> at_common_loads(const RowNumbers& rows, const std::string& column) const;
  /// In the order in which a line visits them.
  std::vector<Place> places(const RowNumbers& rows) const;
  std::vector<Chart::Series> marks(const RowNumbers& rows, int colour) const;

  const Table* results_;
  const Recipe* recipe_;
  const Abscissa* x_;
};

/// One black line serves when the series agree on the bound wherever they have one.
void merge_equal_bounds(std::vector<Chart::Series>& series);

}  // namespace torfly
