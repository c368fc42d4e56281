// A schedule that has passed the checker, with its cost and its time in each model.
#pragma once

#include <vector>

#include "analysis/schedule_cost.hpp"
#include "engine/executor.hpp"
#include "engine/flit/link_counters.hpp"
#include "engine/flit/route_plan.hpp"
#include "study/scenario.hpp"

namespace torfly {

Sync sync_of(const Scenario& scenario);

struct LinkCounts {
  /// The link whose `flows` are wanted.
  std::optional<Link> watched;
  std::vector<LinkActivity> activity;
  HostFlows flows;
};

/// It refers to the machine and the schedule, which must outlive it.
class CheckedSchedule {
 public:
  /// Throws ScheduleError for a wrong schedule, and NotApplicable for one that would cross a failed part.
  CheckedSchedule(const Scenario& scenario, const Machine& machine, const Collective& collective,
                  const Schedule& schedule);

  const Transfers& transfers() const { return transfers_; }
  Sync sync() const { return sync_; }
  const ScheduleCost& cost() const { return cost_; }
  RoutePlan route_plan() const { return {transfers_, sync_ == Sync::none || !cost_.exclusive}; }

  /// Both throw DeadlineMissed.
  Nanoseconds time_by_flow(std::optional<Nanoseconds> deadline = {}) const;
  /// Fills `counts` unless it is null. Throws Deadlock.
  Nanoseconds time_by_flit(LinkCounts* counts, std::optional<Nanoseconds> deadline = {}) const;

 private:
  Sync sync_;
  Transfers transfers_;
  ScheduleCost cost_;
};

}  // namespace torfly
