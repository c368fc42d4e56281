#include "core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

namespace torfly {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string decimal(double value, int digits) {
  if (value == 0) return "0";
  const int whole_digits = static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1;
  // Past 2^53 not every whole number exists, and further digits would only look exact.
  if (value > 0x1p53 && std::isfinite(value)) {
    std::string leading = fmt::format("{:.{}e}", value, digits - 1);
    const std::size_t exponent = leading.find('e');
    const std::size_t length = std::stoul(leading.substr(exponent + 1)) + 1;
    leading.erase(exponent).erase(1, 1).resize(length, '0');
    return leading;
  }
  std::string text = fmt::format("{:.{}f}", value, std::max(0, digits - whole_digits));
  if (text.find('.') != std::string::npos) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lowered;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string in_quotes(std::string_view text) {
  std::size_t longest = 60;
  // Never cut inside a UTF-8 character, whose later bytes are 10xxxxxx.
  while (longest > 0 && longest < text.size() && (static_cast<unsigned char>(text[longest]) & 0xc0U) == 0x80U)
    --longest;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

std::string alternatives(const std::vector<std::string>& words) {
  if (words.size() < 2) return words.empty() ? "" : words.front();
  return fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

std::string suggest(std::string_view written, const std::vector<std::string>& known) {
  const std::string lowered = lower_case(written.substr(0, 64));
  const auto distance = [&](const std::string& word) { return edit_distance(lowered, word); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= std::min<std::size_t>(2, nearest->size() / 2)) {
    return fmt::format("did you mean '{}'? Use {}", *nearest, alternatives(known));
  }
  return "use " + alternatives(known);
}

}  // namespace torfly
