// A study's program, ready to be run on any clock and network.
#pragma once

#include <optional>

#include "engine/mpi/runtime.hpp"
#include "study/program_collectives.hpp"
#include "study/scenario.hpp"

namespace torfly {

class ProgramRun {
 public:
  /// What a program sends by the routing, handshakes included.
  struct Messages {
    Bytes smallest{std::numeric_limits<double>::infinity()};
    Bytes largest;
    /// Kept only where the routing may be unable to serve a pair.
    std::set<std::pair<Rank, Rank>> pairs;
    bool deadlocks = false;
  };

  /// The scenario must outlive it. Throws InputError.
  explicit ProgramRun(const Scenario& scenario);
  ProgramRun(const ProgramRun&) = delete;
  ProgramRun& operator=(const ProgramRun&) = delete;

  /// In whole cycles in the flit model.
  const Machine& machine() const { return machine_; }
  std::uint32_t ranks() const { return program_.ranks; }
  const ProgramCollectives& collectives() const { return collectives_; }
  /// Makes a longer message an error.
  void limit_messages(Bytes longest) { settings_.longest_message = longest; }
  /// Makes an in-network call an error.
  void forbid_switches();

  /// Each of these runs the program afresh, and throws what Runtime::run does.
  ProgramOutcome run(Simulator& simulator, Network& network, Timeline* timeline = nullptr);
  Messages rehearse();
  /// Who would wait for whom if no send were buffered.
  std::optional<std::string> deadlock_without_buffering();

  /// Of the last run.
  Program::Results results() const { return program_.results ? program_.results() : Program::Results{}; }

 private:
  Program build() const;
  ProgramOutcome run_with(const MpiSettings& settings, Simulator& simulator, Network& network,
                          Timeline* timeline);

  const Scenario* scenario_;
  Machine machine_;
  MpiSettings settings_;
  Program program_;
  bool fresh_ = true;
  ProgramCollectives collectives_;
};

}  // namespace torfly
