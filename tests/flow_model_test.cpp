#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "core/child_process.hpp"
#include "core/text.hpp"
#include "engine/executor.hpp"
#include "engine/flow_network.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

struct Flow {
  /// Capacities are named by LinkId, or by -1 - host for a host's receiving ports.
  std::vector<std::int64_t> uses;
  double bytes = 0;
  double latency = 0;
  double rate = 0;
};

/// Raises all rates together, and freezes each flow when it reaches the port's rate or fills something.
void fill_rates(std::vector<Flow*> rising, std::map<std::int64_t, double> spare, double port_rate) {
  for (double level = 0; !rising.empty();) {
    std::map<std::int64_t, double> users;
    for (const Flow* flow : rising) {
      for (const std::int64_t use : flow->uses) ++users[use];
    }
    double rise = port_rate - level;
    for (const auto& [use, count] : users) rise = std::min(rise, spare[use] / count);
    for (const auto& [use, count] : users) spare[use] -= rise * count;
    level += rise;
    std::erase_if(rising, [&](Flow* flow) {
      flow->rate = level;
      return level > port_rate - 1e-9 ||
             std::ranges::any_of(flow->uses, [&](std::int64_t use) { return spare[use] < 1e-9; });
    });
  }
}

/// A host's messages go through its one port in turn, with no start-up.
double last_arrival(std::vector<std::vector<Flow>> by_host, const std::map<std::int64_t, double>& capacities,
                    double port_rate) {
  double now = 0;
  double last = 0;
  while (std::erase_if(by_host, [](const auto& queue) { return queue.empty(); }), !by_host.empty()) {
    std::vector<Flow*> flows;
    for (std::vector<Flow>& queue : by_host) flows.push_back(&queue.front());
    fill_rates(flows, capacities, port_rate);
    double lapse = 1e100;
    for (const Flow* flow : flows) lapse = std::min(lapse, flow->bytes / flow->rate);
    now += lapse;
    for (std::vector<Flow>& queue : by_host) {
      queue.front().bytes -= lapse * queue.front().rate;
      if (queue.front().bytes > 1e-7) continue;
      last = std::max(last, now + queue.front().latency);
      queue.erase(queue.begin());
    }
  }
  return last;
}

double water_filling_time(const Transfers& transfers) {
  const Machine& machine = transfers.machine();
  std::map<std::int64_t, double> capacities;
  std::vector<std::vector<Flow>> by_host(machine.rank_count());
  PathTracer tracer(machine);
  Step storage;
  transfers.for_each(0, storage, [&](const Transfer& transfer) {
    const std::span<const Link> path = tracer.path(transfer);
    Flow flow{.uses = {-1 - std::int64_t{raw(transfer.to)}},
              .bytes = transfer.bytes.value,
              .latency = machine.latency(path).value};
    capacities[flow.uses[0]] = machine.port_bandwidth().value;
    for (const Link& link : path)
      capacities[flow.uses.emplace_back(raw(link.id))] = machine.spec(link.kind).bandwidth.value;
    by_host[raw(transfer.from)].push_back(flow);
  });
  return last_arrival(by_host, capacities, machine.port_bandwidth().value);
}

std::string output_of(const std::function<std::string(Simulator&)>& simulate) {
  load_simgrid();
  const ChildResult result = ChildProcess([&] { return simulate(start_simulator()); }).finish();
  EXPECT_EQ(result.failure.value_or(""), "");
  return result.output;
}

/// Nothing if it misses the deadline.
std::optional<double> simulated_time(const Transfers& transfers, FlowNetwork::Solving solving,
                                     Sync sync = Sync::barrier, std::optional<Nanoseconds> deadline = {}) {
  return parse_number(output_of([&](Simulator& simulator) -> std::string {
    FlowNetwork network(transfers.machine(), simulator, solving);
    try {
      return decimal(execute(transfers, sync, simulator, network, deadline).value_or(Nanoseconds{}).value);
    } catch (const DeadlineMissed&) {
      return "";
    }
  }));
}

