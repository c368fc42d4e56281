#include "primitives/group_gossip.hpp"

namespace torfly {
namespace {

const Registration<CollectiveFactory> registration{
    {.name = "rfa2a",
     .help = "Router first: each block goes to its own group, then over the global links, then to the rest "
             "of each group, always as a message of its own. 3 steps.",
     .source = "Reconstruction of Xiang and Ju",
     .limits = "Dragonflies"},
    group_gossip({share_in_group, cross_to_groups, spread_arrivals}, Bundling::separately)};

}  // namespace
}  // namespace torfly
