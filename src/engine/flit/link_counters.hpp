// How each link spent its cycles. Kept only when a study saves its links.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/flit/fabric.hpp"

namespace torfly {

struct LinkActivity {
  double flits = 0;
  double busy_cycles = 0;
  /// Cycles in which it carried nothing, while a flit that held one of its VCs waited for a credit.
  double blocked_cycles = 0;
  double idle_cycles = 0;
};

/// Flits by (source, destination).
using HostFlows = std::map<std::pair<HostId, HostId>, double>;

class LinkCounters {
 public:
  /// It also tells apart the flows on the `watched` link.
  LinkCounters(const Fabric& fabric, Cycles begin, std::optional<Link> watched)
      : fabric_(&fabric),
        channels_(fabric.channel_count()),
        begin_(begin),
        watched_(watched ? fabric.lanes(watched->from, watched->port) : IndexRange{}) {}

  /// Starts a cycle. The network stood still since the last one, so what was blocked then stayed blocked.
  void begin_cycle(Cycles now);
  void carried(ChannelIndex channel);
  /// Call it after the cycle's `carried` calls.
  void starved(ChannelIndex channel);

  bool watches(ChannelIndex channel) const { return channel - watched_.first < watched_.count; }
  void crossed(HostId from, HostId to) { ++flows_[{from, to}]; }

  const HostFlows& flows() const { return flows_; }
  /// By LinkId. The cycles of a fast link are the mean over its lanes.
  std::vector<LinkActivity> by_link(Cycles end) const;

  // For skipping whole periods, in which only the `channels` count anything.
  /// Appends all that decides what is counted next.
  void describe(std::span<const ChannelIndex> channels, Cycles now, std::vector<std::int64_t>& state) const;
  template <class Visit>
  void for_each_total(std::span<const ChannelIndex> channels, Visit visit) {
    for (const ChannelIndex channel : channels) {
      visit(channels_[channel].flits);
      visit(channels_[channel].blocked);
    }
    for (auto& [hosts, flits] : flows_) visit(flits);
  }
  void postpone(std::span<const ChannelIndex> channels, Cycles cycles);

 private:
  struct Counts {
    Cycles flits = 0;
    Cycles blocked = 0;
    /// Up to when its time is accounted for.
    FreeFrom counted_until;
  };

  const Fabric* fabric_;
  std::vector<Counts> channels_;
  std::vector<ChannelIndex> blocked_;
  Cycles begin_;
  Cycles now_ = 0;
  IndexRange watched_;
  HostFlows flows_;
};

}  // namespace torfly
