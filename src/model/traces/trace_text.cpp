#include "model/traces/trace_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <system_error>

#include "core/text.hpp"
#include "core/whole_number.hpp"
#include "torfly/input_files.hpp"

namespace torfly {
namespace {

std::filesystem::path noted_for_rereading(const std::filesystem::path& file) {
  if (std::error_code ignored; std::filesystem::is_other(file, ignored))
    throw InputError({file.string()}, "",
                     "is not an ordinary file, and a study reads it several times; save it first");
  note_input_file(file);
  return file;
}

}  // namespace

TraceText::TraceText(const std::filesystem::path& file) : LineReader(noted_for_rereading(file)) {}

double TraceText::amount(std::string_view word, std::string_view what) const {
  const std::optional<double> value = parse_number(word);
  if (!value || *value < 0 || *value > 0x1p53)
    throw error(fmt::format("{} is not {}; write a number from 0 to 2^53", in_quotes(word), what));
  return *value;
}

std::int64_t TraceText::whole(std::string_view word, std::string_view what, std::int64_t least,
                              std::int64_t most) const {
  // Nearly all are plain digits, which are read much faster as such.
  std::int64_t plain = 0;
  const auto [end, failure] = std::from_chars(word.begin(), word.end(), plain);
  if (failure == std::errc{} && end == word.end() && plain >= least && plain <= most) return plain;
  if (const auto value = whole_within(parse_number(word), least, most)) return *value;
  throw error(
      fmt::format("{} is not {}; write a whole number from {} to {}", in_quotes(word), what, least, most));
}

void add_words(std::string_view text, std::vector<std::string_view>& words, std::string_view marks) {
  std::size_t begin = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool mark = std::ranges::find(marks, text[i]) != marks.end();
    if (!mark && text[i] != ' ' && text[i] != '\t') continue;
    if (i > begin) words.push_back(text.substr(begin, i - begin));
    if (mark) words.push_back(text.substr(i, 1));
    begin = i + 1;
  }
  if (begin < text.size()) words.push_back(text.substr(begin));
}

NotApplicable too_many_ranks(const Location& where, std::int64_t needed, std::uint32_t most_ranks) {
  return NotApplicable(fmt::format(
      "needs at least {} ranks ({}:{}), and this machine has {}; use a larger one, or raise host.ranks",
      needed, where.file, where.line, most_ranks));
}

}  // namespace torfly
