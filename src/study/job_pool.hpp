// Runs jobs in forked processes, several at a time.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "core/child_process.hpp"

namespace torfly {

struct Job {
  std::function<std::string()> work;
  double memory_bytes = 0;
};

/// The number itself, or for 0 the cores that this process may use.
unsigned width_for(unsigned jobs);

/// Keeps at most `width` running, and no more than fit in memory together. Results are in the jobs' order.
/// `report` gets the number finished after each, and about once a second in between.
std::vector<ChildResult> run_jobs(const std::vector<Job>& jobs, unsigned width,
                                  const std::function<void(std::size_t)>& report);

}  // namespace torfly
