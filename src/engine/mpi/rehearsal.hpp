// A clock and a network that cost next to nothing, for finding out what a program does rather than when.
#pragma once

#include <functional>
#include <map>
#include <stdexcept>

#include "engine/agenda.hpp"
#include "engine/network.hpp"

namespace torfly {

class PlainClock final : public Simulator {
 public:
  Ticks now() const override { return now_; }
  void call_at(Ticks time, std::function<void()> action) override {
    actions_.emplace(time, std::move(action));
  }
  void run() override {
    while (!actions_.empty()) {
      const auto next = actions_.extract(actions_.begin());
      now_ = next.key();
      next.mapped()();
    }
  }

 private:
  [[noreturn]] static void refuse() { throw std::logic_error("a plain clock has only timers"); }
  void attach(Timed& /*model*/) override { refuse(); }
  void solve(SharingProblem& /*problem*/) override { refuse(); }
  PipeId add_pipe(double /*bytes_a_tick*/, bool /*shared*/) override { refuse(); }
  void on_drained(std::function<void(std::uint64_t)> /*action*/) override { refuse(); }
  void start_flow(std::span<const PipeId> /*pipes*/, double /*bytes*/, std::uint64_t /*tag*/) override {
    refuse();
  }

  Ticks now_ = 0;
  std::multimap<Ticks, std::function<void()>> actions_;
};

/// Every message leaves in a nanosecond, and arrives as it leaves.
class IdealNetwork final : public Network {
 public:
  IdealNetwork(Simulator& simulator, std::function<void(const Transfer&)> observe)
      : simulator_(&simulator), observe_(std::move(observe)), leaving_(simulator, [this](const Leaving& one) {
          listener(one.relayed).left(one.message);
          listener(one.relayed).arrives(one.message, simulator_->now());
        }) {}

  Ticks ticks(Nanoseconds time) const override { return time.value; }
  Nanoseconds time(Ticks ticks) const override { return {ticks}; }
  void transmit(const Transfer& transfer, HostPort /*port*/, MessageTag message) override {
    observe_(transfer);
    leaving_.add(simulator_->now() + 1, {message, false});
  }
  void relay(RouterId /*at*/, Port /*port*/, Bytes /*bytes*/, MessageTag packet) override {
    leaving_.add(simulator_->now() + 1, {packet, true});
  }

 private:
  struct Leaving {
    MessageTag message;
    bool relayed;

    auto operator<=>(const Leaving&) const = default;
  };

  Simulator* simulator_;
  std::function<void(const Transfer&)> observe_;
  Agenda<Leaving> leaving_;
};

}  // namespace torfly
