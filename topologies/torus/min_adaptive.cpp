#include "minimal_adaptive.hpp"

namespace torfly {
namespace {

const Registration<RoutingFactory> registration{
    {.name = "min-adaptive",
     .help = "Of the links that lead closer, in any dimension, and have an adaptive VC free, a head takes "
             "the one with the fewest used credits. Failing that it takes an escape VC, in dimension order "
             "with a dateline, and may leave it again at the next router. An adaptive VC is free when it is "
             "empty or has room for the whole packet.",
     .source = "Duato, 1993; whole packets as in Ma, Enright Jerger and Wang, 2012",
     .limits = "The flit model. Tori (3 VCs) and meshes (2 VCs); further VCs are adaptive"},
    {[](const Topology& topology, const Arguments&) {
      return std::make_shared<MinimalAdaptive>(require_grid(topology), FlowControl::credits);
    }}};

}  // namespace
}  // namespace torfly
