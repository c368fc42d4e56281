#include "quadrant.hpp"

namespace torfly {
namespace {

const Registration<RoutingFactory> registration{
    {.name = "romm",
     .help = "Two legs of whole dimensions, by way of any router of the minimal quadrant, ends included, "
             "with equal chances. Ties are split.",
     .source = "Nesson and Johnsson, 1995, in the two-phase form of Singh, Dally, Towles and Gupta, 2002",
     .limits = "Tori (4 VCs a dimension, or 4 in fixed order) and meshes (half as many)",
     .parameters = {order_parameter()}},
    {[](const Topology& topology, const Arguments& arguments) {
      return through_quadrant(require_grid(topology), 0.5, arguments);
    }}};

}  // namespace
}  // namespace torfly
