#include "study/checked_schedule.hpp"

#include <optional>
#include <stdexcept>

#include "analysis/schedule_check.hpp"
#include "engine/flit_network.hpp"
#include "engine/flow_network.hpp"

namespace torfly {
namespace {

Nanoseconds finished(std::optional<Nanoseconds> time) {
  if (!time) throw std::logic_error("the simulation stopped with messages undelivered");
  return *time;
}

}  // namespace

Sync sync_of(const Scenario& scenario) {
  return scenario.arguments.is("collective.sync", "none") ? Sync::none : Sync::barrier;
}

CheckedSchedule::CheckedSchedule(const Scenario& scenario, const Machine& machine,
                                 const Collective& collective, const Schedule& schedule)
    : sync_(sync_of(scenario)), transfers_(machine, collective, schedule, scenario.seed) {
  check_schedule(machine, collective, schedule);
  cost_ = cost_of(transfers_);
}

Nanoseconds CheckedSchedule::time_by_flow(std::optional<Nanoseconds> deadline) const {
  Simulator& simulator = start_simulator();
  FlowNetwork network(transfers_.machine(), simulator);
  return finished(execute(transfers_, sync_, simulator, network, deadline));
}

Nanoseconds CheckedSchedule::time_by_flit(LinkCounts* counts, std::optional<Nanoseconds> deadline) const {
  const RoutePlan plan = route_plan();
  Simulator& simulator = start_simulator();
  const Fabric fabric(transfers_.machine(), plan.scheme(), plan.sharing(), plan.longest_packet());
  Kernel kernel(fabric);
  FlitNetwork network(fabric, kernel, plan, simulator);
  if (counts != nullptr) kernel.count_links(counts->watched);
  const std::optional<Nanoseconds> time = execute(transfers_, sync_, simulator, network, deadline);
  if (!time) kernel.check_for_deadlock();
  if (counts != nullptr) {
    counts->activity = kernel.link_activity();
    counts->flows = kernel.watched_flows();
  }
  return finished(time);
}

}  // namespace torfly
