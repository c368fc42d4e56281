// The numbers below a count, in order or shuffled.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "torfly/random.hpp"

namespace torfly {

inline std::vector<std::uint32_t> in_order(std::uint32_t count) {
  std::vector<std::uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Not by std::shuffle, whose result differs between standard libraries.
inline std::vector<std::uint32_t> shuffled(std::uint32_t count, Draw draws) {
  std::vector<std::uint32_t> numbers = in_order(count);
  for (std::uint32_t left = count; left > 1; --left)
    std::swap(numbers[left - 1], numbers[draws.of(left).below(left)]);
  return numbers;
}

}  // namespace torfly
