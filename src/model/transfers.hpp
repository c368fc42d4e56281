// A schedule's messages as the timing models see them: sizes and paths, without the pieces.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "model/block_sizes.hpp"
#include "model/symmetry.hpp"
#include "torfly/collective.hpp"
#include "torfly/random.hpp"

namespace torfly {

struct Transfer {
  Rank from{};
  Rank to{};
  Bytes bytes;
  /// In units of the collective's size.
  double volume = 0;
  /// Decides the path where the routing allows several.
  Draw draw;
  /// An explicit route, if any. It points into the Step that the transfer was read from.
  std::span<const Port> route;

  void resize(const BlockSizes::Amount& amount) {
    bytes = amount.bytes;
    volume = amount.volume;
  }
};

/// A checked schedule on a machine. It refers to both, and they must outlive it.
class Transfers {
 public:
  Transfers(const Machine& machine, const Collective& collective, const Schedule& schedule, Seed seed);

  const Machine& machine() const { return *machine_; }
  std::size_t step_count() const { return schedule_->steps; }

  /// Writes step `index` into `storage`, and visits each transfer in schedule order.
  template <class Visit>
  void for_each(std::size_t index, Step& storage, Visit visit) const {
    write(index, storage);
    for_each_in(index, storage, visit);
  }

  void write(std::size_t index, Step& storage) const;

  /// The same for a step that is already written.
  template <class Visit>
  void for_each_in(std::size_t index, const Step& step, Visit visit) const {
    const Draw step_draw = draws_.of(index);
    std::uint64_t position = 0;
    if (!translations_) {
      for (; position < step.size(); ++position) visit(transfer_of(step[position], step_draw.of(position)));
      return;
    }
    std::vector<Transfer> share;
    for (std::size_t i = 0; i < step.size(); ++i) share.push_back(transfer_of(step[i], {}));
    const std::vector<std::vector<BlockSizes::Amount>> tables = size_tables(step);
    translations_->for_each_translate(step, [&](std::size_t i, Rank from, Rank to, Rank offset) {
      Transfer& transfer = share[i];
      transfer.from = from;
      transfer.to = to;
      transfer.draw = step_draw.of(position++);
      if (sizes_.has_remainder()) {
        transfer.resize(tables[i].empty() ? sizes_.of_moved(step[i].pieces, translations_->grid(), offset)
                                          : tables[i][raw(offset)]);
      }
      visit(std::as_const(transfer));
    });
  }

  /// The same for just the translates of some messages of one rank's share, where all blocks are equal.
  template <class Visit>
  void for_each_like(std::span<const std::size_t> chosen, std::size_t index, const Step& share,
                     Visit visit) const {
    if (!translations_) return;
    const Draw step_draw = draws_.of(index);
    std::vector<Transfer> own;
    for (const std::size_t i : chosen) own.push_back(transfer_of(share[i], {}));
    for (const Rank rank : Each<Rank>{translations_->grid().size()}) {
      for (std::size_t i = 0; i < chosen.size(); ++i) {
        Transfer transfer = own[i];
        transfer.from = rank;
        transfer.to = translations_->grid().add(own[i].to, rank);
        transfer.draw = step_draw.of((raw(rank) * share.size()) + chosen[i]);
        visit(std::as_const(transfer));
      }
    }
  }

  Transfer transfer_of(const Message& message, Draw draw) const;
  Draw draw_for(std::size_t index, std::size_t position) const { return draws_.of(index).of(position); }
  /// Whether a written step holds just the messages of rank 0, which come first in the whole step too.
  bool is_one_ranks_share() const { return translations_ && translations_->grid().cell().size() == 1; }
  const BlockSizes& sizes() const { return sizes_; }
  /// The schedule's grid, if its translations are also those of an intact torus; otherwise null.
  const RankGrid* torus_symmetry() const;

 private:
  /// By message and offset, for the messages with too many blocks to size one translate at a time.
  std::vector<std::vector<BlockSizes::Amount>> size_tables(const Step& share) const;

  const Machine* machine_;
  const Schedule* schedule_;
  BlockSizes sizes_;
  std::optional<Translations> translations_;
  Draw draws_;
};

/// Finds the links that transfers cross.
class PathTracer {
 public:
  explicit PathTracer(const Machine& machine) : machine_(&machine), chooser_(*machine.routing) {}

  /// Valid until the next call.
  std::span<const Link> path(const Transfer& transfer);
  /// Whether the routing had no choice on the last path.
  bool was_certain() const { return certain_; }
  /// The port by which it leaves an all-port host.
  HostPort exit_port(const Transfer& transfer);
  /// The port by which it enters an all-port host.
  HostPort entry_port(const Transfer& transfer, std::span<const Link> path) const;

 private:
  /// Moves `at` to the end, or to where the routing replans, and returns the state there.
  RouteState follow_leg(RouterId& at, RouterId end, RouteState state, Draw draw);

  const Machine* machine_;
  HopChooser chooser_;
  std::vector<Link> path_;
  bool certain_ = true;
};

}  // namespace torfly
