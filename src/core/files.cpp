#include "core/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/memory_limit.hpp"
#include "core/units.hpp"

namespace torfly {

InputError unreadable(const std::string& file) {
  return {
      {file}, "", fmt::format("cannot be read ({}); check the path", std::generic_category().message(errno))};
}

void require_size_within(const std::string& file, std::uintmax_t bytes, std::uintmax_t limit) {
  if (bytes <= limit) return;
  throw InputError({file}, "",
                   fmt::format("is larger than the limit of {}; use a smaller file",
                               format_memory(static_cast<double>(limit))));
}

std::string read_file(const std::filesystem::path& file, std::uintmax_t limit) {
  const auto require_room = [&](std::uintmax_t bytes) {
    require_size_within(file.string(), bytes, limit);
    // A string that grows holds its old and its doubled buffer at once.
    require_room_to_read(file.string(), 3 * static_cast<double>(bytes));
  };
  std::error_code unknown;
  if (const std::uintmax_t size = std::filesystem::file_size(file, unknown); !unknown) require_room(size);
  std::ifstream stream(file, std::ios::binary);
  std::string content;
  std::array<char, 1U << 16U> chunk{};
  while (stream.read(chunk.data(), chunk.size()) || stream.gcount() > 0) {
    require_room(content.size() + static_cast<std::size_t>(stream.gcount()));
    content.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (!stream.eof()) throw unreadable(file.string());
  return content;
}

void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write) {
  const std::filesystem::path partial = file.string() + ".partial";
  std::ofstream stream(partial, std::ios::binary);
  write(stream);
  stream.close();
  if (!stream) {
    const int cause = errno;
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw std::system_error(cause, std::generic_category(), "cannot write " + file.string());
  }
  std::filesystem::rename(partial, file);
}

void write_file(const std::filesystem::path& file, std::string_view content) {
  write_file(file, [&](std::ostream& stream) { stream << content; });
}

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

}  // namespace torfly
