// torfly(1), from the command line's declarations.
#pragma once

#include <CLI/App.hpp>
#include <string>

namespace torfly {

std::string manual_page(const CLI::App& app);

}  // namespace torfly
