#include <fmt/format.h>

#include "analysis/routing_waits.hpp"
#include "random_traffic.hpp"
#include "refusal.hpp"
#include "route_oracle.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

Table proof(const std::string& yaml) {
  return run("study: deadlock\n" + yaml);
}

/// The same hops in other classes, drawn for each port, and under any flow control. It may well deadlock.
class Scrambled final : public Routing {
 public:
  Scrambled(std::shared_ptr<const Routing> routes, const Traits& traits, Draw draws)
      : Routing(traits), routes_(std::move(routes)), draws_(draws) {}

  void next_hops(RouterId at, RouterId target, RouteState state, std::vector<Hop>& hops) const override {
    routes_->next_hops(at, target, state, hops);
    for (Hop& hop : hops) {
      const Draw draw = draws_.of(raw(hop.port)).of(hop.vc_class);
      if (hop.vc_class >= traits().vc_classes || draw.of(0).below(4) == 0)
        hop.vc_class = static_cast<VcClass>(draw.below(traits().vc_classes));
    }
  }

 private:
  std::shared_ptr<const Routing> routes_;
  Draw draws_;
};

/// Any routing on any number of VCs up to its own, and sometimes scrambled.
Machine pick_risky_machine(std::string& yaml) {
  yaml = pick_routed_topology() + "host: {ports: 1}\n";
  Machine machine = machine_of(yaml);
  Routing::Traits traits = machine.routing->traits();
  if (machine.routing->legged() == nullptr && pick(0, 2) > 0) {
    traits.vc_classes = static_cast<VcClass>(pick(1, traits.vc_classes + 1U));
    if (traits.selects_hops || pick(0, 3) == 0)
      traits.escape_classes = static_cast<VcClass>(pick(0, traits.vc_classes));
    traits.flow_control = static_cast<FlowControl>(pick(0, 1) == 0 ? pick(0, 3) : 0);
    if (traits.scheme().shares_buffers()) traits.escape_classes = 0;
    machine.routing = std::make_shared<Scrambled>(machine.routing, traits, Draw(Seed{pick(0, 1000)}));
  }
  if (traits.flow_control != FlowControl::credits || pick(0, 3) == 0)
    machine.router.switching = Switching::cut_through;
  machine.router.vcs =
      pick(0, 1) == 0 ? traits.scheme().default_vcs() : pick(1, traits.scheme().default_vcs());
  yaml += fmt::format("{} classes, {} escapes, flow control {}, {} VCs", traits.vc_classes,
                      traits.escape_classes, raw(traits.flow_control), machine.router.vcs.value_or(0));
  return machine;
}

TEST(DeadlockProof, WhatItCallsFreeNeverDeadlocksAndSomeOfTheRestDoes) {
  int free_with_fewer = 0;
  int deadlocks = 0;
  check_property(500, [&] {
    std::string description;
    Machine machine = pick_risky_machine(description);
    SCOPED_TRACE(description);
    const VcScheme scheme = machine.routing->traits().scheme();
    const std::uint32_t vcs = machine.router.vcs.value_or(0);
    const bool free = waits_of_routing(machine).cycle(vcs).empty();
    const Flits longest = pick(2, 8);
    const bool cuts_through = machine.router.switching == Switching::cut_through;
    machine.router.buffer =
        cuts_through ? longest * (scheme.flow_control == FlowControl::bubble ? 2 : 1) : pick(1, 4);
    machine.router.speedup = pick(1, 2);
    const std::uint32_t hosts = machine.topology->host_count();
    const std::vector<TimedPacket> packets =
        random_packets(hosts, 100, longest, 1, Draw(Seed{pick(0, 1000)}));
    const Fabric fabric(machine, scheme, Sharing::process_only, longest);
    Kernel kernel(fabric);
    bool stuck = true;
    try {
      stuck = kernel_arrivals(kernel, hosts, packets).size() < packets.size();
    } catch (const Deadlock&) {
      EXPECT_FALSE(free);
    }
    EXPECT_FALSE(free && stuck);
    free_with_fewer += free && vcs < scheme.classes ? 1 : 0;
    deadlocks += stuck ? 1 : 0;
  });
  EXPECT_GT(free_with_fewer, 10);
  EXPECT_GT(deadlocks, 10);
}

