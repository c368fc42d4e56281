// Reading and writing whole files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "torfly/errors.hpp"

namespace torfly {

inline constexpr std::uintmax_t mebibyte = std::uintmax_t{1} << 20U;

/// With the cause that errno holds.
InputError unreadable(const std::string& file);

/// Throws InputError past the limit.
void require_size_within(const std::string& file, std::uintmax_t bytes, std::uintmax_t limit);

/// Throws InputError when the file cannot be read or has more than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::uintmax_t limit = 4096 * mebibyte);

/// The file appears whole or not at all.
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);
void write_file(const std::filesystem::path& file, std::string_view content);

/// The line, from 1, that holds the byte at `offset`.
std::size_t line_at(std::string_view text, std::size_t offset);

}  // namespace torfly
