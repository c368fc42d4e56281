// A queue whose entries all come out a fixed number of cycles after they go in.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "torfly/types.hpp"

namespace torfly {

inline constexpr Cycles never = std::numeric_limits<Cycles>::max();

/// Writers ask for room once and then store through a plain pointer, which keeps the kernel's loops free of
/// capacity checks. Memory follows what is in flight, however long the delay.
class DelayLine {
 public:
  explicit DelayLine(Cycles delay) : delay_(delay) {}

  Cycles delay() const { return delay_; }
  std::size_t size() const { return tail_ - head_; }
  Cycles next_due() const { return size() == 0 ? never : batches_[first_batch_].due; }

  /// Where up to `count` entries may be written. It invalidates what `take` returned.
  std::uint32_t* open(std::size_t count) {
    if (tail_ + count > entries_.size()) make_room(count);
    return entries_.data() + tail_;
  }

  /// Sends off the entries written since `open`, and returns whether there were any.
  bool close(const std::uint32_t* end, Cycles now) {
    const auto count = static_cast<std::size_t>(end - entries_.data()) - tail_;
    if (count == 0) return false;
    if (size() == 0 || batches_.back().due != now + delay_) batches_.emplace_back().due = now + delay_;
    batches_.back().count += count;
    tail_ += count;
    return true;
  }

  /// The entries due now. No cycle in which something is due may be passed over.
  std::span<const std::uint32_t> take(Cycles now) {
    if (next_due() != now) return {};
    const std::span<const std::uint32_t> due(entries_.data() + head_, batches_[first_batch_++].count);
    head_ += due.size();
    return due;
  }

  /// Appends its contents as seen from `now`.
  void describe(Cycles now, std::vector<std::int64_t>& state) const {
    state.push_back(static_cast<std::int64_t>(size()));
    for (const Batch& batch : std::span(batches_).subspan(first_batch_))
      state.insert(state.end(), {batch.due - now, static_cast<std::int64_t>(batch.count)});
    state.insert(state.end(), entries_.data() + head_, entries_.data() + tail_);
  }
  void postpone(Cycles cycles) {
    for (Batch& batch : batches_) batch.due += cycles;
  }

 private:
  struct Batch {
    Cycles due;
    std::size_t count;
  };

  void make_room(std::size_t count) {
    std::shift_left(entries_.data(), entries_.data() + tail_, static_cast<std::ptrdiff_t>(head_));
    batches_.erase(batches_.begin(), batches_.begin() + static_cast<std::ptrdiff_t>(first_batch_));
    first_batch_ = 0;
    tail_ -= head_;
    head_ = 0;
    entries_.resize(std::max(entries_.size(), 2 * (tail_ + count)));
  }

  Cycles delay_;
  std::vector<std::uint32_t> entries_;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  std::vector<Batch> batches_;
  std::size_t first_batch_ = 0;
};

}  // namespace torfly
