// Cutting a number of ranks into the sides of a grid.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace torfly {

/// Largest first.
inline std::vector<std::uint32_t> prime_factors(std::uint32_t number) {
  std::vector<std::uint32_t> primes;
  for (std::uint32_t prime = 2; prime <= number / prime; ++prime) {
    for (; number % prime == 0; number /= prime) primes.push_back(prime);
  }
  if (number > 1) primes.push_back(number);
  std::ranges::reverse(primes);
  return primes;
}

/// That many factors of `product`. Each prime in turn goes to the smallest.
inline std::vector<std::uint32_t> near_equal_factors(std::uint32_t product, std::size_t count) {
  std::vector<std::uint32_t> factors(count, 1);
  for (const std::uint32_t prime : prime_factors(product)) *std::ranges::min_element(factors) *= prime;
  return factors;
}

}  // namespace torfly
