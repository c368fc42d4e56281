// Some flows, and the room that they compete for, cut down to what SimGrid's solver has to see.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "engine/simgrid/simulator.hpp"

namespace torfly {

/// Most pipes cannot limit anything, and the solver's time grows faster than their number. So it does not get
/// a pipe with one flow, which only caps that flow; one with room for all its flows' caps; or one whose flows
/// all pass through a narrower pipe just before or after it.
class Competition {
 public:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  void clear();
  /// Pipes and flows are numbered as they are added.
  std::uint32_t add_pipe(double spare) {
    pipes_.push_back({.room = spare});
    return static_cast<std::uint32_t>(pipes_.size() - 1);
  }
  void add_flow(double cap) {
    problem_.flows.push_back({.rate = cap});
    last_ = none;
  }
  /// The next pipe of the newest flow, which gives back the rate that it has there.
  void cross(std::uint32_t index, double rate) {
    Pipe& pipe = pipes_[index];
    pipe.room += rate;
    pipe.before = pipe.flows++ == 0 || pipe.before == last_ ? last_ : none;
    last_ = index;
    problem_.uses.push_back(index);
    ++problem_.flows.back().uses;
  }

  void solve(Simulator& simulator);
  double rate(std::size_t flow) const { return problem_.flows[flow].rate; }
  /// A full pipe in which none of these flows is faster, or `none` for a flow at its own cap.
  std::uint32_t bottleneck(std::size_t flow) const { return limits_[flow].pipe; }

 private:
  struct Pipe {
    double room = 0;
    double demand = 0;
    std::uint32_t flows = 0;
    /// The pipe that all its flows have just come from.
    std::uint32_t before = none;
    std::uint32_t constraint = none;
    bool implied = false;
  };
  struct Limit {
    double rate;
    std::uint32_t pipe;
  };
  struct Constraint {
    std::uint32_t pipe = 0;
    double fastest = 0;
  };

  void find_implied_pipes();
  void cap_flows();
  void keep_scarce_pipes();
  void find_bottlenecks();

  std::vector<Pipe> pipes_;
  std::uint32_t last_ = none;
  /// Its uses name pipes at first, and constraints in the end.
  SharingProblem problem_;
  std::vector<Limit> limits_;
  std::vector<Constraint> constraints_;
};

}  // namespace torfly
