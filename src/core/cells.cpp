#include "core/cells.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "core/csv.hpp"
#include "core/line_reader.hpp"
#include "core/memory_limit.hpp"
#include "core/text.hpp"

namespace torfly {

std::vector<TextLine> filled_lines(const std::filesystem::path& file, std::uintmax_t limit) {
  // What the callers' rows and cells take.
  constexpr double bytes_a_line = 400;
  constexpr double bytes_a_letter = 24;
  LineReader reader(file);
  std::vector<TextLine> lines;
  double footprint = 0;
  while (const auto line = reader.next()) {
    require_size_within(reader.where().file, reader.bytes_read(), limit);
    if (line->find_first_not_of(cell_padding) == std::string_view::npos) continue;
    footprint += bytes_a_line + (bytes_a_letter * static_cast<double>(line->size()));
    require_room_to_read(reader.where().file, footprint);
    lines.push_back({reader.where().line, std::string(*line)});
  }
  return lines;
}

bool is_comment(std::string_view line) {
  const std::string_view word = line.substr(0, line.find_first_of(cell_padding));
  // Such as #REF! and #NAME?, in whatever language.
  const bool is_error =
      word == "#N/A" || (word.size() > 4 && (word.ends_with('!') || word.ends_with('?')) &&
                         std::ranges::none_of(word, [](char letter) { return letter >= 'a'; }));
  return word.starts_with('#') && !is_error;
}

std::vector<std::string> cells_of(const std::string& line, char delimiter) {
  if (delimiter == ' ') {
    std::istringstream words(line);
    return {std::istream_iterator<std::string>(words), {}};
  }
  std::vector<std::string> cells = parse_csv(line, delimiter).at(0);
  while (!cells.empty() && trimmed(cells.back()).empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in(std::string_view cell) {
  std::string text(trimmed(cell));
  std::ranges::replace(text, ',', '.');
  return parse_number(text);
}

bool is_row_of_units(const std::vector<std::string>& cells) {
  const auto is_dash = [](const std::string& cell) { return trimmed(cell) == "-"; };
  const auto is_bracketed_or_blank = [](const std::string& cell) {
    return trimmed(cell).empty() || trimmed(cell).find_first_of("([") == 0;
  };
  return std::ranges::none_of(cells, [](const std::string& cell) { return number_in(cell).has_value(); }) &&
         (std::ranges::any_of(cells, is_dash) || std::ranges::all_of(cells, is_bracketed_or_blank));
}

bool may_group_thousands(std::string_view cell, char delimiter) {
  cell = trimmed(cell);
  const std::size_t mark = cell.find(delimiter == ';' ? '.' : ',');
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell.front() != '0';
}

}  // namespace torfly
