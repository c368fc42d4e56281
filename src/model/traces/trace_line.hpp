// The arguments on one line of a SimGrid trace.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "model/traces/trace_text.hpp"
#include "torfly/types.hpp"

namespace torfly {

/// Arguments count from 0, after the rank and the action. Everything here throws InputError.
struct TraceLine {
  static constexpr std::int64_t largest_int = std::numeric_limits<std::int32_t>::max();

  const TraceText* reader;
  Rank rank;
  std::string_view action;
  std::span<const std::string_view> arguments;
  Bytes default_type;

  std::size_t size() const { return arguments.size(); }
  /// `form` shows the arguments, for the message.
  void require(std::size_t least, std::size_t most, std::string_view form) const;
  double amount(std::size_t at, std::string_view what) const { return reader->amount(arguments[at], what); }
  /// It may be one of SimGrid's negative constants.
  std::int64_t integer(std::size_t at, std::string_view what) const {
    return reader->whole(arguments[at], what, -largest_int, largest_int);
  }
  /// Rank 0 if the line ends before it.
  Rank root(std::size_t at, std::uint32_t ranks) const;
  /// A count of elements, whose type is the default if the line ends before it.
  Bytes bytes(std::size_t count_at, std::size_t type_at) const;
  Bytes type(std::size_t at) const;
};

}  // namespace torfly