void expect_cycle_of(const Waits& waits, const std::vector<VirtualChannel>& cycle) {
  for (std::size_t i = 0; i < cycle.size(); ++i) {
    const VirtualChannel& next = cycle[(i + 1) % cycle.size()];
    const Waits::Channel held{cycle[i].link, cycle[i].vc};
    EXPECT_TRUE(waits.after.contains(held) && waits.after.at(held).contains({next.link, next.vc}));
  }
}

TEST(DeadlockProof, FindsTheWaitsAndCyclesOfEveryRouteEnumerated) {
  check_property(150, [] {
    const std::string yaml = pick_routed_topology();
    SCOPED_TRACE(yaml);
    const Machine machine = machine_of(yaml);
    if (machine.topology->router_count() > 20) return;
    const ChannelGraph graph = waits_of_routing(machine);
    const Waits exact = waits_by_enumeration(machine);
    const VcScheme& scheme = graph.scheme();
    const std::uint32_t vcs = pick(1, scheme.classes);
    std::uint64_t count = 0;
    Waits folded;
    for (const auto& [held, wanted] : exact.after) {
      count += wanted.size();
      for (const auto& [link, vc_class] : wanted)
        folded.after[{held.first, held.second * vcs / scheme.classes}].insert(
            {link, vc_class * vcs / scheme.classes});
    }
    // A kin takes in a router's traffic to itself, which may never leave it.
    if (machine.topology->hosts_per_router() > 1 && yaml.find("valiant\n") != std::string::npos) return;
    EXPECT_EQ(graph.wait_count(), count);
    if (scheme.escape_classes > 0 && vcs == scheme.classes) return;
    EXPECT_EQ(!graph.cycle(vcs).empty(), folded.has_cycle());
    expect_cycle_of(folded, graph.cycle(vcs));
  });
}

TEST(DeadlockProof, EveryRoutingIsFreeAtItsDefaultOnManyShapes) {
  std::vector<std::string> routings{"{name: romm, order: fixed}", "{name: rlb, order: fixed}",
                                    "{name: ugal-g, via: router}", "{name: par, via: router}"};
  for (const auto& [name, factory] : factories<RoutingFactory>()) routings.push_back(name);
  const Table table = proof(fmt::format(R"(sweep:
  routing: [{}]
  topology:
    - {{name: torus, dims: [9]}}
    - {{name: torus, dims: 8x8}}
    - {{name: torus, dims: 5x2x6}}
    - {{name: torus, dims: 2x7x1, cables: 1}}
    - {{name: torus, dims: 4x2x3x2}}
    - {{name: mesh, dims: 6x5}}
    - {{name: mesh, dims: 3x4x3}}
    - {{name: dragonfly, p: 2, a: 4, h: 2}}
    - {{name: dragonfly, p: 1, a: 6, h: 3, groups: 7, wiring: circulant}}
    - {{name: dragonfly, p: 1, a: 3, h: 4, groups: 3, wiring: relative}}
    - {{name: graph, edges: [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0], [2, 5], [5, 6], [6, 0]]}})",
                                        fmt::join(routings, ", ")));
  std::set<std::string> proved;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (table.cell(row, "status") == "skipped") continue;
    EXPECT_EQ(table.cell(row, "verdict"), "free")
        << table.cell(row, "routing") << " on " << table.cell(row, "topology");
    proved.insert(table.cell(row, "routing"));
  }
  EXPECT_EQ(proved.size(), routings.size());
}

TEST(DeadlockProof, NamesACycleAndTheVcsThatAreNeeded) {
  const Scratch scratch;
  const Table ring =
      scratch.run("study: deadlock\ntopology: {name: torus, dims: [8]}\nsweep: {router.vcs: [1, 2]}");
  EXPECT_EQ(ring.cell(0, "verdict"), "cycle");
  EXPECT_EQ(ring.cell(0, "vcs_needed"), "2");
  EXPECT_TRUE(
      contains(ring.cell(0, "note"), "a cycle of 8 channels, each waiting for the next: 0->1 vc0, 1->2"));
  EXPECT_EQ(scratch.table("out/points/0/deadlock.csv").rows.size(), 8U);
  EXPECT_EQ(ring.cell(1, "verdict"), "free");
  // No packet takes two hops on a ring of three.
  EXPECT_EQ(proof("topology: {name: torus, dims: 3x3}").cell(0, "vcs_needed"), "1");
  // Three VCs fold these classes as BookSim 2 assigns them.
  const Table ugal = proof(
      "topology: {name: dragonfly, p: 2, a: 4, h: 2}\nrouting: {name: ugal-l, via: router}\nrouter: {vcs: "
      "3}");
  EXPECT_EQ(ugal.cell(0, "verdict"), "cycle");
  EXPECT_EQ(ugal.cell(0, "vcs_needed"), "4");
}

