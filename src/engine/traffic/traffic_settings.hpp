// What a run of synthetic traffic offers, and how it is measured.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/flit/fabric.hpp"
#include "torfly/pattern.hpp"

namespace torfly {

struct IoSettings {
  /// The study's machine with further ranks, one on each host of a live I/O node.
  Machine machine;
  /// From the study's ranks to those further ones.
  Pattern requests;
  std::uint32_t live_nodes = 0;
  Flits request = 1;
  Flits reply = 1;
  Cycles service = 0;
  Sharing sharing = Sharing::equal;
};

struct TrafficSettings {
  double& load(TrafficClass traffic_class) { return loads[raw(traffic_class)]; }
  double load(TrafficClass traffic_class) const { return loads[raw(traffic_class)]; }
  /// Of a packet, or of a request and its reply.
  Flits flits(TrafficClass traffic_class) const {
    return io && traffic_class == TrafficClass::io ? io->request + io->reply : packet;
  }
  Flits longest_packet() const { return io ? std::max({packet, io->request, io->reply}) : packet; }
  Sharing sharing() const { return io ? io->sharing : Sharing::process_only; }
  std::vector<TrafficClass> loaded_classes() const {
    std::vector classes{TrafficClass::process, TrafficClass::io};
    std::erase_if(classes, [&](TrafficClass traffic_class) { return load(traffic_class) == 0; });
    return classes;
  }

  /// By traffic class: flits a cycle and host with ranks.
  std::array<double, 2> loads{};
  Flits packet = 1;
  std::optional<IoSettings> io;
  /// Empty to go on until the estimate settles.
  std::optional<Cycles> warmup;
  std::optional<Cycles> cycles;
  Seed seed{};
  bool count_links = false;
  /// With `count_links`: a link whose flows are told apart.
  std::optional<Link> watched;
  /// With no `cycles`, stop as soon as it is clear whether the network keeps up.
  bool verdict_only = false;
  /// With no `cycles`, give up on the latency's precision after a quarter of the usual time.
  bool short_windows = false;
};

/// A pattern among some ranks. The machine is in whole cycles.
struct TrafficJob {
  Machine machine;
  Pattern pattern;
  TrafficSettings settings;
};

}  // namespace torfly
