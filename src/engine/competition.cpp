#include "engine/competition.hpp"

#include <algorithm>
#include <span>

namespace torfly {
namespace {

/// Visits each flow with its position and its uses. It may overwrite those, and earlier ones.
template <class Visit>
void for_each_flow(SharingProblem& problem, Visit visit) {
  std::span<const std::uint32_t> rest = problem.uses;
  for (std::size_t i = 0; i < problem.flows.size(); ++i) {
    const std::span<const std::uint32_t> uses = rest.first(problem.flows[i].uses);
    rest = rest.subspan(uses.size());
    visit(problem.flows[i], i, uses);
  }
}

}  // namespace

void Competition::clear() {
  pipes_.clear();
  problem_.capacities.clear();
  problem_.flows.clear();
  problem_.uses.clear();
  limits_.clear();
  constraints_.clear();
}

void Competition::solve(Simulator& simulator) {
  find_implied_pipes();
  cap_flows();
  keep_scarce_pipes();
  if (constraints_.empty()) return;
  simulator.solve(problem_);
  find_bottlenecks();
}

void Competition::find_implied_pipes() {
  for (Pipe& pipe : pipes_) {
    if (pipe.flows == 1) {
      pipe.implied = true;
    } else if (pipe.before != none) {
      Pipe& before = pipes_[pipe.before];
      if (before.room <= pipe.room) {
        pipe.implied = true;
      } else if (before.flows == pipe.flows) {
        before.implied = true;
      }
    }
  }
}

void Competition::cap_flows() {
  std::size_t kept = 0;
  for_each_flow(problem_, [&](SharingProblem::Flow& flow, std::size_t /*index*/, auto uses) {
    const std::size_t first = kept;
    Limit limit{flow.rate, none};
    for (const std::uint32_t use : uses) {
      const Pipe& pipe = pipes_[use];
      limit.pipe = pipe.room < limit.rate ? use : limit.pipe;
      limit.rate = std::min(limit.rate, pipe.room);
      problem_.uses[kept] = use;
      kept += pipe.implied ? 0 : 1;
    }
    if (limit.rate <= 0) {
      limit.rate = 0;
      kept = first;
    }
    limits_.push_back(limit);
    flow = {limit.rate, static_cast<std::uint32_t>(kept - first)};
    for (std::size_t i = first; i < kept; ++i) pipes_[problem_.uses[i]].demand += limit.rate;
  });
  problem_.uses.resize(kept);
}

void Competition::keep_scarce_pipes() {
  std::size_t kept = 0;
  for_each_flow(problem_, [&](SharingProblem::Flow& flow, std::size_t /*index*/, auto uses) {
    flow.uses = 0;
    for (const std::uint32_t use : uses) {
      Pipe& pipe = pipes_[use];
      if (pipe.demand <= pipe.room) continue;
      if (pipe.constraint == none) {
        pipe.constraint = static_cast<std::uint32_t>(constraints_.size());
        constraints_.push_back({.pipe = use});
        problem_.capacities.push_back(pipe.room);
      }
      problem_.uses[kept++] = pipe.constraint;
      ++flow.uses;
    }
  });
  problem_.uses.resize(kept);
}

/// Takes the nearest thing to one, so that rounding cannot leave a flow without.
void Competition::find_bottlenecks() {
  std::vector<double>& spare = problem_.capacities;
  for_each_flow(problem_, [&](const SharingProblem::Flow& flow, std::size_t /*index*/, auto uses) {
    for (const std::uint32_t use : uses) {
      spare[use] -= flow.rate;
      constraints_[use].fastest = std::max(constraints_[use].fastest, flow.rate);
    }
  });
  for_each_flow(problem_, [&](const SharingProblem::Flow& flow, std::size_t index, auto uses) {
    double least = limits_[index].rate - flow.rate;
    for (const std::uint32_t use : uses) {
      const double shortfall = std::max(spare[use], constraints_[use].fastest - flow.rate);
      if (shortfall >= least) continue;
      least = shortfall;
      limits_[index].pipe = constraints_[use].pipe;
    }
  });
}

}  // namespace torfly
