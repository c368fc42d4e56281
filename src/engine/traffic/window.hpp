// Statistics of one measurement window, with errors by the method of batch means.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/flit/kernel.hpp"

namespace torfly {

struct Estimate {
  double mean = 0;
  double standard_error = 0;

  /// Half the width of the 95% confidence interval.
  double half_width() const;
};

/// The packets created in a window are its measured packets.
class Window {
 public:
  static constexpr std::size_t batch_count = 20;

  /// Over the measured packets.
  struct Totals {
    std::int64_t hops = 0;
    std::int64_t global_hops = 0;
    std::int64_t detours = 0;
    Cycles queued = 0;
    Cycles serialisation = 0;
  };

  /// A measured packet that takes longer than `patience` has not drained.
  Window(Cycles begin, Cycles length, Cycles patience);

  Cycles end() const { return end_; }
  bool contains(Cycles cycle) const { return cycle >= begin_ && cycle < end_; }

  void note_created(Cycles created) { created_ += contains(created) ? 1 : 0; }
  void note_started(Cycles created, Cycles now) { totals_.queued += contains(created) ? now - created : 0; }
  void note_detour(Cycles created) { totals_.detours += contains(created) ? 1 : 0; }
  /// `ejected` is the cycle in which its tail left the last router.
  void note_delivered(Cycles created, Cycles ejected, const Kernel::Delivery& delivery);

  std::uint64_t created() const { return created_; }
  bool drained() const { return measured_ == created_; }
  /// Whether a measured packet was delivered too late.
  bool overdue() const { return overdue_; }

  /// Packets delivered a cycle during the window, whenever they were created.
  Estimate delivery_rate() const;
  /// These need at least one measured packet.
  Estimate latency() const;
  Cycles latency_percentile(double fraction) const;
  /// A measured packet's mean, once all have drained.
  double mean(std::int64_t Totals::*total) const {
    return static_cast<double>(totals_.*total) / static_cast<double>(measured_);
  }
  /// The packets of one host that were delivered during the window.
  std::uint64_t delivered_from(HostId host) const {
    return raw(host) < by_source_.size() ? by_source_[raw(host)] : 0;
  }

 private:
  struct Batch {
    std::uint64_t delivered = 0;
    std::uint64_t measured = 0;
    Cycles latency = 0;
  };

  Batch& batch_at(Cycles cycle) {
    return batches_[static_cast<std::uint32_t>((static_cast<double>(cycle - begin_) + 0.5) *
                                               batches_a_cycle_)];
  }

  Cycles begin_;
  Cycles end_;
  Cycles patience_;
  double batches_a_cycle_;
  std::array<Batch, batch_count> batches_{};
  /// Packets by latency. Where latencies run to millions of cycles, 2^bin_shift_ of them share a bin.
  std::vector<std::uint64_t> histogram_;
  unsigned bin_shift_;
  std::uint64_t created_ = 0;
  std::uint64_t measured_ = 0;
  Totals totals_;
  std::vector<std::uint64_t> by_source_;
  bool overdue_ = false;
};

/// The same span of time for each traffic class.
struct Windows {
  Windows(Cycles begin, Cycles length, Cycles patience) : process(begin, length, patience), io(process) {}

  const Window& of(TrafficClass traffic_class) const {
    return traffic_class == TrafficClass::io ? io : process;
  }

  Window process;
  Window io;
};

}  // namespace torfly
