#include "core/memory_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/units.hpp"
#include "torfly/errors.hpp"

namespace torfly {

double memory_limit() {
  static const double limit = [] {
    double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    if (double group = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> group) bytes = std::min(bytes, group);
    rlimit address_space{};
    getrlimit(RLIMIT_AS, &address_space);
    return std::min(bytes, static_cast<double>(address_space.rlim_cur));
  }();
  return limit;
}

void require_room_to_read(const std::string& file, double bytes) {
  if (bytes <= memory_limit()) return;
  throw InputError({file}, "",
                   "is too large to read in the " + format_memory(memory_limit()) +
                       " of memory that this machine has; use a smaller file");
}

}  // namespace torfly
