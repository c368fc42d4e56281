#include "analysis/fit/sheet_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "core/text.hpp"
#include "core/whole_number.hpp"

namespace torfly {
namespace {

using Words = std::initializer_list<std::string_view>;

bool mentions(std::string_view name, Words parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

bool has_word(std::string name, Words words) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < 0x80 && std::isalpha(letter) == 0; }, ' ');
  const std::vector<std::string> own = split(name, ' ');
  return std::ranges::find_first_of(own, words) != own.end();
}

std::optional<Nanoseconds> time_unit_in(const std::string& name) {
  if (has_word(name, {"ns", "nsec", "nsecs"}) || mentions(name, {"nanos"})) return Nanoseconds{1};
  // The last is a micro sign in Windows' own encoding.
  if (has_word(name, {"us", "usec", "usecs"}) || mentions(name, {"micros", "\u03bcs", "\xb5s"}))
    return Nanoseconds{1e3};
  if (has_word(name, {"ms", "msec", "msecs"}) || mentions(name, {"millis"})) return Nanoseconds{1e6};
  if (has_word(name, {"s", "sec", "secs", "second", "seconds"}) && !mentions(name, {"?s", "\ufffds"}))
    return Nanoseconds{1e9};
  return std::nullopt;
}

std::optional<Trip> trip_in(const std::string& name) {
  if (mentions(name, {"one-way", "one way", "one_way", "oneway", "half", "/2", "/ 2"})) return Trip::one_way;
  if (has_word(name, {"rtt", "round", "roundtrip"})) return Trip::round_trip;
  return std::nullopt;
}

/// Nothing for kB or MB, by which benchmarks mean powers of two as often as not.
std::optional<Bytes> size_unit_in(const std::string& name) {
  if (has_word(name, {"kib"})) return Bytes{0x1p10};
  if (has_word(name, {"mib"})) return Bytes{0x1p20};
  if (has_word(name,
               {"k", "kb", "mb", "gb", "gib", "bits", "ints", "doubles", "floats", "words", "elements"}) ||
      mentions(name, {"kbyte", "mbyte", "kilo", "mega"}))
    return std::nullopt;
  return Bytes{1};
}

bool names_rate(const std::string& name) {
  return mentions(name, {"/s", "bandwidth", "throughput", "bps", "b_s", "per_s", "per s"}) ||
         has_word(name, {"bw", "rate"});
}

bool names_size(const std::string& name) {
  return !names_rate(name) && (mentions(name, {"size", "byte", "length"}) ||
                               has_word(name, {"len", "b", "kb", "kib", "mb", "mib"}));
}

bool names_time(const std::string& name) {
  return !names_rate(name) && !mentions(name, {"stamp", "std"}) &&
         (mentions(name, {"latency", "time", "duration"}) || has_word(name, {"lat", "t"}) ||
          time_unit_in(name) || trip_in(name));
}

std::size_t given_column(const Sheet& sheet, const std::string& given, const std::string& flag) {
  const std::vector<std::string>& names = sheet.header.cells;
  if (const auto named = std::ranges::find(names, lower_case(trimmed(given))); named != names.end())
    return static_cast<std::size_t>(named - names.begin());
  const std::size_t width = std::max(sheet.width, names.size());
  if (const auto position = whole_within(parse_number(given), 1, static_cast<std::int64_t>(width)))
    return static_cast<std::size_t>(*position) - 1;
  throw InputError(
      {sheet.file, sheet.header.line}, flag,
      fmt::format("there is no column {}; give a name in the header, or 1 to {}", in_quotes(given), width));
}

/// Of several columns that qualify, the one average. A header that names none leaves only the usual place.
std::size_t named_column(const Sheet& sheet, bool (*qualifies)(const std::string&), std::size_t usual,
                         const std::string& flag) {
  const std::vector<std::string>& names = sheet.header.cells;
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (qualifies(names[column])) found.push_back(column);
  }
  if (found.size() > 1)
    std::erase_if(found, [&](std::size_t column) {
      return !mentions(names[column], {"avg", "average", "mean", "median"});
    });
  if (found.size() == 1) return found.front();
  if (names.empty() || (names.size() == 2 && std::ranges::none_of(names, qualifies))) return usual;
  throw InputError(
      {sheet.file, sheet.header.line}, "",
      fmt::format("the header leaves the column open; give {} with a name, or 1 to {}", flag, names.size()));
}

void check_header(const Sheet& sheet) {
  const std::vector<std::string>& names = sheet.header.cells;
  const Location where{sheet.file, sheet.header.line};
  if (std::ranges::any_of(names, names_rate) && std::ranges::none_of(names, names_time))
    throw InputError(where, "", fmt::format("has bandwidths but no times. {}", why_not_bandwidth));
  if (!names.empty() && names.size() < sheet.width) {
    throw InputError(
        where, "",
        fmt::format(
            "names {} columns, but the rows have {}; name each, or give --size-column and --time-column",
            names.size(), sheet.width));
  }
}

}  // namespace

SheetLayout layout_of(const Sheet& sheet, const MeasurementOptions& options) {
  if (options.time_column.empty()) check_header(sheet);
  const std::size_t sizes = options.size_column.empty()
                                ? named_column(sheet, names_size, 0, "--size-column")
                                : given_column(sheet, options.size_column, "--size-column");
  const std::size_t times = options.time_column.empty()
                                ? named_column(sheet, names_time, 1, "--time-column")
                                : given_column(sheet, options.time_column, "--time-column");
  const Location where{sheet.file, sheet.header.line};
  if (sizes == times)
    throw InputError(
        where, "",
        fmt::format("column {} cannot be both size and time; give --size-column and --time-column",
                    sizes + 1));
  const auto name = [&](std::size_t column) {
    return column < sheet.header.cells.size() ? sheet.header.cells[column] : "";
  };
  const auto size_unit = options.size_unit ? options.size_unit : size_unit_in(name(sizes));
  const auto time_unit = options.time_unit ? options.time_unit : time_unit_in(name(times));
  const auto trip = options.trip ? options.trip : trip_in(name(times));
  if (size_unit && time_unit && trip)
    return {sizes, times, *size_unit, *time_unit / (*trip == Trip::round_trip ? 2 : 1)};

  std::vector<std::string> flags;
  if (!size_unit) flags.emplace_back("--size-unit (such as 1KiB or 1kB)");
  if (!time_unit) flags.emplace_back("--unit (s, ms, us or ns)");
  if (!trip) flags.emplace_back("either --one-way or --round-trip");
  throw InputError(
      where, "",
      fmt::format("does not say enough about its sizes (column {}) and times (column {}); give {}", sizes + 1,
                  times + 1, fmt::join(flags, ", and ")));
}

}  // namespace torfly
