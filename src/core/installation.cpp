#include "core/installation.hpp"

#include <dlfcn.h>

#include <span>
#include <vector>

namespace torfly {

std::optional<std::filesystem::path> find_installed(std::string_view name) {
  void* const program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &size) != 0) return std::nullopt;
  // The folders and their names follow the first element.
  std::vector<Dl_serinfo> search((size.dls_size / sizeof size) + 1, size);
  if (dlinfo(program, RTLD_DI_SERINFO, search.data()) != 0) return std::nullopt;
  for (const Dl_serpath& folder : std::span(&search.front().dls_serpath[0], size.dls_cnt)) {
    std::error_code absent;
    std::filesystem::path found = canonical(std::filesystem::path(folder.dls_name) / name, absent);
    if (!absent) return found;
  }
  return std::nullopt;
}

}  // namespace torfly