/// One way round a ring. The escape channels never follow each other across router 0, but a worm can pass it
/// on an adaptive channel and then want an escape again.
class AdaptiveBridge final : public Routing {
 public:
  AdaptiveBridge() : Routing({.vc_classes = 3, .selects_hops = true, .escape_classes = 2}) {}

  void next_hops(RouterId at, RouterId /*target*/, RouteState state, std::vector<Hop>& hops) const override {
    // The state is 1 for a packet that has crossed on an escape channel, and so stays in the upper class.
    const RouteState upper = state == 1 || at == RouterId{0} ? 1 : 0;
    hops.push_back({Port{0}, upper, upper});
    if (at == RouterId{0}) hops.push_back({Port{0}, 2, 0});
  }
};

TEST(DeadlockProof, FollowsWormsThroughAdaptiveChannels) {
  Machine machine = machine_of("topology: {name: torus, dims: [6]}");
  machine.routing = std::make_shared<AdaptiveBridge>();
  EXPECT_FALSE(waits_of_routing(machine).cycle(3).empty());
  EXPECT_EQ(waits_of_routing(machine).vcs_needed(), std::nullopt);
  // A packet that waits under cut-through holds just one channel.
  machine.router.switching = Switching::cut_through;
  EXPECT_EQ(waits_of_routing(machine).vcs_needed(), 3U);
}

TEST(DeadlockCheck, RefusesTooFewVcsAndAcceptsWhatIsProvedFree) {
  const std::string traffic = "study: traffic\ntraffic: {load: 0.1, cycles: 100}\n";
  const std::string dragonfly = traffic + "topology: {name: dragonfly, p: 2, a: 4, h: 2}\n";
  EXPECT_TRUE(contains(refusal(dragonfly + "router: {flow_control: packet-buffers}"),
                       "can deadlock with any number of virtual channels, by a cycle of"));
  EXPECT_EQ(refusal(traffic + "topology: {name: torus, dims: 3x3}\nrouter: {vcs: 1}"), "accepted");
  const std::string bubble = traffic + "topology: {name: torus, dims: 4x4}\nrouting: bubble\n";
  EXPECT_TRUE(contains(refusal(bubble + "router: {buffer: 15}"), "give at least 16"));
  EXPECT_TRUE(contains(refusal(bubble + "router: {switching: wormhole}"), "use cut-through"));
  EXPECT_TRUE(contains(refusal(bubble + "router: {vcs: 1}"), "needs 2"));
}

TEST(PacketBuffers, DeadlockWhenPlainAndNeverUnderTheSafetyRule) {
  const Table table = run(R"(
study: traffic
topology: {name: dragonfly, p: 2, a: 4, h: 2}
router: {allow_deadlock: true}
traffic: {pattern: all-to-all, load: 1, warmup: 20000, cycles: 1000}
sweep: {router.flow_control: [packet-buffers, safe-buffers], seed: {from: 1, to: 20, step: 1}})");
  ASSERT_EQ(table.rows.size(), 40U);
  for (std::size_t row = 0; row < 40; ++row) {
    EXPECT_EQ(table.cell(row, "status"), row < 20 ? "deadlock" : "saturated");
    EXPECT_EQ(table.cell(row, "vcs"), "2");
    if (row >= 20) {
      EXPECT_GT(value(table, row, "accepted"), 0.1);
    }
  }
}