/// Its time, which is also what SimGrid finds when it runs every flow by itself.
double confirmed_time(const Transfers& transfers, Sync sync) {
  const double time = simulated_time(transfers, FlowNetwork::Solving::affected_flows, sync).value_or(0);
  EXPECT_NEAR(simulated_time(transfers, FlowNetwork::Solving::all_flows, sync).value_or(-1), time,
              1e-8 * time);
  return time;
}

/// Steps of up to three messages a rank, of fractional sizes, to random ranks. Half of them are short.
Schedule random_steps(std::uint32_t ranks, std::size_t steps) {
  const Draw draws(Seed{pick(0, 1000)});
  const std::uint32_t messages = pick(1, 3 * ranks);
  return {.parts = 997, .steps = steps, .write = [=](std::size_t index, Step& step) {
            for (std::uint32_t i = 0; i < messages; ++i) {
              const Draw draw = draws.of(index).of(i);
              step.send(Rank{draw.of(0).below(ranks)}, Rank{draw.of(1).below(ranks)})
                  .carrying(0, 1 + draw.of(2).below(draw.of(3).below(2) == 0 ? 9 : 997));
            }
          }};
}

TEST(FlowModel, IsPlainMaxMin) {
  check_property(40, [] {
    std::string yaml = pick_topology();
    yaml += "link: {latency: 100ns, global: {bandwidth: " + pick({"5GB/s", "16GB/s", "24GB/s"}) + "}}\n";
    const bool one_port = pick(0, 1) == 0;
    yaml += one_port ? "host: {ports: 1, startup: 0}"
                     : "host: {ports: " + pick({"2", "all"}) + ", startup: 33ns}";
    SCOPED_TRACE(yaml);
    const Machine machine = machine_of(yaml);
    const Schedule schedule = random_steps(machine.rank_count(), 1);
    const Transfers transfers(machine, {Operation::broadcast, machine.rank_count(), {}, Bytes{10000}},
                              schedule, {});
    const double time = confirmed_time(transfers, Sync::barrier);
    if (one_port) {
      EXPECT_NEAR(water_filling_time(transfers), time, 1e-8 * time);
    }
  });
}

TEST(FlowModel, StaysExactAlongChainsOfShortAndLongMessages) {
  check_property(25, [] {
    const std::string yaml = pick_topology() + "host: {ports: " + pick({"1", "2", "all"}) + ", " +
                             pick({"startup: 0", "startup: 33ns",
                                   "regimes: [{startup: 9ns, rate: 3GB/s}, {from: 4KiB, startup: 50ns}]"}) +
                             "}";
    SCOPED_TRACE(yaml);
    const Machine machine = machine_of(yaml);
    const Schedule schedule = random_steps(machine.rank_count(), 8);
    confirmed_time({machine, {Operation::broadcast, machine.rank_count(), {}, Bytes{10000}}, schedule, {}},
                   Sync::none);
  });
}

struct PipeTraffic {
  struct Flow {
    Ticks start = 0;
    std::vector<PipeId> pipes;
    double cap = 0;
    double bytes = 0;
  };
  std::vector<double> capacities;
  std::vector<Flow> flows;
};

/// Few distinct numbers make for ties. Paths run along the pipes with jumps, and may cross one twice.
PipeTraffic random_traffic() {
  const std::uint32_t variety = pick(0, 1) == 0 ? 2 : 100;
  PipeTraffic traffic{.capacities = std::vector<double>(pick(1, 60)),
                      .flows = std::vector<PipeTraffic::Flow>(pick(1, 100))};
  const auto pipes = static_cast<std::uint32_t>(traffic.capacities.size());
  for (double& capacity : traffic.capacities) capacity = pick(1, variety);
  for (PipeTraffic::Flow& flow : traffic.flows) {
    flow = {.start = 100.0 * pick(0, 30),
            .cap = static_cast<double>(pick(1, variety)),
            .bytes = 100.0 * pick(1, variety)};
    std::uint32_t pipe = pick(0, pipes - 1);
    for (std::uint32_t hops = pick(0, 6); hops > 0; --hops) {
      flow.pipes.push_back(PipeId{pipe});
      pipe = pick(0, 3) == 0 ? pick(0, pipes - 1) : (pipe + 1) % pipes;
    }
  }
  return traffic;
}

