#include <fmt/format.h>

#include <array>
#include <functional>
#include <numbers>

#include "random_traffic.hpp"
#include "reference_router.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

std::string pick_plain_network() {
  return pick_topology() + "router: {";
}

/// Completes a network that ends inside `router: {`. `global` holds further keys of the global links.
std::string with_random_routers(std::string yaml, Sharing sharing, Flits longest,
                                const std::string& global = "") {
  const std::uint32_t shares = traffic_classes(sharing);
  const VcScheme scheme = machine_of(yaml + "}").routing->traits().scheme();
  const bool cuts_through = pick(0, 3) == 0 || scheme.flow_control != FlowControl::credits;
  const std::uint32_t least_buffer = longest * (scheme.flow_control == FlowControl::bubble ? 2 : 1);
  const std::uint32_t setup = pick(0, 3);
  yaml += fmt::format("vcs: {}", (scheme.default_vcs() * shares) + pick(0, 3 * shares));
  yaml += fmt::format(", buffer: {}", cuts_through ? least_buffer + pick(0, 6) : pick(1, 15));
  yaml += fmt::format(", switching: {}, setup: {}ns, delay: {}ns}}\n",
                      cuts_through ? "cut-through" : "wormhole", setup, setup + pick(0, 2));
  yaml += fmt::format("link: {{latency: {}ns", pick(1, 3));
  yaml += fmt::format(", global: {{latency: {}ns{}}}}}\n", pick(1, 12), global);
  return yaml + fmt::format("host: {{ports: 1, latency: {}ns}}", pick(1, 2));
}

struct RandomRun {
  RandomRun(const std::string& yaml, Sharing sharing, std::uint32_t each, Flits longest, std::size_t most)
      : machine(machine_of(yaml)),
        hosts(machine.topology->host_count()),
        packets(first_of(most, random_packets(hosts, each, longest, pick(1, 300), Draw(Seed{pick(0, 1000)}),
                                              traffic_classes(sharing)))),
        fabric(machine, machine.routing->traits().scheme(), sharing,
               std::ranges::max(packets, {}, [](const TimedPacket& one) {
                 return one.packet.length;
               }).packet.length) {}

  static std::vector<TimedPacket> first_of(std::size_t most, std::vector<TimedPacket> all) {
    all.resize(std::min(most, all.size()));
    return all;
  }

  Machine machine;
  std::uint32_t hosts;
  std::vector<TimedPacket> packets;
  Fabric fabric;
};

/// `pick_network` gives the topology and routing, and may go on inside `router: {`. Returns the cycles
/// skipped.
Cycles compare_with_plain_router(int cases, Sharing sharing,
                                 const std::function<std::string()>& pick_network = pick_plain_network,
                                 bool long_worms = false) {
  Cycles skipped = 0;
  check_property(cases, [&] {
    const Flits longest = long_worms ? pick(100, 400) : pick(1, 9);
    const std::string yaml = with_random_routers(pick_network(), sharing, longest);
    SCOPED_TRACE(yaml);
    const RandomRun run(yaml, sharing, 8, longest, long_worms ? pick(1, 12) : 100000);
    Kernel kernel(run.fabric);
    const auto arrivals = kernel_arrivals(kernel, run.hosts, run.packets);
    EXPECT_EQ(arrivals.size(), run.packets.size());
    EXPECT_TRUE(arrivals == reference_arrivals(run.machine, run.packets, sharing));
    skipped += kernel.skipped_cycles();
  });
  return skipped;
}

std::string pick_sped_up_network() {
  const std::string network = pick_routed_topology();
  const std::uint32_t speedup = pick(1, 4);
  return network + fmt::format("router: {{speedup: {}, credit_delay: {}ns, ", speedup, pick(0, 3));
}

TEST(LongWorms, MatchAPlainRouterCycleForCycle) {
  for (const Sharing sharing : {Sharing::process_only, Sharing::equal, Sharing::process_first}) {
    EXPECT_GT(compare_with_plain_router(30, sharing, pick_plain_network, true), 3000);
    EXPECT_GT(compare_with_plain_router(20, sharing, pick_sped_up_network, true), 2000);
  }
}

