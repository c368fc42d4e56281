#include "torfly/dragonfly.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace torfly {
namespace {

Topology::Size size_of(const Dragonfly::Shape& shape) {
  return Topology::checked_size(static_cast<double>(shape.groups) * shape.group_size, shape.hosts_per_router,
                                shape.group_size - 1, shape.groups > 1 ? shape.global_ports : 0);
}

std::shared_ptr<const Topology> build(const Arguments& arguments) {
  Dragonfly::Shape shape{arguments.count("p"), arguments.count("a"), arguments.count("h")};
  const std::uint32_t most_groups = (shape.group_size * shape.global_ports) + 1;
  shape.groups = arguments.has("groups") ? arguments.count("groups") : most_groups;
  if (shape.groups > most_groups) {
    throw arguments.error("groups", fmt::format("{} is too many to link every pair; use at most a*h + 1 = {}",
                                                shape.groups, most_groups));
  }
  if (arguments.is("wiring", "relative")) shape.wiring = Dragonfly::Wiring::relative;
  if (arguments.is("wiring", "circulant")) shape.wiring = Dragonfly::Wiring::circulant;
  return std::make_shared<Dragonfly>(shape);
}

const Registration<TopologyFactory> registration{
    {.name = "dragonfly",
     .help = "Groups of fully connected routers. Every pair of groups has floor(a*h / (groups - 1)) parallel "
             "global links; global ports left over stay unwired.",
     .source = "Kim, Dally, Scott and Abts, 2008",
     .parameters =
         {{.name = "p", .help = "Hosts a router", .least = 1, .most = 4096},
          {.name = "a", .help = "Routers a group", .least = 1, .most = 4096},
          {.name = "h", .help = "Global ports a router", .most = 4096},
          {.name = "groups", .help = "Groups", .derived_default = "a*h + 1", .least = 1, .most = 1U << 24U},
          {.name = "wiring",
           .type = ParameterType::choice,
           .help = "Where the global ports of group G lead, in order: groups 0, 1, 2, ... without G "
                   "(absolute); G+1, G+2, ... (relative); or G+1, G-1, G+2, G-2, ... (circulant)",
           .fallback = "absolute",
           .words = {"absolute", "relative", "circulant"}}}},
    {build}};

}  // namespace

Dragonfly::Dragonfly(const Shape& shape)
    : Topology(size_of(shape)),
      shape_(shape),
      links_per_group_pair_(shape.groups > 1 ? shape.group_size * shape.global_ports / (shape.groups - 1)
                                             : 0) {}

GroupId Dragonfly::group_in_slot(GroupId from, std::uint32_t slot) const {
  if (shape_.wiring == Wiring::absolute) return GroupId{slot < raw(from) ? slot : slot + 1};
  std::uint32_t ahead = slot + 1;
  if (shape_.wiring == Wiring::circulant)
    ahead = slot % 2 == 0 ? (slot / 2) + 1 : shape_.groups - (slot / 2) - 1;
  return GroupId{(raw(from) + ahead) % shape_.groups};
}

std::uint32_t Dragonfly::slot_toward(GroupId from, GroupId to) const {
  if (shape_.wiring == Wiring::absolute) return to < from ? raw(to) : raw(to) - 1;
  const std::uint32_t ahead = raw(to) - raw(from) + (to < from ? shape_.groups : 0);
  if (shape_.wiring == Wiring::relative) return ahead - 1;
  return 2 * ahead <= shape_.groups ? 2 * (ahead - 1) : (2 * (shape_.groups - ahead)) - 1;
}

Topology::CableEnd Dragonfly::global_end(GroupId group, GroupId toward, std::uint32_t round) const {
  const std::uint32_t group_port = (round * (shape_.groups - 1)) + slot_toward(group, toward);
  return {member(group, group_port / shape_.global_ports),
          Port{shape_.group_size - 1 + (group_port % shape_.global_ports)}};
}

