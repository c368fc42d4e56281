// The rows of a results table, by their values of the swept keys.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/manifest.hpp"
#include "torfly/table.hpp"

namespace torfly {

using SweptKeys = std::vector<Manifest::Axis>;
using RowNumbers = std::vector<std::size_t>;

RowNumbers all_rows(const Table& results);
/// Whether it was neither skipped nor failed.
bool has_run(const Table& results, std::size_t row);

bool has_key(const SweptKeys& keys, std::string_view key);
SweptKeys without_key(SweptKeys keys, std::string_view key);
/// A swept key or a column of results, with its unit.
Manifest::Axis axis_of(const Manifest& manifest, const std::string& column);

inline bool is_load(std::string_view column) {
  return column == "offered" || column == "io_offered";
}

/// Groups in the order of their first rows.
std::vector<RowNumbers> group_by(const SweptKeys& axes, const Table& results, const RowNumbers& rows);

/// A swept value as people write it, such as "4 KiB".
std::string pretty_value(const Manifest::Axis& axis, const std::string& cell);

/// A row's values of those swept keys, such as "ring, host.ports 2".
std::string describe_row(const SweptKeys& axes, const Table& results, std::size_t row);

/// "title: detail", or whichever of them is not empty.
std::string titled(const std::string& title, const std::string& detail);

}  // namespace torfly
