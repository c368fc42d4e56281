// Lets a test write a program of its own, and work out how long it should take.
#pragma once

#include <algorithm>
#include <functional>

#include "torfly/program.hpp"

namespace torfly::test {

/// What every rank does under `program: scripted`.
inline std::function<Task(Process&)> script;

inline const Registration<ProgramFactory> scripted{{.name = "scripted"},
                                                   {[](const ProgramSite& site, const Arguments&) {
                                                     return Program{site.most_ranks, script};
                                                   }}};

/// A lone message's start-up, latency and bytes, with the defaults.
inline double lone(double bytes, int hops = 1) {
  return 1000 + (5 * hops) + 6 + (std::max(bytes, 16.0) / 16);
}

}  // namespace torfly::test