TEST(LongWorms, SkippingChangesNoArrivalAndNoCounterOnSlowAndFastLinks) {
  Cycles skipped = 0;
  Cycles all = 0;
  check_property(150, [&] {
    const std::string bandwidth = pick(std::vector<std::string>{"4.7", "5", "8", "12", "16", "21", "40"});
    const std::string network =
        pick(0, 1) == 0 ? pick_sped_up_network() : "topology: {name: dragonfly, p: 2, a: 2, h: 1}\nrouter: {";
    const std::string yaml = with_random_routers(network, Sharing::process_only, 5000,
                                                 fmt::format(", bandwidth: {}GB/s", bandwidth));
    SCOPED_TRACE(yaml);
    const RandomRun run(yaml, Sharing::process_only, 2, 5000, pick(1, 16));
    const bool counts = pick(0, 1) == 0;
    const auto outcome = [&](Kernel& kernel) {
      const Topology& topology = *run.machine.topology;
      if (counts)
        kernel.count_links(topology.radix() > 0 ? std::optional(topology.link(RouterId{0}, Port{0}))
                                                : std::nullopt);
      const auto arrivals = kernel_arrivals(kernel, run.hosts, run.packets);
      std::vector<std::array<double, 3>> links;
      for (const LinkActivity& link : kernel.link_activity())
        links.push_back({link.flits, link.blocked_cycles, link.idle_cycles});
      return std::tuple(arrivals, links, kernel.watched_flows());
    };
    Kernel skipping(run.fabric);
    Kernel stepping(run.fabric, Kernel::Stepping::every_cycle);
    EXPECT_TRUE(outcome(skipping) == outcome(stepping));
    EXPECT_EQ(stepping.skipped_cycles(), 0);
    skipped += skipping.skipped_cycles();
    all += skipping.now();
  });
  EXPECT_GT(skipped, all / 2);
}

TEST(LongWorms, AGibibyteTakesTheTimeOfTheFormula) {
  const Table table = run(R"(
study: collective
topology: {name: torus, dims: [5, 5]}
collective: {op: broadcast, algorithm: knight, size: 1GiB}
sweep: {model: [analytic, flit]})");
  EXPECT_EQ(table.cell(1, "time_ns"), table.cell(0, "time_ns"));
}

TEST(Period, IsTheExactFractionOfASlowLink) {
  const Period period = Period::of(16 / 4.7);
  EXPECT_EQ(std::pair(period.cycles, period.flits), std::pair(160U, 47U));
  EXPECT_NEAR(Period::of(std::numbers::pi).value(), std::numbers::pi, 1e-11);
  FreeFrom link;
  for (int flit = 0; flit < 47000; ++flit) link.carry(0, period);
  EXPECT_EQ(std::pair(link.cycle, link.parts), std::pair(Cycles{160000}, 0U));
}

TEST(Kernel, MatchesAPlainRouterUnderEveryRouting) {
  compare_with_plain_router(120, Sharing::process_only, [] { return pick_routed_topology() + "router: {"; });
}

TEST(Kernel, MatchesAPlainRouterWithSpeedUpAndLateCredits) {
  for (const Sharing sharing : {Sharing::process_only, Sharing::process_first}) {
    compare_with_plain_router(30, sharing, pick_sped_up_network);
  }
}

TEST(Kernel, MatchesAPlainRouterOnSafeBuffers) {
  compare_with_plain_router(10, Sharing::process_only, [] {
    const std::uint32_t a = pick(2, 4);
    return fmt::format(
        "topology: {{name: dragonfly, p: 2, a: {}, h: {}}}\nrouter: {{flow_control: safe-buffers, ", a,
        pick(1, 2));
  });
}

TEST(Kernel, MatchesAPlainRouterCycleForCycle) {
  compare_with_plain_router(60, Sharing::process_only);
}

