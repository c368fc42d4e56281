#include <xbt/log.h>

#include <memory>
#include <simgrid/kernel/Timer.hpp>
#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/simgrid/simulator.hpp"
#include "engine/simgrid/versions.hpp"

namespace torfly {
namespace {

namespace kernel = simgrid::kernel;
namespace s4u = simgrid::s4u;

/// SimGrid asks for a route once, as a flow starts, so two hosts serve for all and each flow has its own
/// path. Routes have no latency, because SimGrid would weight a flow's share by it.
class NextRouteZone final : public kernel::routing::NetZoneImpl {
 public:
  NextRouteZone() : NetZoneImpl("torfly") {}

  std::vector<kernel::resource::StandardLinkImpl*> next_route;

 private:
  void get_local_route(const kernel::routing::NetPoint* /*from*/, const kernel::routing::NetPoint* /*to*/,
                       kernel::routing::Route* route, double* /*latency*/) override {
    route->link_list_ = next_route;
  }
};

class TimedModel final : public kernel::resource::Model {
 public:
  explicit TimedModel(Timed& timed) : Model("torfly"), timed_(&timed) {}

  double next_occurring_event(double now) override {
    const Ticks next = timed_->next_event();
    return next < 0 ? -1 : next - now;
  }
  void update_actions_state(double now, double /*delta*/) override { timed_->advance_to(now); }

 private:
  Timed* timed_;
};

/// SimGrid's max-min solver, in a model that the engine does not run.
class Solver final : private kernel::resource::Model {
 public:
  Solver() : Model("shares") { set_maxmin_system(kernel::lmm::System::build("maxmin", false)); }

  void solve(SharingProblem& problem) {
    // The solver takes caps within its precision for equal, however small they are.
    constexpr double scale = 0x1p30;
    kernel::lmm::System& system = *get_maxmin_system();
    for (std::size_t i = 0; i < problem.capacities.size(); ++i) {
      if (i == constraints_.size()) constraints_.push_back(system.constraint_new(nullptr, 1));
      system.update_constraint_bound(constraints_[i], scale * problem.capacities[i]);
    }
    variables_.clear();
    auto use = problem.uses.begin();
    for (const SharingProblem::Flow& flow : problem.flows) {
      if (flow.uses == 0) continue;
      auto* variable =
          variables_.emplace_back(system.variable_new(&reader_, 1, scale * flow.rate, flow.uses));
      for (const auto end = use + flow.uses; use != end; ++use)
        system.expand(constraints_[*use], variable, 1, false);
    }
    system.solve();
    auto variable = variables_.begin();
    for (SharingProblem::Flow& flow : problem.flows) {
      if (flow.uses == 0) continue;
      reader_.set_variable(*variable);
      flow.rate = reader_.get_rate() / scale;
      system.variable_free(*variable++);
    }
    reader_.set_variable(nullptr);
  }

 private:
  /// Only an action can read a variable's value.
  struct Reader final : kernel::resource::Action {
    explicit Reader(Model* model) : Action(model, 0, false) {}
    void update_remains_lazy(double /*now*/) override {}
  };

  Reader reader_{this};
  std::vector<kernel::lmm::Constraint*> constraints_;
  std::vector<kernel::lmm::Variable*> variables_;
};

class SimGridSimulator final : public Simulator {
 public:
  SimGridSimulator() : engine_("torfly") {
    // The defaults model TCP. Full updates that solve only what changed are the fastest kind for coupled
    // flows.
    for (const char* setting : {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0",
                                "network/optim:Full", "network/maxmin-selective-update:yes"}) {
      s4u::Engine::set_config(setting);
    }
    s4u::Engine::set_config(versions::work_precision, 1e-9);
    s4u::Engine::set_config(versions::time_precision, 1e-3);
    zone_ = new NextRouteZone();  // The engine owns it.
    versions::install(*zone_, engine_);
    sender_ = versions::add_host(*zone_, "sender")->seal();
    receiver_ = versions::add_host(*zone_, "receiver")->seal();
    // Payloads are whole numbers and ours are not, so each flow is one unit whose rate is scaled by its size.
    // The two precisions then end a flow within 1e-12 of its size, so those due together end together.
    versions::scale_rates_by(*zone_, [this] { return 1 / next_bytes_; });
    versions::on_completion([this](const s4u::Activity& activity) { finish(activity); });
    s4u::Engine::on_time_advance_cb([this](double /*delta*/) { finished_.clear(); });
  }

  Ticks now() const override { return s4u::Engine::get_clock(); }

  void call_at(Ticks time, std::function<void()> action) override {
    kernel::timer::Timer::set(time, std::move(action));
  }

  void attach(Timed& model) override { engine_.add_model(std::make_shared<TimedModel>(model)); }

  void solve(SharingProblem& problem) override { solver_.solve(problem); }

  PipeId add_pipe(double bytes_a_tick, bool shared) override {
    s4u::Link* link = versions::add_link(*zone_, std::to_string(pipes_.size()), bytes_a_tick);
    if (!shared) link->set_sharing_policy(s4u::Link::SharingPolicy::FATPIPE);
    pipes_.push_back(link->seal()->get_impl());
    return PipeId{static_cast<std::uint32_t>(pipes_.size() - 1)};
  }

  void on_drained(std::function<void(std::uint64_t)> action) override { drained_ = std::move(action); }

  void start_flow(std::span<const PipeId> pipes, double bytes, std::uint64_t tag) override {
    zone_->next_route.clear();
    for (const PipeId pipe : pipes) zone_->next_route.push_back(pipes_[static_cast<std::size_t>(pipe)]);
    next_bytes_ = bytes;
    s4u::CommPtr comm = s4u::Comm::sendto_async(sender_, receiver_, 1);
    const s4u::Activity* key = comm.get();
    flows_.emplace(key, Flow{std::move(comm), tag});
  }

  void run() override { engine_.run(); }

 private:
  struct Flow {
    s4u::CommPtr comm;
    std::uint64_t tag;
  };

  void finish(const s4u::Activity& activity) {
    auto flow = flows_.extract(&activity);
    // SimGrid goes on using the Comm after this call.
    finished_.push_back(std::move(flow.mapped().comm));
    drained_(flow.mapped().tag);
  }

  s4u::Engine engine_;
  Solver solver_;
  NextRouteZone* zone_ = nullptr;
  s4u::Host* sender_ = nullptr;
  s4u::Host* receiver_ = nullptr;
  std::vector<kernel::resource::StandardLinkImpl*> pipes_;
  double next_bytes_ = 1;
  std::unordered_map<const s4u::Activity*, Flow> flows_;
  std::vector<s4u::CommPtr> finished_;
  std::function<void(std::uint64_t)> drained_;
};

}  // namespace
}  // namespace torfly

/// The simulator lasts as long as its process: taking SimGrid down again would only cost time.
extern "C" torfly::Simulator* torfly_start_simulator() {
  xbt_log_control_set("root.thresh:critical");
  return new torfly::SimGridSimulator();
}
