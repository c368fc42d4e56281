// Counts and indices that were read as reals, so that 1e3 and 2.0 will do and nothing wraps.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

namespace torfly {

/// Nothing unless it is whole and in the range, whose ends must not exceed 2^53.
inline std::optional<std::int64_t> whole_within(std::optional<double> number, std::int64_t least,
                                                std::int64_t most) {
  if (!number || *number != std::floor(*number) || *number < static_cast<double>(least) ||
      *number > static_cast<double>(most))
    return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

}  // namespace torfly
