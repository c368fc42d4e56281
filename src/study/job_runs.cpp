#include "study/job_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "core/child_process.hpp"
#include "core/text.hpp"
#include "engine/flit_network.hpp"
#include "engine/flow_network.hpp"
#include "study/finalists.hpp"

namespace torfly {
namespace {

using Times = std::vector<std::optional<Nanoseconds>>;

/// SimGrid runs once in a process.
Times in_own_process(const std::function<Times()>& run) {
  const ChildResult child = ChildProcess([&] {
                              std::vector<Row> rows;
                              try {
                                for (const std::optional<Nanoseconds>& time : run())
                                  rows.push_back({{"time", time ? fmt::format("{}", time->value) : "none"}});
                              } catch (const Deadlock& deadlock) {
                                rows.push_back({{"deadlock", deadlock.what()}});
                              }
                              return encode(rows);
                            }).finish();
  if (child.failure) throw std::runtime_error(*child.failure);
  Times times;
  for (const Row& row : decode(child.output)) {
    if (row.contains("deadlock")) throw ReportedDeadlock(row.at("deadlock"));
    const std::optional<double> time = parse_number(row.at("time"));
    times.push_back(time ? std::optional(Nanoseconds{*time}) : std::nullopt);
  }
  return times;
}

bool finished(const Times& times) {
  return std::ranges::all_of(times, [](const auto& time) { return time.has_value(); });
}

Times all_finished(Times times) {
  if (!finished(times)) throw std::logic_error("the simulation stopped with messages undelivered");
  return times;
}

/// By schedule: a number that it has in common with all that it shares links with, directly or through
/// others.
std::vector<std::size_t> groups_by_shared_links(std::span<const Performance> performances) {
  std::vector<std::size_t> groups(performances.size());
  std::iota(groups.begin(), groups.end(), 0);
  if (performances.size() < 2) return groups;
  std::vector<std::size_t> last_user(performances.front().transfers->machine().topology->link_slots(),
                                     groups.size());
  Step storage;
  for (std::size_t i = 0; i < performances.size(); ++i) {
    const Transfers& transfers = *performances[i].transfers;
    PathTracer tracer(transfers.machine());
    const auto join = [&](const Transfer& transfer) {
      for (const Link& link : tracer.path(transfer)) {
        const std::size_t other = std::exchange(last_user[raw(link.id)], i);
        if (other >= i) continue;
        if (const std::size_t joined = groups[other]; joined != i) std::ranges::replace(groups, joined, i);
      }
    };
    for (std::size_t step = 0; step < transfers.step_count(); ++step) transfers.for_each(step, storage, join);
  }
  return groups;
}

class Runs {
 public:
  Runs(const JobMix& mix, Model model) : mix_(&mix) {
    for (const CollectiveJob& job : mix.collectives()) performances_.push_back(job.performance());
    if (model == Model::flit) fabric_.emplace(mix.fabric());
  }

  Interference run() const {
    const std::vector<TrafficJob>& traffic = mix_->traffic();
    if (!fabric_ || traffic.empty()) {
      const Times alone = each_collective_alone(0);
      return {{.times = collectives_together(alone)}, {.times = alone}};
    }
    if (!performances_.empty()) return under_traffic(*fabric_);
    Interference results{{run_traffic(*fabric_, traffic)}};
    for (const TrafficJob& job : traffic)
      results.alone.traffic.push_back(traffic.size() > 1 ? run_alone(*fabric_, job)
                                                         : results.together.traffic.front());
    return results;
  }

 private:
  static TrafficResult run_alone(const Fabric& fabric, const TrafficJob& job) {
    return run_traffic(fabric, {&job, 1}).front();
  }

  /// Some draws are keyed by the cycle, so a job alone starts in the one that it starts in among others.
  Times on_idle_network(std::span<const Performance> performances, Cycles start) const {
    Simulator& simulator = start_simulator();
    if (!fabric_) {
      FlowNetwork network(mix_->machine(), simulator);
      return all_finished(execute(mix_->machine(), performances, simulator, network));
    }
    Kernel kernel(*fabric_);
    kernel.advance_to(start);
    FlitNetwork network(*fabric_, kernel, mix_->plan(), simulator);
    Times times = execute(mix_->machine(), performances, simulator, network);
    if (!finished(times)) kernel.check_for_deadlock();
    return all_finished(std::move(times));
  }

  Times each_collective_alone(Cycles start) const {
    Times times;
    for (const Performance& one : performances_)
      times.push_back(in_own_process([&] { return on_idle_network({&one, 1}, start); }).front());
    return times;
  }

