// Numbered things in the order of their times, which keep changing.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/simgrid/simulator.hpp"

namespace torfly {

/// A binary heap that knows where each item is, so a small change of time costs next to nothing.
class DueTimes {
 public:
  struct Entry {
    Ticks time = 0;
    std::uint32_t item = 0;
  };

  bool empty() const { return heap_.empty(); }
  const Entry& first() const { return heap_.front(); }

  void add(Entry entry) {
    if (entry.item >= places_.size()) places_.resize(entry.item + 1);
    heap_.push_back(entry);
    sift(heap_.size() - 1, entry);
  }
  void change(Entry entry) { sift(places_[entry.item], entry); }
  void remove_first() {
    const Entry last = heap_.back();
    heap_.pop_back();
    if (!heap_.empty()) sift(0, last);
  }

 private:
  void sift(std::size_t place, Entry entry) {
    for (; place > 0 && entry.time < heap_[(place - 1) / 2].time; place = (place - 1) / 2)
      put(place, heap_[(place - 1) / 2]);
    for (std::size_t child = (2 * place) + 1; child < heap_.size(); child = (2 * place) + 1) {
      if (child + 1 < heap_.size() && heap_[child + 1].time < heap_[child].time) ++child;
      if (heap_[child].time >= entry.time) break;
      put(place, heap_[child]);
      place = child;
    }
    put(place, entry);
  }
  void put(std::size_t place, Entry entry) {
    heap_[place] = entry;
    places_[entry.item] = static_cast<std::uint32_t>(place);
  }

  std::vector<Entry> heap_;
  std::vector<std::uint32_t> places_;
};

}  // namespace torfly
