#include "study/finalists.hpp"

#include <stdexcept>
#include <utility>

#include "core/child_process.hpp"
#include "core/text.hpp"
#include "study/checked_schedule.hpp"

namespace torfly {
namespace {

/// Whether a schedule with this analytic time is sure to lose to a measured one. Under barriers the other
/// models add contention to the analytic time, and can undercut it only by rounding or by sharing out several
/// numbered ports more luckily.
bool cannot_beat(const Scenario& scenario, Nanoseconds analytic_time, Nanoseconds measured) {
  const double rounding = scenario.model == Model::flit ? 1.1 : 1;
  const double luck = scenario.machine.host.ports.value_or(1) > 1 ? 2 : 1;
  return sync_of(scenario) == Sync::barrier && !scenario.machine.routing->traits().adaptive() &&
         analytic_time.value >= rounding * luck * measured.value;
}

}  // namespace

Winner race(const Scenario& scenario, const Shortlist& shortlist, const Trial& trial) {
  Winner best{&shortlist.entries.front().candidate};
  if (shortlist.entries.size() == 1) return best;
  std::optional<Nanoseconds> best_time;
  for (const Shortlist::Entry& entry : shortlist.entries) {
    if (best_time && cannot_beat(scenario, entry.analytic_time, *best_time)) break;
    const ChildResult child =
        ChildProcess([&] { return encode({trial(entry.candidate, best_time)}); }).finish();
    if (child.failure) throw std::runtime_error(entry.candidate.algorithm + ": " + *child.failure);
    Row row = decode(child.output).at(0);
    // As printed, so that sums in another order do not break a tie.
    const std::optional<double> time = parse_number(row["time_ns"]);
    if (!time || (best_time && *time >= best_time->value)) continue;
    best = {&entry.candidate, std::move(row)};
    best_time = Nanoseconds{*time};
  }
  return best;
}

}  // namespace torfly
