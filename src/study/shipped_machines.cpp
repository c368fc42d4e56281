#include "study/shipped_machines.hpp"

#include <fmt/format.h>

#include "core/installation.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace torfly {

namespace fs = std::filesystem;

std::map<std::string, fs::path> shipped_machines() {
  std::map<std::string, fs::path> machines;
  if (const std::optional<fs::path> folder = find_installed("torfly-machines")) {
    for (const fs::directory_entry& entry : fs::directory_iterator(*folder)) {
      const fs::path& file = entry.path();
      if (file.extension() == ".yaml") machines.emplace(file.stem().string(), file);
    }
  }
  return machines;
}

fs::path shipped_machine(const std::string& name, const fs::path& tried, const Location& where) {
  const std::map<std::string, fs::path> machines = shipped_machines();
  const std::string wanted = as_name(name);
  if (const auto found = machines.find(wanted); found != machines.end()) return found->second;
  const std::string others = machines.empty()
                                 ? ". The shipped machines are missing; install torfly again"
                                 : ", or a shipped machine: " + suggest(wanted, names_in(machines));
  throw InputError(
      where, "include",
      fmt::format("there is no file {}; give a path relative to this file{}", tried.string(), others));
}

}  // namespace torfly
