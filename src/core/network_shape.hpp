// shape.json: the kind of network that a point's nodes.csv and links.csv describe.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace torfly {

inline constexpr std::uint32_t most_routers_drawn = 16384;
/// Those of a 128x128 torus; past that, the arrows could not be told apart.
inline constexpr std::uint32_t most_links_drawn = 65536;

/// A network that is neither a grid nor a dragonfly has neither axes nor groups.
struct NetworkShape {
  struct Axis {
    std::string name;
    std::uint32_t side = 1;
    bool wraps = false;
  };

  std::uint32_t routers = 0;
  /// Directed, and failed ones included.
  std::uint64_t links = 0;
  /// A grid's sides above 1. Routers are numbered with the last axis fastest.
  std::vector<Axis> axes;
  /// 0 unless it is a dragonfly.
  std::uint32_t group_size = 0;
  std::set<std::uint32_t> failed_routers;
  struct Link {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    /// As in links.csv.
    std::string kind;
  };
  /// Those between routers that work.
  std::vector<Link> failed_links;
  std::vector<Link> slow_links;

  /// Whether it is of a kind and size that has these pictures.
  bool has_layout() const;
  bool has_heat_map() const { return has_layout() && links > 0 && links <= most_links_drawn; }
};

void write_shape(const std::filesystem::path& folder, const NetworkShape& shape);
/// Throws InputError when the file is damaged.
NetworkShape read_shape(const std::filesystem::path& folder);

}  // namespace torfly
