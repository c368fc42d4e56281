#include "minimal_adaptive.hpp"

namespace torfly {
namespace {

const Registration<RoutingFactory> registration{
    {.name = "bubble",
     .help = "As `min-adaptive`, by cut-through and with one escape VC and no dateline. A packet needs room "
             "for two of the longest packets to enter an escape ring, and for one to stay in it.",
     .source =
         "Puente and others' adaptive bubble router, 2001, as on Blue Gene. The choice among links is ours",
     .limits = "The flit model. Tori and meshes (2 VCs of two packets); further VCs are adaptive"},
    {[](const Topology& topology, const Arguments&) {
      return std::make_shared<MinimalAdaptive>(require_grid(topology), FlowControl::bubble);
    }}};

}  // namespace
}  // namespace torfly
