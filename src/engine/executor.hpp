// Plays a schedule on a network.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "engine/network.hpp"

namespace torfly {

enum class Sync : std::uint8_t {
  /// A step starts when the last one has ended.
  barrier,
  /// A rank starts a step once its sends so far have left and its receives so far have arrived.
  none,
};

/// What the executor holds for each message of a step that is under way.
inline constexpr double executor_bytes_a_message = 200;

/// Ends a simulation as soon as a schedule is known to miss its deadline.
struct DeadlineMissed : std::exception {};

/// When the last message arrives; nothing if the network stops with messages still in it.
std::optional<Nanoseconds> execute(const Transfers& transfers, Sync sync, Simulator& simulator,
                                   Network& network, std::optional<Nanoseconds> deadline = {});

/// One of several schedules on a network.
struct Performance {
  const Transfers* transfers = nullptr;
  Sync sync = Sync::barrier;
  /// The number that its rank 0 has on the network's machine.
  Rank first_rank{};
  std::optional<Nanoseconds> deadline;
};

/// The same for schedules that start together, each on hosts of its own. `machine` has the ranks of all.
std::vector<std::optional<Nanoseconds>> execute(const Machine& machine,
                                                std::span<const Performance> performances,
                                                Simulator& simulator, Network& network);

}  // namespace torfly
