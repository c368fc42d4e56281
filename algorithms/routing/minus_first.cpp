#include "down_then_up.hpp"
#include "torfly/distances.hpp"

namespace torfly {
namespace {

std::shared_ptr<const Routing> build(const Topology& topology, const Arguments& /*arguments*/) {
  return down_then_up(topology, list_working_routers(topology), true);
}

const Registration<RoutingFactory> registration{
    {.name = "minus-first",
     .help =
         "The shortest routes that never go to a lower-numbered router after going to a higher one, with "
         "equal chances for the hops that keep them so. Under some wirings and faults, some pairs have none.",
     .source = "Reconstruction of Xiang and others' minus-first routing for dragonflies",
     .limits = "Any network of up to 16,384 routers (1 VC)"},
    {build}};

}  // namespace
}  // namespace torfly
