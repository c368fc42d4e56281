// What ranks receive under a pattern, in time that does not grow with the width of its demands.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "torfly/machine.hpp"
#include "torfly/pattern.hpp"

namespace torfly {

/// By rank.
inline std::vector<long double> received_by_rank(std::span<const Demand> demands, std::uint32_t ranks) {
  // At first, how much more each rank receives than the one before it.
  std::vector<long double> amounts(ranks + 1);
  for (const Demand& demand : demands) {
    amounts[raw(demand.first)] += demand.each;
    amounts[demand.end()] -= demand.each;
  }
  amounts.pop_back();
  std::partial_sum(amounts.begin(), amounts.end(), amounts.begin());
  return amounts;
}

/// How many of its receivers share the source's router.
inline std::uint32_t local_receivers(const Machine& machine, const Demand& demand) {
  const RouterId router = machine.router_of(demand.source);
  return machine.slots_below(router, demand.end()) - machine.slots_below(router, raw(demand.first));
}

}  // namespace torfly
