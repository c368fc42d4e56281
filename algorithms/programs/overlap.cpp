// The transfer is timed alone, and then with a computation between its post and its wait.
#include <algorithm>
#include <memory>

#include "parameters.hpp"

namespace torfly::programs {
namespace {

struct Overlap {
  /// Nothing for isend and irecv.
  std::optional<CollectiveCall> call;
  Partners partners{};
  Rank computer{};
  Bytes size;
  /// Nothing to compute for as long as the transfer takes.
  std::optional<Nanoseconds> compute;
  /// Before, between and after the two phases.
  std::array<Nanoseconds, 3> times;
  std::array<Process::Traffic, 3> traffic;

  Nanoseconds transfer() const { return times[1] - times[0]; }
};

Task transfer(Process& mpi, const Overlap& overlap, Nanoseconds compute) {
  const Partners& partners = overlap.partners;
  Request request{};
  if (overlap.call) {
    request = mpi.icollective(*overlap.call);
  } else if (mpi.rank() == partners.from) {
    request = mpi.isend(partners.to, overlap.size);
  } else if (mpi.rank() == partners.to) {
    request = mpi.irecv(partners.from, overlap.size);
  } else {
    co_return;
  }
  if (overlap.call || mpi.rank() == overlap.computer) co_await mpi.compute(compute);
  co_await mpi.wait(request);
}

Task measure(Process& mpi, Overlap& overlap) {
  for (std::size_t phase = 1; phase <= 2; ++phase) {
    const Nanoseconds compute = phase == 1 ? Nanoseconds{} : overlap.compute.value_or(overlap.transfer());
    co_await transfer(mpi, overlap, compute);
    co_await mpi.align();
    // The first rank to go on sees the phase as it ended.
    if (overlap.times.at(phase).value > 0) continue;
    overlap.times.at(phase) = mpi.now();
    overlap.traffic.at(phase) = mpi.traffic_so_far();
  }
}

Program::Results results_of(const Overlap& overlap) {
  const double transfer = overlap.transfer().value;
  const double compute = overlap.compute.value_or(overlap.transfer()).value;
  const double both = (overlap.times[2] - overlap.times[1]).value;
  Program::Results results{{"time_ns", both},
                           {"messages", static_cast<double>(overlap.traffic[1].messages)},
                           {"bytes", overlap.traffic[1].bytes.value},
                           {"transfer_ns", transfer},
                           {"compute_ns", compute}};
  if (const double shorter = std::min(transfer, compute); shorter > 0) {
    const double ratio = (transfer + compute - both) / shorter;
    results["overlap_ratio"] = ratio < 1e-9 ? 0 : std::min(ratio, 1.0);
  }
  return results;
}

Program build(const ProgramSite& site, const Arguments& arguments) {
  static const std::map<std::string, Operation> collectives{{"ibcast", Operation::broadcast},
                                                            {"igather", Operation::gather},
                                                            {"ireduce", Operation::reduce},
                                                            {"iscatter", Operation::scatter}};
  const auto overlap = std::make_shared<Overlap>();
  overlap->size = arguments.size("size");
  if (!arguments.is("compute", "transfer"))
    overlap->compute = arguments.time("compute", site.machine.cycle());
  if (const auto op = collectives.find(arguments.choice("routine")); op != collectives.end()) {
    if (arguments.count("from") >= site.most_ranks)
      throw NotApplicable("needs a rank below " + std::to_string(site.most_ranks) + " as `from`");
    overlap->call = {op->second, overlap->size, Rank{arguments.count("from")}};
  } else {
    overlap->partners = partners(site, arguments);
    overlap->computer = arguments.is("routine", "isend") ? overlap->partners.from : overlap->partners.to;
  }
  return {overlap->call ? site.most_ranks : overlap->partners.ranks(),
          [overlap](Process& mpi) { return measure(mpi, *overlap); },
          [overlap] { return results_of(*overlap); }};
}

const Registration<ProgramFactory> registration{
    {.name = "overlap",
     .help = "Posts a non-blocking call, computes, and waits. `time_ns` lasts until all ranks are done, and "
             "`overlap_ratio` is the share of the shorter of `transfer_ns` and `compute_ns` that was hidden. "
             "In a collective all ranks compute, and `from` is the root.",
     .parameters = {size_parameter("Of the message, or as in a collective study"),
                    {.name = "routine",
                     .type = ParameterType::choice,
                     .help = "The call",
                     .fallback = "isend",
                     .words = {"isend", "irecv", "ibcast", "igather", "ireduce", "iscatter"}},
                    {.name = "compute",
                     .type = ParameterType::time,
                     .help = "Between the post and the wait; `transfer` is as long as the transfer alone",
                     .fallback = "transfer",
                     .most = 1e12,
                     .words = {"transfer"}},
                    from_parameter(),
                    to_parameter()}},
    {build}};

}  // namespace
}  // namespace torfly::programs