TEST(Kernel, MatchesAPlainRouterWithTwoEqualClasses) {
  compare_with_plain_router(60, Sharing::equal);
}

TEST(Kernel, MatchesAPlainRouterWithPriority) {
  compare_with_plain_router(60, Sharing::process_first);
}

/// By traffic class: the mean wait of Bernoulli streams that go from these hosts to the last of three in a
/// line.
std::array<double, 2> priority_waits(std::array<HostId, 2> from, std::array<double, 2> loads, Flits length) {
  const Machine machine =
      machine_of("topology: {name: mesh, dims: [3]}\nrouter: {setup: 0}\nhost: {ports: 1}");
  std::vector<TimedPacket> packets;
  for (Cycles cycle = 0; cycle < Cycles{100000} * length; ++cycle) {
    for (const TrafficClass kind : {TrafficClass::process, TrafficClass::io}) {
      if (Draw(Seed{raw(kind)}).of(cycle).fraction() < loads[raw(kind)] / length)
        packets.push_back(
            {cycle, {from[raw(kind)], {}, HostId{2}, length, {}, packets.size(), nullptr, kind}});
    }
  }
  const Fabric fabric(machine, {}, Sharing::process_first);
  Kernel kernel(fabric);
  std::array<double, 2> waits{};
  std::array<double, 2> counts{};
  for (const auto& [tag, at] : kernel_arrivals(kernel, 3, packets)) {
    const auto& [created, packet] = packets[tag];
    const Flits lone = (5 * (2 - raw(packet.from))) + length + 6;
    waits[raw(packet.traffic_class)] += static_cast<double>(at - created - lone);
    ++counts[raw(packet.traffic_class)];
  }
  return {waits[0] / counts[0], waits[1] / counts[1]};
}

TEST(Kernel, PriorityGivesTheWaitsOfADiscretePreemptiveQueue) {
  constexpr double u = 0.3;
  constexpr double v = 0.4;
  for (const Flits length : {1, 4}) {
    // The mean backlog is E[A(A-1)] / (2(1 - E[A])), where A flits arrive in a cycle. Process packets see
    // only their own. An I/O packet waits for all of it, and for the process flits that come before its tail
    // leaves.
    const double process = u * (length - 1) / (2 * (1 - u));
    const double backlog = (((u + v) * (length - 1)) + (2 * u * v)) / (2 * (1 - u - v));
    const double io = ((backlog + length) / (1 - u)) - length;
    // The classes meet at a host's port, or at a router's output.
    for (const HostId io_host : {HostId{0}, HostId{1}}) {
      const auto waits = priority_waits({HostId{0}, io_host}, {u, v}, length);
      EXPECT_NEAR(waits[0], process, 0.04 * process);
      EXPECT_NEAR(waits[1], io, 0.04 * io);
    }
  }
}

TEST(Kernel, CountsBusyAndBlockedCyclesAcrossIdleStretches) {
  // With one place in the buffer, each flit after the first waits out the credit loop of 2·20 + 3 cycles, and
  // the second also waits for the head's set-up at the far router.
  const Machine machine = machine_of(
      "topology: {name: mesh, dims: [2]}\nlink: {latency: 20ns}\nrouter: {vcs: 1, buffer: 1}\nhost: {ports: "
      "1}");
  const Fabric fabric(machine, {});
  Kernel kernel(fabric);
  kernel.count_links();
  const auto arrivals = kernel_arrivals(kernel, 2, {{0, {HostId{0}, {}, HostId{1}, 5}}});
  EXPECT_EQ(arrivals.at(0), 31 + (4 * 43));
  const LinkActivity link = kernel.link_activity().at(0);
  EXPECT_EQ(link.busy_cycles, 5);
  // The next flit needs 4 cycles of each wait to come from the host.
  EXPECT_EQ(link.blocked_cycles, (4 * (43 - 4)) + 2);
}

}  // namespace
}  // namespace torfly::test