/// `unit` scales bytes and rates alike, which must change nothing.
std::string ends_by_fair_shares(const PipeTraffic& traffic, double unit, Simulator& simulator) {
  std::vector<std::string> ends(traffic.flows.size());
  FairShares shares(simulator, [&](std::uint32_t flow) { ends[flow] = decimal(simulator.now()); });
  for (const double capacity : traffic.capacities) shares.add_pipe(unit * capacity);
  for (std::uint32_t i = 0; i < traffic.flows.size(); ++i) {
    const PipeTraffic::Flow& flow = traffic.flows[i];
    simulator.call_at(flow.start,
                      [&, i] { shares.start(i, flow.pipes, unit * flow.cap, unit * flow.bytes); });
  }
  simulator.run();
  std::string lines;
  for (const std::string& end : ends) lines += end + "\n";
  return lines;
}

std::vector<Ticks> ends_by_water_filling(const PipeTraffic& traffic) {
  constexpr double unlimited = 1e100;
  std::map<std::int64_t, double> capacities;
  for (const double capacity : traffic.capacities) capacities.emplace(capacities.size(), capacity);
  std::vector<Flow> flows;
  for (const PipeTraffic::Flow& given : traffic.flows) {
    const auto own_cap = std::ssize(capacities);
    capacities[own_cap] = given.cap;
    flows.push_back({.uses = {own_cap}, .bytes = given.bytes});
    for (const PipeId pipe : given.pipes) flows.back().uses.push_back(raw(pipe));
  }
  std::vector<Ticks> ends(flows.size());
  for (Ticks now = 0; now < unlimited;) {
    Ticks next = unlimited;
    std::vector<Flow*> running;
    for (std::size_t i = 0; i < flows.size(); ++i) {
      if (traffic.flows[i].start > now) {
        next = std::min(next, traffic.flows[i].start);
      } else if (flows[i].bytes > 1e-7) {
        running.push_back(&flows[i]);
      } else if (ends[i] == 0) {
        ends[i] = now;
      }
    }
    fill_rates(running, capacities, unlimited);
    for (const Flow* flow : running) next = std::min(next, now + (flow->bytes / flow->rate));
    for (Flow* flow : running) flow->bytes -= (next - now) * flow->rate;
    now = next;
  }
  return ends;
}

TEST(FlowModel, EndsEveryFlowWhenWaterFillingDoes) {
  check_property(100, [] {
    const PipeTraffic traffic = random_traffic();
    const double unit = std::pow(1e9, static_cast<double>(pick(0, 2)) - 1);
    std::istringstream ends(
        output_of([&](Simulator& simulator) { return ends_by_fair_shares(traffic, unit, simulator); }));
    for (const Ticks expected : ends_by_water_filling(traffic)) {
      Ticks end = 0;
      ends >> end;
      ASSERT_NEAR(end, expected, 1e-8 * expected);
    }
  });
}

TEST(FlowModel, GivesUpOnlyOnAScheduleThatMissesItsDeadline) {
  check_property(5, [] {
    const Machine machine = machine_of(pick_topology());
    const Schedule schedule = random_steps(machine.rank_count(), 3);
    const Transfers transfers(machine, {Operation::broadcast, machine.rank_count(), {}, Bytes{10000}},
                              schedule, {});
    const double time = confirmed_time(transfers, Sync::barrier);
    const auto within = [&](double share) {
      return simulated_time(transfers, FlowNetwork::Solving::affected_flows, Sync::barrier,
                            Nanoseconds{share * time});
    };
    EXPECT_EQ(within(1.000001), time);
    EXPECT_EQ(within(0.999999), std::nullopt);
  });
}

}  // namespace
}  // namespace torfly::test
