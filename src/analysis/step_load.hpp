// What the messages of one step ask of the links and ports, and how long that takes in the analytic model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/transfers.hpp"

namespace torfly {

class StepLoad {
 public:
  /// With a grid, a link or port counts as the one that stands for it in the first cell. The messages of that
  /// cell then load it as all messages would.
  StepLoad(const Machine& machine, const RankGrid* fold);

  static double memory(const Machine& machine);

  /// `tracer` has just traced this path.
  void add(const Transfer& transfer, std::span<const Link> path, PathTracer& tracer);

  /// Starts a step with all that the other's messages stand for, and finishes that one. Its cell is one rank.
  void unfold(StepLoad& folded);

  struct Totals {
    Nanoseconds time;
    std::uint64_t messages = 0;
    double volume = 0;
    bool shares_links = false;
    bool shares_ports = false;
  };
  /// Also starts the next step.
  Totals finish();
  /// The step takes at least this long, whatever else is added.
  Nanoseconds at_least() const;

 private:
  /// What one step asks of a link or a port.
  struct Use {
    std::uint64_t messages = 0;
    Nanoseconds busy;
    /// The least time that any of those messages spends elsewhere.
    Nanoseconds least_rest;
    double volume = 0;
  };

  /// The uses of one kind of resource. Clearing costs only what the step touched.
  struct Uses {
    std::vector<Use> by_resource;
    std::vector<std::size_t> touched;
    Nanoseconds busiest;

    void add(std::size_t resource, Nanoseconds busy, Nanoseconds rest, double volume = 0);
    /// Every router's resources are used as those of `first` are.
    void repeat(const Uses& first);
    /// Returns whether any was shared.
    bool finish(Totals& totals);
  };

  std::size_t first_port(Rank rank) const;
  std::size_t sending_port(const Transfer& transfer, PathTracer& tracer) const;

  const Machine* machine_;
  const RankGrid* fold_;
  Uses links_;
  Uses sending_;
  Uses receiving_;
  Totals totals_;
};

}  // namespace torfly
