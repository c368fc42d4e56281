#include "core/line_reader.hpp"

#include <algorithm>

#include "core/files.hpp"

namespace torfly {
namespace {

constexpr std::size_t piece = 1U << 16U;
constexpr std::size_t longest_line = 64 * mebibyte;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool ends_line(char letter) {
  return letter == '\n' || letter == '\r';
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& file)
    : stream_(file, std::ios::binary), where_{file.string()} {
  refill();
  if (buffer_.starts_with(byte_order_mark)) begin_ = byte_order_mark.size();
}

bool LineReader::refill() {
  if (stream_.eof()) return false;
  buffer_.erase(0, std::exchange(begin_, 0));
  const std::size_t kept = buffer_.size();
  if (kept >= longest_line)
    throw InputError({where_.file, where_.line + 1}, "",
                     "is longer than 64 MiB, the limit for a line; split it");
  buffer_.resize(kept + std::max(piece, kept));
  if (!stream_.read(&buffer_[kept], static_cast<std::streamsize>(buffer_.size() - kept)) && !stream_.eof())
    throw unreadable(where_.file);
  bytes_read_ += static_cast<std::uintmax_t>(stream_.gcount());
  buffer_.resize(kept + static_cast<std::size_t>(stream_.gcount()));
  if (buffer_.find('\0', kept) != std::string::npos)
    throw InputError({where_.file}, "", "is not plain text; save it as uncompressed text in UTF-8");
  return true;
}

std::optional<std::string_view> LineReader::next() {
  for (;;) {
    const std::string_view rest = std::string_view(buffer_).substr(begin_);
    const auto length = static_cast<std::size_t>(std::ranges::find_if(rest, ends_line) - rest.begin());
    // A line's end may be two characters.
    if (length + 2 > rest.size() && refill()) continue;
    if (rest.empty()) return std::nullopt;
    begin_ += std::min(rest.size(), length + (rest.substr(length).starts_with("\r\n") ? 2 : 1));
    ++where_.line;
    return rest.substr(0, length);
  }
}

}  // namespace torfly
