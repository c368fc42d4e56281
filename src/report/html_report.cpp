// report.html: one page that needs no other file.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/findings.hpp"
#include "report/inline_svg.hpp"
#include "report/report_assets.hpp"
#include "report/results_table.hpp"
#include "torfly/report.hpp"

namespace torfly {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t rows_at_a_time = 500;
constexpr std::size_t most_rows = 50000;
constexpr std::size_t open_findings = 12;
constexpr std::size_t most_findings = 500;

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    if (letter == '&' || letter == '<' || letter == '>' || letter == '"') {
      html += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      html += letter;
    }
  }
  return html;
}

/// Without a <, which could end the script element that holds it.
std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '\\' || letter == '<' || letter == '"' || static_cast<unsigned char>(letter) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      json += letter;
    }
  }
  return json + '"';
}

std::string each_in(std::string_view tag, std::span<const std::string> texts) {
  std::string html;
  for (const std::string& text : texts) html += fmt::format("<{0}>{1}</{0}>", tag, escaped(text));
  return html;
}

std::string findings_under(std::string_view heading, std::span<const std::string> sentences) {
  if (sentences.empty()) return "";
  const std::size_t open = std::min(sentences.size(), open_findings);
  std::string html = fmt::format("<h3>{}</h3>\n<ul>{}</ul>\n", heading, each_in("li", sentences.first(open)));
  if (const std::size_t rest = sentences.size() - open; rest > 0) {
    html += fmt::format("<details><summary>{}{} more</summary><ul>{}</ul></details>\n",
                        rest > most_findings ? fmt::format("The first {} of ", most_findings) : "", rest,
                        each_in("li", sentences.subspan(open, std::min(rest, most_findings))));
  }
  return html;
}

std::string findings_of(const Manifest& manifest, const Table& results) {
  return findings_under("Winners", winners_in(manifest, results)) +
         findings_under("Distance from the bound", distances_from_bound(manifest, results)) +
         findings_under("Saturation, in flits per host and cycle", saturation_in(manifest, results)) +
         findings_under("Points without a result", unfinished_in(results));
}

std::string figures_of(const std::vector<fs::path>& files) {
  std::string html;
  for (std::size_t i = 0; i < files.size(); ++i) {
    html += fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n",
                        inline_svg(read_file(files[i]), fmt::format("figure{}-", i)),
                        escaped(files[i].filename().string()));
  }
  return html;
}

void remove_blank_columns(Table& table) {
  for (auto column = std::ssize(table.columns) - 1; column >= 0; --column) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) { return !row.begin()[column].empty(); }))
      continue;
    table.columns.erase(table.columns.begin() + column);
    for (auto& row : table.rows) row.erase(row.begin() + column);
  }
}

std::string table_of(Table results) {
  const std::size_t all = results.rows.size();
  results.rows.resize(std::min(all, most_rows));
  remove_blank_columns(results);
  std::string first_rows;
  std::vector<std::string> other_rows;
  for (std::size_t row = 0; row < results.rows.size(); ++row) {
    std::vector<std::string>& cells = results.rows[row];
    if (row < rows_at_a_time) {
      first_rows += fmt::format("<tr>{}</tr>\n", each_in("td", cells));
    } else {
      std::ranges::transform(cells, cells.begin(), json_string);
      other_rows.push_back(fmt::format("[{}]", fmt::join(cells, ",")));
    }
  }
  return fmt::format(
      R"(<p><input id="filter" type="search" placeholder="Filter rows" aria-label="Filter rows">
<span id="shown">{} of {} rows</span>. Click a heading to sort.{}</p>
<div class="rows"><table id="results"><thead><tr>{}</tr></thead><tbody>
{}</tbody></table><button id="more" hidden>Show more</button></div>
<script id="other-rows" type="application/json">[{}]</script>
<script>{}</script>
)",
      std::min(all, rows_at_a_time), results.rows.size(),
      all > most_rows ? fmt::format(" These are only the first; results.csv has all {}.", all) : "",
      each_in("th", results.columns), first_rows, fmt::join(other_rows, ",\n"), report_script);
}

}  // namespace

void write_report(const fs::path& folder, const std::vector<fs::path>& figures) {
  const Manifest manifest = read_manifest(folder);
  const Table results = read_results(folder);
  std::string links;
  std::string sections;
  const auto add = [&](std::string_view id, std::string_view heading, const std::string& html) {
    if (html.empty()) return;
    links += fmt::format("<a href=\"#{}\">{}</a>", id, heading);
    sections += fmt::format("<h2 id=\"{}\">{}</h2>\n{}", id, heading, html);
  };
  add("findings", "Findings", findings_of(manifest, results));
  add("figures", "Figures", figures_of(figures));
  add("table", "Results", table_of(results));
  add("study", "The study, resolved",
      fmt::format("<pre>{}</pre>\n", escaped(read_file(folder / resolved_study_file))));
  write_file(
      folder / report_file,
      fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1>
<p>Study: {2}. Run by torfly {3}.</p>
{4}<nav>{5}</nav>
{6}</body></html>
)",
                  escaped(manifest.title), report_style, escaped(manifest.study), escaped(manifest.version),
                  manifest.command.empty() ? "" : "<pre>" + escaped(manifest.command) + "</pre>\n", links,
                  sections));
}

}  // namespace torfly
