#include "engine/flit/link_counters.hpp"

#include <algorithm>

namespace torfly {

void LinkCounters::begin_cycle(Cycles now) {
  for (const ChannelIndex channel : blocked_) channels_[channel].blocked += now - now_ - 1;
  blocked_.clear();
  now_ = now;
}

void LinkCounters::carried(ChannelIndex channel) {
  Counts& counts = channels_[channel];
  ++counts.flits;
  counts.counted_until.carry(now_, fabric_->period(channel));
}

void LinkCounters::starved(ChannelIndex channel) {
  Counts& counts = channels_[channel];
  if (counts.counted_until.is_after(now_)) return;
  counts.counted_until = {now_ + 1};
  ++counts.blocked;
  blocked_.push_back(channel);
}

void LinkCounters::describe(std::span<const ChannelIndex> channels, Cycles now,
                            std::vector<std::int64_t>& state) const {
  state.push_back(std::ssize(flows_));
  for (const ChannelIndex channel : channels) {
    const FreeFrom counted = channels_[channel].counted_until.since(now);
    state.insert(state.end(), {counted.cycle, counted.parts});
  }
  state.insert(state.end(), blocked_.begin(), blocked_.end());
}

void LinkCounters::postpone(std::span<const ChannelIndex> channels, Cycles cycles) {
  now_ += cycles;
  for (const ChannelIndex channel : channels) channels_[channel].counted_until.cycle += cycles;
}

std::vector<LinkActivity> LinkCounters::by_link(Cycles end) const {
  const Topology& topology = *fabric_->machine().topology;
  std::vector<LinkActivity> links(topology.link_slots());
  topology.for_each_link([&](const Link& link) {
    LinkActivity& activity = links[raw(link.id)];
    const IndexRange lanes = fabric_->lanes(link.from, link.port);
    for (ChannelIndex lane = lanes.first; lane < lanes.first + lanes.count; ++lane) {
      const auto flits = static_cast<double>(channels_[lane].flits);
      activity.flits += flits;
      activity.busy_cycles += flits * fabric_->period(lane).value() / lanes.count;
      activity.blocked_cycles += static_cast<double>(channels_[lane].blocked) / lanes.count;
    }
    // A slow link's last flit may run on past the end.
    activity.idle_cycles =
        std::max(0.0, static_cast<double>(end - begin_) - activity.busy_cycles - activity.blocked_cycles);
  });
  return links;
}

}  // namespace torfly
