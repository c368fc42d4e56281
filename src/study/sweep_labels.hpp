// How the values of a swept key appear in the results.
#pragma once

#include <string>

#include "study/node.hpp"
#include "torfly/parameters.hpp"

namespace torfly {

/// Numbers are in their base unit, so that a column can be plotted as it is.
std::string label_for(const Arguments& arguments, const std::string& key, const Node& written);

/// That unit, or nothing.
std::string unit_of(const Arguments& arguments, const std::string& key);

}  // namespace torfly
