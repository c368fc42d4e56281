// The `faults` of a study.
#pragma once

#include <memory>

#include "torfly/parameters.hpp"
#include "torfly/topology.hpp"

namespace torfly {

/// Takes a topology that nothing else holds yet. Throws NotApplicable unless one connected network is left.
std::shared_ptr<const Topology> with_study_faults(std::shared_ptr<const Topology> fresh,
                                                  const Arguments& arguments, Seed seed);

}  // namespace torfly
