#include "report/gnuplot_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace torfly {
namespace {

bool is_control(char letter) {
  return static_cast<unsigned char>(letter) < ' ';
}

std::string valid_utf8(std::string_view text) {
  using Json = nlohmann::json;
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

// Single quotes would not do: after a backslash, gnuplot's search for macros loses track of them.
std::string gnuplot_string(std::string_view bytes) {
  constexpr std::string_view special = "\"'`@\\";
  std::string literal = "\"";
  for (const char letter : bytes) {
    // An octal escape that starts with 0 has four digits.
    literal += is_control(letter) || special.find(letter) != std::string_view::npos
                   ? fmt::format("\\{:0{}o}", static_cast<int>(letter), letter < '@' ? 4 : 3)
                   : std::string(1, letter);
  }
  return literal + '"';
}

std::string gnuplot_text(std::string_view text) {
  constexpr std::string_view word_joiner = "\u2060";
  std::string shown;
  for (const char letter : valid_utf8(text)) {
    // The SVG driver would pass &#x41; on as a character reference.
    if (letter == '#' && shown.ends_with('&')) shown += word_joiner;
    shown += is_control(letter) ? ' ' : letter;
  }
  return gnuplot_string(shown);
}

double text_width(std::string_view text) {
  // The later bytes of a UTF-8 character are 10xxxxxx.
  return 7.4 * static_cast<double>(
                   std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; }));
}

std::vector<std::string> wrapped(std::string_view text, double width) {
  std::vector<std::string> lines;
  for (const std::string& word : split(text, ' ')) {
    if (!lines.empty() && text_width(lines.back()) + text_width(word) < width) {
      lines.back() += " " + word;
    } else if (!word.empty()) {
      lines.push_back(word);
    }
  }
  return lines;
}

}  // namespace torfly
