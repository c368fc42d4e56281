// The packets that hosts create, drawn only when they are needed.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "torfly/machine.hpp"
#include "torfly/pattern.hpp"
#include "torfly/random.hpp"

namespace torfly {

/// Each host creates packets by a Bernoulli process. A source queue is just a position in that host's stream,
/// so overload costs no memory.
class PacketStreams {
 public:
  struct Packet {
    /// `never` on a host that sends nothing.
    Cycles created = 0;
    Draw draw;
    HostId to{};
  };
  struct alignas(64) Position {
    void prefetch() const {
      __builtin_prefetch(this);
      __builtin_prefetch(&ahead.back());
    }
    HostId host{};
    /// How many of `ahead` are still to come.
    std::uint32_t left = 0;
    std::uint64_t drawn = 0;
    /// The trial that created the last packet drawn. A cycle has several where hosts create over one packet
    /// in it.
    double trial = -1;
    /// A draw is one long chain of arithmetic, so several at once take little longer than one.
    std::array<Packet, 4> ahead{};
  };

  /// Hosts create packets in proportion to their share of the pattern, at a mean of `packets_a_cycle` over
  /// `senders` hosts.
  PacketStreams(const Machine& machine, const Pattern& pattern, double packets_a_cycle, double senders,
                Draw draws);

  /// The draw that routes the reply to a packet.
  static Draw reply_draw(Draw request);

  Packet next(Position& position) const {
    if (position.left == 0) draw_ahead(position);
    return position.ahead[position.ahead.size() - position.left--];
  }

 private:
  struct Host {
    Draw draws;
    /// 1 / log(the chance that a trial creates nothing).
    double gap_scale = 0;
    double trials_a_cycle = 0;
    std::size_t first_choice = 0;
    std::size_t end_choice = 0;
  };
  struct Choice {
    /// The host's amount up to and including this one.
    double cumulative;
    Rank first;
    std::uint32_t count;
  };

  void draw_ahead(Position& position) const;
  HostId destination(const Host& host, Draw packet) const;

  const Machine* machine_;
  std::vector<Host> hosts_;
  std::vector<Choice> choices_;
};

}  // namespace torfly
