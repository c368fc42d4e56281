#include "report/swept_keys.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "core/text.hpp"
#include "core/units.hpp"

namespace torfly {
namespace {

/// Keys whose values need no label in a legend.
constexpr std::array<std::string_view, 14> self_explaining{
    "algorithm", "op",        "pattern", "routing", "topology", "dims",    "name",
    "model",     "switching", "path",    "style",   "strategy", "routine", "resources"};

}  // namespace

RowNumbers all_rows(const Table& results) {
  RowNumbers rows(results.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

bool has_run(const Table& results, std::size_t row) {
  const std::string& status = results.cell(row, "status");
  return status == "ok" || status == "saturated";
}

bool has_key(const SweptKeys& keys, std::string_view key) {
  return std::ranges::count(keys, key, &Manifest::Axis::key) > 0;
}

SweptKeys without_key(SweptKeys keys, std::string_view key) {
  std::erase_if(keys, [&](const Manifest::Axis& axis) { return axis.key == key; });
  return keys;
}

Manifest::Axis axis_of(const Manifest& manifest, const std::string& column) {
  const auto swept = std::ranges::find(manifest.axes, column, &Manifest::Axis::key);
  if (swept != manifest.axes.end()) return *swept;
  return {column, column.ends_with("_ns") ? "ns" : ""};
}

std::vector<RowNumbers> group_by(const SweptKeys& axes, const Table& results, const RowNumbers& rows) {
  std::vector<RowNumbers> groups;
  std::map<std::vector<std::string>, std::size_t> positions;
  for (const std::size_t row : rows) {
    std::vector<std::string> cells;
    for (const Manifest::Axis& axis : axes) cells.push_back(results.cell(row, axis.key));
    const std::size_t position = positions.emplace(std::move(cells), groups.size()).first->second;
    if (position == groups.size()) groups.emplace_back();
    groups[position].push_back(row);
  }
  return groups;
}

std::string pretty_value(const Manifest::Axis& axis, const std::string& cell) {
  const auto number = parse_number(cell);
  if (!number || axis.unit.empty()) return cell;
  if (axis.unit == "ns") return format_amount({*number}, ParameterType::time);
  return axis.unit == "bytes" ? format_amount({*number}, ParameterType::size) : cell + axis.unit;
}

std::string describe_row(const SweptKeys& axes, const Table& results, std::size_t row) {
  std::string text;
  for (const Manifest::Axis& axis : axes) {
    const std::string& cell = results.cell(row, axis.key);
    const std::string last = axis.key.substr(axis.key.rfind('.') + 1);
    const bool speaks_for_itself = !parse_number(cell) && (std::ranges::count(self_explaining, last) > 0 ||
                                                           axis.key.starts_with("mpi.algorithms."));
    text += (text.empty() ? "" : ", ") + (speaks_for_itself ? "" : axis.key + " ") + pretty_value(axis, cell);
  }
  return text;
}

std::string titled(const std::string& title, const std::string& detail) {
  return title + (title.empty() || detail.empty() ? "" : ": ") + detail;
}

}  // namespace torfly
