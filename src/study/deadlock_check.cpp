#include "study/deadlock_check.hpp"

#include <fmt/format.h>

#include "analysis/routing_waits.hpp"

namespace torfly {
namespace {

/// A few seconds. Past it, a routing's own count of classes is taken on trust.
constexpr double proof_budget = 0x1p25;

[[noreturn]] void refuse_vcs(std::uint32_t vcs, const std::string& who, std::uint32_t needed) {
  throw InputError("router.vcs",
                   fmt::format("{} is too few: {} needs {} virtual channels to be free of deadlock. "
                               "Give at least {}, or set router.allow_deadlock: true",
                               vcs, who, needed, needed));
}

[[noreturn]] void refuse_any_vcs(const VcScheme& scheme, const std::string& who,
                                 const std::string& evidence) {
  const bool plain = scheme.flow_control == FlowControl::packet_buffers;
  throw InputError(
      plain ? "router.flow_control" : "routing",
      fmt::format(
          "{} can deadlock with any number of virtual channels{}. {}, or set router.allow_deadlock: true",
          who, evidence, plain ? "Use safe-buffers" : "Use other routes or more VC classes"));
}

/// `vcs` is of one traffic class, of which there are `shares`.
void require_no_cycle(const Machine& machine, const ChannelGraph& waits, std::uint32_t vcs,
                      std::uint32_t shares, const std::string& who) {
  // Of an odd number, process traffic has the larger half.
  const std::uint32_t larger = machine.router.vcs.value_or(vcs * shares) - (vcs * (shares - 1));
  std::vector<VirtualChannel> cycle = waits.cycle(vcs);
  if (cycle.empty() && larger != vcs) cycle = waits.cycle(larger);
  if (cycle.empty()) return;
  if (const auto needed = waits.vcs_needed())
    refuse_vcs(machine.router.vcs.value_or(0), who, *needed * shares);
  refuse_any_vcs(waits.scheme(), who, ", by " + describe_cycle(*machine.topology, cycle));
}

}  // namespace

void require_safe_routing(const Scenario& scenario, Sharing sharing) {
  const Machine& machine = scenario.machine;
  const Routing::Traits& traits = machine.routing->traits();
  const std::string& name = scenario.arguments.component("routing").name;
  if (const auto failed =
          traits.adaptive() && !traits.avoids_faults ? machine.topology->first_failed_link() : std::nullopt) {
    throw NotApplicable(
        "routing",
        fmt::format("{} knows nothing of faults, and could adapt its way onto {}; use routing: shortest-path",
                    name, machine.topology->failed_part(*failed)));
  }
  const VcScheme scheme = traits.scheme();
  const std::uint32_t shares = traffic_classes(sharing);
  const std::uint32_t vcs = machine.router.vcs.value_or(scheme.default_vcs() * shares) / shares;
  if (machine.router.allow_deadlock || (traits.proved && vcs >= scheme.classes)) return;
  const std::string who = name + " on this " + machine.topology->name() + (shares > 1 ? " with I/O" : "");
  if (scenario.findings->safe_with.contains(shares)) return;
  if (work_for_waits(machine) <= proof_budget && memory_for_waits(machine) < 0x1p30) {
    require_no_cycle(machine, waits_of_routing(machine), vcs, shares, who);
    scenario.findings->safe_with.insert(shares);
    return;
  }
  if (vcs < scheme.classes) refuse_vcs(machine.router.vcs.value_or(0), who, scheme.classes * shares);
  if (scheme.flow_control == FlowControl::packet_buffers)
    refuse_any_vcs(scheme, who, ", for all that is known of so large a network");
}

void require_safe_routes(const Machine& machine, const RoutePlan& plan, const std::string& who) {
  const VcScheme& scheme = plan.scheme();
  if (const std::uint32_t needed = 2 * (machine.router.allow_deadlock ? 1 : scheme.classes);
      plan.sharing() != Sharing::process_only && machine.router.vcs.value_or(needed) < needed) {
    throw InputError(
        "router.vcs",
        fmt::format("{} is too few: {} needs {} virtual channels, because a schedule's own routes "
                    "must keep apart from the routing's. Give at least {}, or use an algorithm that "
                    "follows the routing",
                    machine.router.vcs.value_or(0), who, needed, needed));
  }
  if (machine.router.allow_deadlock || !plan.has_own_classes()) return;
  const std::uint32_t vcs = machine.router.vcs.value_or(scheme.default_vcs());
  if (!scheme.shares_buffers()) {
    if (vcs < scheme.classes) refuse_vcs(vcs, who, scheme.classes);
    return;
  }
  ChannelGraph waits(*machine.topology, scheme);
  for (const RoutePlan::Wait& wait : plan.waits())
    waits.add_wait(waits.channel(wait.link, wait.held), wait.port, wait.wanted);
  require_no_cycle(machine, waits, vcs, 1, who);
}

std::string describe_cycle(const Topology& topology, std::span<const VirtualChannel> cycle) {
  std::vector<std::pair<Link, std::uint32_t>> channels;
  for (const VirtualChannel& channel : cycle) channels.emplace_back(topology.link(channel.link), channel.vc);
  return Deadlock(channels).what();
}

}  // namespace torfly
