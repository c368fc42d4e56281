// libFuzzer's entry. Any end but a refusal or a result is a finding. scripts/fuzz runs it.
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "readers.hpp"
#include "torfly/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const char* const name = std::getenv("TORFLY_READER");
  static const torfly::test::Reader& read = torfly::test::readers().at(name == nullptr ? "study" : name);
  // In the working directory, which should be empty: a study or an index may name files beside it.
  static const std::filesystem::path file = std::filesystem::absolute("input");
  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(size));
  try {
    read(file);
  } catch (const torfly::InputError&) {
    return 0;
  } catch (const torfly::ScheduleError&) {
    return 0;
  }
  return 0;
}
