// A plug-in with a topology, a routing, a collective, a placement and a pattern.
#include "torfly/collective.hpp"
#include "torfly/pattern.hpp"
#include "torfly/placement.hpp"

using namespace torfly;

namespace {

/// Port p of router r leads to router r + p + 1.
class Clique final : public Topology {
 public:
  explicit Clique(std::uint32_t routers) : Topology(checked_size(routers, 1, routers - 1, 0)) {}

  Port port_to(RouterId from, RouterId to) const {
    return Port{(raw(to) + router_count() - raw(from) - 1) % router_count()};
  }

  std::string name() const override { return "clique of " + std::to_string(router_count()); }
  std::string port_name(Port port) const override { return "+" + std::to_string(raw(port) + 1); }
  std::string default_routing() const override { return "shortest-path"; }
  std::uint32_t distance(RouterId from, RouterId to) const override { return from == to ? 0 : 1; }
  std::vector<Cut> cuts() const override {
    return {[half = router_count() / 2](RouterId router) { return raw(router) < half; }};
  }
  std::vector<RouterId> outermost_routers() const override { return {RouterId{0}}; }
  // A class for each hop, so that no explicit route can close a cycle.
  VcClass class_after(const Link& /*previous*/, const Link& /*next*/, VcClass held) const override {
    return static_cast<VcClass>(held + 1);
  }

 private:
  CableEnd far_end(RouterId from, Port port) const override {
    const RouterId to{(raw(from) + raw(port) + 1) % router_count()};
    return {to, port_to(to, from)};
  }
};

const Registration<TopologyFactory> clique{
    {.name = "clique",
     .help = "A cable between every two routers.",
     .parameters =
         {{.name = "routers", .help = "Each has one host", .fallback = "8", .least = 2, .most = 1024}}},
    {[](const Arguments& arguments) { return std::make_shared<Clique>(arguments.count("routers")); }}};

class ViaHub final : public Routing {
 public:
  explicit ViaHub(const Clique& network) : Routing({.vc_classes = 1}), network_(&network) {}

  void next_hops(RouterId at, RouterId target, RouteState /*state*/, std::vector<Hop>& hops) const override {
    const RouterId hub{network_->router_count() - 1};
    hops.push_back({.port = network_->port_to(at, at == hub ? target : hub)});
  }

 private:
  const Clique* network_;
};

const Registration<RoutingFactory> via_hub{
    {.name = "via-hub", .help = "Through the last router.", .limits = "Cliques"},
    {[](const Topology& topology, const Arguments& /*arguments*/) {
      const auto* network = dynamic_cast<const Clique*>(&topology);
      if (network == nullptr) throw NotApplicable("needs a clique");
      return std::make_shared<ViaHub>(*network);
    }}};

Schedule relay_from_root(const Machine& /*machine*/, const Collective& collective,
                         const Arguments& /*arguments*/) {
  const auto write = [collective](std::size_t index, Step& step) {
    const auto from = static_cast<std::uint32_t>((raw(collective.root) + index) % collective.ranks);
    step.send(Rank{from}, Rank{(from + 1) % collective.ranks}).carrying(0);
  };
  return {.steps = collective.ranks - 1, .write = write};
}

const Registration<CollectiveFactory> relay{
    {.name = "relay", .help = "Each rank hands the whole message to the next."},
    {.operations = {Operation::broadcast}, .build = relay_from_root}};

const Registration<ProcessorFactory> even_nodes{
    {.name = "even-nodes", .help = "The free nodes with even numbers."},
    {[](const Site& site, const Arguments& /*arguments*/) {
      Placement placement{site.free};
      std::erase_if(placement.nodes, [](RouterId node) { return raw(node) % 2 == 1; });
      return placement;
    }}};

const Registration<PatternFactory> to_first{
    {.name = "to-first", .help = "Every rank sends to rank 0."},
    {[](const Machine& machine, const Arguments& /*arguments*/, Seed /*seed*/) {
      return pattern_of_partners(machine, [](Rank /*rank*/) { return Rank{0}; });
    }}};

}  // namespace
