// The kernel's large arrays.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

namespace torfly::flit {

/// Asks for huge pages. The kernel reads its records at random, and on a large network would otherwise wait
/// for the page tables as long as for the memory.
template <class Record>
struct HugePages {
  using value_type = Record;

  HugePages() = default;
  template <class Other>
  explicit HugePages(HugePages<Other> /*other*/) {}
  bool operator==(const HugePages&) const = default;

  Record* allocate(std::size_t count) {
    void* memory = ::operator new(count * sizeof(Record), alignment(count));
    if (count * sizeof(Record) >= page) madvise(memory, count * sizeof(Record), MADV_HUGEPAGE);
    return static_cast<Record*>(memory);
  }
  void deallocate(Record* records, std::size_t count) { ::operator delete(records, alignment(count)); }

 private:
  static constexpr std::size_t page = std::size_t{2} << 20U;
  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{count * sizeof(Record) >= page ? page : alignof(Record)};
  }
};

template <class Record>
using Table = std::vector<Record, HugePages<Record>>;

/// A list that grows and shrinks in every cycle. Unlike a vector, it does not clear the places that it adds.
template <class Record>
class Roster {
 public:
  std::size_t size() const { return size_; }
  Record* data() { return records_.data(); }
  Record* begin() { return data(); }
  Record* end() { return data() + size_; }
  const Record* begin() const { return records_.data(); }
  const Record* end() const { return begin() + size_; }
  Record& operator[](std::size_t index) { return records_[index]; }
  const Record& operator[](std::size_t index) const { return records_[index]; }

  /// Places up to this count may be written before they join the list.
  void reserve(std::size_t count) { records_.resize(std::max(count, records_.size())); }
  /// Within what is reserved.
  void resize(std::size_t size) { size_ = size; }

 private:
  Table<Record> records_;
  std::size_t size_ = 0;
};

}  // namespace torfly::flit
