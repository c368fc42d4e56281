#include "fold.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "../../../factors.hpp"
#include "../../../orders.hpp"

namespace torfly::mappings {
namespace {

/// Pairs off the factors of the axes with those of the levels.
class FoldMaker {
 public:
  FoldMaker(Sides sides, const SlotShape& shape)
      : sides_(std::move(sides)), levels_(shape.levels), block_(sides_.size(), 1) {}

  std::uint32_t common(std::size_t axis, std::size_t level) const {
    return std::gcd(sides_[axis], levels_[level]);
  }

  /// The (axis, level) that still have a factor in common.
  std::vector<std::pair<std::size_t, std::size_t>> open_pairs() const {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t axis = 0; axis < sides_.size(); ++axis) {
      for (std::size_t level = 0; level < levels_.size(); ++level) {
        if (common(axis, level) > 1) pairs.emplace_back(axis, level);
      }
    }
    return pairs;
  }

  void add(const Digit& digit) {
    sides_[digit.axis] /= digit.radix;
    levels_[digit.level] /= digit.radix;
    fold_.push_back(digit);
  }

  /// Fills the levels from the last back to `outermost`, each time along the block's shortest side.
  void nest_blocks(std::size_t outermost) {
    for (std::size_t level = levels_.size(); level-- > outermost;) {
      for (const std::uint32_t prime : prime_factors(levels_[level])) {
        const std::size_t axis =
            std::ranges::min(in_order(static_cast<std::uint32_t>(sides_.size())), {}, [&](std::size_t i) {
              return std::tuple(sides_[i] % prime != 0, block_[i], -std::int64_t{sides_[i]});
            });
        block_[axis] *= prime;
        add({prime, axis, level, nested_place(level), static_cast<double>(axis), false, false});
      }
    }
  }

  /// Above the places of the digits that run along a dimension, which lie between 0 and 1.
  static double nested_place(std::size_t level) { return 1.0 + static_cast<double>(level); }
  const Fold& fold() const { return fold_; }

 private:
  /// What is left of each.
  Sides sides_;
  Sides levels_;
  Sides block_;
  Fold fold_;
};

/// The digits from slowest to fastest, axis by axis or level by level.
std::vector<std::uint32_t> order_of(const Fold& fold, std::size_t Digit::*owner, double Digit::*place) {
  std::vector<std::uint32_t> order = in_order(static_cast<std::uint32_t>(fold.size()));
  std::ranges::sort(order, {},
                    [&](std::uint32_t i) { return std::tuple(fold[i].*owner, fold[i].*place, i); });
  return order;
}

}  // namespace

Slots slots_of(const Fold& fold) {
  const std::vector<std::uint32_t> by_axis = order_of(fold, &Digit::axis, &Digit::place_in_axis);
  const std::vector<std::uint32_t> by_level = order_of(fold, &Digit::level, &Digit::place_in_level);
  std::uint32_t cells = 1;
  for (const Digit& digit : fold) cells *= digit.radix;
  Slots slots(cells);
  std::vector<std::uint32_t> counter(fold.size());
  std::vector<std::uint32_t> values(fold.size());
  for (Slot& slot : slots) {
    // The number that the slower digits of the current axis, or later level, make.
    std::uint32_t slower = 0;
    std::size_t owner = 0;
    for (const std::uint32_t i : by_axis) {
      const Digit& digit = fold[i];
      if (std::exchange(owner, digit.axis) != digit.axis) slower = 0;
      values[i] = digit.snakes_in_axis && slower % 2 == 1 ? digit.radix - 1 - counter[i] : counter[i];
      slower = (slower * digit.radix) + counter[i];
    }
    slower = 0;
    for (const std::uint32_t i : by_level) {
      const Digit& digit = fold[i];
      if (std::exchange(owner, digit.level) != digit.level) slower = 0;
      const std::uint32_t value =
          digit.snakes_in_level && slower % 2 == 1 ? digit.radix - 1 - values[i] : values[i];
      slower = (slower * digit.radix) + value;
      slot = (slot * digit.radix) + value;
    }
    for (auto i = by_axis.rbegin(); i != by_axis.rend() && ++counter[*i] == fold[*i].radix; ++i)
      counter[*i] = 0;
  }
  return slots;
}

Fold blocked_fold(const Sides& sides, const SlotShape& shape) {
  FoldMaker maker(sides, shape);
  // Where the blocks can form a copy of the network, neighbours are at most one link apart.
  if (sides.size() == shape.dimensions &&
      std::equal(sides.begin(), sides.end(), shape.levels.begin(),
                 [](std::uint32_t side, std::uint32_t level) { return side % level == 0; })) {
    for (std::size_t axis = 0; axis < sides.size(); ++axis) maker.add({shape.levels[axis], axis, axis});
  }
  maker.nest_blocks(shape.dimensions);
  for (auto pairs = maker.open_pairs(); !pairs.empty(); pairs = maker.open_pairs()) {
    const auto [axis, level] =
        std::ranges::max(pairs, {}, [&](const auto& pair) { return maker.common(pair.first, pair.second); });
    // An axis zigzags across its short digits as it runs along its long one, so it needs no long way back.
    const std::uint32_t radix = maker.common(axis, level);
    maker.add({radix, axis, level, 1.0 / radix, 1 - (1.0 / radix)});
  }
  return maker.fold();
}

Fold random_fold(const Sides& sides, const SlotShape& shape, Draw draws) {
  FoldMaker maker(sides, shape);
  if (draws.fraction() < 0.5) maker.nest_blocks(shape.levels.size() - 2);
  for (auto pairs = maker.open_pairs(); !pairs.empty(); pairs = maker.open_pairs()) {
    const Draw draw = draws.of(maker.fold().size());
    const auto [axis, level] = pairs[draw.of(0).below(static_cast<std::uint32_t>(pairs.size()))];
    const std::uint32_t common = maker.common(axis, level);
    maker.add({.radix = draw.of(1).fraction() < 0.7 ? common : prime_factors(common).back(),
               .axis = axis,
               .level = level,
               .place_in_axis =
                   draw.of(2).fraction() + (level < shape.dimensions ? 0 : FoldMaker::nested_place(level)),
               .place_in_level = draw.of(3).fraction(),
               .snakes_in_level = draw.of(4).fraction() < 0.8});
  }
  return maker.fold();
}

Fold varied(Fold fold, Draw draws) {
  const auto pick = [&](std::uint64_t which) -> Digit& {
    return fold[draws.of(which).below(static_cast<std::uint32_t>(fold.size()))];
  };
  Digit& digit = pick(0);
  Digit& other = pick(1);
  const double place = draws.of(2).fraction();
  const std::uint32_t change = draws.of(3).below(6);
  if (change == 0) {
    digit.place_in_axis = place;
  } else if (change == 1) {
    digit.snakes_in_axis = !digit.snakes_in_axis;
  } else if (change == 2) {
    digit.snakes_in_level = !digit.snakes_in_level;
  } else if (change == 3 || digit.radix != other.radix) {
    digit.place_in_level = place;
  } else {
    std::swap(digit.axis, other.axis);
  }
  return fold;
}

}  // namespace torfly::mappings
