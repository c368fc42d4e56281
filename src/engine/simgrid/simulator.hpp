// All that the engine asks of SimGrid. Only this folder includes its headers.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace torfly {

/// SimGrid's unit of time: a nanosecond in the flow model, and a cycle in the flit model.
using Ticks = double;

/// Something that moves on by itself under SimGrid's clock, as a resource model.
class Timed {
 public:
  virtual ~Timed() = default;
  /// When it next has to be woken, or a negative number for never.
  virtual Ticks next_event() = 0;
  /// It is also called at times that it did not ask for.
  virtual void advance_to(Ticks now) = 0;
};

/// A capacity that flows share.
enum class PipeId : std::uint32_t {};

/// Flows that compete for capacities.
struct SharingProblem {
  struct Flow {
    /// Its cap, which the solver replaces by its max-min fair share. Positive, if it uses anything.
    double rate = 0;
    /// How many of `uses` are its own. They follow those of the flow before.
    std::uint32_t uses = 0;
  };

  std::vector<double> capacities;
  std::vector<Flow> flows;
  /// Positions in `capacities`.
  std::vector<std::uint32_t> uses;
};

class Simulator {
 public:
  virtual ~Simulator() = default;

  virtual Ticks now() const = 0;
  virtual void call_at(Ticks time, std::function<void()> action) = 0;
  virtual void attach(Timed& model) = 0;

  virtual void solve(SharingProblem& problem) = 0;

  /// Flows that SimGrid runs all by itself, which is slow. Pipes are numbered from 0, and all come before the
  /// first flow. A pipe that is not `shared` caps each flow on its own.
  virtual PipeId add_pipe(double bytes_a_tick, bool shared) = 0;
  virtual void on_drained(std::function<void(std::uint64_t tag)> action) = 0;
  /// Drains at its max-min fair share of the pipes, with no latency.
  virtual void start_flow(std::span<const PipeId> pipes, double bytes, std::uint64_t tag) = 0;

  /// Returns when nothing is left to happen.
  virtual void run() = 0;
};

/// Loads SimGrid, which takes as long as a small study does. Processes forked afterwards share the work.
void load_simgrid();

/// Once a process, because SimGrid's clock and settings are global.
Simulator& start_simulator();

}  // namespace torfly
