// Flows that drain through pipes at their max-min fair rates.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "engine/competition.hpp"
#include "engine/due_times.hpp"
#include "engine/simgrid/simulator.hpp"

namespace torfly {

/// Rates are max-min fair exactly when each flow is at its cap or has a bottleneck: a full pipe in which no
/// flow is faster. After a change, only the flows that lost theirs, and their rivals, go to SimGrid's solver,
/// with what the others leave of each pipe. That is repeated until all have one again.
class FairShares final : private Timed {
 public:
  /// `drained` gets the flows that end at one time in ascending order.
  FairShares(Simulator& simulator, std::function<void(std::uint32_t flow)> drained);

  PipeId add_pipe(double bytes_a_tick);
  /// The caller numbers the flows, densely, and may use a number again once its flow has drained.
  void start(std::uint32_t index, std::span<const PipeId> pipes, double cap, double bytes);

 private:
  static constexpr std::uint32_t none = Competition::none;
  static constexpr Ticks never = std::numeric_limits<Ticks>::infinity();

  struct Hop {
    std::uint32_t pipe;
    /// Among the pipe's users.
    std::uint32_t place;
  };
  struct User {
    std::uint32_t flow;
    std::uint32_t hop;
  };
  struct Flow {
    double rate = 0;
    std::uint32_t bottleneck = none;
    bool enlisted = false;
    std::vector<Hop> hops;
    double cap = 0;
    /// What was left of it at `updated`.
    double bytes = 0;
    Ticks updated = 0;
  };
  struct Pipe {
    double capacity = 0;
    double spare = 0;
    /// How many flows have it as their bottleneck.
    std::uint32_t limits = 0;
    /// Its number in `competition_`, or its place in `claims_`.
    std::uint32_t slot = none;
    bool suspect = false;
    std::vector<User> users;
  };
  /// What the newcomers want of a pipe.
  struct Claim {
    double extra = 0;
    double least_rate = 0;
  };

  Ticks next_event() override;
  void advance_to(Ticks now) override;

  void remove(std::uint32_t index);
  void bind(Flow& flow, std::uint32_t bottleneck);
  void suspect(std::uint32_t pipe);
  void enlist(std::uint32_t index);
  void free_slots();

  void settle(Ticks now);
  double likely_rate(const Flow& flow) const;
  void make_way_for_newcomers();
  void examine(std::uint32_t index);
  void find_other_bottleneck(Flow& flow);
  void enlist_limited_by(std::uint32_t pipe);
  void enter_competition();
  void set_rate(std::uint32_t index, double rate, Ticks now);

  Simulator* simulator_;
  std::function<void(std::uint32_t)> drained_;
  std::vector<Pipe> pipes_;
  std::vector<Flow> flows_;
  DueTimes ends_;

  /// Pipes that may no longer be the bottleneck that they were.
  std::vector<std::uint32_t> suspects_;
  /// The flows whose rates are to be worked out. Between solves, the newcomers that are below their caps.
  std::vector<std::uint32_t> enlisted_;
  /// The pipes that have a slot, by slot.
  std::vector<std::uint32_t> slots_;
  std::vector<Claim> claims_;
  Competition competition_;
  std::vector<std::uint32_t> ended_;
};

}  // namespace torfly
