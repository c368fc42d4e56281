// The machines that a study can include by name.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "torfly/errors.hpp"

namespace torfly {

std::map<std::string, std::filesystem::path> shipped_machines();

/// For an `include` that names no file, where `tried` would have been it. Throws InputError.
std::filesystem::path shipped_machine(const std::string& name, const std::filesystem::path& tried,
                                      const Location& where);

}  // namespace torfly
