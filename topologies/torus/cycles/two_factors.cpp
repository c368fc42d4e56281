#include "two_factors.hpp"

#include <array>
#include <utility>

namespace torfly {
namespace {

std::uint8_t port_number(std::size_t dimension, Direction direction) {
  return static_cast<std::uint8_t>(raw(Grid::port(dimension, direction)));
}

}  // namespace

TwoFactors::TwoFactors(Grid torus, std::vector<CableColor> colors)
    : torus_(std::move(torus)),
      colors_(std::move(colors)),
      factors_(torus_.sides().size(), Factor(torus_.router_count())),
      steps_(torus_.radix()) {
  torus_.for_each_link([&](const Link& link) {
    const unsigned wraps =
        (link.to < link.from) == (Grid::direction_of(link.port) == Direction::plus) ? 1 : 0;
    steps_[raw(link.port)][wraps] = raw(link.to) - raw(link.from);
    for (Factor& factor : factors_) factor[raw(link.from)].wrapping |= wraps << raw(link.port);
  });
  for (std::size_t color = 0; color < color_count(); ++color) {
    for (const RouterId node : Each<RouterId>{torus_.router_count()}) {
      if (factors_[color][raw(node)].cycle == 0) trace(static_cast<CableColor>(color), node);
    }
  }
}

void TwoFactors::trace(CableColor color, RouterId start) {
  Factor& factor = factors_[color];
  ++last_cycle_;
  ++cycle_count_;
  Link link{.to = start, .far_port = Port{torus_.radix()}};
  do {
    const Link arrival = link;
    for (const Port port : Each<Port>{torus_.radix()}) {
      link = torus_.link(arrival.to, port);
      const RouterId owner = Grid::direction_of(port) == Direction::plus ? link.from : link.to;
      if (port != arrival.far_port && this->color(owner, Grid::dimension_of(port)) == color) break;
    }
    factor[raw(link.from)].cycle = last_cycle_;
    factor[raw(link.from)].onward = static_cast<std::uint8_t>(raw(link.port));
    factor[raw(link.to)].back = static_cast<std::uint8_t>(raw(link.far_port));
  } while (link.to != start);
}

std::vector<std::vector<Link>> TwoFactors::cycles(CableColor color) const {
  std::vector<std::vector<Link>> all;
  std::vector<bool> seen(torus_.router_count());
  for (RouterId node : Each<RouterId>{torus_.router_count()}) {
    if (!seen[raw(node)]) all.emplace_back();
    for (; !seen[raw(node)]; node = all.back().back().to) {
      seen[raw(node)] = true;
      all.back().push_back(torus_.link(node, Port{factors_[color][raw(node)].onward}));
    }
  }
  return all;
}

RouterId TwoFactors::ahead(RouterId node, std::size_t dimension) const {
  return torus_.link(node, Grid::port(dimension, Direction::plus)).to;
}

RouterId TwoFactors::next(const Factor& factor, RouterId node) const {
  const Passage passage = factor[raw(node)];
  return RouterId{raw(node) + steps_[passage.onward][(passage.wrapping >> passage.onward) & 1U]};
}

bool TwoFactors::runs_plus(const Factor& factor, RouterId node, std::size_t dimension) const {
  return factor[raw(node)].onward == port_number(dimension, Direction::plus);
}

int TwoFactors::change(CableColor color, const Rails& rails) const {
  const Factor& factor = factors_[color];
  if (factor[raw(rails.first)].cycle != factor[raw(rails.second)].cycle) return -1;
  return runs_plus(factor, rails.first, rails.along) == runs_plus(factor, rails.second, rails.along) ? 0 : 1;
}

// Without the two cables there are two paths. Only the shorter is renumbered and turned round, which is what
// keeps the search near linear.
void TwoFactors::turn(CableColor color, const Rails& rails) {
  Factor& factor = factors_[color];
  const std::array near{rails.first, rails.second};
  const std::array far{ahead(rails.first, rails.along), ahead(rails.second, rails.along)};
  const std::array plus{runs_plus(factor, near[0], rails.along), runs_plus(factor, near[1], rails.along)};
  const std::array starts{plus[0] ? far[0] : near[0], plus[1] ? far[1] : near[1]};
  const std::array ends{plus[0] ? near[0] : far[0], plus[1] ? near[1] : far[1]};
  std::array walkers = starts;
  std::size_t shorter = 0;
  for (; walkers[shorter] != ends[0] && walkers[shorter] != ends[1]; shorter = 1 - shorter)
    walkers[shorter] = next(factor, walkers[shorter]);

  const int added = change(color, rails);
  cycle_count_ += added;
  const std::uint32_t cycle = added > 0 ? ++last_cycle_ : factor[raw(starts[1 - shorter])].cycle;
  for (RouterId node = starts[shorter]; node != no_router;) {
    Passage& passage = factor[raw(node)];
    node = node == walkers[shorter] ? no_router : next(factor, node);
    passage.cycle = cycle;
    if (plus[0] == plus[1]) std::swap(passage.back, passage.onward);
  }

  const auto replug = [&](RouterId node, Direction old_way, Direction new_way) {
    Passage& passage = factor[raw(node)];
    (passage.onward == port_number(rails.along, old_way) ? passage.onward : passage.back) =
        port_number(rails.across, new_way);
  };
  replug(near[0], Direction::plus, Direction::plus);
  replug(near[1], Direction::plus, Direction::minus);
  replug(far[0], Direction::minus, Direction::plus);
  replug(far[1], Direction::minus, Direction::minus);
  for (const RouterId node : {near[0], far[0]}) colors_[(raw(node) * color_count()) + rails.across] = color;
}

void TwoFactors::swap_cables(RouterId node, std::size_t dimension) {
  const std::array ends{node, ahead(node, dimension)};
  for (const RouterId owner : ends) {
    for (const RouterId end : ends) {
      Passage& passage = factors_[color(owner, dimension)][raw(end)];
      for (std::uint8_t* port : {&passage.back, &passage.onward}) {
        if (Grid::dimension_of(Port{*port}) == dimension) *port ^= 1U;
      }
    }
  }
  std::swap(colors_[(raw(ends[0]) * color_count()) + dimension],
            colors_[(raw(ends[1]) * color_count()) + dimension]);
}

std::vector<RouterId> TwoFactors::strays(Draw draw) const {
  std::vector<RouterId> nodes;
  for (std::size_t color = 0; color < color_count(); ++color) {
    for (const std::vector<Link>& cycle : cycles(static_cast<CableColor>(color))) {
      const auto length = static_cast<std::uint32_t>(cycle.size());
      for (int i = 0; i < 8 && 2 * length <= torus_.router_count(); ++i)
        nodes.push_back(cycle[draw.of(nodes.size()).below(length)].from);
    }
  }
  return nodes;
}

RouterId TwoFactors::near(RouterId node, Draw draw) const {
  for (std::uint32_t hop = draw.below(4); hop > 0; --hop)
    node = torus_.link(node, Port{draw.of(hop).below(torus_.radix())}).to;
  return node;
}

bool TwoFactors::exchange(RouterId corner, int most_added, Draw draw) {
  const auto dimensions = static_cast<std::uint32_t>(color_count());
  const std::size_t i = draw.below(dimensions);
  const std::size_t j = (i + 1 + draw.of(0).below(dimensions - 1)) % dimensions;
  if (torus_.sides()[i] == 2 && draw.of(1).below(2) == 0) swap_cables(corner, i);
  const Rails one{corner, ahead(corner, j), i, j};
  const Rails other{corner, ahead(corner, i), j, i};
  const CableColor a = color(corner, i);
  const CableColor b = color(corner, j);
  if (a == b || color(one.second, i) != a || color(other.second, j) != b) return false;
  if (change(a, one) + change(b, other) > most_added) return false;
  turn(a, one);
  turn(b, other);
  return true;
}

// An exchange that joins cycles is taken anywhere. Those that gain nothing or lose open new ways, but also
// cut off small cycles that are hard to find, so they are rare, and are made only where there is work to do.
bool TwoFactors::join(Draw draw) {
  const std::uint64_t squares = torus_.router_count() * color_count() * (color_count() - 1) / 2;
  const std::uint64_t wait_for_level = squares / 512;
  const std::uint64_t wait_for_loss = (squares / 16) + 400;
  std::vector<RouterId> hints;
  RouterId last_corner{};
  std::uint64_t last_exchange = 0;
  std::uint64_t last_change = 0;
  for (std::uint64_t attempt = 0; std::cmp_greater(cycle_count_, color_count()); ++attempt) {
    if (attempt > (500 * squares) + 100000) return false;
    const Draw own = draw.of(attempt);
    if (attempt % squares == 0) hints = strays(own.of(0));
    RouterId corner{own.below(torus_.router_count())};
    int most_added = -1;
    if (const std::uint32_t way = own.of(1).below(4); way < 2) {
      const RouterId hint = hints[own.below(static_cast<std::uint32_t>(hints.size()))];
      corner = near(way == 0 ? hint : last_corner, own.of(2));
      if (attempt >= last_exchange + wait_for_level) most_added = 0;
      if (way == 0 && attempt >= last_change + wait_for_loss) most_added = 2;
    }
    const std::int64_t before = cycle_count_;
    if (!exchange(corner, most_added, own.of(3))) continue;
    if (cycle_count_ != before) last_change = attempt;
    last_exchange = attempt;
    last_corner = corner;
  }
  return true;
}

}  // namespace torfly
