// Every route of a routing, one by one, for checking the analyses that merge them.
#pragma once

#include <functional>
#include <vector>

#include "path_oracle.hpp"
#include "torfly/pattern.hpp"

namespace torfly::test {

using Route = std::vector<Waits::Channel>;

/// Visits (route, probability). It also checks that hops keep their promises to repeat.
void for_each_route(const Machine& machine, RouterId from, RouterId to,
                    const std::function<void(const Route&, double)>& visit);

/// By LinkId.
std::vector<double> loads_by_enumeration(const Machine& machine, const Pattern& pattern);
Waits waits_by_enumeration(const Machine& machine);

}  // namespace torfly::test
