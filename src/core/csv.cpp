#include "core/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace torfly {
namespace {

/// Some spreadsheets trim blanks first. Apostrophes are passed over so that one more can always be told from
/// the text's own.
bool looks_like_formula(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of("' \n"), cell.size()));
  return cell.find_first_of("=+-@\t\r") == 0 && !parse_number(cell);
}

void remove_guards(std::vector<std::string>& cells) {
  for (std::string& cell : cells) {
    if (cell.starts_with('\'') && looks_like_formula(std::string_view(cell).substr(1))) cell.erase(0, 1);
  }
}

}  // namespace

std::vector<std::vector<std::string>> parse_csv(std::string_view text, char delimiter) {
  using Records = std::vector<std::vector<std::string>>;
  const auto add_cell = [](void* cell, std::size_t length, void* into) {
    static_cast<Records*>(into)->back().emplace_back(length > 0 ? static_cast<const char*>(cell) : "",
                                                     length);
  };
  const auto end_record = [](int /*terminator*/, void* into) { static_cast<Records*>(into)->emplace_back(); };

  Records records(1);
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
  csv_parse(&parser, text.data(), text.size(), add_cell, end_record, &records);
  csv_fini(&parser, add_cell, end_record, &records);
  csv_free(&parser);
  records.pop_back();
  return records;
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += ',';
    const std::string text = looks_like_formula(cell) ? "'" + cell : cell;
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos && trimmed(text) == text) {
      line += text;
    } else {
      std::string escaped(csv_write(nullptr, 0, text.data(), text.size()), '\0');
      csv_write(escaped.data(), escaped.size(), text.data(), text.size());
      line += escaped;
    }
  }
  return line + '\n';
}

std::string to_csv(const Table& table) {
  std::string text = csv_line(table.columns);
  for (const auto& row : table.rows) text += csv_line(row);
  return text;
}

Table table_from_csv(std::string_view text) {
  Table table{.rows = parse_csv(text)};
  if (table.rows.empty()) return table;
  for (auto& row : table.rows) remove_guards(row);
  table.columns = std::move(table.rows.front());
  table.rows.erase(table.rows.begin());
  for (auto& row : table.rows) row.resize(table.columns.size());
  return table;
}

}  // namespace torfly
