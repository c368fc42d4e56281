#include "engine/traffic/packet_stream.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/flit/delay_line.hpp"

namespace torfly {
namespace {

// Routing keys its draws by router, so these stay clear of every router's number.
constexpr std::uint64_t gap_item = std::uint64_t{1} << 32U;
constexpr std::uint64_t demand_item = gap_item + 1;
constexpr std::uint64_t rank_item = gap_item + 2;
constexpr std::uint64_t reply_item = gap_item + 3;

}  // namespace

PacketStreams::PacketStreams(const Machine& machine, const Pattern& pattern, double packets_a_cycle,
                             double senders, Draw draws)
    : machine_(&machine), hosts_(machine.topology->host_count()) {
  std::vector<Demand> demands = pattern.demands;
  std::ranges::stable_sort(demands, {}, [&](const Demand& demand) {
    return std::pair(machine.host_of(demand.source), demand.source);
  });
  double total = 0;
  for (const Demand& demand : demands) {
    if (demand.each == 0 || packets_a_cycle == 0) continue;
    Host& host = hosts_[raw(machine.host_of(demand.source))];
    if (host.end_choice == 0) host.first_choice = choices_.size();
    const double before = host.end_choice == 0 ? 0 : choices_.back().cumulative;
    choices_.push_back({before + (demand.each * demand.count), demand.first, demand.count});
    host.end_choice = choices_.size();
    total += demand.each * demand.count;
  }
  for (std::size_t i = 0; i < hosts_.size(); ++i) {
    Host& host = hosts_[i];
    if (host.end_choice == 0) continue;
    const double share = choices_[host.end_choice - 1].cumulative / total * senders;
    const double rate = packets_a_cycle * share;
    host.draws = draws.of(i);
    host.trials_a_cycle = std::max(1.0, std::ceil(rate - 1e-9));
    host.gap_scale = 1 / std::log1p(-std::min(1.0, rate / host.trials_a_cycle));
  }
}

Draw PacketStreams::reply_draw(Draw request) {
  return request.of(reply_item);
}

void PacketStreams::draw_ahead(Position& position) const {
  const Host host = hosts_[raw(position.host)];
  auto& packets = position.ahead;
  position.left = packets.size();
  if (host.trials_a_cycle == 0) return packets.fill({never});
  std::array<double, std::tuple_size_v<decltype(position.ahead)>> failures{};
  for (Packet& packet : packets) packet.draw = host.draws.of(position.drawn++);
  for (std::size_t i = 0; i < packets.size(); ++i) failures[i] = 1 - packets[i].draw.of(gap_item).fraction();
  for (Packet& packet : packets) packet.to = destination(host, packet.draw);
  for (double& count : failures) count = std::log(count);
  for (std::size_t i = 0; i < packets.size(); ++i) {
    // The conversion rounds down, in a fraction of the time that `floor` takes without SSE4.
    position.trial +=
        1 + static_cast<double>(static_cast<std::int64_t>(std::min(0x1p62, failures[i] * host.gap_scale)));
    const double created = host.trials_a_cycle == 1 ? position.trial : position.trial / host.trials_a_cycle;
    packets[i].created = created < 0x1p60 ? static_cast<Cycles>(created) : never;
  }
}

inline HostId PacketStreams::destination(const Host& host, Draw packet) const {
  const Choice* choice = &choices_[host.first_choice];
  if (const Choice* last = &choices_[host.end_choice - 1]; last != choice) {
    const double amount = packet.of(demand_item).fraction() * last->cumulative;
    choice = std::ranges::upper_bound(choice, last, amount, {}, &Choice::cumulative);
  }
  return machine_->host_of(Rank{raw(choice->first) + packet.of(rank_item).below(choice->count)});
}

}  // namespace torfly
