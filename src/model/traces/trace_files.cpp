#include "model/traces/trace_files.hpp"

#include <set>

#include "core/text.hpp"

namespace torfly {
namespace {

/// An index names its files from where smpirun ran, and they may have moved with it since.
std::optional<std::filesystem::path> find_listed(const std::filesystem::path& index,
                                                 const std::filesystem::path& listed) {
  const std::filesystem::path folder = index.parent_path();
  for (const std::filesystem::path& place :
       {folder / listed, folder / listed.parent_path().filename() / listed.filename()}) {
    if (std::error_code ignored; std::filesystem::exists(place, ignored)) return place;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::filesystem::path> trace_files(const std::filesystem::path& file) {
  TraceText lines(file);
  std::vector<std::filesystem::path> files;
  std::set<std::filesystem::path> seen;
  while (const auto line = lines.next()) {
    const std::string_view text = trimmed(*line);
    if (text.empty() || text.starts_with('#')) continue;
    const auto found = find_listed(file, text);
    if (!found && files.empty() && parse_number(text.substr(0, text.find_first_of(" \t")))) return {file};
    if (!found)
      throw lines.error(in_quotes(text) + (files.empty() ? " is neither RANK ACTION ... nor" : " is not") +
                        " a file; keep an index beside its folder of traces");
    if (!seen.insert(found->lexically_normal()).second)
      throw lines.error(in_quotes(text) + " is listed twice; remove one");
    files.push_back(*found);
  }
  return files;
}

void for_each_trace_line(
    const std::filesystem::path& file,
    const std::function<void(const TraceText&, std::span<const std::string_view>)>& visit) {
  TraceText lines(file);
  std::vector<std::string_view> words;
  while (const auto line = lines.next()) {
    words.clear();
    add_words(line->substr(0, line->find('#')), words);
    if (!words.empty()) visit(lines, words);
  }
}

}  // namespace torfly
