#include "analysis/fit/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/text.hpp"

namespace torfly {
namespace {

using Cells = std::vector<std::string>;

/// Tabs that only align come in runs, from the first cell on.
Cells split_row(const std::string& line, char delimiter) {
  Cells cells = cells_of(line, delimiter);
  if (delimiter == '\t' && cells.size() > 2 && cells[1].empty()) std::erase(cells, "");
  return cells;
}

bool has_two_numbers(const Cells& cells) {
  return std::ranges::count_if(cells, [](const std::string& cell) { return number_in(cell).has_value(); }) >=
         2;
}

/// The delimiter and width that give the most rows of numbers. Commas may be decimal, so they come late.
std::pair<char, std::size_t> shape_of(std::span<const TextLine> lines) {
  constexpr std::size_t sampled = 2000;
  std::pair<char, std::size_t> best{',', 0};
  std::size_t most = 0;
  for (const char delimiter : {';', '\t', ',', ' '}) {
    std::map<std::size_t, std::size_t> rows_by_width;
    for (const TextLine& line : lines.first(std::min(lines.size(), sampled))) {
      const Cells cells = split_row(line.text, delimiter);
      if (is_comment(trimmed(line.text)) || !has_two_numbers(cells) || ++rows_by_width[cells.size()] <= most)
        continue;
      most = rows_by_width[cells.size()];
      best = {delimiter, cells.size()};
    }
  }
  return best;
}

/// Between blanks, a name may have several words, as in "Size  Avg Latency (us)".
Cells names_in(std::string_view line, const Sheet& sheet) {
  std::string text =
      lower_case(trimmed(line.substr(std::min(line.find_first_not_of("# "), line.size() - 1))));
  if (text.find_first_not_of(" \t\r,;\"") == std::string::npos) return {};
  if (sheet.delimiter != ' ') return split_row(text, sheet.delimiter);
  Cells names;
  for (const std::string& word : cells_of(text, ' ')) {
    const bool is_unit = !names.empty() && word.find_first_of("([") == 0;
    (is_unit ? names.back() : names.emplace_back()) += is_unit ? " " + word : word;
  }
  if (names.size() == sheet.width) return names;
  for (std::size_t gap = text.find("  "); gap != std::string::npos; gap = text.find("  ", gap))
    text[gap] = '\t';
  names = split_row(text, '\t');
  return names.size() == sheet.width ? names : Cells{};
}

void add_units(Cells& names, const Cells& units) {
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (trimmed(units[column]) != "-") names[column] += " " + units[column];
  }
}

class RowReader {
 public:
  RowReader(const Sheet& sheet, const SheetLayout& layout) : sheet_(&sheet), layout_(layout) {}

  std::vector<Measurement> read() const {
    const std::vector<Sheet::Row>& rows = sheet_->rows;
    const auto whole = [&](const Sheet::Row& row) {
      return fits(row) && value(row, layout_.size_column) && value(row, layout_.time_column);
    };
    auto first = std::ranges::find_if(rows, whole);
    auto end = std::ranges::find_if(rows.rbegin(), rows.rend(), whole).base();
    if (first == rows.end()) {
      first = std::ranges::find_if(rows, has_two_numbers, &Sheet::Row::cells);
      end = rows.end();
    }
    if (sheet_->delimiter != ' ' && !sheet_->header.cells.empty()) first = rows.begin();
    while (first != rows.begin() && first != end && continues(first[-1], *first)) --first;
    while (end != rows.end() && continues(*end, end[-1])) ++end;
    const bool sizes_plain = marks_are_decimal(layout_.size_column);
    const bool times_plain = marks_are_decimal(layout_.time_column);
    std::vector<Measurement> found;
    for (const Sheet::Row& row : std::span(first, end)) {
      if (is_remark(row)) continue;
      if (!fits(row)) {
        fail(row, "",
             fmt::format("has {} value{} where other rows have {}; mend or remove the row", row.cells.size(),
                         row.cells.size() == 1 ? "" : "s", sheet_->width));
      }
      const Bytes size = layout_.size_unit * number(row, layout_.size_column, "size", sizes_plain);
      const Nanoseconds time = layout_.time_unit * number(row, layout_.time_column, "time", times_plain);
      if (size.value < 0 || (layout_.size_unit.value == 1 && size.value != std::round(size.value)))
        fail(row, "size",
             in_quotes(row.cells[layout_.size_column]) +
                 " is not a count of bytes; mend the row, or give --size-column or --size-unit");
      if (time.value <= 0)
        fail(row, "time",
             in_quotes(row.cells[layout_.time_column]) + " is not above zero; mend or remove the row");
      found.push_back({{std::round(size.value)}, time});
    }
    return found;
  }

