#include "torfly/plugins.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "core/files.hpp"
#include "core/refused_entries.hpp"
#include "core/text.hpp"
#include "study/point_key.hpp"
#include "torfly/errors.hpp"
#include "torfly/plugin_mark.hpp"

namespace torfly {
namespace {

std::vector<Plugin>& plugins() {
  static std::vector<Plugin> loaded;
  return loaded;
}

/// The version in the content's mark.
std::optional<std::string_view> marked_version(std::string_view content) {
  const std::string_view own = plugin_mark;
  const std::string_view label = own.substr(0, own.find(':') + 1);
  const std::size_t start = content.find(label);
  if (start == std::string_view::npos) return std::nullopt;
  content.remove_prefix(start + label.size());
  return content.substr(0, content.find('\0'));
}

/// dlopen would end in SIGBUS on such a file. The table of sections comes last.
bool is_cut_short(std::string_view library) {
  Elf64_Ehdr header{};
  std::memcpy(&header, library.data(), std::min(sizeof header, library.size()));
  return header.e_shoff + (std::size_t{header.e_shnum} * header.e_shentsize) > library.size();
}

}  // namespace

void load_plugin(const std::filesystem::path& file) {
  const auto refusal = [&](const std::string& problem) { return InputError({file.string()}, "", problem); };
  if (std::error_code absent; !is_regular_file(file, absent))
    throw refusal("there is no such plug-in; give the path of its shared library");
  const std::string content = read_file(file, 1024 * mebibyte);
  const std::optional<std::string_view> version = marked_version(content);
  if (!content.starts_with(ELFMAG) || !version)
    throw refusal("is not a torfly plug-in; give a shared library that is linked to torfly::plugin");
  if (version != marked_version(plugin_mark)) {
    throw refusal(fmt::format("was built for torfly {}, and this is {}; build it again", in_quotes(*version),
                              in_quotes(marked_version(plugin_mark).value_or(""))));
  }
  if (is_cut_short(content)) throw refusal("is cut short; copy or build it again");

  const Plugin plugin{canonical(file), digest_of(content)};
  if (const auto loaded = std::ranges::find(plugins(), plugin.file, &Plugin::file);
      loaded != plugins().end()) {
    if (loaded->digest == plugin.digest) return;
    throw refusal("has changed since it was loaded; start the program again");
  }
  RefusedEntries refused;
  if (dlopen(plugin.file.c_str(), RTLD_NOW) == nullptr)
    throw refusal(fmt::format("cannot be loaded ({}); link what it lacks, and build it again", dlerror()));
  plugins().push_back(plugin);
  if (!refused.reasons().empty()) throw refusal(refused.reasons().front());
}

const std::vector<Plugin>& loaded_plugins() {
  return plugins();
}

}  // namespace torfly