Link Dragonfly::global_link(GroupId from, GroupId to, std::uint32_t which) const {
  const CableEnd start = global_end(from, to, which);
  const CableEnd end = global_end(to, from, which);
  const LinkId id{(raw(start.router) * radix()) + raw(start.port)};
  return {id, start.router, start.port, end.router, end.port, LinkKind::global};
}

Topology::CableEnd Dragonfly::far_end(RouterId from, Port port) const {
  const GroupId group = group_of(from);
  const std::uint32_t position = raw(from) % shape_.group_size;
  if (kind(port) == LinkKind::local) {
    const bool ascends = raw(port) >= position;
    return {member(group, raw(port) + (ascends ? 1 : 0)), Port{position - (ascends ? 0 : 1)}};
  }
  const std::uint32_t group_port = (position * shape_.global_ports) + raw(port) - (shape_.group_size - 1);
  const std::uint32_t round = group_port / (shape_.groups - 1);
  if (round >= links_per_group_pair_) return {};
  return global_end(group_in_slot(group, group_port % (shape_.groups - 1)), group, round);
}

std::string Dragonfly::name() const {
  return fmt::format("dragonfly (p={}, a={}, h={}, groups={})", shape_.hosts_per_router, shape_.group_size,
                     shape_.global_ports, shape_.groups);
}

std::string Dragonfly::port_name(Port port) const {
  return kind(port) == LinkKind::global ? "global" : "local";
}

std::uint32_t Dragonfly::minimal_hops(RouterId from, RouterId to) const {
  if (group_of(from) == group_of(to)) return from == to ? 0 : 1;
  std::uint32_t shortest = 3;
  for (std::uint32_t which = 0; which < links_per_group_pair_; ++which) {
    const Link bridge = global_link(group_of(from), group_of(to), which);
    shortest = std::min(shortest, 1U + (bridge.from == from ? 0 : 1) + (bridge.to == to ? 0 : 1));
  }
  return shortest;
}

bool Dragonfly::is_minimal(RouterId from, RouterId to, std::uint32_t hops, std::uint32_t global_hops) const {
  return global_hops <= 1 && hops <= minimal_hops(from, to);
}

std::uint32_t Dragonfly::distance(RouterId from, RouterId to) const {
  if (const std::uint32_t hops = minimal_hops(from, to); hops < 3) return hops;
  // Two global links through a third group can beat local, global, local.
  const GroupId home = group_of(from);
  const GroupId there = group_of(to);
  const std::uint32_t first_port = (raw(from) % shape_.group_size) * shape_.global_ports;
  std::uint32_t round = first_port / (shape_.groups - 1);
  std::uint32_t slot = first_port % (shape_.groups - 1);
  for (std::uint32_t port = 0; port < shape_.global_ports && round < links_per_group_pair_; ++port) {
    const GroupId middle = group_in_slot(home, slot);
    for (std::uint32_t which = 0; middle != there && which < links_per_group_pair_; ++which) {
      if (global_end(there, middle, which).router == to &&
          global_end(middle, there, which).router == global_end(middle, home, round).router)
        return 2;
    }
    if (++slot < shape_.groups - 1) continue;
    slot = 0;
    ++round;
  }
  return 3;
}

std::vector<Cut> Dragonfly::cuts() const {
  if (shape_.groups == 1) return {};
  return {[this](RouterId router) { return group_of(router) == GroupId{0}; },
          [this](RouterId router) { return raw(group_of(router)) < shape_.groups / 2; }};
}

std::vector<RouterId> Dragonfly::outermost_routers() const {
  std::vector<RouterId> first_group;
  for (const RouterId router : Each<RouterId>{shape_.group_size}) first_group.push_back(router);
  return first_group;
}

VcClass Dragonfly::class_after(const Link& previous, const Link& next, VcClass held) const {
  return previous.kind == LinkKind::local && next.kind == LinkKind::global ? held : held + 1;
}

const Dragonfly& require_dragonfly(const Topology& topology) {
  const auto* dragonfly = dynamic_cast<const Dragonfly*>(&topology);
  if (dragonfly == nullptr) throw NotApplicable("needs a dragonfly, not this " + topology.name());
  return *dragonfly;
}

}  // namespace torfly
