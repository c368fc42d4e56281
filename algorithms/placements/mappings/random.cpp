#include "../../orders.hpp"
#include "primitives/slots.hpp"
#include "torfly/dragonfly.hpp"
#include "torfly/placement.hpp"

namespace torfly::mappings {
namespace {

/// Which of the things that are shuffled holds a slot.
std::function<std::uint32_t(Slot)> unit_finder(const Machine& machine, const std::string& unit) {
  if (unit == "rank") return [](Slot slot) { return slot; };
  if (unit == "host") return [&machine](Slot slot) { return raw(machine.host_of(Rank{slot})); };
  if (unit == "router") return [&machine](Slot slot) { return raw(machine.router_of(Rank{slot})); };
  const Dragonfly* dragonfly = &require_dragonfly(*machine.topology);
  return [&machine, dragonfly](Slot slot) { return raw(dragonfly->group_of(machine.router_of(Rank{slot}))); };
}

std::vector<HostId> build(const MappingSite& site, const Arguments& arguments) {
  const Machine& machine = site.machine;
  const auto unit_of = unit_finder(machine, arguments.choice("unit"));
  std::vector<Slot> starts;
  for (Slot slot = 0; slot < machine.rank_count(); ++slot) {
    if (slot == 0 || unit_of(slot) != unit_of(slot - 1)) starts.push_back(slot);
  }
  const auto units = static_cast<std::uint32_t>(starts.size());
  starts.push_back(machine.rank_count());
  std::vector<HostId> hosts;
  for (const std::uint32_t unit : shuffled(units, draws_for(DrawPurpose::mapping, site.seed))) {
    for (Slot slot = starts[unit]; slot < starts[unit + 1]; ++slot)
      hosts.push_back(machine.host_of(Rank{slot}));
  }
  return hosts;
}

const Registration<MappingFactory> registration{
    {.name = "random",
     .help = "Ranks fill one unit after another, in an order drawn from the study's seed.",
     .limits = "Groups need a dragonfly",
     .parameters = {{.name = "unit",
                     .type = ParameterType::choice,
                     .help = "What is shuffled; the ranks within it stay consecutive",
                     .fallback = "rank",
                     .words = {"rank", "host", "router", "group"}}}},
    {build}};

}  // namespace
}  // namespace torfly::mappings