 private:
  [[noreturn]] void fail(const Sheet::Row& row, const std::string& what, const std::string& problem) const {
    throw InputError({sheet_->file, row.line}, what, problem);
  }

  static std::optional<double> value(const Sheet::Row& row, std::size_t column) {
    return column < row.cells.size() ? number_in(row.cells[column]) : std::nullopt;
  }

  /// Between blanks a missing cell shifts the rest, and between commas a decimal comma does.
  bool fits(const Sheet::Row& row) const {
    if (sheet_->delimiter == ' ' || sheet_->delimiter == '\t') return row.cells.size() == sheet_->width;
    return row.cells.size() <= std::max(sheet_->width, sheet_->header.cells.size());
  }

  /// Whether a line at an end of the table is a damaged row rather than other text.
  bool continues(const Sheet::Row& row, const Sheet::Row& neighbor) const {
    const bool size = value(row, layout_.size_column).has_value();
    const bool time = value(row, layout_.time_column).has_value();
    const bool adjacent = row.line + 1 == neighbor.line || neighbor.line + 1 == row.line;
    if (!adjacent) return size && fits(row) && sheet_->delimiter != ' ';
    return (size && (time || row.cells.size() <= sheet_->width)) || (time && fits(row));
  }

  /// An MPI library's warning, which starts with [host:pid], or the header again.
  bool is_remark(const Sheet::Row& row) const {
    return row.cells.empty() || row.cells[0].starts_with('[') ||
           std::ranges::equal(row.cells, sheet_->header.cells, {}, lower_case);
  }

  /// Whether some cell shows that the mark in a cell such as 1,250 does not group thousands.
  bool marks_are_decimal(std::size_t column) const {
    return std::ranges::any_of(sheet_->rows, [&](const Sheet::Row& row) {
      return value(row, column) &&
             row.cells[column].find(sheet_->delimiter == ';' ? '.' : ',') != std::string::npos &&
             !may_group_thousands(row.cells[column], sheet_->delimiter);
    });
  }

  double number(const Sheet::Row& row, std::size_t column, const std::string& what, bool plain) const {
    if (column >= row.cells.size() || trimmed(row.cells[column]).empty())
      fail(row, what, fmt::format("is missing from column {}; mend or remove the row", column + 1));
    const std::string& cell = row.cells[column];
    const std::optional<double> found = number_in(cell);
    if (!found) fail(row, what, in_quotes(cell) + " is not a number; write a plain one, or remove the row");
    if (!plain && may_group_thousands(cell, sheet_->delimiter))
      fail(row, what,
           in_quotes(cell) +
               " could be a fraction or thousands; save the file with commas between columns, and plain "
               "numbers");
    return *found;
  }

  const Sheet* sheet_;
  SheetLayout layout_;
};

}  // namespace

Sheet sheet_of(const std::string& file, std::span<const TextLine> lines) {
  const auto [delimiter, width] = shape_of(lines);
  if (width == 0)
    throw InputError({file}, "", "has no rows of a size and a time; give a ping-pong benchmark's output");
  Sheet sheet{file, delimiter, width};
  bool above_numbers = true;
  for (const TextLine& line : lines) {
    const bool comment = is_comment(trimmed(line.text));
    Cells cells = split_row(line.text, delimiter);
    above_numbers = above_numbers && (comment || cells.size() < width || !has_two_numbers(cells));
    Cells names = above_numbers ? names_in(line.text, sheet) : Cells{};
    const bool only_words =
        std::ranges::none_of(names, [](const std::string& name) { return number_in(name).has_value(); });
    // A comment after the header, such as OSU's "# Datatype: MPI_CHAR.", does not name columns.
    if (!names.empty() && names.size() == sheet.header.cells.size() && is_row_of_units(names)) {
      add_units(sheet.header.cells, names);
    } else if (names.size() >= 2 && only_words && !(comment && line.text.find(':') != std::string::npos)) {
      sheet.header = {line.number, std::move(names)};
      sheet.rows.clear();
    } else if (!comment) {
      sheet.rows.push_back({line.number, std::move(cells)});
    }
  }
  return sheet;
}

std::vector<Measurement> measurements_in(const Sheet& sheet, const SheetLayout& layout) {
  return RowReader(sheet, layout).read();
}

}  // namespace torfly
