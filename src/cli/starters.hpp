// What `torfly new` prints.
#pragma once

#include <string>

namespace torfly {

/// A commented study of that kind, which runs in a moment. Throws InputError for an unknown kind.
std::string starter_study(const std::string& kind);

}  // namespace torfly
