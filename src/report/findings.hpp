// What a results table shows, in words. Where a statement could mislead, there is none.
#pragma once

#include <string>
#include <vector>

#include "core/manifest.hpp"
#include "torfly/table.hpp"

namespace torfly {

using Sentences = std::vector<std::string>;

/// Who is best over which range of a swept amount, among points that differ in nothing else.
Sentences winners_in(const Manifest& manifest, const Table& results);
/// How far each series lies above its lower bound, the nearest first.
Sentences distances_from_bound(const Manifest& manifest, const Table& results);
/// The load that each series of a traffic study sustains.
Sentences saturation_in(const Manifest& manifest, const Table& results);
/// The points without a result, by cause.
Sentences unfinished_in(const Table& results);

}  // namespace torfly
