// Tables to and from CSV.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "torfly/table.hpp"

namespace torfly {

/// The records of a CSV text. Blank lines give none.
std::vector<std::vector<std::string>> parse_csv(std::string_view text, char delimiter = ',');

/// One record and its line end. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_line(const std::vector<std::string>& cells);

std::string to_csv(const Table& table);
/// The inverse of to_csv.
Table table_from_csv(std::string_view text);

}  // namespace torfly
