#include "study/network_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/manifest.hpp"
#include "torfly/dragonfly.hpp"
#include "torfly/grid.hpp"

namespace torfly {
namespace {

constexpr std::uint32_t longest_side = 64;
constexpr std::uint32_t most_routers_in_grid = 1024;
constexpr std::uint32_t most_routers_on_circle = 256;
constexpr std::size_t most_links = 8192;
constexpr std::uint32_t most_ranks = 4096;

/// Empty unless a schedule can be drawn on the shape as a grid.
std::vector<std::string> axes_of(const NetworkShape& shape) {
  std::vector<std::string> axes;
  for (const NetworkShape::Axis& axis : shape.axes) {
    if (shape.axes.size() > 3 || axis.side > longest_side) return {};
    axes.push_back(fmt::format(R"({{"name": "{}", "side": {}}})", axis.name, axis.side));
  }
  return axes;
}

std::string link_entry(const Topology& topology, const Link& link, bool in_grid) {
  return fmt::format(R"({{"from": {}, "to": {}, "cable": {}{}{}}})", raw(link.from), raw(link.to),
                     raw(std::min(link.id, topology.link(link.to, link.far_port).id)),
                     in_grid ? fmt::format(R"(, "direction": "{}")", topology.port_name(link.port)) : "",
                     topology.works(link) ? "" : R"(, "failed": true)");
}

}  // namespace

NetworkShape shape_of(const Topology& topology) {
  NetworkShape shape{.routers = topology.router_count()};
  if (const auto* dragonfly = dynamic_cast<const Dragonfly*>(&topology))
    shape.group_size = dragonfly->group_size();
  if (const Grid* grid = topology.coordinate_grid()) {
    for (const std::size_t dimension : grid->linked_dimensions()) {
      shape.axes.push_back({grid->port_name(Grid::port(dimension, Direction::plus)).substr(0, 1),
                            grid->sides()[dimension], grid->wraps() && grid->has_two_ways(dimension)});
    }
  }
  for (const RouterId router : Each<RouterId>{topology.router_count()}) {
    if (!topology.works(router)) shape.failed_routers.insert(raw(router));
  }
  topology.for_each_link([&](const Link& link) {
    ++shape.links;
    if (!topology.works(link) && topology.works(link.from) && topology.works(link.to))
      shape.failed_links.push_back({raw(link.from), raw(link.to), topology.port_name(link.port)});
    if (topology.works(link) && topology.slowdown(link) > 1)
      shape.slow_links.push_back({raw(link.from), raw(link.to), topology.port_name(link.port)});
  });
  return shape;
}

void write_network(const std::filesystem::path& folder, const Machine& machine) {
  const Topology& topology = *machine.topology;
  const NetworkShape shape = shape_of(topology);
  const std::vector<std::string> axes = axes_of(shape);
  if (topology.router_count() > (axes.empty() ? most_routers_on_circle : most_routers_in_grid) ||
      machine.rank_count() > most_ranks)
    return;
  std::vector<std::string> links;
  topology.for_each_link([&](const Link& link) {
    if (links.size() <= most_links) links.push_back(link_entry(topology, link, !axes.empty()));
  });
  if (links.size() > most_links) return;

  std::vector<std::uint32_t> homes;
  for (const Rank rank : Each<Rank>{machine.rank_count()}) homes.push_back(raw(machine.router_of(rank)));
  write_file(
      folder / network_file,
      fmt::format("{{\"format\": \"{}\", \"routers\": {}, \"axes\": [{}], \"group_size\": {},\n"
                  " \"failed_routers\": [{}],\n \"router_of_rank\": [{}],\n \"links\": [\n  {}]}}\n",
                  network_format, topology.router_count(), fmt::join(axes, ", "), shape.group_size,
                  fmt::join(shape.failed_routers, ", "), fmt::join(homes, ", "), fmt::join(links, ",\n  ")));
}

}  // namespace torfly
