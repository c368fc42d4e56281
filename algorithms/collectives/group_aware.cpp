#include <algorithm>

#include "primitives/group_gossip.hpp"
#include "torfly/cargo.hpp"

namespace torfly {
namespace {

RunSet set_of(const std::vector<RouterId>& routers) {
  std::vector<PieceRun> runs;
  runs.reserve(routers.size());
  for (const RouterId router : routers) runs.push_back({raw(router), 1});
  return RunSet(runs);
}

/// Among the routers: to the router with the global link, across it, and on to the destination.
struct ThreeHops {
  const Dragonfly* dragonfly;
  Cargo cargo;

  RunSet group_of(RouterId router) const {
    return RunSet::range(raw(dragonfly->member(dragonfly->group_of(router), 0)), dragonfly->group_size());
  }

  /// What the far end keeps, and what it takes across for the near one.
  RunSet served_by(const Link& local) const {
    RunSet destinations = RunSet::of(Rank{raw(local.to)});
    dragonfly->for_each_link_from(local.to, [&](const Link& onward) {
      if (onward.kind == LinkKind::global &&
          carrier(*dragonfly, local.from, dragonfly->group_of(onward.to)).id == onward.id) {
        destinations.add(group_of(onward.to).runs());
      }
    });
    return destinations;
  }

  void operator()(std::size_t index, Step& step) const {
    dragonfly->for_each_link([&](const Link& link) {
      if ((link.kind == LinkKind::global) != (index == 1)) return;
      step.send(Rank{raw(link.from)}, Rank{raw(link.to)}).along(link.port);
      if (index == 0) cargo.between(RunSet::of(Rank{raw(link.from)}), served_by(link), step);
      if (index == 1) cargo.between(set_of(carried_by(*dragonfly, link)), group_of(link.to), step);
      if (index == 2)
        cargo.between(set_of(landing_on(*dragonfly, link.from)), RunSet::of(Rank{raw(link.to)}), step);
      step.drop_if_empty();
    });
  }
};

/// The ranks in the same slot of every router run the routers' schedule among themselves, so that all hosts'
/// ports work. The slots of a router exchange first in an alltoall, and last in an allgather.
struct SlotBySlot {
  Machine machine;
  Collective collective;
  Schedule among_routers;

  std::vector<RunSet> in_slot(std::uint32_t slot) const {
    std::vector<RunSet> ranks;
    for (const RouterId router : Each<RouterId>{machine.topology->router_count()})
      ranks.push_back(RunSet::of(machine.rank_on(router, slot)));
    return ranks;
  }

  static RunSet united(const std::vector<RunSet>& sets) {
    std::vector<PieceRun> runs;
    for (const RunSet& set : sets) runs.insert(runs.end(), set.runs().begin(), set.runs().end());
    return RunSet(runs);
  }

  void write_within_routers(Step& step) const {
    const std::uint32_t slots = machine.ranks_per_router();
    const Cargo cargo(collective, 1);
    std::vector<RunSet> everywhere;
    for (std::uint32_t slot = 0; slot < slots; ++slot) everywhere.push_back(united(in_slot(slot)));
    for (const RouterId router : Each<RouterId>{machine.topology->router_count()}) {
      for (std::uint32_t slot = 0; slot < slots; ++slot) {
        for (std::uint32_t peer = (slot + 1) % slots; peer != slot; peer = (peer + 1) % slots) {
          const Rank sender = machine.rank_on(router, slot);
          cargo.between(collective.op == Operation::alltoall ? RunSet::of(sender) : everywhere[slot],
                        everywhere[peer], step.send(sender, machine.rank_on(router, peer)));
        }
      }
    }
  }

  /// Each router starts with the next one up, so that hosts with one port do not all send to the same place.
  static std::vector<Message> staggered(const Step& share) {
    std::vector<Message> messages;
    for (std::size_t i = 0; i < share.size(); ++i) messages.push_back(share[i]);
    std::ranges::stable_sort(
        messages, {}, [](const Message& one) { return std::pair(one.from, raw(one.to) - raw(one.from)); });
    return messages;
  }

  /// Each slot starts one message later than the last, so that a router's hosts do not all take one link.
  static void turn_for_next_slot(std::vector<Message>& messages) {
    for (auto first = messages.begin(); first != messages.end();) {
      const auto end = std::ranges::upper_bound(first, messages.end(), first->from, {}, &Message::from);
      std::rotate(first, first + 1, end);
      first = end;
    }
  }

  void write_between_routers(std::size_t index, Step& step) const {
    Step share;
    among_routers.write(index, share);
    std::vector<RunSet> whole_routers(machine.topology->router_count());
    for (const Rank rank : Each<Rank>{collective.ranks})
      whole_routers[raw(machine.router_of(rank))].add(RunSet::of(rank).runs());
    std::vector<Message> messages = staggered(share);
    for (std::uint32_t slot = 0; slot < machine.ranks_per_router(); ++slot) {
      const std::vector<RunSet> own = in_slot(slot);
      for (const Message& message : messages) {
        step.send(machine.rank_on(RouterId{raw(message.from)}, slot),
                  machine.rank_on(RouterId{raw(message.to)}, slot))
            .along(message.route);
        Cargo(collective, 1)
            .bundled(message.pieces, collective.op == Operation::alltoall ? whole_routers : own, own, step);
      }
      turn_for_next_slot(messages);
    }
  }

  void operator()(std::size_t index, Step& step) const {
    const std::size_t local = collective.op == Operation::alltoall ? 0 : among_routers.steps;
    index == local ? write_within_routers(step)
                   : write_between_routers(index > local ? index - 1 : index, step);
  }
};

Schedule build(const Machine& machine, const Collective& collective, const Arguments& /*arguments*/) {
  const Dragonfly& dragonfly = require_dragonfly(*machine.topology);
  const std::uint32_t routers = dragonfly.router_count();
  const Schedule among_routers =
      collective.op == Operation::alltoall
          ? Schedule{.steps = 3,
                     .write = ThreeHops{&dragonfly, Cargo({collective.op, routers}, 1)},
                     .total_runs = 1.0 * routers * routers}
          : gossip_in_phases(dragonfly, {share_in_group, cross_to_groups, spread_arrivals},
                             Bundling::together);
  const double slots = machine.ranks_per_router();
  if (slots == 1 || collective.ranks < routers * slots)
    return through_router_leaders(among_routers, machine, collective);
  return {
      .steps = among_routers.steps + 1,
      .write = SlotBySlot{machine, collective, among_routers},
      .widest_step = slots * (dragonfly.link_slots() + collective.ranks),
      .total_runs = (collective.op == Operation::alltoall ? 4.0 : 1.0) * collective.ranks * collective.ranks};
}

const Registration<CollectiveFactory> registration{
    {.name = "group-aware",
     .help = "Three steps of one hop: within groups, over the global links, and within groups again, with "
             "all that takes one link in one message. Each block crosses at most one global link. Where "
             "routers have several ranks, every one of them runs this with its counterparts, and one more "
             "step joins them. With one rank a router, the allgather is `a2a-3`.",
     .source = "Our own",
     .limits = "Dragonflies"},
    {{Operation::allgather, Operation::alltoall}, build}};

}  // namespace
}  // namespace torfly
