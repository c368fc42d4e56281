// A torus's cables in as many colours as it has dimensions, with two of each colour at every node.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "torfly/grid.hpp"
#include "torfly/random.hpp"

namespace torfly {

using CableColor = std::uint8_t;

/// Each colour forms cycles that cover the nodes. The aim is one cycle a colour.
class TwoFactors {
 public:
  /// By node, and then by the dimension in which the cable leaves it the plus way.
  TwoFactors(Grid torus, std::vector<CableColor> colors);

  const Grid& torus() const { return torus_; }
  std::size_t color_count() const { return factors_.size(); }
  CableColor color(RouterId node, std::size_t dimension) const {
    return colors_[(raw(node) * color_count()) + dimension];
  }
  /// The links of each of a colour's cycles, in order.
  std::vector<std::vector<Link>> cycles(CableColor color) const;

  /// Exchanges the colours of unit squares until each colour is one cycle. False if the tries run out first.
  bool join(Draw draw);

 private:
  /// How one colour passes a node.
  struct Passage {
    std::uint32_t cycle = 0;
    std::uint8_t back = 0;
    std::uint8_t onward = 0;
    /// A bit for each port whose cable wraps round, so that a walk reads nothing but passages.
    std::uint16_t wrapping = 0;
  };
  using Factor = std::vector<Passage>;

  /// A unit square as one colour sees it: it has the cables from `first` and `second` along `along`, and
  /// `second` is one step from `first` along `across`.
  struct Rails {
    RouterId first;
    RouterId second;
    std::size_t along;
    std::size_t across;
  };

  void trace(CableColor color, RouterId start);
  RouterId ahead(RouterId node, std::size_t dimension) const;
  RouterId next(const Factor& factor, RouterId node) const;
  bool runs_plus(const Factor& factor, RouterId node, std::size_t dimension) const;
  /// The change in the colour's number of cycles, were it to take the square's other two cables instead.
  int change(CableColor color, const Rails& rails) const;
  void turn(CableColor color, const Rails& rails);
  /// Exchanges the colours of the two cables on a side of 2, which changes no cycle but offers other squares.
  void swap_cables(RouterId node, std::size_t dimension);
  /// Tries a random square with this lowest corner. Whether its colours were exchanged.
  bool exchange(RouterId corner, int most_added, Draw draw);
  /// A few random nodes of each cycle that has at most half of them.
  std::vector<RouterId> strays(Draw draw) const;
  RouterId near(RouterId node, Draw draw) const;

  Grid torus_;
  std::vector<CableColor> colors_;
  std::vector<Factor> factors_;
  /// By port: what a hop adds to a node's number, without and with wrapping.
  std::vector<std::array<std::uint32_t, 2>> steps_;
  /// Cycles are numbered from 1, and no number is used again.
  std::uint32_t last_cycle_ = 0;
  std::int64_t cycle_count_ = 0;
};

}  // namespace torfly
