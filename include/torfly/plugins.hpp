// Shared libraries that register entries of their own. docs/extending.md shows how to build one.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace torfly {

struct Plugin {
  std::filesystem::path file;
  /// Of its content.
  std::string digest;
};

/// Runs the library's code, and keeps it loaded. The path is never searched for. Throws InputError.
void load_plugin(const std::filesystem::path& file);

const std::vector<Plugin>& loaded_plugins();

}  // namespace torfly
