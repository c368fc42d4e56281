// A queue whose entries all come out a fixed number of cycles after they go in.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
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
  Cycles next_due() const { return batches_[first_batch_].due; }

  /// Where up to `count` entries may be written. It invalidates what `take` returned.
  std::uint32_t* open(std::size_t count) {
    if (tail_ + count > entries_.size()) make_room(count);
    return entries_.data() + tail_;
  }

  /// Sends off the entries written since `open`, and returns whether there were any.
  bool close(const std::uint32_t* end, Cycles now) {
    const auto tail = static_cast<std::size_t>(end - entries_.data());
    if (tail == tail_) return false;
    if (size() == 0 || batches_[end_batch_ - 1].due != now + delay_) {
      if (end_batch_ + 1 == batches_.size()) make_room_for_batches();
      batches_[end_batch_++].due = now + delay_;
    }
    batches_[end_batch_ - 1].end = tail_ = tail;
    return true;
  }

  /// The entries due now. No cycle in which something is due may be passed over.
  std::span<const std::uint32_t> take(Cycles now) {
    if (next_due() != now) return {};
    const std::size_t first = std::exchange(head_, batches_[first_batch_++].end);
    return {entries_.data() + first, entries_.data() + head_};
  }

  /// Appends its contents as seen from `now`.
  void describe(Cycles now, std::vector<std::int64_t>& state) const {
    state.push_back(static_cast<std::int64_t>(size()));
    for (const Batch& batch : std::span(batches_).first(end_batch_).subspan(first_batch_))
      state.insert(state.end(), {batch.due - now, static_cast<std::int64_t>(batch.end - head_)});
    state.insert(state.end(), entries_.data() + head_, entries_.data() + tail_);
  }
  void postpone(Cycles cycles) {
    for (Batch& batch : std::span(batches_).first(end_batch_)) batch.due += cycles;
  }

 private:
  struct Batch {
    Cycles due = never;
    std::size_t end = 0;
  };

  [[gnu::noinline]] void make_room_for_batches() {
    batches_.erase(batches_.begin(), batches_.begin() + static_cast<std::ptrdiff_t>(first_batch_));
    end_batch_ -= std::exchange(first_batch_, 0);
    batches_.resize((2 * end_batch_) + 64);
  }

  [[gnu::noinline]] void make_room(std::size_t count) {
    std::shift_left(entries_.data(), entries_.data() + tail_, static_cast<std::ptrdiff_t>(head_));
    for (Batch& batch : std::span(batches_).first(end_batch_).subspan(first_batch_)) batch.end -= head_;
    tail_ -= head_;
    head_ = 0;
    entries_.resize(std::max(entries_.size(), 2 * (tail_ + count)));
  }

  Cycles delay_;
  std::vector<std::uint32_t> entries_;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  /// At least one unused batch follows the last, and is never due.
  std::vector<Batch> batches_ = std::vector<Batch>(1);
  std::size_t first_batch_ = 0;
  std::size_t end_batch_ = 0;
};

}  // namespace torfly
