// The hosts' ports, as they work through the packets of one traffic class.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/flit/kernel.hpp"
#include "engine/traffic/calendar.hpp"
#include "engine/traffic/packet_stream.hpp"
#include "engine/traffic/window.hpp"

namespace torfly {

/// Ports are numbered host·ports + port.
class Senders {
 public:
  /// The machine must outlive the senders.
  Senders(const Machine& machine, PacketStreams streams, Flits packet);

  /// The first cycle in which a port has something to do, or `end` if that is sooner.
  Cycles next_before(Cycles end) { return wakeups_.next_before(end); }

  /// Passes `send` the packets that enter the network now, tagged with the cycle of their creation. They
  /// count as created here, unless the window has ended.
  template <class Send>
  void start_due(Cycles now, Window& window, Send send) {
    wakeups_.take(now, [&](std::uint32_t port) {
      Sender& sender = senders_[port];
      if (!sender.owns_packet) {
        draw_next(port, now);
        return;
      }
      sender.owns_packet = false;
      positions_[sender.stream].prefetch();
      if (now < window.end()) window.note_created(sender.packet.created);
      window.note_started(sender.packet.created, now);
      send(Kernel::Injection{sender.host, sender.port, sender.packet.to, packet_, sender.packet.draw,
                             static_cast<std::uint64_t>(sender.packet.created)});
    });
  }

  /// The port is free from cycle `free`. It wakes when its next packet has been created and started up.
  void draw_next(std::uint32_t port, Cycles free);
  /// At the window's end, counts the packets that are still queued.
  void count_queued(Window& window) const;

 private:
  /// Numbered ports draw from their host's one stream. Each port of an all-port host reads a copy of that
  /// stream and passes over what is not its own, so that no packet waits behind another link's.
  struct Sender {
    HostId host{};
    HostPort port{};
    std::uint32_t stream = 0;
    /// Whether `packet` is this port's, and still to be sent.
    bool owns_packet = false;
    PacketStreams::Packet packet;
  };

  bool belongs_to(const Sender& sender, const PacketStreams::Packet& packet) const;

  const Machine* machine_;
  PacketStreams streams_;
  Flits packet_;
  Cycles startup_;
  mutable HopChooser chooser_;
  std::vector<PacketStreams::Position> positions_;
  std::vector<Sender> senders_;
  Calendar wakeups_;
};

}  // namespace torfly
