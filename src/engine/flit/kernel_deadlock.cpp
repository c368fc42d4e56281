// Finding buffers that can never drain.
#include <fmt/format.h>

#include <algorithm>

#include "engine/flit/kernel.hpp"

namespace torfly {
namespace {

std::string describe(std::span<const std::pair<Link, std::uint32_t>> channels) {
  std::vector<std::string> names;
  for (const auto& [link, vc] : channels)
    names.push_back(fmt::format("{}->{} vc{}", raw(link.from), raw(link.to), vc));
  return fmt::format("a cycle of {} channels, each waiting for the next: {}", names.size(),
                     fmt::join(names, ", "));
}

}  // namespace

Deadlock::Deadlock(std::span<const std::pair<Link, std::uint32_t>> channels)
    : std::runtime_error(describe(channels)) {}

namespace flit {

/// The buffers in the head's way, any of which might let it through by draining. None if it has room.
std::vector<VcIndex> Kernel::obstacles_of_head(VcIndex in) const {
  const PacketIndex index = vcs_[in].front;
  std::vector<VcIndex> obstacles;
  const auto add = [&](VcIndex first, std::uint32_t count) {
    for (VcIndex vc = first; vc < first + count; ++vc) obstacles.push_back(vc);
  };
  if (const IndexRange allowed = allowed_vcs(in); allowed.count > 0) {
    add(allowed.first, allowed.count);
    const auto has_room = [&](VcIndex vc) { return eventual_room(vc) >= room_needed(heads_[index].length); };
    if (vcs_[allowed.first].ejects || std::ranges::any_of(obstacles, has_room)) return {};
    return obstacles;
  }
  // Without a record, it has just lost a bid for an open VC.
  if (packets_[index].undecided == none) return {};
  for (const Option& option : undecided_[packets_[index].undecided].options) {
    if (can_ever_take(option)) return {};
    add(option.first, option.count);
  }
  // A buffer that the safety rule keeps empty has nothing to drain.
  std::erase_if(obstacles, [&](VcIndex vc) { return vcs_[vc].front == none; });
  return obstacles;
}

/// For each buffer whose front packet has no room ahead: the buffers that it waits for.
Kernel::Waits Kernel::waits_by_vc() const {
  Waits waits;
  const auto add_head = [&](VcIndex in) {
    if (std::vector<VcIndex> obstacles = obstacles_of_head(in); !obstacles.empty())
      waits[in] = std::move(obstacles);
  };
  std::ranges::for_each(bidders_, add_head);
  for (const std::uint32_t first : asleep_) {
    for (std::uint32_t head = first; head != none; head = undecided_[head].next_asleep)
      add_head(undecided_[head].in);
  }
  // A head is parked only where worms hold all its VCs.
  for (const Worm& worm : worms_) {
    for (VcIndex in = channels_[worm.output].parked; in != none; in = next_parked_[in]) add_head(in);
    if (!worm.ejects && eventual_room(worm.out) < 1) waits[worm.in] = {worm.out};
  }
  return waits;
}

// A buffer is stuck when every VC that its front could move into is too full, and stuck too.
// The largest such set is found by striking out buffers until none is left to strike.
void Kernel::check_for_deadlock() {
  settle_all();
  Waits stuck = waits_by_vc();
  const auto can_move = [&](const Waits::value_type& buffer) {
    return std::ranges::any_of(buffer.second, [&](VcIndex next) { return !stuck.contains(next); });
  };
  while (std::erase_if(stuck, can_move) > 0) {
  }
  if (stuck.empty()) return;

  // As many moves as there are stuck buffers must end inside a cycle.
  VcIndex start = std::ranges::min_element(stuck, {}, &Waits::value_type::first)->first;
  for (std::size_t moves = 0; moves < stuck.size(); ++moves) start = stuck[start].front();
  std::vector<std::pair<Link, std::uint32_t>> cycle;
  for (VcIndex vc = start; cycle.empty() || vc != start; vc = stuck[vc].front())
    cycle.emplace_back(fabric_->link(vc / vcs_per_channel_), vc % vcs_per_channel_);
  throw Deadlock(cycle);
}

}  // namespace flit
}  // namespace torfly
