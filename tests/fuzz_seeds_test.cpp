// A fuzzer that starts from files that are refused at once would never get far.
#include "core/files.hpp"
#include "fuzz/readers.hpp"
#include "support.hpp"

namespace torfly::test {
namespace {

namespace fs = std::filesystem;

TEST(FuzzSeeds, EveryReaderHasSomeAndAcceptsThem) {
  for (const auto& [name, read] : readers()) {
    int seeds = 0;
    for (const fs::directory_entry& seed :
         fs::directory_iterator(fs::path(TORFLY_SOURCE_DIR) / "tests/fuzz/seeds" / name)) {
      EXPECT_NO_THROW(read(Scratch().write("input", read_file(seed.path())))) << seed.path();
      ++seeds;
    }
    EXPECT_GT(seeds, 0) << name;
  }
}

}  // namespace
}  // namespace torfly::test
