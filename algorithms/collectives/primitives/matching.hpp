// A bipartite matching that grows one seeker at a time. Those who come first stay matched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace torfly {

class GrowingMatching {
 public:
  /// Matches a new seeker to one of these offers, if moving earlier ones can make room. Seekers count from 0.
  void add(std::vector<std::uint32_t> offers) {
    wishes_.push_back(std::move(offers));
    // Offers from which one search found no way out stay that way until the matching changes.
    if (place(wishes_.size() - 1)) tried_.clear();
  }

  /// The seeker that has each offer that is taken.
  const std::map<std::uint32_t, std::size_t>& taken() const { return taken_; }

 private:
  bool place(std::size_t seeker) {
    for (const std::uint32_t offer : wishes_[seeker]) {
      if (taken_.try_emplace(offer, seeker).second) return true;
    }
    for (const std::uint32_t offer : wishes_[seeker]) {
      if (!tried_.insert(offer).second || !place(taken_[offer])) continue;
      taken_[offer] = seeker;
      return true;
    }
    return false;
  }

  std::vector<std::vector<std::uint32_t>> wishes_;
  std::map<std::uint32_t, std::size_t> taken_;
  std::set<std::uint32_t> tried_;
};

}  // namespace torfly
