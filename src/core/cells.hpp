// The lines and cells of tables, as scripts and spreadsheets save them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace torfly {

/// What stands between and around cells.
inline constexpr std::string_view cell_padding = " \t,;\"";

struct TextLine {
  /// From 1.
  std::size_t number;
  std::string text;
};

/// The lines that hold more than blanks and delimiters. Throws InputError for a file that is not plain text,
/// or is too large.
std::vector<TextLine> filled_lines(const std::filesystem::path& file, std::uintmax_t limit = 4096 * mebibyte);

/// A spreadsheet's error in the first cell starts with `#` too, and its row must not vanish.
bool is_comment(std::string_view line);

/// Without the empty ones at the end. A space stands for any run of blanks.
std::vector<std::string> cells_of(const std::string& line, char delimiter);

/// Whether cells under a header give its units, as in `-, -, MB` or `(B), (us)`.
bool is_row_of_units(const std::vector<std::string>& cells);

/// A decimal comma will do.
std::optional<double> number_in(std::string_view cell);

/// Whether a spreadsheet could have meant the cell's one separator for thousands, as in 1,250.
bool may_group_thousands(std::string_view cell, char delimiter);

}  // namespace torfly
