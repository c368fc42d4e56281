#include "torfly/numeric_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/cells.hpp"
#include "core/memory_limit.hpp"
#include "core/text.hpp"
#include "torfly/errors.hpp"

namespace torfly {
namespace {

struct Line {
  std::size_t number;
  std::string text;
  std::string attributes;
};

Line line_of(std::size_t number, std::string text) {
  const std::size_t open = text.find('{');
  if (open == std::string::npos || open == text.find_first_not_of(cell_padding) ||
      !trimmed(text).ends_with('}'))
    return {number, std::move(text)};
  return {number, text.substr(0, open), text.substr(open + 1, text.rfind('}') - open - 1)};
}

std::vector<Line> lines_with_content(const std::filesystem::path& file) {
  std::vector<Line> lines;
  for (TextLine& line : filled_lines(file)) {
    if (!is_comment(trimmed(line.text))) lines.push_back(line_of(line.number, std::move(line.text)));
  }
  return lines;
}

/// Semicolons and tabs come first, because files that use them may have decimal commas.
char delimiter_of(std::string_view line) {
  for (const char delimiter : {';', '\t', ','}) {
    if (trimmed(line).find(delimiter) != std::string_view::npos) return delimiter;
  }
  return ' ';
}

/// Text may hold a number, as in "Edges of 4 nodes", where it could not be a row of the table anyway.
bool is_title(const std::vector<std::string>& cells, std::size_t table_width) {
  const auto numbers = static_cast<std::size_t>(
      std::ranges::count_if(cells, [](const std::string& cell) { return number_in(cell).has_value(); }));
  return numbers == 0 ||
         (cells.size() != table_width && 2 * numbers < cells.size() && !number_in(cells.front()));
}

NumericTable::Row row_of(const std::vector<std::string>& cells, char delimiter, Location where) {
  NumericTable::Row row{std::move(where)};
  for (const std::string& cell : cells) {
    const auto value = number_in(cell);
    if (!value || may_group_thousands(cell, delimiter)) {
      row.problems[row.values.size()] =
          in_quotes(cell) + (value ? " could be a fraction or thousands" : " is not a number");
    }
    row.values.push_back(value.value_or(0));
  }
  return row;
}

InputError no_numbers(const std::filesystem::path& file) {
  return {{file.string()}, "", "has no rows of numbers; add some"};
}

/// Drops a top row of ",0,1,2" and the column of 0, 1, 2 under its corner.
void drop_index_labels(std::vector<NumericTable::Row>& rows) {
  const NumericTable::Row& top = rows.front();
  if (rows.size() < 2 || top.values.size() != rows.size() || !top.problems.contains(0)) return;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (top.number(i) != static_cast<double>(i - 1) || rows[i].number(0) != static_cast<double>(i - 1))
      return;
  }
  rows.erase(rows.begin());
  for (NumericTable::Row& row : rows) {
    for (std::size_t column = 1; column < row.values.size(); ++column)
      row.values[column - 1] = row.number(column);
    row.values.pop_back();
  }
}

}  // namespace

double NumericTable::Row::number(std::size_t column) const {
  if (const auto problem = problems.find(column); problem != problems.end()) {
    throw InputError(where, fmt::format("column {}", column + 1),
                     problem->second + "; write a plain number, without thousands separators");
  }
  return values.at(column);
}

NumericTable read_numeric_table(const std::filesystem::path& file) {
  const std::vector<Line> lines = lines_with_content(file);
  const auto last_numbers = std::ranges::find_if(lines.rbegin(), lines.rend(), [](const Line& line) {
    return line.text.find_first_of("0123456789") != std::string::npos;
  });
  if (last_numbers == lines.rend()) throw no_numbers(file);
  const char delimiter = delimiter_of(last_numbers->text);
  const std::size_t width = cells_of(last_numbers->text, delimiter).size();

  // A cell that is no number keeps its message.
  constexpr double bytes_a_problem = 256;
  double problems = 0;
  NumericTable table;
  for (const Line& line : lines) {
    const std::vector<std::string> cells = cells_of(line.text, delimiter);
    if (table.rows.empty() && is_title(cells, width)) {
      if (is_row_of_units(cells)) continue;
      table.header.clear();
      for (const std::string& cell : cells) table.header.push_back(lower_case(trimmed(cell)));
      continue;
    }
    require_room_to_read(file.string(), bytes_a_problem * (problems + static_cast<double>(cells.size())));
    table.rows.push_back(row_of(cells, delimiter, {file.string(), line.number}));
    problems += static_cast<double>(table.rows.back().problems.size());
    table.rows.back().attributes = line.attributes;
    if (const NumericTable::Row& first = table.rows.front(); cells.size() != first.values.size()) {
      throw InputError(table.rows.back().where, "",
                       fmt::format("has {} values, but line {} has {}; give every row the same number",
                                   cells.size(), first.where.line, first.values.size()));
    }
  }
  if (table.rows.empty()) throw no_numbers(file);
  drop_index_labels(table.rows);
  if (table.header.size() != table.rows.front().values.size()) table.header.clear();
  return table;
}

}  // namespace torfly
