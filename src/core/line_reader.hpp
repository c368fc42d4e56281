// A text file of any length, a line at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "torfly/errors.hpp"

namespace torfly {

/// Passes over a byte-order mark, and takes LF, CRLF or CR for a line's end. Throws InputError for a file
/// that cannot be read or is not plain text.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& file);

  /// Without its end. Valid until the next call.
  std::optional<std::string_view> next();
  /// The line last read.
  const Location& where() const { return where_; }
  InputError error(std::string problem) const { return {where_, "", std::move(problem)}; }
  std::uintmax_t bytes_read() const { return bytes_read_; }

 private:
  bool refill();

  std::ifstream stream_;
  Location where_;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::uintmax_t bytes_read_ = 0;
};

}  // namespace torfly
