#include "engine/traffic/traffic_meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace torfly {
namespace {

constexpr double tolerated_shortfall = 0.015;
/// The precision of a latency that is reported, and of one that only has to show a steady state.
constexpr double fine = 0.01;
constexpr double rough = 0.05;

bool has_short_windows(const TrafficSettings& settings) {
  return settings.short_windows && !settings.cycles;
}

/// In lone latencies. A backlog has less time to build up in a short run, so a smaller one counts: that with
/// which short and long runs were found to saturate at the same load.
Cycles patience_of(const TrafficSettings& settings) {
  return has_short_windows(settings) ? 75 : 100;
}

/// Whether the later latency is known to that precision, and the earlier one bears it out.
bool agree(const ClassResult& earlier, const ClassResult& later, double precision) {
  if (!earlier.latency || !later.latency) return false;
  const Estimate& before = earlier.latency->cycles;
  const Estimate& after = later.latency->cycles;
  const double allowed = precision * after.mean;
  return after.half_width() <= allowed && std::abs(after.mean - before.mean) <= allowed + before.half_width();
}

Windows unmeasured() {
  return {-1, 1, 0};
}

}  // namespace

TrafficMeter::TrafficMeter(const Fabric& fabric, Kernel& kernel, const TrafficJob& job)
    : machine_(&job.machine),
      settings_(&job.settings),
      kernel_(&kernel),
      classes_(job.settings.loaded_classes()),
      hosts_(job.machine.populated_hosts()),
      lone_latency_(longest_lone_latency(job.machine, job.settings)),
      patience_(patience_of(job.settings) * lone_latency_),
      most_doublings_(has_short_windows(job.settings) ? 4 : 6),
      least_packets_(classes_.size() > 1 ? Window::batch_count : 1),
      driver_(fabric, kernel, job),
      sends_(job.machine.topology->host_count()),
      length_(job.settings.cycles),
      windows_(unmeasured()) {
  for (const Demand& demand : job.pattern.demands) {
    if (demand.each > 0) sends_[raw(job.machine.host_of(demand.source))] = true;
  }
  double for_packets = 1e12;
  for (const TrafficClass kind : classes_) for_packets = std::min(for_packets, time_for_packets(kind));
  base_ = std::max({Cycles{1000}, 10 * lone_latency_, static_cast<Cycles>(for_packets)});
  due_ = settings_->warmup.value_or(base_);
}

double TrafficMeter::time_for_packets(TrafficClass kind) const {
  return 250 * settings_->flits(kind) / settings_->load(kind) / hosts_;
}

void TrafficMeter::move_on() {
  if (phase_ == Phase::warming_up) {
    open_window(length_ && settings_->warmup ? *length_ : base_ << ++doublings_);
    return;
  }
  if (phase_ == Phase::measuring) close_window();
  const auto is_draining = [&](TrafficClass kind) {
    return !result_.of(kind).saturated && !windows_.of(kind).drained() && !windows_.of(kind).overdue();
  };
  if (std::ranges::any_of(classes_, is_draining) && kernel_->now() < windows_.process.end() + patience_) {
    due_ = kernel_->now() + lone_latency_;
  } else {
    judge_window();
  }
}

void TrafficMeter::open_window(Cycles length) {
  phase_ = Phase::measuring;
  begin_ = kernel_->now();
  due_ = begin_ + length;
  windows_ = Windows(begin_, length, patience_);
  if (settings_->count_links) kernel_->count_links(settings_->watched);
}

void TrafficMeter::close_window() {
  phase_ = Phase::draining;
  const Cycles length = kernel_->now() - begin_;
  driver_.count_queued(windows_);
  earlier_ = std::move(result_);
  result_ = {.measured_cycles = length,
             .slowest_source = slowest_source(windows_.process, length),
             .links = kernel_->link_activity(),
             .watched_flows = kernel_->watched_flows()};
  for (const TrafficClass kind : classes_) result_.of(kind) = throughput(kind, windows_.of(kind), length);
}

/// Windows grow ever longer, each the warm-up of the next, until two in a row tell the same story. One of the
/// given length follows, if there is one.
void TrafficMeter::judge_window() {
  for (const TrafficClass kind : classes_) conclude(result_.of(kind), windows_.of(kind), begin_);
  if (result_.saturated()) kernel_->check_for_deadlock();
  result_.simulated_cycles = kernel_->now();
  result_.flit_hops = driver_.flit_hops();
  if (doublings_ > 0) {
    if (doublings_ == 1 || !has_settled()) return open_window(base_ << ++doublings_);
    doublings_ = 0;
    if (length_) return open_window(*length_);
    note_unsettled(earlier_, result_);
  }
  due_ = never;
  windows_ = unmeasured();
}

