// The lines of a SimGrid trace, whether it is one file or an index of files.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "model/traces/trace_text.hpp"

namespace torfly {

/// The file itself, or those that it lists. Throws InputError.
std::vector<std::filesystem::path> trace_files(const std::filesystem::path& file);

/// Visits the words of each line that has any outside a `#` comment.
void for_each_trace_line(
    const std::filesystem::path& file,
    const std::function<void(const TraceText&, std::span<const std::string_view>)>& visit);

}  // namespace torfly
