// One sweep point: its validated settings and the machine that they describe.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "study/layout.hpp"
#include "study/node.hpp"
#include "torfly/machine.hpp"
#include "torfly/parameters.hpp"

namespace torfly {

enum class Model : std::uint8_t { analytic, flow, flit };

/// What holds for all the points that differ only in how much they send, and so is worked out once.
struct Findings {
  /// How many have been checked so far, the present one included.
  std::size_t points = 0;
  /// The numbers of traffic classes with which the routing is proved free of deadlock.
  std::set<std::uint32_t> safe_with;
  std::optional<double> throughput_bound;
};

struct Scenario {
  Arguments arguments;
  /// The defaults that depended on other settings, as a user would write them.
  std::map<std::string, std::string> derived;
  Machine machine;
  Layout layout;
  Model model = Model::flow;
  Seed seed{};
  std::shared_ptr<Findings> findings = std::make_shared<Findings>();

  bool saves(std::string_view what) const;
};

/// Without its faults.
std::shared_ptr<const Topology> build_topology(const Arguments& arguments);

/// Throws InputError. `arguments` is what `resolve` made of the settings, and `kept` is for `lay_out`.
Scenario make_scenario(Arguments arguments, std::optional<Layout>* kept = nullptr);

/// The settings with the routing's name filled in, where only its parameters were given.
NodePtr with_routing_name(const NodePtr& settings);

/// Builds the component under a study key. Should it not apply, the error gains its name and that key.
template <class Factory, class Build>
auto build_component(const Arguments& arguments, const std::string& key, Build build) {
  const Component& component = arguments.component(key);
  try {
    return build(factories<Factory>().at(component.name), component.arguments);
  } catch (const NotApplicable& error) {
    throw NotApplicable(key, component.name + " " + error.problem());
  }
}

/// Gives an error that only names its key the place where that key was written.
void locate(InputError& error, const Arguments& arguments);

}  // namespace torfly
