#include "study/plot_settings.hpp"

#include <algorithm>

#include "core/plot_choice.hpp"
#include "core/text.hpp"
#include "study/plan.hpp"

namespace torfly {
namespace {

using Names = std::vector<std::string>;

PlotChoice written_in(const Arguments& arguments) {
  const auto text = [&](const char* key) { return arguments.has(key) ? arguments.choice(key) : ""; };
  const auto list = [&](const char* key) { return arguments.has(key) ? arguments.choices(key) : Names{}; };
  return {.x = text("plot.x"),
          .y = list("plot.y"),
          .series = list("plot.series"),
          .panels = list("plot.panels"),
          .log = text("plot.log"),
          .formats = list("plot.formats"),
          .title = arguments.has("plot.title") ? std::optional(text("plot.title")) : std::nullopt,
          .x_label = text("plot.x_label"),
          .y_label = text("plot.y_label")};
}

bool uses_section(const StudyPlan& plan, const std::string& section) {
  return node_at(plan.document.settings, section) ||
         std::ranges::any_of(plan.axes, [&](const auto& axis) { return lies_within(axis.key, section); });
}

void add_columns(Table& table, const Names& columns) {
  for (const std::string& column : columns) {
    if (!table.find_column(column)) table.columns.push_back(column);
  }
}

bool has_all(const Table& table, const PlotChoice& choice) {
  const auto known = [&](const std::string& name) {
    return name.empty() || !column_named(name, table).empty();
  };
  return known(choice.x) && std::ranges::all_of(choice.y, known) &&
         std::ranges::all_of(choice.series, known) && std::ranges::all_of(choice.panels, known);
}

/// The results as they will be, with only the swept columns filled.
Table outline_of(const StudyPlan& plan, const PlotChoice& choice) {
  const StudyKind& kind = *plan.kind;
  Table table;
  for (const Manifest::Axis& axis : plan.axes) table.columns.push_back(axis.key);
  add_columns(table, {"point", "status"});
  add_columns(table, kind.columns);
  if (kind.owns.empty() ||
      std::ranges::any_of(kind.owns, [&](const std::string& section) { return uses_section(plan, section); }))
    add_columns(table, kind.optional_columns);
  add_columns(table, {"note"});
  for (std::size_t i = 0; kind.further_columns && i < plan.points.size() && !has_all(table, choice); ++i) {
    if (!plan.points[i].skipped) add_columns(table, kind.further_columns(plan.scenario(i)));
  }
  for (const StudyPlan::Point& point : plan.points)
    table.rows.emplace_back(point.labels).resize(table.columns.size());
  return table;
}

}  // namespace

PlotChoice plot_of(const StudyPlan& plan) {
  if (!node_at(plan.document.settings, "plot")) return {};
  const Arguments arguments = plan.arguments(0);
  const PlotChoice choice = written_in(arguments);
  const Table outline = outline_of(plan, choice);
  try {
    return checked(choice, outline, "plot.");
  } catch (const InputError& error) {
    throw arguments.error(error.key(), error.problem());
  }
}

std::string without_plot(const std::string& resolved_study) {
  std::string rest;
  bool inside = false;
  for (const std::string& line : split(trimmed(resolved_study), '\n')) {
    if (!line.starts_with(' ')) inside = line.starts_with("plot:");
    if (!inside) rest += line + '\n';
  }
  return rest;
}

}  // namespace torfly