TEST(PacketBuffers, CarryTheGossipsEvenWhenPlainButNotEverySchedule) {
  const std::string study = R"(
study: collective
model: flit
topology: {name: dragonfly, p: 1, a: 4, h: 2}
host: {packet: 128B}
collective: {op: allgather, size: 1KiB, sync: none}
)";
  const Table table = run(study +
                          "sweep: {router.flow_control: [packet-buffers, safe-buffers], "
                          "collective.algorithm: [gfa2a, rfa2a, a2a]}");
  for (std::size_t row = 0; row < 6; ++row)
    EXPECT_GE(value(table, row, "time_ns"), value(table, row, "bound_ns"));
  EXPECT_THROW(run(study, {"router.flow_control=packet-buffers", "collective.algorithm=direct"}), InputError);
  EXPECT_EQ(run(study, {"router.flow_control=safe-buffers", "collective.algorithm=direct"}).cell(0, "status"),
            "ok");
}

TEST(Deadlock, OneVirtualChannelOnARingNamesItsEightChannels) {
  const Table table = run(R"(
study: traffic
topology: {name: torus, dims: [8]}
router: {vcs: 1, buffer: 2, allow_deadlock: true}
traffic: {pattern: tornado, packet: 16}
sweep: {traffic.load: [1, auto]})");
  for (const std::size_t row : {0, 1}) {
    EXPECT_EQ(table.cell(row, "status"), "deadlock");
    EXPECT_TRUE(contains(table.cell(row, "note"), "a cycle of 8 channels"));
    EXPECT_TRUE(contains(table.cell(row, "note"), "7->0 vc0"));
  }
}

TEST(Deadlock, IsFoundWhileTheRestOfTheNetworkStillMoves) {
  const Scratch scratch;
  scratch.write("m.csv", "0,3,1\n1,4,1\n2,5,1\n3,6,1\n4,0,1\n5,1,1\n6,2,1\n7,8,1\n");
  const Table table = scratch.run(R"(
study: traffic
topology: {name: torus, dims: [2, 7]}
router: {vcs: 1, allow_deadlock: true}
traffic: {pattern: {name: matrix, path: m.csv}, packet: 32, load: 0.5}
sweep: {router.switching: [wormhole, cut-through], router.buffer: [64]})");
  for (const std::size_t row : {0, 1})
    EXPECT_TRUE(contains(table.cell(row, "note"), "a cycle of 7 channels"));
}

class CircularRoutes : public testing::Test {
 protected:
  /// Every rank of a 2x2 mesh sends two hops clockwise in the first step, which one VC cannot take.
  Table gather(const std::vector<std::string>& overrides) const {
    scratch_.write("s.json", R"({"format": "torfly-schedule/1", "op": "gather", "ranks": 4, "steps": [
      [{"from": 0, "to": 3, "route": [0, 1, 3], "pieces": [[0, 1]]}, {"from": 1, "to": 2, "route": [1, 3, 2], "pieces": [[1, 1]]},
       {"from": 3, "to": 0, "route": [3, 2, 0], "pieces": [[3, 1]]}, {"from": 2, "to": 1, "route": [2, 0, 1], "pieces": [[2, 1]]}],
      [{"from": 1, "to": 0, "pieces": [[1, 2]]}]]})");
    return scratch_.run(
        "study: collective\nmodel: flit\ntopology: {name: mesh, dims: 2x2}\n"
        "collective: {op: gather, size: 4KiB, algorithm: {name: file, path: s.json}}",
        overrides);
  }

 private:
  Scratch scratch_;
};

TEST_F(CircularRoutes, GetClassesThatCannotDeadlock) {
  const Table table = gather({});
  EXPECT_EQ(table.cell(0, "status"), "ok");
  EXPECT_EQ(table.cell(0, "vcs"), "2");
}

TEST_F(CircularRoutes, AreRefusedOnTooFewVirtualChannelsAndDeadlockIfAllowedTo) {
  EXPECT_THROW(gather({"router.vcs=1"}), InputError);
  const Table table = gather({"router.vcs=1", "router.allow_deadlock=true"});
  EXPECT_EQ(table.cell(0, "status"), "deadlock");
  EXPECT_TRUE(contains(table.cell(0, "note"), "a cycle of 4 channels"));
  EXPECT_EQ(table.cell(0, "time_ns"), "");
}

}  // namespace
}  // namespace torfly::test
