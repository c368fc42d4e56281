// The schedules behind a program's collective calls.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>

#include "engine/mpi/lowered_schedule.hpp"
#include "engine/mpi/switch_tree.hpp"
#include "study/algorithm_choice.hpp"
#include "study/checked_schedule.hpp"
#include "torfly/program.hpp"

namespace torfly {

class ProgramCollectives {
 public:
  /// Among the first `ranks` of a program, with `ranks_a_core` on each of the machine's.
  ProgramCollectives(Scenario scenario, std::uint32_t ranks, std::uint32_t ranks_a_core);

  /// Both throw NotApplicable, and ScheduleError for a wrong schedule.
  const Schedule& schedule_for(const CollectiveCall& call) { return entry_for(call).candidate.schedule; }
  std::shared_ptr<const LoweredSchedule> lower(const CollectiveCall& call);
  /// Null unless the call is `in-network`. Throws NotApplicable.
  std::shared_ptr<const SwitchTree> tree_for(const CollectiveCall& call);

  /// Of the calls so far.
  bool uses_switches() const { return !in_switches_.empty(); }
  std::vector<const Transfers*> schedules() const;
  /// Such as "allreduce=ring barrier=dissemination".
  std::string algorithms() const;
  /// The keys that name an algorithm for an operation that has not been called.
  std::vector<std::string> uncalled_keys() const;

 private:
  /// Its members refer to each other, so it stays where it is made.
  struct Entry {
    Entry(const Scenario& scenario, Collective wanted, Candidate chosen);

    Collective collective;
    Candidate candidate;
    CheckedSchedule checked;
    std::shared_ptr<const LoweredSchedule> lowered;
  };

  Entry& entry_for(const CollectiveCall& call);

  Scenario scenario_;
  std::uint32_t ranks_a_core_;
  std::map<std::tuple<Operation, Bytes, Rank, std::string>, Entry> entries_;
  std::map<std::tuple<Operation, Rank, Bytes>, std::shared_ptr<const SwitchTree>> trees_;
  std::set<Operation> in_switches_;
  std::uint64_t transfers_kept_ = 0;
};

}  // namespace torfly
