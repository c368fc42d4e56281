// Permutations that are defined on rank numbers, whatever the network.
#include <fmt/format.h>

#include <bit>

#include "../orders.hpp"
#include "torfly/pattern.hpp"
#include "torfly/random.hpp"

namespace torfly {
namespace {

PatternFactory on_bits(std::uint32_t (*partner)(std::uint32_t rank, int bits)) {
  return {[partner](const Machine& machine, const Arguments&, Seed) {
    if (!std::has_single_bit(machine.rank_count())) {
      throw NotApplicable(fmt::format("needs a power of two of ranks, such as {}, not {}",
                                      std::bit_floor(machine.rank_count()), machine.rank_count()));
    }
    const int bits = std::countr_zero(machine.rank_count());
    return pattern_of_partners(machine, [&](Rank rank) { return Rank{partner(raw(rank), bits)}; });
  }};
}

const Registration<PatternFactory> bit_reverse{{.name = "bit-reverse",
                                                .help = "To the rank with the same bits in reverse.",
                                                .limits = "A power of two of ranks"},
                                               on_bits([](std::uint32_t rank, int bits) {
                                                 std::uint32_t reversed = 0;
                                                 for (int bit = 0; bit < bits; ++bit, rank /= 2)
                                                   reversed = (2 * reversed) + (rank % 2);
                                                 return reversed;
                                               })};

const Registration<PatternFactory> shuffle{
    {.name = "shuffle",
     .help = "To the rank with the same bits rotated left by one.",
     .limits = "A power of two of ranks"},
    on_bits([](std::uint32_t rank, int bits) { return ((2 * rank) % (1U << bits)) + ((2 * rank) >> bits); })};

const Registration<PatternFactory> bit_complement{
    {.name = "bit-complement", .help = "Rank r sends to N - 1 - r, which on a grid is (k-1-x, k-1-y, ...)."},
    {[](const Machine& machine, const Arguments&, Seed) {
      return pattern_of_partners(machine,
                                 [&](Rank rank) { return Rank{machine.rank_count() - 1 - raw(rank)}; });
    }}};

const Registration<PatternFactory> permutation{
    {.name = "permutation", .help = "A random permutation of the ranks, drawn from the study's seed."},
    {[](const Machine& machine, const Arguments&, Seed seed) {
      const std::vector<std::uint32_t> partners =
          shuffled(machine.rank_count(), draws_for(DrawPurpose::pattern, seed));
      return pattern_of_partners(machine, [&](Rank rank) { return Rank{partners[raw(rank)]}; });
    }}};

}  // namespace
}  // namespace torfly
