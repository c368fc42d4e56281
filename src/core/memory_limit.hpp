// How much memory there is.
#pragma once

#include <string>

namespace torfly {

/// The machine's memory in bytes, or less under a control group or an address-space limit.
double memory_limit();

/// Throws InputError if what a reader makes of the file would take more than that.
void require_room_to_read(const std::string& file, double bytes);

}  // namespace torfly
