#include "core/units.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

#include "core/text.hpp"

namespace torfly {
namespace {

struct Unit {
  std::string_view name;
  double factor;
};

constexpr std::array<Unit, 5> binary_sizes{
    {{"TiB", 0x1p40}, {"GiB", 0x1p30}, {"MiB", 0x1p20}, {"KiB", 0x1p10}, {"B", 1}}};
constexpr std::array<Unit, 4> whole_times{{{"s", 1e9}, {"ms", 1e6}, {"us", 1e3}, {"ns", 1}}};
constexpr std::array<Unit, 3> other_times{{{"ps", 1e-3}, {"\u00b5s", 1e3}, {"\u03bcs", 1e3}}};
constexpr std::array<Unit, 9> prefixes{{{"", 1},
                                        {"k", 1e3},
                                        {"m", 1e6},
                                        {"g", 1e9},
                                        {"t", 1e12},
                                        {"ki", 0x1p10},
                                        {"mi", 0x1p20},
                                        {"gi", 0x1p30},
                                        {"ti", 0x1p40}}};

std::optional<double> factor_of(std::string_view name, std::span<const Unit> units) {
  for (const Unit& unit : units) {
    if (unit.name == name) return unit.factor;
  }
  return std::nullopt;
}

/// The factor of the prefix that stands before one of these endings.
std::optional<double> prefixed(std::string_view unit, std::initializer_list<std::string_view> endings) {
  for (const std::string_view ending : endings) {
    if (unit.ends_with(ending)) {
      return factor_of(lower_case(unit.substr(0, unit.size() - ending.size())), prefixes);
    }
  }
  return std::nullopt;
}

/// A unit of data without its "/s" or "ps". Nothing if it has neither.
std::optional<std::string_view> without_per_second(std::string_view unit) {
  const std::string lowered = lower_case(unit);
  for (const std::string_view ending : {"/s", "/sec", "ps"}) {
    if (lowered.ends_with(ending)) return unit.substr(0, unit.size() - ending.size());
  }
  return std::nullopt;
}

/// For units that leave no doubt that they mean bytes.
std::optional<double> plain_bytes_in(std::string_view unit) {
  return unit.ends_with('B') ? prefixed(unit, {"B"}) : prefixed(lower_case(unit), {"byte", "bytes"});
}

std::optional<double> bytes_in(std::string_view unit) {
  if (unit.empty()) return 1;
  // Nobody gives a size in kibibits, but `kb` could be either, so only that needs its capital.
  const std::string lowered = lower_case(unit);
  return lowered.ends_with("ib") ? prefixed(lowered, {"b"}) : plain_bytes_in(unit);
}

/// Where all letters have one case, that of the B says nothing: `gb/s` may well be bytes, and `GBPS` bits.
bool could_be_bits_or_bytes(std::string_view unit, ParameterType type) {
  if (type == ParameterType::size) return !bytes_in(unit) && prefixed(unit, {"b"});
  if (type != ParameterType::bandwidth || unit == "b/s" || unit == "kb/s") return false;
  return prefixed(unit, {"BPS"}) || (unit == lower_case(unit) && prefixed(unit, {"b/s", "b/sec"}));
}

std::optional<double> bytes_a_second_in(std::string_view unit) {
  const std::optional<std::string_view> data = without_per_second(unit);
  if (!data || could_be_bits_or_bytes(unit, ParameterType::bandwidth)) return std::nullopt;
  if (const auto bytes = plain_bytes_in(*data)) return bytes;
  const auto bits = prefixed(lower_case(*data), {"b", "bit", "bits"});
  return bits ? std::optional(*bits / 8) : std::nullopt;
}

std::string in_largest_unit(double amount, std::span<const Unit> units) {
  for (const Unit& unit : units) {
    if (amount != 0 && std::fmod(amount, unit.factor) == 0) {
      return decimal(amount / unit.factor) + std::string(unit.name);
    }
  }
  return decimal(amount) + std::string(units.back().name);
}

std::optional<double> nanoseconds_in(std::string_view unit) {
  const std::optional<double> whole = factor_of(lower_case(unit), whole_times);
  return whole ? whole : factor_of(lower_case(unit), other_times);
}

std::optional<Duration> with_unit(double number, std::string_view unit, ParameterType type) {
  const auto scaled = [number](std::optional<double> factor, double divisor) {
    return factor ? std::optional(Duration{number * *factor / divisor}) : std::nullopt;
  };
  if (type == ParameterType::size) return scaled(bytes_in(unit), 1);
  if (type == ParameterType::bandwidth) return scaled(bytes_a_second_in(unit), 1e9);
  if (unit.empty() && (type != ParameterType::time || number == 0)) return Duration{number};
  if (type != ParameterType::time) return std::nullopt;
  if (lower_case(unit) == "cycles" || lower_case(unit) == "cycle") return Duration{number, true};
  return scaled(nanoseconds_in(unit), 1);
}

/// What a value should have been, and how to write one.
std::pair<std::string_view, std::string_view> expectation(ParameterType type) {
  if (type == ParameterType::size) return {"a size", "512B, 4KiB or 1MB, with a capital B"};
  if (type == ParameterType::bandwidth) return {"a bandwidth", "25GB/s (bytes), 200Gb/s (bits) or 16GiB/s"};
  if (type == ParameterType::time) return {"a time", "50ns, 1.5us or 4 cycles (ps, ns, us, ms, s or cycles)"};
  return {"a number", "8 or 0.25"};
}

}  // namespace

Duration parse_amount(std::string_view text, ParameterType type) {
  std::string_view rest = trimmed(text);
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
  const bool has_number = error == std::errc{} && std::isfinite(number);
  std::string_view unit = trimmed({end, rest.end()});
  // Typeset text, from which figures get pasted, has these between a number and its unit.
  for (const std::string_view space : {"\u00a0", "\u2009", "\u202f"}) {
    if (unit.starts_with(space)) unit.remove_prefix(space.size());
  }
  if (const auto amount = with_unit(number, unit, type); has_number && amount) return *amount;
  const auto [what, examples] = expectation(type);
  std::string cause = fmt::format("is not {}", what);
  if (has_number && unit.empty()) cause = "has no unit";
  if (has_number && could_be_bits_or_bytes(unit, type)) cause = "could be bits or bytes";
  throw std::invalid_argument(fmt::format("{} {}; write it like {}", in_quotes(text), cause, examples));
}

std::string format_amount(Duration value, ParameterType type) {
  if (value.in_cycles) return decimal(value.amount) + " cycles";
  if (type == ParameterType::size) return in_largest_unit(value.amount, binary_sizes);
  if (type == ParameterType::time) return in_largest_unit(value.amount, whole_times);
  return decimal(value.amount) + (type == ParameterType::bandwidth ? "GB/s" : "");
}

std::string format_memory(double bytes) {
  for (const Unit& unit : binary_sizes) {
    if (bytes >= unit.factor) return fmt::format("{} {}", decimal(bytes / unit.factor, 2), unit.name);
  }
  return "0 B";
}

}  // namespace torfly
