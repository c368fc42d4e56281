#include "study/memory.hpp"

#include <fmt/format.h>

#include "core/units.hpp"
#include "torfly/errors.hpp"

namespace torfly {

void require_memory(double bytes) {
  if (bytes <= memory_limit()) return;
  throw InputError("topology",
                   fmt::format("a point needs about {} of memory, and this machine has {}; use a smaller "
                               "network or a lighter model",
                               format_memory(bytes), format_memory(memory_limit())));
}

}  // namespace torfly