bool TrafficMeter::has_settled() const {
  const double precision = length_ || settings_->verdict_only ? rough : fine;
  const auto stays_saturated = [&](TrafficClass kind) {
    return earlier_.of(kind).saturated && result_.of(kind).saturated;
  };
  const auto is_known = [&](TrafficClass kind) {
    // No window would be long enough for a negligible load, so it does not prolong the run.
    const bool negligible =
        classes_.size() > 1 && time_for_packets(kind) > static_cast<double>(base_ << most_doublings_);
    return negligible || stays_saturated(kind) || agree(earlier_.of(kind), result_.of(kind), precision);
  };
  const auto is_overdue = [&](TrafficClass kind) { return windows_.of(kind).overdue(); };
  return doublings_ == most_doublings_ || std::ranges::all_of(classes_, is_known) ||
         (settings_->verdict_only && std::ranges::any_of(classes_, stays_saturated)) ||
         (has_short_windows(*settings_) && std::ranges::all_of(classes_, is_overdue));
}

void TrafficMeter::note_unsettled(const TrafficResult& earlier, TrafficResult& later) const {
  for (const TrafficClass kind : classes_) {
    if (later.of(kind).latency && !agree(earlier.of(kind), later.of(kind), rough))
      later.of(kind).note = "the latency has not settled within 5%; set traffic.cycles to measure longer";
  }
}

/// What is known of a class when its window ends.
ClassResult TrafficMeter::throughput(TrafficClass kind, const Window& window, Cycles length) const {
  const double load = settings_->load(kind);
  const Flits flits = settings_->flits(kind);
  const Estimate delivered = window.delivery_rate();
  const double created = static_cast<double>(window.created()) / static_cast<double>(length);
  ClassResult result{.accepted = delivered.mean * flits / hosts_};
  // Judged against what the hosts did create, as well as the nominal load, so that chance plays no part.
  const double offered = std::min(created, load / flits * hosts_);
  result.saturated =
      window.created() >= least_packets_ &&
      offered - delivered.mean > std::max(tolerated_shortfall * offered, 3 * delivered.standard_error);
  if (result.saturated)
    result.note = fmt::format("accepts {}% of what is offered", decimal(100 * result.accepted / load, 3));
  return result;
}

/// Adds what is known once the window's packets have had time to arrive.
void TrafficMeter::conclude(ClassResult& result, const Window& window, Cycles begin) const {
  if (!result.saturated && !window.drained()) {
    result.saturated = true;
    result.note = fmt::format("some packets did not drain within {} cycles", patience_);
  }
  if (result.saturated) {
    if (begin < lone_latency_) {
      result.note +=
          fmt::format(", but the network may still have been filling: give traffic.warmup of at least {}",
                      2 * lone_latency_);
    }
  } else if (window.created() < least_packets_) {
    result.note = fmt::format("{} created in the window; raise traffic.cycles",
                              window.created() == 0 ? "no packet was" : "too few packets were");
  } else {
    result.latency = latency_in(window);
  }
}

/// Wires and routers take what they would of a lone packet, and blocking is the rest.
ClassResult::Latency TrafficMeter::latency_in(const Window& window) const {
  using Totals = Window::Totals;
  const Machine& machine = *machine_;
  const double hops = window.mean(&Totals::hops);
  const double global_hops = window.mean(&Totals::global_hops);
  const Nanoseconds flight = (machine.host.latency * 2) + (machine.local.latency * (hops - global_hops)) +
                             (machine.global.latency * global_hops);
  ClassResult::Latency latency{window.latency(), window.latency_percentile(0.99), hops};
  latency.in_source_queue = window.mean(&Totals::queued);
  latency.on_wires = (flight / machine.cycle()) + window.mean(&Totals::serialisation);
  latency.in_routers = (hops + 1) * (machine.router.delay / machine.cycle());
  const double rest = latency.cycles.mean - latency.in_source_queue - latency.on_wires - latency.in_routers;
  latency.blocked = std::abs(rest) > 1e-12 * latency.cycles.mean ? rest : 0;
  latency.non_minimal = window.mean(&Totals::detours);
  return latency;
}

double TrafficMeter::slowest_source(const Window& window, Cycles length) const {
  std::optional<std::uint64_t> fewest;
  for (const HostId host : Each<HostId>{static_cast<std::uint32_t>(sends_.size())}) {
    if (sends_[raw(host)] && (!fewest || window.delivered_from(host) < *fewest))
      fewest = window.delivered_from(host);
  }
  return static_cast<double>(fewest.value_or(0)) * settings_->packet / static_cast<double>(length);
}

}  // namespace torfly
