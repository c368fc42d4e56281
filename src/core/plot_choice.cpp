#include "core/plot_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"
#include "torfly/errors.hpp"

namespace torfly {
namespace {

using Names = std::vector<std::string>;

/// Known to hold words even before there are results.
constexpr std::array<std::string_view, 10> word_columns{"status",     "note",   "job",          "algorithm",
                                                        "algorithms", "model",  "hottest_link", "parameters",
                                                        "exclusive",  "verdict"};

std::string folded(std::string_view name) {
  std::string text = lower_case(trimmed(name));
  std::ranges::replace(text, '-', '_');
  return text;
}

bool holds_numbers(const Table& table, const std::string& column) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (!table.cell(row, column).empty() && !table.number(row, column)) return false;
  }
  return std::ranges::count(word_columns, column) == 0;
}

class Checker {
 public:
  Checker(const Table& table, std::string prefix) : table_(&table), prefix_(std::move(prefix)) {}

  void word(const char* field, std::string& name, const Names& known) const {
    if (std::ranges::count(known, folded(name)) == 0)
      fail(field, fmt::format("{} is unknown; {}", in_quotes(name), suggest(name, known)));
    name = folded(name);
  }

  void column(const char* field, std::string& name) {
    const std::string column = column_named(name, *table_);
    if (column.empty()) {
      fail(field, fmt::format("{} is neither a column nor a swept key; {}", in_quotes(name),
                              suggest(name, table_->columns)));
    }
    take(field, name = column);
  }

  /// `processors` is a count, but as a series it means the swept placement.
  void grouping(const char* field, std::string& name) {
    if (table_->find_column(folded(name) + ".name")) name = folded(name) + ".name";
    column(field, name);
  }

  void quantity(const char* field, std::string& name) {
    Names numeric = table_->columns;
    std::erase_if(numeric, [&](const std::string& column) { return !holds_numbers(*table_, column); });
    const std::string column = column_named(name, *table_);
    if (std::ranges::count(numeric, column) == 0) {
      fail(field, fmt::format("{} is no column of numbers; {}", in_quotes(name), suggest(name, numeric)));
    }
    take(field, name = column);
  }

 private:
  [[noreturn]] void fail(const char* field, const std::string& problem) const {
    throw InputError(prefix_ + field, problem);
  }

  void take(const char* field, const std::string& column) {
    if (const auto [role, fresh] = roles_.emplace(column, field); !fresh) {
      fail(field, fmt::format("{} is already in {}{}; give each name once", in_quotes(column), prefix_,
                              role->second));
    }
  }

  const Table* table_;
  std::string prefix_;
  std::map<std::string, std::string> roles_;
};

template <class Field>
void replace_if_set(Field& field, const Field& top) {
  if (top != Field{}) field = top;
}

}  // namespace

std::string column_named(const std::string& name, const Table& table) {
  const std::string wanted = folded(name);
  const auto found = std::ranges::find(table.columns, wanted, folded);
  if (found != table.columns.end()) return *found;
  // A load that a search chooses is not swept.
  if (wanted == "traffic.load") return column_named("offered", table);
  return wanted == "io.load" ? column_named("io_offered", table) : "";
}

PlotChoice checked(PlotChoice choice, const Table& table, const std::string& prefix) {
  Checker check(table, prefix);
  if (!choice.x.empty()) check.column("x", choice.x);
  for (std::string& name : choice.y) check.quantity("y", name);
  for (std::string& name : choice.series) check.grouping("series", name);
  for (std::string& name : choice.panels) check.grouping("panels", name);
  if (!choice.log.empty()) check.word("log", choice.log, logarithmic_axes);
  for (std::string& name : choice.formats) check.word("formats", name, figure_formats);
  return choice;
}

PlotChoice overridden(PlotChoice base, const PlotChoice& top) {
  const auto used = [&](const std::string& name) {
    const auto in = [&](const Names& names) { return std::ranges::count(names, name) > 0; };
    return name == top.x || in(top.y) || in(top.series) || in(top.panels);
  };
  const PlotChoice before = base;
  if (used(base.x)) base.x.clear();
  for (Names* names : {&base.y, &base.series, &base.panels}) std::erase_if(*names, used);
  replace_if_set(base.x, top.x);
  replace_if_set(base.y, top.y);
  replace_if_set(base.series, top.series);
  replace_if_set(base.panels, top.panels);
  replace_if_set(base.log, top.log);
  replace_if_set(base.formats, top.formats);
  replace_if_set(base.title, top.title);
  // A label was written for the column that it came with.
  if (base.x != before.x || !top.x_label.empty()) base.x_label = top.x_label;
  if (base.y != before.y || !top.y_label.empty()) base.y_label = top.y_label;
  return base;
}

}  // namespace torfly
