#include "analysis/schedule_cost.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "analysis/step_load.hpp"

namespace torfly {
namespace {

/// The work that a message takes besides its hops.
constexpr std::size_t hops_a_message = 8;

struct LimitReached : std::exception {
  explicit LimitReached(GaveUp why) : reason(why) {}
  GaveUp reason;
};

class Coster {
 public:
  Coster(const Transfers& transfers, const CostLimits& limits)
      : transfers_(&transfers), machine_(&transfers.machine()), tracer_(*machine_), limits_(limits) {}

  ScheduleCost run() {
    const RankGrid* grid = transfers_->torus_symmetry();
    if (grid == nullptr && transfers_->is_one_ranks_share() && std::isfinite(limits_.time.value))
      try_one_rank();
    Step step;
    for (std::size_t index = 0; index < transfers_->step_count(); ++index) {
      transfers_->write(index, step);
      if (step.size() == 0) continue;
      const std::optional<StepLoad::Totals> quick =
          grid != nullptr ? by_symmetry(index, step, *grid) : std::nullopt;
      const StepLoad::Totals totals = quick ? *quick : message_by_message(index, step);
      ++cost_.steps;
      cost_.messages += totals.messages;
      cost_.volume += totals.volume;
      cost_.exclusive = cost_.exclusive && !totals.shares_links;
      cost_.analytic_time += totals.time;
      enforce_limits({});
    }
    return cost_;
  }

 private:
  void enforce_limits(Nanoseconds under_way) const {
    if (cost_.analytic_time + under_way > limits_.time) throw LimitReached(GaveUp::too_slow);
    if (hops_ > limits_.hops) throw LimitReached(GaveUp::too_large);
  }

  /// Rank 0's messages alone often take too long, which saves looking at everyone else's.
  void try_one_rank() {
    Nanoseconds time;
    Step share;
    for (std::size_t index = 0; index < transfers_->step_count(); ++index) {
      transfers_->write(index, share);
      for (std::size_t i = 0; i < share.size(); ++i) {
        const Transfer transfer = transfers_->transfer_of(share[i], transfers_->draw_for(index, i));
        whole().add(transfer, tracer_.path(transfer), tracer_);
      }
      enforce_limits(time += whole().finish().time);
    }
  }

  /// Translates of a message can fare differently when its path is drawn by chance, or when uneven messages
  /// meet. Where they do not meet, the largest translate of each decides. Drawn messages are followed one by
  /// one beside the folded rest, if the order of messages plays no part. Otherwise it gives nothing.
  std::optional<StepLoad::Totals> by_symmetry(std::size_t index, const Step& share, const RankGrid& grid) {
    if (!folded_) folded_ = std::make_unique<StepLoad>(*machine_, &grid);
    const BlockSizes& sizes = transfers_->sizes();
    const bool can_mix =
        transfers_->is_one_ranks_share() && !sizes.has_remainder() && machine_->host.ports.value_or(1) == 1;
    std::vector<std::size_t> drawn;
    for (std::size_t i = 0; i < share.size() && (can_mix || drawn.empty()); ++i) {
      Transfer transfer = transfers_->transfer_of(share[i], {});
      const std::span<const Link> path = tracer_.path(transfer);
      const bool same_path = !transfer.route.empty() ||
                             (tracer_.was_certain() && machine_->routing->traits().translation_invariant);
      if (same_path && (!sizes.has_remainder() || take_largest(share[i], grid, transfer))) {
        folded_->add(transfer, path, tracer_);
      } else {
        drawn.push_back(i);
      }
    }
    if (can_mix && !drawn.empty()) {
      enforce_limits(folded_->at_least());
      whole().unfold(*folded_);
      transfers_->for_each_like(drawn, index, share, [this](const Transfer& transfer) { follow(transfer); });
      return whole().finish();
    }
    const StepLoad::Totals totals = folded_->finish();
    if (!drawn.empty() || (sizes.has_remainder() && (totals.shares_links || totals.shares_ports)))
      return std::nullopt;
    return totals;
  }

  /// Gives the transfer the size that takes longest. An empty translate counts as a flit, and so can be that.
  /// Returns false if the translates fall into different regimes, where a smaller one may take longer.
  bool take_largest(const Message& message, const RankGrid& grid, Transfer& transfer) {
    Bytes smallest = transfer.bytes;
    hops_ += grid.size() / 2;
    const std::vector<BlockSizes::Amount> amounts = transfers_->sizes().of_every_move(message.pieces, grid);
    for (const Rank offset : Each<Rank>{grid.size()}) {
      if (grid.place_in_cell(offset) != 0) continue;
      const BlockSizes::Amount& amount = amounts[raw(offset)];
      transfer.volume = std::max(transfer.volume, amount.volume);
      transfer.bytes = std::max(machine_->on_the_wire(transfer.bytes), machine_->on_the_wire(amount.bytes));
      smallest = std::min(smallest, amount.bytes);
    }
    return machine_->regime(smallest).from == machine_->regime(transfer.bytes).from;
  }

  StepLoad& whole() {
    if (!whole_) whole_ = std::make_unique<StepLoad>(*machine_, nullptr);
    return *whole_;
  }

  StepLoad::Totals message_by_message(std::size_t index, const Step& step) {
    transfers_->for_each_in(index, step, [this](const Transfer& transfer) { follow(transfer); });
    return whole().finish();
  }

  void follow(const Transfer& transfer) {
    const std::span<const Link> path = tracer_.path(transfer);
    if (machine_->topology->has_faults()) require_working(transfer, path);
    cost_.adapts =
        cost_.adapts || (machine_->routing->traits().adaptive() && transfer.route.empty() && !path.empty());
    whole().add(transfer, path, tracer_);
    hops_ += path.size() + hops_a_message;
    enforce_limits(whole().at_least());
  }

  void require_working(const Transfer& transfer, std::span<const Link> path) const {
    for (const Link& link : path) {
      if (machine_->topology->works(link)) continue;
      throw NotApplicable(
          fmt::format("would cross {} from rank {} to rank {}{}", machine_->topology->failed_part(link),
                      raw(transfer.from), raw(transfer.to),
                      transfer.route.empty() ? " (routing: shortest-path goes round it)" : ""));
    }
  }

  const Transfers* transfers_;
  const Machine* machine_;
  PathTracer tracer_;
  CostLimits limits_;
  std::unique_ptr<StepLoad> folded_;
  std::unique_ptr<StepLoad> whole_;
  std::uint64_t hops_ = 0;
  ScheduleCost cost_;
};

}  // namespace

ScheduleCost cost_of(const Transfers& transfers) {
  return Coster(transfers, {}).run();
}

std::variant<ScheduleCost, GaveUp> cost_within(const Transfers& transfers, const CostLimits& limits) {
  try {
    return Coster(transfers, limits).run();
  } catch (const LimitReached& limit) {
    return limit.reason;
  }
}

double cost_memory(const Machine& machine) {
  return StepLoad::memory(machine);
}

std::vector<Bytes> link_bytes(const Transfers& transfers) {
  std::vector<Bytes> bytes(transfers.machine().topology->link_slots());
  for_each_crossing(
      transfers, [&](const Transfer& transfer, const Link& link) { bytes[raw(link.id)] += transfer.bytes; });
  return bytes;
}

}  // namespace torfly
