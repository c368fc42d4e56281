#include "study/shortlist.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "analysis/schedule_check.hpp"
#include "core/text.hpp"
#include "engine/flow_network.hpp"
#include "study/checked_schedule.hpp"
#include "study/deadlock_check.hpp"
#include "study/flit_settings.hpp"
#include "study/memory.hpp"

namespace torfly {
namespace {

/// Once one candidate is ranked, another may take some seconds' work: this many runs, or four times as many
/// hops.
constexpr std::uint64_t ranking_budget = 1U << 27U;

double memory_for(const Scenario& scenario, const Collective& collective, const Schedule& schedule) {
  const Machine& machine = scenario.machine;
  const bool simulated = scenario.model != Model::analytic;
  const double links = machine.topology->link_slots();
  const double written = schedule.symmetry.empty() || scenario.saves("schedule") ? 64 : 0;
  return cost_memory(machine) + check_memory(collective, schedule) +
         (std::max(schedule.widest_step, links) * (written + (simulated ? executor_bytes_a_message : 0))) +
         (scenario.model == Model::flow ? FlowNetwork::memory(machine) : 0);
}

Needs needs_in_flit_model(const Scenario& scenario, const std::string& algorithm, const RoutePlan& plan) {
  const Machine& machine = scenario.machine;
  const std::string who = fmt::format("{} with {} on this {}", algorithm,
                                      scenario.arguments.component("routing").name, machine.topology->name());
  require_safe_routes(machine, plan, who);
  Needs needs = prepare_flit(machine, {who, plan.scheme(), plan.longest_packet()}, plan.rounding());
  needs.vcs = std::max(needs.vcs, machine.routing->traits().scheme().default_vcs());
  return needs;
}

/// Only then can a schedule's messages themselves make it unfit.
bool must_be_traced(const Scenario& scenario) {
  return scenario.model == Model::flit || scenario.machine.topology->has_faults() ||
         scenario.machine.routing->traits().has_gaps;
}

/// Throws InputError if the memory, the faults, the VCs or the buffers rule the candidate out.
Needs needs_of(const Scenario& scenario, const Collective& collective, const Candidate& candidate,
               bool trace) {
  Needs needs{.memory_bytes = memory_for(scenario, collective, candidate.schedule),
              .simgrid = scenario.model != Model::analytic};
  require_memory(needs.memory_bytes);
  if (!trace) return needs;
  try {
    const CheckedSchedule checked(scenario, scenario.machine, collective, candidate.schedule);
    if (scenario.model != Model::flit) return needs;
    Needs flit = needs_in_flit_model(scenario, candidate.algorithm, checked.route_plan());
    flit.memory_bytes += needs.memory_bytes;
    needs.cover(flit);
  } catch (const ScheduleError&) {
    return needs;  // A wrong schedule is a result, which the point's run reports.
  }
  return needs;
}

/// About how long it takes to cost. The quick ones go first, so that the slow ones can be dropped early.
double work_for(const Candidate& candidate, const Machine& machine) {
  const Schedule& schedule = candidate.schedule;
  const double senders =
      shares_symmetry(machine, schedule) && !machine.topology->has_faults() ? 1 : machine.rank_count();
  return (static_cast<double>(schedule.steps) * senders) + schedule.widest_step + schedule.total_runs;
}

/// Takes candidates one by one, and keeps the best.
class Contest {
 public:
  Contest(const Scenario& scenario, const Collective& collective)
      : scenario_(&scenario), collective_(collective), places_(scenario.model == Model::analytic ? 1 : 3) {}

  /// `enter` throws InputError for a candidate that cannot run here.
  template <class Enter>
  void consider(const Candidate& candidate, Enter enter) {
    try {
      enter();
    } catch (const NotApplicable& error) {
      refuse(NotApplicable("collective.algorithm", candidate.algorithm + " " + error.problem()));
    } catch (const InputError& error) {
      refuse(error);
    }
  }

  void enter(const Candidate& candidate, const Needs& needs, Nanoseconds time = {}) {
    std::vector<Shortlist::Entry>& entries = list_.entries;
    const auto place = std::ranges::upper_bound(entries, time, {}, &Shortlist::Entry::analytic_time);
    entries.insert(place, {candidate, needs, time});
    if (entries.size() > places_) entries.pop_back();
  }

