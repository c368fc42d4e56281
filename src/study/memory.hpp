// How much memory a point may use.
#pragma once

#include "core/memory_limit.hpp"

namespace torfly {

/// Refuses a point whose estimate exceeds memory_limit().
void require_memory(double bytes);

}  // namespace torfly