  /// Flows that never meet still shift each other's rounding, which a race between two messages can magnify.
  /// So each group that shares links has a run of its own.
  Times collectives_together(Times times) const {
    const std::vector<std::size_t> groups =
        fabric_ ? std::vector<std::size_t>(times.size()) : groups_by_shared_links(performances_);
    for (std::size_t group = 0; group < groups.size(); ++group) {
      std::vector<Performance> members;
      for (std::size_t i = 0; i < groups.size(); ++i) {
        if (groups[i] == group) members.push_back(performances_[i]);
      }
      if (members.size() < 2) continue;
      const Times found = in_own_process([&] { return on_idle_network(members, 0); });
      for (std::size_t i = 0, member = 0; i < groups.size(); ++i) {
        if (groups[i] == group) times[i] = found[member++];
      }
    }
    return times;
  }

  Cycles longest(const Times& times, Cycles unfinished) const {
    Cycles most = Window::batch_count;
    for (const std::optional<Nanoseconds>& time : times)
      most = std::max(most, time ? cycles_in(*time, mix_->machine()) : unfinished);
    return most;
  }

  /// A collective may be over too soon to show that the traffic around it has no steady state, so the traffic
  /// first runs on its own. That also tells how long it takes to settle.
  Interference under_traffic(const Fabric& fabric) const {
    std::vector<TrafficJob> open_ended = mix_->traffic();
    for (TrafficJob& job : open_ended) {
      job.settings.warmup = job.settings.cycles = std::nullopt;
      job.settings.verdict_only = true;
    }
    const std::vector<TrafficResult> steady = run_traffic(fabric, open_ended);
    std::vector<TrafficJob> jobs = mix_->traffic();
    Cycles start = 0;
    for (std::size_t i = 0; i < jobs.size(); ++i)
      start = std::max(start, jobs[i].settings.warmup.value_or(steady[i].simulated_cycles));
    for (TrafficJob& job : jobs) job.settings.warmup = start;

    Interference results{.alone = {.times = each_collective_alone(start)}};
    results.together = together(fabric, jobs, start, most_slowdown * longest(results.alone.times, 0));
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      jobs[i].settings.cycles = results.together.traffic[i].measured_cycles;
      TrafficResult& alone = results.alone.traffic.emplace_back(run_alone(fabric, jobs[i]));
      if (!steady[i].saturated()) continue;
      carry_saturation(steady[i], results.together.traffic[i]);
      carry_saturation(jobs.size() > 1 ? run_alone(fabric, open_ended[i]) : steady[i], alone);
    }
    return results;
  }

  static void carry_saturation(const TrafficResult& steady, TrafficResult& episode) {
    if (!steady.saturated()) return;
    ClassResult& result = episode.of(TrafficClass::process);
    result = {true, "without any collective, " + steady.of(TrafficClass::process).note, result.accepted};
  }

  /// A window must know its length as it opens, so a copy of this process runs ahead to the collectives' end.
  JobResults together(const Fabric& fabric, std::span<const TrafficJob> jobs, Cycles start,
                      Cycles patience) const {
    Kernel kernel(fabric);
    TrafficMix traffic(fabric, kernel, jobs);
    traffic.run_until(start);
    // It holds the routes of any packets that are given up, and so stays until the traffic has finished.
    std::optional<FlitNetwork> network;
    const auto play = [&] {
      Simulator& simulator = start_simulator();
      network.emplace(fabric, kernel, mix_->plan(), simulator).run_among(traffic, patience);
      Times times = execute(mix_->machine(), performances_, simulator, *network);
      if (!finished(times)) kernel.check_for_deadlock();
      return times;
    };
    traffic.measure_for(longest(in_own_process(play), patience));
    Times times = play();
    return {traffic.finish(), std::move(times)};
  }

  const JobMix* mix_;
  std::vector<Performance> performances_;
  /// Only in the flit model.
  std::optional<Fabric> fabric_;
};

}  // namespace

Candidate fastest_alone(const Scenario& job, const Shortlist& shortlist) {
  const auto trial = [&](const Candidate& candidate, std::optional<Nanoseconds> deadline) -> Row {
    const CollectiveJob alone(job, candidate, {});
    try {
      const Nanoseconds time = job.model == Model::flit ? alone.checked.time_by_flit(nullptr, deadline)
                                                        : alone.checked.time_by_flow(deadline);
      return {{"time_ns", decimal(time.value)}};
    } catch (const Deadlock&) {
      return {{"status", "deadlock"}};
    } catch (const DeadlineMissed&) {
      return {{"status", "late"}};
    }
  };
  return *race(job, shortlist, trial).candidate;
}

Interference run_together_and_alone(const JobMix& mix, Model model) {
  return Runs(mix, model).run();
}

}  // namespace torfly
