#include "report/arrows.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace torfly {
namespace {

/// The palette's last two are nearly black and pale, which would be lost among the links and routers.
constexpr std::size_t colour_count = 6;

std::map<std::uint32_t, std::size_t> messages_by_cable(const SavedNetwork& network, const SavedStep& step) {
  std::map<std::uint32_t, std::size_t> counts;
  for (const SavedMessage& message : step) {
    for (const std::size_t link : message.route) ++counts[network.links[link].cable];
  }
  return counts;
}

/// Each sender takes the colour least seen so far at the routers that its messages touch, and next to them.
std::vector<std::size_t> colours_by_router(const SavedNetwork& network, const SavedStep& step) {
  std::vector<std::vector<std::uint32_t>> touched(network.router_count());
  for (const SavedMessage& message : step) {
    const std::uint32_t sender = raw(network.router_of_rank[raw(message.from)]);
    for (const std::size_t link : message.route)
      touched[sender].insert(touched[sender].end(),
                             {raw(network.links[link].from), raw(network.links[link].to)});
  }
  std::vector<std::vector<std::uint32_t>> neighbours(network.router_count());
  for (const SavedNetwork::Link& link : network.links) neighbours[raw(link.from)].push_back(raw(link.to));

  using Tally = std::array<std::size_t, colour_count>;
  std::vector<Tally> seen(network.router_count());
  std::vector<std::size_t> colours;
  Tally used{};
  for (const std::vector<std::uint32_t>& routers : touched) {
    // Among equals, the colours take turns.
    Tally clashes = used;
    for (std::size_t& count : clashes) count -= std::ranges::min(used);
    for (const std::uint32_t router : routers)
      std::ranges::transform(clashes, seen[router], clashes.begin(), std::plus{});
    colours.push_back(static_cast<std::size_t>(std::ranges::min_element(clashes) - clashes.begin()));
    if (!routers.empty()) ++used.at(colours.back());
    for (const std::uint32_t router : routers) {
      seen[router].at(colours.back()) += 32;
      for (const std::uint32_t neighbour : neighbours[router]) seen[neighbour].at(colours.back()) += 2;
    }
  }
  return colours;
}

/// Takes that length off the end, but leaves some of the stroke.
void shorten(Stroke& stroke, double length) {
  while (stroke.size() > 2 && std::abs(stroke.back() - stroke.end()[-2]) < length + 1) {
    length -= std::abs(stroke.back() - stroke.end()[-2]);
    stroke.pop_back();
  }
  const Spot before = stroke.end()[-2];
  stroke.back() -=
      direction(before, stroke.back()) * std::min(length, 0.8 * std::abs(stroke.back() - before));
}

/// A link's strokes, moved to the right and stopped short of both routers.
std::vector<Stroke> beside(std::vector<Stroke> strokes, double offset, double clearance) {
  shorten(strokes.back(), clearance);
  std::ranges::reverse(strokes.front());
  shorten(strokes.front(), clearance);
  std::ranges::reverse(strokes.front());
  for (Stroke& stroke : strokes) {
    const Stroke centre = stroke;
    for (std::size_t i = 0; i < centre.size(); ++i) {
      stroke[i] += offset * to_the_right *
                   direction(centre[i == 0 ? 0 : i - 1], centre[std::min(i + 1, centre.size() - 1)]);
    }
  }
  return strokes;
}

}  // namespace

std::size_t busiest_cable(const SavedNetwork& network, const SavedStep& step) {
  std::size_t most = 0;
  for (const auto& [cable, count] : messages_by_cable(network, step)) most = std::max(most, count);
  return most;
}

StepArrows arrows_of(const SavedNetwork& network, const NetworkLayout& layout, const SavedStep& step) {
  const auto busiest = static_cast<double>(std::max<std::size_t>(1, busiest_cable(network, step)));
  StepArrows made{.spacing = std::min({8.0, 1.2 * layout.router_radius, layout.cable_width / busiest})};
  const std::map<std::uint32_t, std::size_t> sharing = messages_by_cable(network, step);
  const std::vector<std::size_t> colours = colours_by_router(network, step);
  std::vector<double> drawn(network.links.size());
  for (const SavedMessage& message : step) {
    if (message.route.empty()) continue;
    Arrow arrow{{Stroke{}}, colours[raw(network.router_of_rank[raw(message.from)])]};
    for (const std::size_t link : message.route) {
      // Each direction fills the cable from its own right-hand edge.
      const double edge = static_cast<double>(sharing.at(network.links[link].cable) - 1) / 2;
      const double offset = (edge - drawn[link]++) * made.spacing;
      const std::vector<Stroke> hop =
          beside(layout.links[link], offset, std::max(layout.router_radius + 1, edge * made.spacing));
      arrow.strokes.back().insert(arrow.strokes.back().end(), hop[0].begin(), hop[0].end());
      arrow.strokes.insert(arrow.strokes.end(), hop.begin() + 1, hop.end());
    }
    made.arrows.push_back(std::move(arrow));
  }
  return made;
}

}  // namespace torfly
