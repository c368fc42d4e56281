// What each rank holds as a schedule is played through. Every check throws ScheduleError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "torfly/collective.hpp"
#include "torfly/run_set.hpp"

namespace torfly {

class Ledger {
 public:
  virtual ~Ledger() = default;

  /// The step's ranks and piece numbers are known to be in range.
  virtual void play(std::size_t index, const Step& step) = 0;
  virtual void check_outcome() const = 0;
};

/// The blocks that a ledger follows are those that come from, or belong to, these ranks.
struct Followed {
  Collective collective;
  std::uint64_t parts = 1;
  RunSet ranks;
  /// A hint that every block after the first goes wherever the first one's last piece goes.
  bool is_one_block = false;
};

/// For operations that copy pieces.
std::unique_ptr<Ledger> make_copy_ledger(const Followed& followed);
/// For reductions: it tracks whose contributions each value holds.
std::unique_ptr<Ledger> make_reduction_ledger(const Followed& followed);
/// For barriers: it tracks who has heard from whom, and ignores the pieces.
std::unique_ptr<Ledger> make_barrier_ledger(const Collective& collective);

// These two are far quicker, but only their acceptance counts. When they object, one of the above decides.

/// For an alltoall: it knows only where each piece went last.
std::unique_ptr<Ledger> make_move_ledger(const Followed& followed);
/// For reductions: it adds up a random 62-bit number for each rank. It objects if `is_one_block` is not so.
std::unique_ptr<Ledger> make_checksum_ledger(const Followed& followed);

/// Such as "piece 14 (block 3)".
std::string piece_name(std::uint64_t piece, std::uint64_t parts);

}  // namespace torfly
