// The lines, words and numbers of a trace.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "core/line_reader.hpp"

namespace torfly {

/// Everything here throws InputError, which names the line last read.
class TraceText : public LineReader {
 public:
  explicit TraceText(const std::filesystem::path& file);

  /// From 0 to 2^53. `what` is such as "a size".
  double amount(std::string_view word, std::string_view what) const;
  std::int64_t whole(std::string_view word, std::string_view what, std::int64_t least,
                     std::int64_t most) const;
};

/// Appends the words between blanks. Each of `marks` is a word by itself.
void add_words(std::string_view text, std::vector<std::string_view>& words, std::string_view marks = {});

/// For a trace that does not fit the machine.
NotApplicable too_many_ranks(const Location& where, std::int64_t needed, std::uint32_t most_ranks);

}  // namespace torfly
