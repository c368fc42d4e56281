// Where torfly's own files are, in a build tree or an install.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace torfly {

/// Looks along the program's search path for libraries, to which linking torfly adds the modules' folder.
std::optional<std::filesystem::path> find_installed(std::string_view name);

}  // namespace torfly
