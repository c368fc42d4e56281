// Times the candidates on a shortlist against each other.
#pragma once

#include <functional>
#include <optional>

#include "study/shortlist.hpp"

namespace torfly {

/// Gives a row with `time_ns`, or without it for a candidate that deadlocks or misses the deadline.
using Trial = std::function<Row(const Candidate&, std::optional<Nanoseconds> deadline)>;

struct Winner {
  const Candidate* candidate;
  /// Its trial's. Empty if it had no rival, or if none finished.
  Row row;
};

/// Each trial has a process of its own, since SimGrid runs once in a process.
Winner race(const Scenario& scenario, const Shortlist& shortlist, const Trial& trial);

}  // namespace torfly
