// The pace of a link that carries less than a flit a cycle, in whole numbers.
#pragma once

#include <cmath>
#include <cstdint>

#include "torfly/types.hpp"

namespace torfly {

/// `flits` flits in `cycles` cycles. Sums of a rounded period would drift, and never repeat exactly.
struct Period {
  std::uint32_t cycles = 1;
  std::uint32_t flits = 1;

  /// The last convergent of the continued fraction that fits, or the first that is as good as exact.
  static Period of(double cycles_a_flit) {
    Period best{1, 0};
    Period before{0, 1};
    for (double rest = cycles_a_flit;; rest = 1 / (rest - std::floor(rest))) {
      const double cycles = (std::floor(rest) * best.cycles) + before.cycles;
      const double flits = (std::floor(rest) * best.flits) + before.flits;
      if (cycles > 0x1p31) return best.flits == 0 ? Period{1U << 31U, 1} : best;
      before = best;
      best = {static_cast<std::uint32_t>(cycles), static_cast<std::uint32_t>(flits)};
      if (std::abs((cycles / flits / cycles_a_flit) - 1) < 1e-12) return best;
    }
  }
  double value() const { return static_cast<double>(cycles) / flits; }
};

/// When a link has finished with the flits that it was given.
struct FreeFrom {
  Cycles cycle = 0;
  /// And so many parts of a cycle, which has `Period::flits` of them.
  std::uint32_t parts = 0;

  bool is_after(Cycles now) const { return cycle > now || (cycle == now && parts > 0); }
  void carry(Cycles now, Period period) {
    if (cycle < now) *this = {now};
    const std::uint32_t sum = parts + period.cycles;
    *this = {cycle + (sum / period.flits), sum % period.flits};
  }
  /// As seen from `now`. All of the past is alike.
  FreeFrom since(Cycles now) const { return cycle < now ? FreeFrom{} : FreeFrom{cycle - now, parts}; }
};

}  // namespace torfly
