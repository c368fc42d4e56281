#include <memory>

#include "addition_order.hpp"
#include "parameters.hpp"

namespace torfly::programs {
namespace {

struct Comparison {
  /// The columns of each call start with its name.
  std::vector<std::pair<std::string, CollectiveCall>> calls;
  std::string versus;
  Program::Results results;
  std::size_t measured = 0;
  Nanoseconds time;
  Process::Traffic traffic;
};

Task compare(Process& mpi, Comparison& comparison) {
  for (std::size_t i = 0; i < comparison.calls.size(); ++i) {
    co_await mpi.collective(comparison.calls[i].second);
    co_await mpi.align();
    if (comparison.measured > i) continue;
    ++comparison.measured;
    const std::string& name = comparison.calls[i].first;
    const Process::Traffic traffic = mpi.traffic_so_far();
    comparison.results[name + "_ns"] = (mpi.now() - comparison.time).value;
    comparison.results[name + "_messages"] =
        static_cast<double>(traffic.messages - comparison.traffic.messages);
    comparison.results[name + "_bytes"] = (traffic.bytes - comparison.traffic.bytes).value;
    comparison.time = mpi.now();
    comparison.traffic = traffic;
  }
}

Program::Results results_of(const Comparison& comparison, const ProgramSite& site) {
  Program::Results results = comparison.results;
  for (const auto& [column, own] : {std::pair{"time_ns", "allreduce_ns"},
                                    {"messages", "allreduce_messages"},
                                    {"bytes", "allreduce_bytes"}})
    results[column] = results.at(own);
  const auto word = [](bool yes) { return std::string(yes ? "true" : "false"); };
  std::optional<AdditionOrder> whole;
  for (const auto& [name, call] : comparison.calls) {
    std::optional<AdditionOrder> order;
    const Collective collective{call.op, site.most_ranks, {}, call.size};
    site.with_schedule(call, site.most_ranks,
                       [&](const Schedule& schedule) { order = AdditionOrder::of(schedule, collective); });
    if (order && name == "allreduce") {
      results["same_on_all_ranks"] = word(order->same_on_all_ranks());
      whole = std::move(order);
    } else if (order && whole) {
      results[name + "_same_order"] = word(order->matches(*whole));
    }
  }
  return results;
}

Program build(const ProgramSite& site, const Arguments& arguments) {
  const auto comparison = std::make_shared<Comparison>();
  const Bytes size = arguments.size("size");
  comparison->calls = {{"allreduce", {Operation::allreduce, size}},
                       {"reduce_scatter", {Operation::reduce_scatter, size}}};
  if (arguments.has("versus")) {
    comparison->versus = arguments.component("versus").name;
    for (const auto& [name, value] : arguments.component("versus").arguments.values()) {
      if (value.written_by_user)
        throw arguments.error(
            "versus", "takes just a name; give the algorithm with parameters as mpi.algorithms.allreduce");
    }
    comparison->calls.push_back({"versus", {Operation::allreduce, size, {}, comparison->versus}});
  }
  return {site.most_ranks, [comparison](Process& mpi) { return compare(mpi, *comparison); },
          [comparison, site] { return results_of(*comparison, site); }};
}

const Registration<ProgramFactory> registration{
    {.name = "allreduce",
     .help = "A whole allreduce, and then a reduce-scatter alone, each with its time and traffic. The "
             "`_same_order` columns say whether a schedule adds as the allreduce does, and so gives the same "
             "floating-point bits.",
     .limits = "The order is left blank past 2^26 for the ranks squared times the parts of a block",
     .parameters = {size_parameter("Of the whole vector"),
                    {.name = "versus",
                     .type = ParameterType::component,
                     .help = "A second allreduce to compare",
                     .derived_default = "none",
                     .kind = "collective"}}},
    {build}};

}  // namespace
}  // namespace torfly::programs