  void rank(const Candidate& candidate) {
    const Schedule& schedule = candidate.schedule;
    CostLimits limits;
    if (!list_.entries.empty()) limits.hops = 4 * ranking_budget;
    if (list_.entries.size() == places_) limits.time = list_.entries.back().analytic_time;
    const double written = schedule.total_runs + (schedule.symmetry.empty() ? schedule.widest_step : 0);
    if (!empty() &&
        (written > ranking_budget || memory_for(*scenario_, collective_, schedule) > memory_limit())) {
      return leave_out(candidate);
    }
    needs_of(*scenario_, collective_, candidate, false);
    const auto outcome =
        cost_within(Transfers(scenario_->machine, collective_, schedule, scenario_->seed), limits);
    if (const auto* cost = std::get_if<ScheduleCost>(&outcome)) {
      enter(candidate, needs_of(*scenario_, collective_, candidate, scenario_->model == Model::flit),
            cost->analytic_time);
    } else if (std::get<GaveUp>(outcome) == GaveUp::too_large) {
      leave_out(candidate);
    }
  }

  bool empty() const { return list_.entries.empty(); }

  /// With no entry, the first refusal stands.
  Shortlist take() {
    if (empty()) std::rethrow_exception(first_refusal_);
    return std::move(list_);
  }

 private:
  template <class Error>
  void refuse(const Error& error) {
    if (!first_refusal_) first_refusal_ = std::make_exception_ptr(error);
  }

  void leave_out(const Candidate& candidate) {
    if (std::ranges::count(list_.too_large, candidate.algorithm) == 0)
      list_.too_large.push_back(candidate.algorithm);
  }

  const Scenario* scenario_;
  Collective collective_;
  std::size_t places_;
  Shortlist list_;
  std::exception_ptr first_refusal_;
};

std::vector<Candidate> quickest_first(std::vector<Candidate> candidates, const Machine& machine) {
  std::ranges::stable_sort(candidates, {}, [&](const Candidate& one) { return work_for(one, machine); });
  return candidates;
}

/// Under faults only a full trace tells whether an algorithm works, so only the first few are found.
std::string remedy(const Scenario& scenario, const Collective& collective) {
  const bool trace = scenario.machine.topology->has_faults();
  std::vector<std::string> usable;
  for (const Candidate& candidate : quickest_first(all_candidates(scenario, collective), scenario.machine)) {
    if (std::ranges::count(usable, candidate.algorithm) > 0) continue;
    if (trace && !usable.empty() && work_for(candidate, scenario.machine) > 1e6) break;
    try {
      needs_of(scenario, collective, candidate, trace);
      usable.push_back(candidate.algorithm);
    } catch (const InputError&) {
      continue;
    }
  }
  std::ranges::sort(usable);
  if (usable.empty()) usable.emplace_back("a schedule of your own, as {name: file, path: ...},");
  return alternatives(usable) + " would work";
}

template <class Fill>
Shortlist hold_contest(const Scenario& scenario, const Collective& collective, Fill fill) {
  try {
    Contest contest(scenario, collective);
    fill(contest, quickest_first(candidates_for(scenario, collective), scenario.machine));
    return contest.take();
  } catch (const NotApplicable& error) {
    throw NotApplicable(error.key(), error.problem() + "; " + remedy(scenario, collective));
  }
}

}  // namespace

std::string Shortlist::remark() const {
  return too_large.empty()
             ? ""
             : fmt::format("too large to rank, and so not tried: {}", fmt::join(too_large, ", "));
}

Shortlist shortlist_for(const Scenario& scenario, const Collective& collective) {
  return hold_contest(scenario, collective, [&](Contest& contest, const std::vector<Candidate>& candidates) {
    if (candidates.size() == 1) return contest.enter(candidates.front(), {});
    for (const Candidate& candidate : candidates)
      contest.consider(candidate, [&] { contest.rank(candidate); });
  });
}

Needs needs_of(const Scenario& scenario, const Collective& collective) {
  Needs needs;
  const auto fill = [&](Contest& contest, const std::vector<Candidate>& candidates) {
    for (const Candidate& candidate : candidates) {
      contest.consider(candidate, [&] {
        if (scenario.model == Model::flit && candidates.size() > 1) return contest.rank(candidate);
        // One that works is enough to go on with; the others only add to the memory.
        const Needs own =
            needs_of(scenario, collective, candidate, must_be_traced(scenario) && contest.empty());
        if (contest.empty() || candidate.schedule.total_runs <= ranking_budget) needs.cover(own);
        contest.enter(candidate, {.simgrid = own.simgrid});
      });
    }
  };
  for (const Shortlist::Entry& entry : hold_contest(scenario, collective, fill).entries)
    needs.cover(entry.needs);
  return needs;
}

}  // namespace torfly
