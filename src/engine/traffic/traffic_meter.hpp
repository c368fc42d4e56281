// Takes one job's traffic through its warm-up and its windows.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/traffic/traffic_driver.hpp"
#include "engine/traffic/traffic_run.hpp"

namespace torfly {

/// It does not move the clock, so several can watch one kernel. Its windows depend only on what its own
/// packets meet.
class TrafficMeter {
 public:
  /// All must outlive it.
  TrafficMeter(const Fabric& fabric, Kernel& kernel, const TrafficJob& job);

  TrafficDriver& driver() { return driver_; }
  Windows& windows() { return windows_; }
  /// Gives it a window of that length, unless its settings have one. The warm-up must not be over.
  void measure_for(Cycles length) { length_ = length_.value_or(length); }

  /// The cycle before which it must next `keep_up`; `never` once it has its result.
  Cycles due() const { return due_; }
  /// Throws Deadlock.
  void keep_up() {
    while (due_ <= kernel_->now()) move_on();
  }
  const TrafficResult& result() const { return result_; }

 private:
  enum class Phase : std::uint8_t { warming_up, measuring, draining };

  double time_for_packets(TrafficClass kind) const;
  void move_on();
  void open_window(Cycles length);
  void close_window();
  void judge_window();
  bool has_settled() const;
  void note_unsettled(const TrafficResult& earlier, TrafficResult& later) const;
  ClassResult throughput(TrafficClass kind, const Window& window, Cycles length) const;
  void conclude(ClassResult& result, const Window& window, Cycles begin) const;
  ClassResult::Latency latency_in(const Window& window) const;
  double slowest_source(const Window& window, Cycles length) const;

  const Machine* machine_;
  const TrafficSettings* settings_;
  Kernel* kernel_;
  std::vector<TrafficClass> classes_;
  double hosts_;
  Cycles lone_latency_;
  Cycles patience_;
  /// Automatic windows double in length, this many times at most.
  int most_doublings_;
  /// A window sized for one class may catch a handful of the other, too few for batch means.
  std::uint64_t least_packets_;
  TrafficDriver driver_;
  /// By host: whether it has process traffic.
  std::vector<bool> sends_;
  /// Long enough for the network to fill, and for a few hundred packets of the busier class.
  Cycles base_ = 0;
  std::optional<Cycles> length_;

  Phase phase_ = Phase::warming_up;
  Cycles due_ = 0;
  /// Of the base, in the present window; 0 in a window of the given length.
  int doublings_ = 0;
  Cycles begin_ = 0;
  Windows windows_;
  TrafficResult earlier_;
  TrafficResult result_;
};

}  // namespace torfly
