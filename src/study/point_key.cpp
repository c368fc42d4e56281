#include "study/point_key.hpp"

#include <fmt/format.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/nil_generator.hpp>
#include <fstream>
#include <vector>

#include "core/files.hpp"
#include "torfly/plugins.hpp"

namespace torfly {
namespace {

namespace fs = std::filesystem;

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// With its length, so that no two lists of texts run together alike.
std::string framed(std::string_view text) {
  return fmt::format("{}:{}", text.size(), text);
}

}  // namespace

std::string digest_of(std::string_view text) {
  const boost::uuids::uuid digest =
      boost::uuids::name_generator_sha1(boost::uuids::nil_uuid())(text.data(), text.size());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

// Users add algorithms and build again without changing the version, so the executable counts too.
PointKeys::PointKeys()
    : program_(fmt::format("{} {} {}", TORFLY_VERSION, fs::file_size("/proc/self/exe"),
                           fs::last_write_time("/proc/self/exe").time_since_epoch().count())) {
  for (const Plugin& plugin : loaded_plugins()) program_ += " " + plugin.digest;
}

std::string PointKeys::of(const Arguments& arguments, const std::set<fs::path>& other_files) {
  std::string text = program_;
  describe(arguments, text);
  for (const fs::path& file : other_files) text += content_of(file);
  return digest_of(text);
}

void PointKeys::describe(const Arguments& arguments, std::string& text) {
  for (const auto& entry : arguments.values()) {
    const Arguments::Value& value = entry.second;
    if (std::holds_alternative<std::monostate>(value.content) || value.key.starts_with("plot.")) continue;
    text += "\n" + framed(entry.first) + "=";
    const Overloaded add{
        [](std::monostate /*nothing*/) {},
        [&](double number) { text += fmt::format("{}", number); },
        [&](Duration time) { text += fmt::format("{} {}", time.amount, time.in_cycles); },
        [&](const std::string& word) {
          text += framed(word) + (value.parameter->type == ParameterType::path ? content_of(word) : "");
        },
        [&](const std::vector<std::uint32_t>& counts) { text += fmt::format("{}", fmt::join(counts, " ")); },
        [&](const std::vector<std::string>& words) {
          for (const std::string& word : words) text += framed(word);
        },
        [&](const std::vector<NodeName>& nodes) {
          for (const NodeName& node : nodes) text += framed(to_string(node));
        },
        [&](const std::vector<NodePair>& pairs) {
          for (const auto& [first, second] : pairs)
            text += framed(to_string(first)) + framed(to_string(second));
        },
        [&](const std::shared_ptr<const Component>& component) {
          text += framed(component->name);
          describe(component->arguments, text);
        },
        [&](const std::vector<Arguments>& records) {
          for (const Arguments& record : records) describe(record, text);
        }};
    std::visit(add, value.content);
  }
  text += "\n.";
}

/// A piece at a time, since a trace may not fit in memory.
const std::string& PointKeys::content_of(const fs::path& file) {
  const auto [entry, fresh] = contents_.try_emplace(file);
  if (!fresh) return entry->second;
  std::ifstream stream(file, std::ios::binary);
  std::vector<char> piece(std::size_t{1} << 16U);
  while (stream.read(piece.data(), static_cast<std::streamsize>(piece.size())) || stream.gcount() > 0)
    entry->second =
        digest_of(entry->second + std::string(piece.data(), static_cast<std::size_t>(stream.gcount())));
  if (!stream.eof()) throw unreadable(file.string());
  return entry->second;
}

}  // namespace torfly
