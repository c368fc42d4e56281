// The names of things that a study can ask for.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"

namespace torfly {

/// The name that the text spells: in lower case, and with hyphens.
inline std::string as_name(std::string_view text) {
  std::string name = lower_case(trimmed(text));
  std::ranges::replace(name, '_', '-');
  return name;
}

template <class Map>
std::vector<std::string> names_in(const Map& by_name) {
  std::vector<std::string> names;
  names.reserve(by_name.size());
  for (const auto& entry : by_name) names.push_back(entry.first);
  return names;
}

}  // namespace torfly
