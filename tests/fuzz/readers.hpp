// Every format that torfly reads, as its fuzz target and the tests call it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace torfly::test {

/// It throws InputError or ScheduleError for a file that it refuses. It may write other files beside it.
using Reader = std::function<void(const std::filesystem::path& file)>;

/// By the name of their folder under seeds/.
const std::map<std::string, Reader>& readers();

}  // namespace torfly::test
