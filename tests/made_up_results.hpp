// Results that a test writes by hand, for the figures and the findings.
#pragma once

#include <string>

#include "core/manifest.hpp"
#include "torfly/table.hpp"

namespace torfly::test {

/// The columns before `status` are the swept keys.
inline Manifest manifest_of(const std::string& study, const Table& results) {
  Manifest manifest{.study = study};
  for (std::size_t i = 0; results.columns.at(i) != "status"; ++i)
    manifest.axes.push_back({results.columns[i]});
  return manifest;
}

}  // namespace torfly::test
