#include "study/study_keys.hpp"

#include "core/plot_choice.hpp"
#include "study/document.hpp"
#include "torfly/collective.hpp"

namespace torfly {
namespace {

using enum ParameterType;

constexpr double longest_time = 1e12;
constexpr double least_bandwidth = 1e-9;
constexpr double most_bandwidth = 1e9;

std::vector<std::string> operation_words() {
  std::vector<std::string> words(operation_names.begin(), operation_names.end());
  words.insert(words.end(), {"gossip", "complete-exchange"});
  return words;
}

Parameter algorithm_for(const std::string& op, const char* usual) {
  return {.name = "mpi.algorithms." + op,
          .type = component,
          .help = "For a program's calls. `auto` is the best by the analytic model",
          .derived_default = usual,
          .words = {"auto"},
          .kind = "collective"};
}

}  // namespace

const std::vector<Parameter>& study_keys() {
  // clang-format off
  static const std::vector<Parameter> keys{
      {.name = "study", .type = component, .help = "The question to answer", .kind = "study"},
      {.name = "topology", .type = component, .help = "The network", .kind = "topology"},
      {.name = "routing", .type = component, .help = "How messages without an explicit route find their way",
       .derived_default = "dor on tori and meshes, minimal elsewhere", .kind = "routing"},
      {.name = "model", .type = choice, .help = "How time is worked out",
       .derived_default = "flit for traffic, else flow", .words = {"analytic", "flow", "flit"}},

      {.name = "link.bandwidth", .type = bandwidth, .help = "Of each link and host port, each way",
       .fallback = "16GB/s", .least = least_bandwidth, .most = most_bandwidth},
      {.name = "link.latency", .type = time, .help = "Of each link", .fallback = "1ns", .most = longest_time},
      {.name = "link.global.bandwidth", .type = bandwidth, .help = "Of a dragonfly's global links",
       .derived_default = "link.bandwidth", .least = least_bandwidth, .most = most_bandwidth},
      {.name = "link.global.latency", .type = time, .help = "Of a dragonfly's global links",
       .derived_default = "link.latency", .most = longest_time},

      {.name = "router.flit", .type = size, .help = "A cycle is the time of one flit at link.bandwidth",
       .fallback = "16B", .least = 1, .most = 0x1p20},
      {.name = "router.delay", .type = time, .help = "Through one router", .fallback = "4ns", .most = longest_time},
      {.name = "router.setup", .type = time,
       .help = "The part of the delay that only heads pay, once at the front of their buffer",
       .derived_default = "half of router.delay", .most = longest_time},
      {.name = "router.vcs", .help = "Virtual channels a link",
       .derived_default = "the most that any routing or schedule in the sweep needs", .least = 1, .most = 256},
      {.name = "router.buffer", .help = "Flits a virtual channel",
       .derived_default = "8, or more if the longest credit loop or some flow control in the sweep needs it", .least = 1, .most = 0x1p30},
      {.name = "router.switching", .type = choice,
       .help = "Under cut-through, a head advances only into room for its whole packet",
       .derived_default = "wormhole, unless the routing or flow control needs cut-through", .words = {"wormhole", "cut-through"}},
      {.name = "router.flow_control", .type = choice,
       .help = "On dragonflies, a port may have `router.vcs` indistinguishable buffers of one packet in place of VCs: "
               "plain, or with Xiang's safety rule (a reconstruction)",
       .fallback = "credits", .words = {"credits", "packet-buffers", "safe-buffers"}},
      {.name = "router.speedup", .help = "Rounds of VC and switch allocation a cycle. Above 1, flits queue at the outputs",
       .fallback = "1", .least = 1, .most = 64},
      {.name = "router.credit_delay", .type = time, .help = "Added to each credit's way back", .fallback = "0ns",
       .most = longest_time},
      {.name = "router.allow_deadlock", .type = flag, .help = "Run what could deadlock", .fallback = "false"},

      {.name = "host.startup", .type = time, .help = "How long a port is held before each message",
       .derived_default = "1us; none for synthetic traffic", .most = longest_time},
      {.name = "host.regimes", .type = records,
       .help = "Start-up and a rate cap by message size, in place of host.startup, as `torfly fit --machine` writes them",
       .derived_default = "none",
       .fields = {{.name = "from", .type = size, .help = "The least size; it holds up to the next regime", .fallback = "0B", .most = 0x1p50},
                  {.name = "startup", .type = time, .help = "As host.startup", .most = longest_time},
                  {.name = "rate", .type = bandwidth, .help = "The most that one message gets",
                   .derived_default = "what the links give", .least = least_bandwidth, .most = most_bandwidth}}},
      {.name = "host.latency", .type = time, .help = "Between a host and its router", .fallback = "1ns",
       .most = longest_time},
      {.name = "host.ports", .help = "Messages that a host sends at once; with `all`, one for each link",
       .derived_default = "1 for synthetic traffic and where routers have several hosts, else all", .least = 1,
       .most = 1024, .words = {"all"}},
      {.name = "host.ranks", .help = "Ranks a host, numbered host by host", .fallback = "1", .least = 1,
       .most = 65536},
      {.name = "host.packet", .type = size, .help = "In the flit model, messages are cut into packets of this size",
       .derived_default = "a message is one worm", .least = 1, .most = 0x1p30},
      {.name = "host.overhead", .type = time, .help = "In a program: processor time for each message sent, and each received",
       .derived_default = "0ns", .most = longest_time},
      {.name = "host.copy_bandwidth", .type = bandwidth,
       .help = "In a program: of the copy that an eager message needs if it arrives before its receive is posted",
       .derived_default = "copies are free", .least = least_bandwidth, .most = most_bandwidth},

      {.name = "faults.nodes", .type = nodes, .help = "Failed routers, which take their hosts and cables with them",
       .derived_default = "none"},
      {.name = "faults.links", .type = node_pairs,
       .help = "Failed cables, both ways. Each mention of a pair fails one more of the cables between them",
       .derived_default = "none"},
      {.name = "faults.random_nodes", .help = "Further failed routers, drawn from the seed", .derived_default = "none"},
      {.name = "faults.random_links", .help = "Further failed cables, drawn from those that still work",
       .derived_default = "none"},
      {.name = "faults.slow_links", .type = node_pairs, .help = "Cables that still work, but slowly, named as in faults.links",
       .derived_default = "none"},
      {.name = "faults.random_slow_links", .help = "Further slow cables, drawn from the seed", .derived_default = "none"},
      {.name = "faults.slowdown", .type = number, .help = "A slow cable has its bandwidth divided by this, both ways",
       .derived_default = "2", .least = 1, .most = 1e6},

      {.name = "processors", .type = component, .help = "The nodes that run ranks; all nodes still route",
       .derived_default = "all that hold no resource", .kind = "processor"},
      {.name = "resources", .type = component, .help = "Where the I/O nodes or spares are", .derived_default = "none",
       .kind = "resource"},
      {.name = "mapping", .type = component, .help = "Which rank runs on which of the processors' hosts",
       .derived_default = "linear", .kind = "mapping"},
      {.name = "placement.link_failure", .type = flag,
       .help = "Also fail each cable in turn, with every pair on those of its paths that survive",
       .derived_default = "false"},
      {.name = "spares.failed", .type = nodes,
       .help = "Processors whose work moves to the resources, as spares. Their routers keep working",
       .derived_default = "none"},
      {.name = "spares.random_failed", .help = "Further such processors, drawn from the seed", .derived_default = "none"},
      {.name = "interleaving.t", .help = "The least distance between two nodes of one colour", .least = 1, .most = 1024},

      {.name = "collective.op", .type = choice,
       .help = "The operation. `gossip` is allgather, and `complete-exchange` is alltoall",
       .words = operation_words()},
      {.name = "collective.algorithm", .type = component,
       .help = "`auto` ranks those that apply by the analytic model, and keeps the fastest of the best three",
       .fallback = "auto", .words = {"auto"}, .kind = "collective"},
      {.name = "collective.size", .type = size,
       .help = "The whole message in a broadcast or reduction; a rank's block in allgather, scatter and gather; a "
               "pair's block in alltoall",
       .most = 0x1p40},
      {.name = "collective.root", .help = "The root's rank", .fallback = "0", .most = 0x1p28},
      {.name = "collective.to", .type = choice, .help = "For `rearrange`: the order that the blocks end in",
       .derived_default = "gray", .words = {"gray", "cartesian"}},
      {.name = "collective.sync", .type = choice,
       .help = "With `barrier`, a step starts when the last has ended. With `none`, a rank starts a step once its "
               "sends so far have left and its receives so far have arrived",
       .fallback = "barrier", .words = {"barrier", "none"}},

      {.name = "traffic.pattern", .type = component, .help = "Who sends to whom",
       .derived_default = "uniform; all-to-all in a link-load study", .kind = "pattern"},
      {.name = "traffic.load", .type = number,
       .help = "Flits offered a cycle by each host that has ranks. `auto` finds saturation and samples up to it. "
               "With `io`, 0 is for I/O on its own",
       .fallback = "auto", .most = 64, .words = {"auto"}},
      {.name = "traffic.packet", .help = "Flits a packet", .fallback = "8", .least = 1, .most = 0x1p20},
      {.name = "traffic.warmup", .help = "Cycles before measuring", .derived_default = "until the estimate settles",
       .most = 1e12},
      {.name = "traffic.cycles", .help = "Cycles measured", .derived_default = "until the estimate settles",
       .least = 20, .most = 1e12},
      {.name = "traffic.windows", .type = choice,
       .help = "Without traffic.cycles: whether a run that does not settle ends after 127 base lengths, or after 31",
       .derived_default = "long, but short in most runs of a load that is auto", .words = {"long", "short"}},

      {.name = "program", .type = component, .help = "What the ranks run", .kind = "program"},
      {.name = "mpi.eager_limit", .type = size, .help = "A longer message waits for its receive, and a handshake crosses the network",
       .derived_default = "8KiB", .most = 0x1p40},
      {.name = "mpi.progress", .type = choice,
       .help = "Whether handshakes and collectives go on while a rank computes, or only in its calls",
       .derived_default = "background", .words = {"background", "in-calls"}},
      {.name = "mpi.virtual_processors", .help = "Ranks of the program on each core. One runs until it waits",
       .derived_default = "1", .least = 1, .most = 65536},
      algorithm_for("broadcast", "binomial"),
      algorithm_for("scatter", "binomial"),
      algorithm_for("gather", "binomial"),
      algorithm_for("allgather", "bruck below 80KiB in all, else ring"),
      algorithm_for("alltoall", "bruck up to 256B, else pairwise"),
      algorithm_for("reduce", "binomial"),
      algorithm_for("reduce-scatter", "recursive-doubling below 512KiB, else ring"),
      algorithm_for("allreduce", "recursive-doubling up to 2KiB, else rabenseifner"),
      algorithm_for("barrier", "dissemination"),

      {.name = "io.load", .type = number,
       .help = "Flits of requests and their replies, offered a cycle by each host that has ranks. `auto` is as for "
               "traffic.load",
       .derived_default = "no I/O", .most = 64, .words = {"auto"}},
      {.name = "io.request", .help = "Flits a request", .derived_default = "traffic.packet", .least = 1, .most = 0x1p20},
      {.name = "io.reply", .help = "Flits a reply", .derived_default = "traffic.packet", .least = 1, .most = 0x1p20},
      {.name = "io.service", .type = time, .help = "How long an I/O host works on each request, one at a time",
       .derived_default = "none", .most = 1e9},
      {.name = "io.target", .type = choice,
       .help = "A request goes to one of the nearest live I/O nodes, or to any live one, with equal chances",
       .derived_default = "nearest", .words = {"nearest", "striped"}},
      {.name = "io.priority", .type = flag, .help = "Process flits go before I/O flits, even in the middle of a packet",
       .derived_default = "false"},
      {.name = "io.failed", .type = nodes, .help = "I/O nodes that serve nothing. Their routers keep working",
       .derived_default = "none"},
      {.name = "io.random_failed", .help = "Further such nodes, drawn from the seed", .derived_default = "none"},

      {.name = "jobs", .type = choices,
       .help = "Workloads that share the network. Each has a `name`, `processors`, a `mapping`, `host.startup`, and "
               "either `traffic` or `collective`; the study's own are their defaults. `jobs.NAME.KEY` sets or sweeps one",
       .derived_default = "none", .words = {"maps, one for each job"}},

      {.name = "plot.x", .type = text, .help = "The column or swept key along x", .derived_default = "by the kind of study"},
      {.name = "plot.y", .type = choices, .help = "The columns to draw, a figure each", .derived_default = "by the kind of study"},
      {.name = "plot.series", .type = choices, .help = "The columns or swept keys that tell lines or bars apart",
       .derived_default = "the swept keys that are left"},
      {.name = "plot.panels", .type = choices, .help = "The columns or swept keys that have a panel for each value",
       .derived_default = "the swept keys that plot.series leaves"},
      {.name = "plot.log", .type = choice, .help = "The logarithmic axes", .derived_default = "those that span decades",
       .words = logarithmic_axes},
      {.name = "plot.formats", .type = choices, .help = "The figures' files. SVG is always written",
       .derived_default = "svg and png", .words = figure_formats},
      {.name = "plot.title", .type = text, .help = "Above the figures; `''` for none", .derived_default = "the study's name"},
      {.name = "plot.x_label", .type = text, .help = "Under the x axis", .derived_default = "from the column"},
      {.name = "plot.y_label", .type = text, .help = "Beside the y axis", .derived_default = "from the column"},

      {.name = "save", .type = choices, .help = "What to write under points/",
       .derived_default = "in a study of up to 12 points on networks that can be drawn: links for link loads and processor "
                          "placements, and nodes for placements and interleavings; else nothing",
       .words = {"links", "nodes", "cycles", "schedule", "flows", "pattern", "timeline"}},
      {.name = "seed", .help = "Decides every random choice", .fallback = "1", .most = 0x1p53 - 1},
      {.name = "version", .type = ParameterType::text, .help = "The torfly that wrote a resolved study",
       .derived_default = "none"},
  };
  // clang-format on
  return keys;
}

const std::vector<Parameter>& job_keys() {
  static const std::vector<Parameter> keys = [] {
    std::vector<Parameter> own{{.name = "name", .type = text}};
    for (const Parameter& key : study_keys()) {
      for (const char* section : {"processors", "mapping", "traffic", "collective", "host.startup"}) {
        if (lies_within(key.name, section)) own.push_back(key);
      }
    }
    return own;
  }();
  return keys;
}

}  // namespace torfly
