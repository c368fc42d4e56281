// All that depends on SimGrid's version, from 3.32 to 4.1.
#pragma once

#include <simgrid/version.h>

#include <cstddef>
#include <functional>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <string>
#include <string_view>
#if SIMGRID_VERSION < 33400
#include <simgrid/kernel/resource/NetworkModelIntf.hpp>
#endif

namespace simgrid::kernel::lmm {

/// The library exports its solver, but does not install the header. These members are not virtual, and only
/// pointers to the class are used, so the linker checks all that is assumed here but the return types.
class System {
 public:
  System() = delete;
  static System* build(std::string_view solver_name, bool selective_update);
  Constraint* constraint_new(resource::Resource* id, double bound);
  void update_constraint_bound(Constraint* constraint, double bound);
  Variable* variable_new(resource::Action* id, double penalty, double bound, std::size_t constraints);
  void expand(Constraint* constraint, Variable* variable, double weight, bool force_creation);
  void variable_free(Variable* variable);
  void solve();
};

}  // namespace simgrid::kernel::lmm

namespace torfly::versions {

using Zone = simgrid::kernel::routing::NetZoneImpl;

#if SIMGRID_VERSION < 33400
inline constexpr const char* work_precision = "maxmin/precision";
inline constexpr const char* time_precision = "surf/precision";

inline void scale_rates_by(Zone& zone, const std::function<double()>& factor) {
  zone.get_iface()->get_network_model()->set_bw_factor_cb([factor](auto&&...) { return factor(); });
}
inline void on_completion(const std::function<void(const simgrid::s4u::Activity&)>& action) {
  simgrid::s4u::Activity::on_completion_cb(action);
}
#else
inline constexpr const char* work_precision = "precision/work-amount";
inline constexpr const char* time_precision = "precision/timing";

inline void scale_rates_by(Zone& zone, const std::function<double()>& factor) {
  zone.get_iface()->set_bandwidth_factor_cb([factor](auto&&...) { return factor(); });
}
inline void on_completion(const std::function<void(const simgrid::s4u::Activity&)>& action) {
  simgrid::s4u::Comm::on_completion_cb(action);
}
#endif

#if SIMGRID_VERSION < 40000
inline void install(Zone& /*zone*/, simgrid::s4u::Engine& /*engine*/) {}
inline simgrid::s4u::Host* add_host(Zone& zone, const std::string& name) {
  return zone.create_host(name, {1.0});
}
inline simgrid::s4u::Link* add_link(Zone& zone, const std::string& name, double bandwidth) {
  return zone.create_link(name, {bandwidth});
}
#else
inline void install(Zone& zone, simgrid::s4u::Engine& engine) {
  zone.set_parent(engine.get_netzone_root()->get_impl());
}
inline simgrid::s4u::Host* add_host(Zone& zone, const std::string& name) {
  return zone.add_host(name, {1.0});
}
inline simgrid::s4u::Link* add_link(Zone& zone, const std::string& name, double bandwidth) {
  return zone.add_link(name, {bandwidth});
}
#endif

}  // namespace torfly::versions
