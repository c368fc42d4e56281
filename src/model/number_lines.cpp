#include "model/number_lines.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "core/cells.hpp"
#include "core/text.hpp"
#include "core/whole_number.hpp"

namespace torfly {
namespace {

/// Up to the comment.
std::vector<std::string_view> words_of(std::string_view line) {
  constexpr std::string_view separators = " \t,;\"";
  std::vector<std::string_view> words;
  for (std::size_t start = line.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(separators, start);
    const std::string_view word = line.substr(start, end - start);
    const std::size_t comment =
        word.starts_with('#') && !is_comment(word) ? std::string_view::npos : word.find('#');
    if (comment > 0) words.push_back(word.substr(0, comment));
    if (comment != std::string_view::npos) break;
    start = line.find_first_not_of(separators, end);
  }
  return words;
}

std::optional<std::uint32_t> whole_number(std::string_view word) {
  const auto number = whole_within(parse_number(word), 0, std::numeric_limits<std::uint32_t>::max());
  return number ? std::optional(static_cast<std::uint32_t>(*number)) : std::nullopt;
}

NumberLines::Range range_of(std::string_view word, const NumberLines& numbers,
                            const NumberLines::Line& line) {
  if (const auto number = whole_number(word)) return {*number, *number};
  const std::size_t dash = word.find('-');
  const auto first = whole_number(word.substr(0, dash));
  const auto last = whole_number(word.substr(dash + 1));
  if (!first || !last) {
    throw numbers.error(line, in_quotes(word) +
                                  " is no rank, coordinate or slot that a machine can have; write whole "
                                  "numbers from 0, and comments after #");
  }
  if (*first > *last)
    throw numbers.error(line, "the range " + in_quotes(word) + " runs backwards; list its ranks one by one");
  return {*first, *last};
}

/// A line of numbers with a typing error is none.
bool is_title(const std::vector<std::string_view>& words) {
  const auto is_text = [](std::string_view word) {
    return std::string_view("0123456789+-#").find(word.front()) == std::string_view::npos;
  };
  return is_text(words.front()) &&
         2 * static_cast<std::size_t>(std::ranges::count_if(words, is_text)) > words.size();
}

}  // namespace

InputError NumberLines::error(const Line& line, std::string problem) const {
  return {{file, line.number}, "", std::move(problem)};
}

NumberLines read_number_lines(const std::filesystem::path& file) {
  NumberLines numbers{file.string()};
  for (const auto& [number, written] : filled_lines(file, 256 * mebibyte)) {
    const std::vector<std::string_view> words = words_of(written);
    if (words.empty()) continue;
    if (numbers.lines.empty() && !numbers.header.empty() &&
        is_row_of_units(std::vector<std::string>(words.begin(), words.end())))
      continue;
    if (numbers.lines.empty() && is_title(words)) {
      numbers.header.resize(words.size());
      std::ranges::transform(words, numbers.header.begin(), lower_case);
      continue;
    }
    NumberLines::Line& line = numbers.lines.emplace_back(NumberLines::Line{number});
    for (const std::string_view word : words) line.ranges.push_back(range_of(word, numbers, line));
    numbers.has_commas = numbers.has_commas || written.find(',') < written.find('#');
  }
  if (numbers.lines.empty())
    throw numbers.error(
        {}, "has no ranks; give a line of coordinates for each, or list them in the order of the slots");
  return numbers;
}

}  // namespace torfly
