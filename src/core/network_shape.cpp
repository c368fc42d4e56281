#include "core/network_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/manifest.hpp"
#include "torfly/errors.hpp"

namespace torfly {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NetworkShape::Axis, name, side, wraps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NetworkShape::Link, from, to, kind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NetworkShape, routers, links, axes, group_size, failed_routers,
                                   failed_links, slow_links)

namespace {

constexpr std::uint32_t most_routers_in_panels = 4096;
constexpr std::uint32_t longest_side = 512;
constexpr std::uint32_t longest_side_in_planes = 128;
constexpr std::uint32_t most_groups = 256;

bool is_consistent(const NetworkShape& shape) {
  double cells = 1;
  for (const NetworkShape::Axis& axis : shape.axes) cells *= axis.side;
  const auto exists = [&](std::uint32_t router) { return router < shape.routers; };
  const auto joins = [&](const NetworkShape::Link& link) { return exists(link.from) && exists(link.to); };
  return shape.routers > 0 && (shape.axes.empty() || (cells == shape.routers && shape.group_size == 0)) &&
         (shape.group_size == 0 || shape.routers % shape.group_size == 0) &&
         std::ranges::all_of(shape.failed_routers, exists) &&
         std::ranges::all_of(shape.failed_links, joins) && std::ranges::all_of(shape.slow_links, joins);
}

}  // namespace

bool NetworkShape::has_layout() const {
  if (group_size > 0) return routers <= most_routers_in_panels && routers / group_size <= most_groups;
  if (axes.empty() || axes.size() > 3) return false;
  const std::uint32_t longest = std::ranges::max(axes, {}, &Axis::side).side;
  if (axes.size() == 2) return routers <= most_routers_drawn && longest <= longest_side;
  return routers <= most_routers_in_panels && (axes.size() == 1 || longest <= longest_side_in_planes);
}

void write_shape(const std::filesystem::path& folder, const NetworkShape& shape) {
  write_file(folder / shape_file, nlohmann::json(shape).dump() + "\n");
}

NetworkShape read_shape(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / shape_file;
  std::string problem = "its numbers do not fit each other";
  try {
    auto json = nlohmann::json::parse(read_file(file));
    json.emplace("slow_links", nlohmann::json::array());  // Absent up to 0.2.0.
    auto shape = json.get<NetworkShape>();
    if (is_consistent(shape)) return shape;
  } catch (const nlohmann::json::exception& error) {
    problem = error.what();
  }
  throw InputError({file.string()}, "", fmt::format("is damaged ({}); run the study again", problem));
}

}  // namespace torfly
