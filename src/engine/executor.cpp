#include "engine/executor.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <vector>

#include "engine/agenda.hpp"
#include "engine/host_ports.hpp"

namespace torfly {
namespace {

/// A party moves through the steps as one: all ranks together under barriers, and otherwise each on its own.
/// Only the steps between the slowest and the fastest party are held in memory.
class Executor final : private Network::Listener {
 public:
  Executor(const Performance& performance, Simulator& simulator, const Network& network, HostPorts& ports)
      : transfers_(performance.transfers),
        sync_(performance.sync),
        first_rank_(raw(performance.first_rank)),
        deadline_(performance.deadline ? network.ticks(*performance.deadline)
                                       : std::numeric_limits<Ticks>::infinity()),
        simulator_(&simulator),
        ports_(&ports),
        client_{this, network.ticks(transfers_->machine().host.startup)},
        wakeups_(simulator, [this](Party party) { resume(party); }),
        waiting_in_(sync_ == Sync::barrier ? 1 : transfers_->machine().rank_count(), no_step),
        next_step_(waiting_in_.size()) {
    for (Party party = 0; party < next_step_.size(); ++party) wakeups_.add(0, party);
  }

  std::optional<Ticks> end() const {
    if (first_live_ < transfers_->step_count()) return std::nullopt;
    return last_arrival_;
  }

 private:
  using Party = std::uint32_t;
  static constexpr std::size_t no_step = std::numeric_limits<std::size_t>::max();
  static constexpr std::uint32_t no_transfer = std::numeric_limits<std::uint32_t>::max();

  /// One party's part in one step.
  struct Part {
    std::uint32_t first_send = no_transfer;
    /// Its sends that have not left, and its receives whose time is not yet known.
    std::uint32_t open = 0;
    Ticks last_event = 0;
  };
  struct LiveStep {
    Step storage;
    std::vector<Transfer> transfers;
    /// By transfer: the same party's next.
    std::vector<std::uint32_t> next_send;
    std::vector<Part> parts;
    std::size_t parties_done = 0;
  };

  Party party_of(Rank rank) const { return sync_ == Sync::barrier ? 0 : raw(rank) - first_rank_; }

  LiveStep& live(std::size_t index) {
    while (first_live_ + live_.size() <= index) {
      LiveStep& step = live_.emplace_back();
      transfers_->for_each(first_live_ + live_.size() - 1, step.storage, [&](Transfer transfer) {
        transfer.from = Rank{first_rank_ + raw(transfer.from)};
        transfer.to = Rank{first_rank_ + raw(transfer.to)};
        step.transfers.push_back(transfer);
      });
      step.parts.resize(next_step_.size());
      step.next_send.resize(step.transfers.size());
      for (auto i = static_cast<std::uint32_t>(step.transfers.size()); i-- > 0;) {
        Part& sender = step.parts[party_of(step.transfers[i].from)];
        step.next_send[i] = sender.first_send;
        sender.first_send = i;
        ++sender.open;
        ++step.parts[party_of(step.transfers[i].to)].open;
      }
    }
    return live_[index - first_live_];
  }

  /// The party's earlier steps are over; it starts steps until it has to wait.
  void resume(Party party) {
    while (next_step_[party] < transfers_->step_count()) {
      const std::size_t index = next_step_[party]++;
      LiveStep& step = live(index);
      const Part& part = step.parts[party];
      for (std::uint32_t i = part.first_send; i != no_transfer; i = step.next_send[i]) {
        ports_->post(client_, step.transfers[i], (index << 32U) | i);
      }
      if (part.open > 0) {
        waiting_in_[party] = index;
        return;
      }
      const Ticks end = part.last_event;
      leave(step);
      if (end > simulator_->now()) {
        wakeups_.add(end, party);
        return;
      }
    }
  }

  void leave(LiveStep& step) {
    ++step.parties_done;
    for (; !live_.empty() && live_.front().parties_done == next_step_.size(); ++first_live_)
      live_.pop_front();
  }

  void close_one(MessageTag message, Rank Transfer::*end, Ticks time) {
    const std::size_t index = message >> 32U;
    LiveStep& step = live(index);
    const Party party = party_of(step.transfers[static_cast<std::uint32_t>(message)].*end);
    Part& part = step.parts[party];
    part.last_event = std::max(part.last_event, time);
    if (--part.open > 0 || waiting_in_[party] != index) return;
    waiting_in_[party] = no_step;
    wakeups_.add(part.last_event, party);
    leave(step);
  }

  void left(MessageTag message) override { close_one(message, &Transfer::from, simulator_->now()); }

  void arrives(MessageTag message, Ticks time) override {
    if (time > deadline_) throw DeadlineMissed();
    last_arrival_ = std::max(last_arrival_, time);
    close_one(message, &Transfer::to, time);
  }

  const Transfers* transfers_;
  Sync sync_;
  std::uint32_t first_rank_;
  Ticks deadline_;
  Simulator* simulator_;
  HostPorts* ports_;
  HostPorts::Client client_;
  Agenda<Party> wakeups_;
  /// By party.
  std::vector<std::size_t> waiting_in_;
  std::vector<std::size_t> next_step_;
  std::deque<LiveStep> live_;
  std::size_t first_live_ = 0;
  Ticks last_arrival_ = 0;
};

}  // namespace

std::optional<Nanoseconds> execute(const Transfers& transfers, Sync sync, Simulator& simulator,
                                   Network& network, std::optional<Nanoseconds> deadline) {
  const Performance only{.transfers = &transfers, .sync = sync, .deadline = deadline};
  return execute(transfers.machine(), {&only, 1}, simulator, network).front();
}

std::vector<std::optional<Nanoseconds>> execute(const Machine& machine,
                                                std::span<const Performance> performances,
                                                Simulator& simulator, Network& network) {
  HostPorts ports(machine, simulator, network);
  std::deque<Executor> executors;
  for (const Performance& performance : performances)
    executors.emplace_back(performance, simulator, network, ports);
  simulator.run();
  std::vector<std::optional<Nanoseconds>> times;
  for (const Executor& executor : executors) {
    const std::optional<Ticks> end = executor.end();
    times.push_back(end ? std::optional(network.time(*end)) : std::nullopt);
  }
  return times;
}

}  // namespace torfly
