// YAML text to and from nodes.
#pragma once

#include <cstdint>
#include <string>

#include "core/files.hpp"
#include "study/node.hpp"

namespace torfly {

inline constexpr std::uintmax_t largest_yaml = 64 * mebibyte;
inline constexpr std::size_t deepest_yaml = 64;

/// Expands aliases and merge keys, and refuses repeated keys. With `numbered` false, locations have no line.
NodePtr parse_yaml(std::string text, const std::string& file, bool numbered = true);

std::string to_yaml(const Node& node);

}  // namespace torfly
