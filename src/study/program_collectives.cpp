#include "study/program_collectives.hpp"

#include <fmt/format.h>

#include <utility>

#include "study/memory.hpp"
#include "study/resolver.hpp"
#include "study/shortlist.hpp"

namespace torfly {
namespace {

constexpr std::uint64_t most_transfers_kept = 1U << 22U;
constexpr std::size_t most_trees_kept = 64;
constexpr std::string_view in_network = "in-network";

std::string key_for(Operation op) {
  return fmt::format("mpi.algorithms.{}", name_of(op));
}

/// Few steps for short messages and little volume for long ones, as MPI libraries choose.
const char* usual_algorithm(const Collective& collective) {
  const double size = collective.size.value;
  switch (collective.op) {
    case Operation::allgather:
      return size * collective.ranks < 80 * 1024 ? "bruck" : "ring";
    case Operation::alltoall:
      return size <= 256 ? "bruck" : "pairwise";
    case Operation::allreduce:
      return size <= 2048 ? "recursive-doubling" : "rabenseifner";
    case Operation::reduce_scatter:
      return size < 512 * 1024 ? "recursive-doubling" : "ring";
    case Operation::barrier:
      return "dissemination";
    default:
      return "binomial";
  }
}

}  // namespace

ProgramCollectives::Entry::Entry(const Scenario& scenario, Collective wanted, Candidate chosen)
    : collective(std::move(wanted)),
      candidate(std::move(chosen)),
      checked(scenario, scenario.machine, collective, candidate.schedule) {}

ProgramCollectives::ProgramCollectives(Scenario scenario, std::uint32_t ranks, std::uint32_t ranks_a_core)
    : scenario_(std::move(scenario)), ranks_a_core_(ranks_a_core) {
  // Candidates compete by their analytic time.
  scenario_.model = Model::analytic;
  Machine& machine = scenario_.machine;
  if (ranks == machine.rank_count() && ranks_a_core == 1) return;
  std::vector<HostId> hosts;
  for (const Rank rank : Each<Rank>{ranks}) hosts.push_back(machine.host_of(Rank{raw(rank) / ranks_a_core}));
  machine.host.ranks *= ranks_a_core;
  machine.mapping = std::make_shared<const Mapping>(*machine.topology, std::move(hosts));
}

ProgramCollectives::Entry& ProgramCollectives::entry_for(const CollectiveCall& call) {
  const std::tuple key{call.op, call.size, call.root, std::string(call.algorithm)};
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second;
  if (call.op == Operation::rearrange)
    throw NotApplicable("program", "cannot call rearrange; use a collective study");
  const Collective collective{call.op, scenario_.machine.rank_count(), call.root, call.size};
  Arguments& arguments = scenario_.arguments;
  const std::string own_key = key_for(call.op);
  const std::string blamed = call.algorithm.empty() ? own_key : "program";
  try {
    if (call.algorithm.empty() && arguments.has(own_key)) {
      arguments.set("collective.algorithm", arguments.at(own_key));
    } else {
      supply_default(arguments, "collective.algorithm",
                     call.algorithm.empty() ? usual_algorithm(collective) : std::string(call.algorithm));
    }
    Candidate best = std::move(shortlist_for(scenario_, collective).entries.front().candidate);
    return entries_.try_emplace(key, scenario_, collective, std::move(best)).first->second;
  } catch (const InputError& error) {
    if (error.where().file != arguments.at("collective.algorithm").where.file && !error.where().file.empty())
      throw;
    throw NotApplicable(blamed, error.problem());
  }
}

std::shared_ptr<const LoweredSchedule> ProgramCollectives::lower(const CollectiveCall& call) {
  Entry& entry = entry_for(call);
  if (entry.lowered) return entry.lowered;
  const std::uint64_t messages = entry.checked.cost().messages;
  require_memory(static_cast<double>(messages) * LoweredSchedule::bytes_a_transfer);
  if ((transfers_kept_ += messages) > most_transfers_kept) {
    for (auto& [key, other] : entries_) other.lowered.reset();
    transfers_kept_ = messages;
  }
  return entry.lowered = std::make_shared<const LoweredSchedule>(entry.checked.transfers());
}

std::shared_ptr<const SwitchTree> ProgramCollectives::tree_for(const CollectiveCall& call) {
  if (call.op == Operation::rearrange) return nullptr;
  Arguments& arguments = scenario_.arguments;
  const std::string own_key = key_for(call.op);
  const bool by_key = arguments.has(own_key) && arguments.component(own_key).name == in_network;
  if (call.algorithm.empty() ? !by_key : call.algorithm != in_network) return nullptr;
  if (!by_key) supply_default(arguments, "collective.algorithm", std::string(in_network));
  const Machine& machine = scenario_.machine;
  const Bytes wanted =
      arguments.component(by_key ? own_key : "collective.algorithm").arguments.size("packet");
  const Bytes packet = std::min(wanted, machine.host.packet.value_or(wanted));
  try {
    // Any rank may be a root, so a program could otherwise keep a tree for each.
    if (trees_.size() > most_trees_kept) trees_.clear();
    std::shared_ptr<const SwitchTree>& tree = trees_[{call.op, call.root, packet}];
    if (!tree) tree = std::make_shared<const SwitchTree>(machine, ranks_a_core_, call.op, call.root, packet);
    tree->require_feasible(call.size);
    in_switches_.insert(call.op);
    return tree;
  } catch (const NotApplicable& error) {
    throw NotApplicable(by_key ? own_key : "program", fmt::format("{} {}", in_network, error.problem()));
  }
}

std::vector<const Transfers*> ProgramCollectives::schedules() const {
  std::vector<const Transfers*> all;
  for (const auto& [key, entry] : entries_) all.push_back(&entry.checked.transfers());
  return all;
}

std::vector<std::string> ProgramCollectives::uncalled_keys() const {
  std::set<Operation> called = in_switches_;
  for (const auto& [key, entry] : entries_) called.insert(entry.collective.op);
  std::vector<std::string> keys;
  for (const Operation op : all_operations) {
    if (op != Operation::rearrange && !called.contains(op) && scenario_.arguments.has(key_for(op)))
      keys.push_back(key_for(op));
  }
  return keys;
}

std::string ProgramCollectives::algorithms() const {
  std::set<std::string> used;
  for (const auto& [key, entry] : entries_)
    used.insert(fmt::format("{}={}", name_of(entry.collective.op), entry.candidate.algorithm));
  for (const Operation op : in_switches_) used.insert(fmt::format("{}={}", name_of(op), in_network));
  return fmt::format("{}", fmt::join(used, " "));
}

}  // namespace torfly
