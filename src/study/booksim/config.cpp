#include "study/booksim/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/files.hpp"
#include "core/line_reader.hpp"
#include "core/text.hpp"
#include "core/whole_number.hpp"
#include "study/booksim/keys.hpp"

namespace torfly::booksim {
namespace {

bool in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("_-+./(){},").find(letter) != std::string_view::npos;
}

class Scanner {
 public:
  Scanner(std::string_view text, Location start) : rest_(text), where_(std::move(start)) {}

  const Location& where() const { return where_; }

  bool at_end() {
    for (;;) {
      if (rest_.starts_with("//")) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      if (rest_.empty()) return true;
      if (std::isspace(static_cast<unsigned char>(rest_.front())) == 0) return false;
      if (rest_.front() == '\n' && where_.line > 0) ++where_.line;
      rest_.remove_prefix(1);
    }
  }

  /// Empty where there is none. A path may hold `//`, but after a number or a list that starts a comment.
  std::string word() {
    if (at_end()) return {};
    std::string_view found(rest_.begin(), std::ranges::find_if_not(rest_, in_word));
    const std::string_view before_slashes = found.substr(0, found.find("//"));
    if (parse_number(before_slashes) || found.starts_with('{')) found = before_slashes;
    rest_.remove_prefix(found.size());
    return std::string(found);
  }

  bool skip(char mark) {
    if (at_end() || rest_.front() != mark) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string upcoming() const {
    return rest_.empty() ? "the end" : in_quotes(rest_.substr(0, rest_.find('\n')));
  }

 private:
  std::string_view rest_;
  Location where_;
};

bool brackets_match(std::string_view value) {
  std::string awaited;
  for (const char letter : value) {
    if (letter == '{' || letter == '(') awaited += letter == '{' ? '}' : ')';
    if (letter != '}' && letter != ')') continue;
    if (!awaited.ends_with(letter)) return false;
    awaited.pop_back();
  }
  return awaited.empty();
}

std::string remedy_for_unknown(const std::string& key) {
  std::vector<std::string> names;
  for (const Key& known : keys()) names.emplace_back(known.name);
  // The whole list would fill a screen.
  const std::string advice = suggest(key, names);
  const std::size_t guess_end = advice.find('?');
  return guess_end == std::string::npos ? "correct or remove it" : advice.substr(0, guess_end + 1);
}

}  // namespace

std::vector<std::string> entries_of(std::string_view value) {
  if (!value.starts_with('{') || !value.ends_with('}')) return {std::string(value)};
  std::vector<std::string> entries(1);
  int depth = 0;
  for (const char letter : value.substr(1, value.size() - 2)) {
    depth += static_cast<int>(letter == '{') - static_cast<int>(letter == '}');
    if (letter == ',' && depth == 0) {
      entries.emplace_back();
    } else {
      entries.back() += letter;
    }
  }
  return entries;
}

Config::Config(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  for (const Key& key : keys())
    settings_[std::string(key.name)] = {std::string(key.fallback), {file.string()}};
  std::string content;
  for (LineReader lines(file); const auto line = lines.next();) {
    require_size_within(file.string(), lines.bytes_read(), mebibyte);
    content.append(*line) += '\n';
  }
  read(content, {file.string(), 1});
  for (const std::string& text : overrides) read(text.ends_with(';') ? text : text + ";", {"command line"});
}

void Config::read(std::string_view source, const Location& start) {
  for (Scanner scanner(source, start); !scanner.at_end();) {
    const Location where = scanner.where();
    const auto expected = [&](const std::string& what, std::string_view remedy) {
      return InputError(where, "", fmt::format("expected {}, not {}; {}", what, scanner.upcoming(), remedy));
    };
    const std::string key = scanner.word();
    if (key.empty()) throw expected("a key", "write key = value; and start comments with //");
    if (!scanner.skip('=')) throw expected("'=' after " + in_quotes(key), "write key = value;");
    const std::string value = scanner.word();
    if (value.empty())
      throw expected("a value for " + in_quotes(key), "write it with plain spaces and no quotes");
    if (!scanner.skip(';'))
      throw expected("';' after " + in_quotes(value),
                     "end each setting with one, and put no spaces in a value");
    assign(key, value, where);
  }
}

void Config::assign(const std::string& key, const std::string& value, const Location& where) {
  const auto known = std::ranges::find(keys(), key, &Key::name);
  if (known == keys().end()) {
    throw InputError(where, "", in_quotes(key) + " is not a key of BookSim 2; " + remedy_for_unknown(key));
  }
  Setting& setting = settings_.at(key);
  const bool replaces_list = setting.value.starts_with('{') && parse_number(value);
  setting = {value, where, true};
  if (!brackets_match(value)) throw error(key, "has brackets that do not match");
  const bool is_list = known->takes == Takes::each_class && value.starts_with('{');
  if (known->takes != Takes::anything && !is_list && !parse_number(value))
    throw error(key, "is not a number");
  if (replaces_list && known->takes == Takes::each_class)
    differs(key, "this replaces the earlier list, which BookSim would keep");
}

double Config::number(const std::string& key) const {
  if (const std::optional<double> value = parse_number(first(key))) return *value;
  throw error(key, "is not a number");
}

std::int64_t Config::whole(const std::string& key, std::string_view part, std::int64_t least,
                           std::int64_t most) const {
  if (const auto value = whole_within(parse_number(part), least, most)) return *value;
  throw error(key,
              fmt::format("{} not a whole number from {} to {}",
                          part == text(key) ? "is" : "has " + in_quotes(part) + ", which is", least, most));
}

InputError Config::error(const std::string& key, const std::string& problem) const {
  const Setting& setting = settings_.at(key);
  return {
      setting.where, key,
      fmt::format("{}{} {}", in_quotes(setting.value), setting.given ? "" : " (BookSim's default)", problem)};
}

void Config::differs(const std::string& key, std::string_view how) {
  const Setting& setting = settings_.at(key);
  std::string origin = setting.given ? "command line" : "default";
  if (setting.where.line > 0) origin = fmt::format("line {}", setting.where.line);
  differences_.push_back({key, fmt::format("{} = {} ({}): {}", key, setting.value, origin, how)});
}

}  // namespace torfly::booksim
