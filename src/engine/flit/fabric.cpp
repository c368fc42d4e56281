#include "engine/flit/fabric.hpp"

#include <algorithm>
#include <cmath>

#include "engine/flit/rounding.hpp"

namespace torfly {
namespace {

Cycles setup_cycles(const Machine& machine) {
  return cycles_in(machine.router.setup, machine) / machine.router.speedup;
}

/// What speed-up takes off the set-up is spent here, so that a lone packet's time stays the same.
Cycles traversal(const Machine& machine) {
  return cycles_in(machine.router.delay, machine) - setup_cycles(machine);
}

Cycles credit_return(const Machine& machine, Cycles latency) {
  return 1 + latency + cycles_in(machine.router.credit_delay, machine);
}

Fabric::Slot link_slot(const Machine& machine, Port port) {
  const Cycles latency = cycles_in(machine.spec(machine.topology->kind(port)).latency, machine);
  return {Fabric::Role::link, port, traversal(machine) + latency, credit_return(machine, latency)};
}

/// The cycle that it takes to leave the host moves to the way out, where that would otherwise take none.
Fabric::Slot host_slot(const Machine& machine, Fabric::Role role, bool of_engine = false) {
  const Cycles latency = of_engine ? 0 : cycles_in(machine.host.latency, machine);
  const Cycles both_ways = 1 + latency + traversal(machine) + latency;
  const Cycles way_out = std::max<Cycles>(1, traversal(machine) + latency);
  return {role,
          {},
          role == Fabric::Role::ejection ? way_out : both_ways - way_out,
          credit_return(machine, latency),
          {},
          of_engine};
}

/// How a link of some speed, in flits a cycle, is made up: all lanes but the last carry a flit a cycle.
struct Bundle {
  explicit Bundle(double speed) : lanes(std::max(1U, static_cast<std::uint32_t>(std::ceil(speed - 1e-9)))) {
    if (const double last_speed = speed - (lanes - 1); last_speed < 1 - 1e-9)
      last_period = Period::of(1 / last_speed);
  }

  std::uint32_t lanes;
  Period last_period;
};

}  // namespace

Flits Fabric::buffer_of(const Machine& machine) {
  const auto loop = [](const Slot& slot) { return slot.flight + slot.credit_return; };
  Cycles longest = std::max<Cycles>(8, loop(host_slot(machine, Role::injection)));
  for (const Port port : Each<Port>{machine.topology->radix()}) {
    longest = std::max(longest, loop(link_slot(machine, port)));
  }
  return machine.router.buffer.value_or(static_cast<Flits>(std::min<Cycles>(longest, Cycles{1} << 30U)));
}

Fabric::Fabric(const Machine& machine, const VcScheme& scheme, Sharing sharing, Flits longest_packet,
               bool has_engines)
    : machine_(machine),
      sharing_(sharing),
      vcs_(machine.router.vcs.value_or(scheme.default_vcs() * traffic_classes(sharing))),
      buffer_(buffer_of(machine)),
      longest_packet_(longest_packet),
      setup_rounds_(cycles_in(machine.router.setup, machine)),
      setup_(setup_cycles(machine)),
      host_ports_(machine.ports_per_host()),
      hosts_per_router_(machine.topology->hosts_per_router()),
      hosts_(machine.topology->host_count()),
      engine_ports_(has_engines ? machine.topology->radix() + hosts_per_router_ : 0) {
  const Topology& topology = *machine.topology;
  for (const Port port : Each<Port>{topology.radix()}) {
    const double speed = machine.spec(topology.kind(port)).bandwidth / machine.port_bandwidth();
    if (speed > 64 || speed < 1e-6) {
      throw InputError("link.global.bandwidth", "in the flit model, use 0.000001 to 64 times link.bandwidth");
    }
    const Bundle bundle(speed);
    lanes_.push_back({stride_, bundle.lanes});
    stride_ += bundle.lanes;
    slots_.insert(slots_.end(), bundle.lanes, link_slot(machine, port));
    slots_.back().period = bundle.last_period;
  }
  const double terminals = (static_cast<double>(topology.hosts_per_router()) * host_ports_) + engine_ports_;
  if (const double own = stride() + (2 * terminals);
      own > 0x1p16 || own * topology.router_count() * vcs_ > 0x1p31) {
    throw InputError("topology",
                     "has over 2^16 channels a router or 2^31 virtual channels, the flit model's limits; "
                     "use fewer routers, ports or VCs, or model: flow");
  }
  first_ejection_ = stride_;
  first_injection_ = first_ejection_ + (hosts_per_router_ * host_ports_);
  stride_ = first_injection_ + (hosts_per_router_ * host_ports_);
  slots_.resize(first_injection_, host_slot(machine, Role::ejection));
  slots_.resize(stride_, host_slot(machine, Role::injection));
  for (const Role role : {Role::ejection, Role::injection}) {
    stride_ += engine_ports_;
    slots_.resize(stride_, host_slot(machine, role, true));
  }

  share_out_vcs(scheme);
  if (topology.has_slow_links()) slow_down_links();
}

void Fabric::share_out_vcs(const VcScheme& scheme) {
  const std::uint32_t for_io = sharing_ == Sharing::process_only ? 0 : vcs_ / 2;
  const IndexRange process{0, vcs_ - for_io};
  const IndexRange io{process.count, for_io};
  schemes_ = {scheme.on(process.count), scheme.on(io.count)};
  class_vcs_.push_back({process, io});
  for (VcClass vc_class = 0; vc_class < scheme.classes; ++vc_class) {
    const IndexRange of_io = scheme.vcs_of(vc_class, io.count);
    class_vcs_.push_back(
        {scheme.vcs_of(vc_class, process.count), IndexRange{io.first + of_io.first, of_io.count}});
  }
}

// A fast link loses lanes. Were each lane slowed instead, a packet could not use the bandwidth that is left.
void Fabric::slow_down_links() {
  periods_.resize(channel_count());
  lanes_in_use_.assign(channel_count(), 1);
  machine_.topology->for_each_link([&](const Link& link) {
    const Bundle bundle(machine_.bandwidth(link) / machine_.port_bandwidth());
    const ChannelIndex first = lanes(link.from, link.port).first;
    lanes_in_use_[first] = static_cast<std::uint8_t>(bundle.lanes);
    periods_[first + bundle.lanes - 1] = bundle.last_period;
  });
}

HostPort Fabric::entry_port(ChannelIndex arrival) const {
  if (slot(arrival).role == Role::link) return Machine::port_for(link(arrival).far_port);
  if (slot(arrival).of_engine) return HostPort{(arrival % stride()) - (stride() - engine_ports_)};
  return machine_.port_for(HostId{((arrival % stride()) - first_injection_) / host_ports_});
}

}  // namespace torfly
