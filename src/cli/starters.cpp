#include "cli/starters.hpp"

#include <fmt/format.h>

#include <map>

#include "core/names.hpp"
#include "core/text.hpp"
#include "torfly/errors.hpp"

namespace torfly {
namespace {

struct Starter {
  std::string_view question;
  std::string_view settings;
};

const std::map<std::string, Starter>& starters() {
  static const std::map<std::string, Starter> by_kind{
      {"collective",
       {"Which all-to-all is fastest at which size, and how far is it from the lower bound?", R"(
topology: {name: torus, dims: [4, 4]}     # or {name: dragonfly, p: 2, a: 4, h: 2}
link: {bandwidth: 16GB/s, latency: 50ns}
host: {startup: 1us, ports: all}          # a start-up for each message; all links at once
# include: bluegene-l                     # in place of those three; see `torfly list machines`
model: flow                               # analytic is quicker; flit simulates every router
collective: {op: alltoall}
sweep:                                    # every combination is a point
  collective.algorithm: [direct, pairwise, by-dimension]    # or auto; see `torfly list collectives`
  collective.size: {from: 16B, to: 1MiB, factor: 4}
)"}},
      {"traffic", {"How does latency grow with load under two routings, and where does each saturate?", R"(
topology: {name: torus, dims: [4, 4]}     # or {name: dragonfly, p: 2, a: 4, h: 2}
router: {vcs: 4, buffer: 8}               # virtual channels a link, and flits in each
traffic:
  pattern: uniform                        # see `torfly list patterns`
  packet: 8                               # flits
  load: auto                              # finds saturation; or flits a cycle from each host, such as 0.2
sweep:                                    # every combination is a curve
  routing: [dor, valiant]                 # see `torfly list routings`
)"}},
      {"link-load", {"How much does the busiest link carry, exactly, for each pattern and routing?", R"(
topology: {name: torus, dims: [8, 8]}
# faults: {random_links: 2}               # needs a routing that goes around them: shortest-path
sweep:                                    # every combination is a point
  routing: [dor, valiant]                 # any oblivious one; see `torfly list routings`
  traffic.pattern: [uniform, tornado, transpose]    # see `torfly list patterns`
)"}},
      {"placement", {"Which placement of I/O nodes leaves the other nodes nearest to one?", R"(
topology: {name: torus, dims: [8, 8]}
# To place processors instead, sweep `processors: [all, linear]`; see `torfly list processors`.
sweep:
  resources:                              # see `torfly list resources`
    - base-plane
    - quasi-perfect
    - {name: relaxed, t: 1}               # a name with its parameters
)"}},
      {"program", {"How long does a message take between two ranks, over size and distance?", R"(
topology: {name: torus, dims: [4, 4, 4]}
link: {bandwidth: 16GB/s, latency: 50ns}
host: {startup: 1us, overhead: 200ns}     # the port's time and the processor's, for each message
mpi: {eager_limit: 8KiB}                  # a longer message waits for its receive
program: ping-pong                        # see `torfly list programs`
sweep:                                    # every combination is a point
  program.to: [1, 42]                     # a neighbour of rank 0, and the rank farthest from it
  program.size: {from: 8B, to: 1MiB, factor: 4}
)"}},
      {"jobs", {"How much does a busy job slow a quiet one, when their nodes are together or scattered?", R"(
topology: {name: dragonfly, p: 2, a: 4, h: 2}
traffic: {pattern: uniform, warmup: 1000, cycles: 4000}     # defaults for every job
jobs:                                     # each has `traffic` or a `collective`
  - {name: quiet, processors: {count: 12}, traffic: {load: 0.1}}
  - {name: busy, processors: {count: 24}}
sweep:                                    # every combination is a point
  processors: [contiguous, random]
  jobs.busy.traffic.load: [0.1, 0.2, 0.3] # one job's key
)"}},
      {"deadlock",
       {"Can this routing deadlock on so many virtual channels? If so, the answer shows a cycle.", R"(
topology: {name: torus, dims: [4, 4]}
routing: dor                              # see `torfly list routings`
sweep:
  router.vcs: [1, 2]
)"}},
      {"cycles", {"How many Hamiltonian cycles without a common cable does a torus have?", R"(
topology: {name: torus, dims: [5, 7]}
save: [cycles]                            # their nodes in order, in points/0/cycles.csv
)"}},
      {"interleaving", {"How few colours keep nodes of one colour apart?", R"(
topology: torus                           # of two dimensions, or a ring
interleaving: {t: 3}                      # the least distance between equal colours
sweep:
  topology.dims: [5x5, 6x6, 8x8, 10x10]
)"}}};
  return by_kind;
}

}  // namespace

std::string starter_study(const std::string& kind) {
  const std::string name = as_name(kind);
  const auto found = starters().find(name);
  if (found == starters().end()) {
    throw InputError("new", fmt::format("{} is not a kind of study; {}", in_quotes(kind),
                                        suggest(kind, names_in(starters()))));
  }
  return fmt::format(
      "# {}\n"
      "# Save this as study.yaml, and run `torfly run study.yaml`. `torfly list keys` explains every key, "
      "and\n"
      "# `torfly schema` gives an editor what it needs to complete them.\n"
      "study: {}{}",
      found->second.question, name, found->second.settings);
}

}  // namespace torfly
