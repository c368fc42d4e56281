#include "engine/traffic/senders.hpp"

#include <algorithm>
#include <utility>

#include "engine/flit/rounding.hpp"

namespace torfly {

Senders::Senders(const Machine& machine, PacketStreams streams, Flits packet)
    : machine_(&machine),
      streams_(std::move(streams)),
      packet_(packet),
      startup_(cycles_in(machine_->host.startup, *machine_)),
      chooser_(*machine_->routing) {
  for (const HostId host : Each<HostId>{machine_->topology->host_count()}) {
    for (const HostPort port : Each<HostPort>{machine_->ports_per_host()}) {
      if (port == HostPort{0} || machine_->all_port()) positions_.push_back({host});
      senders_.push_back({host, port, static_cast<std::uint32_t>(positions_.size() - 1)});
      draw_next(static_cast<std::uint32_t>(senders_.size() - 1), 0);
    }
  }
}

bool Senders::belongs_to(const Sender& sender, const PacketStreams::Packet& packet) const {
  if (!machine_->all_port()) return true;
  return sender.port == machine_->exit_port(sender.host, packet.to, packet.draw, chooser_);
}

void Senders::draw_next(std::uint32_t port, Cycles free) {
  Sender& sender = senders_[port];
  do {
    sender.packet = streams_.next(positions_[sender.stream]);
    sender.owns_packet = sender.packet.created != never && belongs_to(sender, sender.packet);
  } while (!sender.owns_packet && sender.packet.created <= free);
  if (sender.packet.created == never) return;
  wakeups_.add(std::max(free, sender.packet.created) + (sender.owns_packet ? startup_ : 0), port);
}

void Senders::count_queued(Window& window) const {
  for (const Sender& sender : senders_) {
    if (sender.owns_packet) window.note_created(sender.packet.created);
    if (sender.port != HostPort{0} && !machine_->all_port()) continue;
    PacketStreams::Position position = positions_[sender.stream];
    for (auto packet = streams_.next(position); packet.created < window.end();
         packet = streams_.next(position)) {
      if (belongs_to(sender, packet)) window.note_created(packet.created);
    }
  }
}

}  // namespace torfly
