// Speed-up: flits cross the switch faster than a link takes them, and queue for it. Each has its credit
// already, so a queue holds no more than the buffers at the far end.
#include "engine/flit/kernel.hpp"

namespace torfly::flit {

void Kernel::queue_flits(Worms movers) {
  for (const Worm* const worm : movers) {
    const auto entry = static_cast<std::uint32_t>(queued_.acquire());
    queued_[entry] = {worm->out, worm->remaining == 1 && worm->ejects ? worm->packet : none, none};
    OutputQueue& queue = output_queues_[worm->output];
    if (queue.front == none) {
      queue.front = entry;
      draining_.push_back(worm->output);
    } else {
      queued_[queue.back].next = entry;
    }
    queue.back = entry;
  }
}

void Kernel::drain_outputs() {
  active_ = active_ || !draining_.empty();
  std::array<std::uint32_t*, max_lines> flits{};
  for (std::size_t i = 0; i < flit_lines_.size(); ++i) flits[i] = flit_lines_[i].open(draining_.size());
  std::erase_if(draining_, [&](ChannelIndex index) {
    const Channel& channel = channels_[index];
    if (channel.slow && link_is_busy(index)) return false;
    occupy_link(index);
    OutputQueue& queue = output_queues_[index];
    const Queued flit = queued_[queue.front];
    queued_.release(queue.front);
    queue.front = flit.next;
    *flits[channel.flit_line]++ = flit.vc;
    if (vcs_[flit.vc].ejects) ++credits_[flit.vc];
    if (flit.delivers != none) deliver(flit.delivers);
    if (counters_) counters_->carried(index);
    return queue.front == none;
  });
  for (std::size_t i = 1; i < flit_lines_.size(); ++i) flit_lines_[i].close(flits[i], now_);
  count_starved();
}

}  // namespace torfly::flit
