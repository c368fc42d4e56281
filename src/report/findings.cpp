#include "report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/text.hpp"
#include "report/chart_recipes.hpp"
#include "report/repeats.hpp"

namespace torfly {
namespace {

/// Values that differ by less than this share differ by rounding alone.
constexpr double tie = 1e-6;

/// The swept keys that vary, but for seeds.
SweptKeys settings_of(const Manifest& manifest, const Table& results) {
  SweptKeys keys = without_key(manifest.axes, "seed");
  std::erase_if(keys, [&](const Manifest::Axis& axis) {
    return group_by({axis}, results, all_rows(results)).size() < 2;
  });
  return keys;
}

/// Takes out the key that ranges are stated over, if there is one: a size, or else the network or the amount
/// with the most values.
SweptKeys take_range_key(SweptKeys& keys, const Table& results) {
  const RowNumbers rows = all_rows(results);
  SweptKeys amounts = keys;
  std::erase_if(amounts, [&](const Manifest::Axis& axis) {
    return axis.key != "topology.dims" && !std::ranges::all_of(rows, [&](std::size_t row) {
             return results.number(row, axis.key).has_value();
           });
  });
  if (amounts.empty()) return {};
  const Manifest::Axis best = std::ranges::max(amounts, {}, [&](const Manifest::Axis& axis) {
    return std::pair(axis.key.ends_with(".size"), group_by({axis}, results, rows).size());
  });
  keys = without_key(keys, best.key);
  return {best};
}

/// In ascending order, or as swept where the values are not numbers.
std::vector<RowNumbers> steps_of(const SweptKeys& range, const Table& results, const RowNumbers& rows) {
  std::vector<RowNumbers> steps = group_by(range, results, rows);
  if (!range.empty())
    std::ranges::stable_sort(steps, {},
                             [&](const RowNumbers& step) { return results.number(step[0], range[0].key); });
  return steps;
}

/// With enough digits to tell it from 1.
std::string factor(double ratio) {
  int digits = 3;
  while (digits < 7 && ratio - 1 > tie && decimal(ratio, digits) == "1") ++digits;
  return decimal(ratio, digits);
}

std::string span_of(const std::string& first, const std::string& last) {
  return first == last ? first : first + " to " + last;
}

/// What is compared, and by which column. Less is better.
struct Contest {
  std::string key_prefix;
  std::string column;
  /// A column in which rivals must agree, as a placement with more nodes is bound to be nearer.
  std::string equal_column;
};

std::vector<Contest> contests_in(const std::string& study) {
  if (study == "collective") return {{"collective.algorithm", "time_ns"}};
  if (study == "program") return {{"mpi.algorithms", "time_ns"}};
  if (study == "link-load") return {{"routing", "max_load"}};
  if (study != "placement") return {};
  return {{"resources", "mean_distance", "resources"},
          {"processors", "max_load", "processors"},
          {"routing", "max_load"}};
}

struct Verdict {
  std::string words;
  /// The next best over the best, where one rival wins alone.
  std::optional<double> lead;
};

class Referee {
 public:
  Referee(const Manifest& manifest, const Table& results, Contest contest)
      : results_(&results), contest_(std::move(contest)) {
    for (const Manifest::Axis& axis : settings_of(manifest, results))
      (axis.key.starts_with(contest_.key_prefix) ? rivals_ : settings_).push_back(axis);
    range_ = take_range_key(settings_, results);
  }

  void add_to(Sentences& sentences) const {
    // Without rivals, a change of algorithm is the choice of `auto`.
    if (rivals_.empty() && contest_.key_prefix != "collective.algorithm") return;
    for (const RowNumbers& rows : group_by(settings_, *results_, all_rows(*results_))) {
      const std::vector<RowNumbers> steps = steps_of(range_, *results_, rows);
      if (rivals_.empty() && !changes_algorithm(rows)) continue;
      std::vector<Verdict> verdicts;
      verdicts.reserve(steps.size());
      for (const RowNumbers& step : steps)
        verdicts.push_back(rivals_.empty() ? choice_at(step) : verdicts_at(step));
      for (std::size_t first = 0, end = 0; first < steps.size(); first = end) {
        while (end < steps.size() && verdicts[end].words == verdicts[first].words) ++end;
        if (verdicts[first].words.empty()) continue;
        sentences.push_back(titled(place_of(steps[first][0], steps[end - 1][0]),
                                   verdicts[first].words +
                                       lead_of({verdicts.begin() + static_cast<std::ptrdiff_t>(first),
                                                verdicts.begin() + static_cast<std::ptrdiff_t>(end)}) +
                                       "."));
      }
    }
  }

 private:
  struct Score {
    std::string name;
    Estimate estimate;
    /// For `auto`, what it ran.
    std::string choice;
  };

  bool changes_algorithm(RowNumbers rows) const {
    std::erase_if(rows, [&](std::size_t row) { return !has_run(*results_, row); });
    return group_by({{"algorithm"}}, *results_, rows).size() > 1;
  }

  Verdict choice_at(const RowNumbers& rows) const {
    if (!estimate_of(*results_, rows, contest_.column) ||
        group_by({{"algorithm"}}, *results_, rows).size() > 1)
      return {};
    return {"auto chose " + results_->cell(rows[0], "algorithm")};
  }

  std::string place_of(std::size_t first, std::size_t last) const {
    std::string setting = describe_row(settings_, *results_, first);
    if (range_.empty()) return setting;
    const auto value = [&](std::size_t row) {
      return pretty_value(range_[0], results_->cell(row, range_[0].key));
    };
    return fmt::format("{}{}{} {}", setting, setting.empty() ? "" : ", ", label_of(range_[0].key),
                       span_of(value(first), value(last)));
  }

  static std::string lead_of(const std::vector<Verdict>& verdicts) {
    std::set<double> leads;
    for (const Verdict& verdict : verdicts) {
      if (verdict.lead) leads.insert(*verdict.lead);
    }
    if (leads.empty()) return "";
    return fmt::format("; the next best has {} times as much",
                       span_of(factor(*leads.begin()), factor(*leads.rbegin())));
  }

  Verdict verdicts_at(const RowNumbers& rows) const {
    if (contest_.equal_column.empty()) return verdict_on(rows);
    std::vector<Verdict> verdicts;
    for (const RowNumbers& equals : group_by({{contest_.equal_column}}, *results_, rows)) {
      Verdict verdict = verdict_on(equals);
      if (verdict.words.empty()) continue;
      verdict.words = fmt::format("with {} {}, {}", results_->cell(equals[0], contest_.equal_column),
                                  contest_.equal_column, verdict.words);
      verdicts.push_back(std::move(verdict));
    }
    if (verdicts.size() == 1) return verdicts[0];
    Verdict all;
    for (const Verdict& verdict : verdicts) all.words += (all.words.empty() ? "" : "; ") + verdict.words;
    return all;
  }

  /// Best first. There are none if a rival failed, since it might have won, or ran on other seeds than the
  /// rest.
  std::vector<Score> scores_of(const RowNumbers& rows) const {
    std::vector<Score> scores;
    for (const RowNumbers& repeats : group_by(rivals_, *results_, rows)) {
      const std::size_t skipped = outcomes_of(*results_, repeats).skipped;
      if (skipped == repeats.size()) continue;
      const std::optional<Estimate> estimate = estimate_of(*results_, repeats, contest_.column);
      if (!estimate || skipped > 0) return {};
      scores.push_back({describe_row(rivals_, *results_, repeats[0]), *estimate, choice_at(repeats).words});
    }
    std::ranges::stable_sort(scores, {}, [](const Score& score) { return score.estimate.mean; });
    // `auto` runs one of the algorithms, so it counts only where it beats all that are named.
    const auto automatic = std::ranges::find(scores, "auto", &Score::name);
    if (automatic != scores.end() && scores.size() > 1 &&
        (automatic != scores.begin() || scores[1].estimate.mean <= scores[0].estimate.mean * (1 + tie)))
      scores.erase(automatic);
    return scores;
  }

  Verdict verdict_on(const RowNumbers& rows) const {
    const std::vector<Score> scores = scores_of(rows);
    if (scores.size() < 2) return {};
    const Estimate& best = scores[0].estimate;
    Sentences leaders;
    bool exact = true;
    for (const auto& [name, estimate, choice] : scores) {
      if (estimate.mean - estimate.error > (best.mean + best.error) * (1 + tie)) continue;
      leaders.push_back(name);
      exact = exact && estimate.mean <= best.mean * (1 + tie);
    }
    const std::string least = contest_.column == "max_load" ? "the lightest busiest link"
                                                            : "the least " + label_of(contest_.column);
    if (leaders.size() == 1) {
      return {fmt::format("{} has {}",
                          leaders[0] == "auto" && !scores[0].choice.empty() ? scores[0].choice + ", which"
                                                                            : leaders[0],
                          least),
              best.mean > 0 ? std::optional(scores[1].estimate.mean / best.mean) : std::nullopt};
    }
    std::ranges::sort(leaders);
    const std::string names =
        fmt::format("{} and {}", fmt::join(leaders.begin(), leaders.end() - 1, ", "), leaders.back());
    return {
        fmt::format("{} {} {}", names, exact ? "tie for" : "cannot be told apart by these seeds for", least)};
  }

  const Table* results_;
  Contest contest_;
  SweptKeys rivals_;
  SweptKeys settings_;
  SweptKeys range_;
};

/// Of each step's result to its bound, where it has both.
std::set<double> ratios_of(const Recipe& recipe, const Table& results, const std::vector<RowNumbers>& steps) {
  std::set<double> ratios;
  for (const RowNumbers& repeats : steps) {
    const auto value = estimate_of(results, repeats, recipe.column);
    const auto bound = estimate_of(results, repeats, recipe.bound_column);
    if (value && bound && bound->mean > 0) ratios.insert(value->mean / bound->mean);
  }
  return ratios;
}

/// Empty unless the loads tried show where it lies.
std::string sustained_load(const Table& results, const RowNumbers& rows, const std::string& load,
                           const std::string& found) {
  if (outcomes_of(results, rows).failed > 0) return "";
  RowNumbers searches;
  for (const RowNumbers& search : group_by({{"seed"}}, results, rows))
    searches.push_back(
        std::ranges::min(search, {}, [&](std::size_t row) { return results.cell(row, "status") != "ok"; }));
  std::set<double> stable;
  std::set<double> saturated;
  for (const std::size_t row : rows) {
    if (const auto offered = results.number(row, load); offered && has_run(results, row))
      (results.cell(row, "status") == "ok" ? stable : saturated).insert(*offered);
  }
  if (saturated.empty())
    return stable.size() < 2
               ? ""
               : fmt::format("stable at every load tried, up to {}", decimal(*stable.rbegin(), 3));
  if (const auto searched = estimate_of(results, searches, found); searched && searched->mean > 0) {
    return fmt::format("stable up to {}{}", decimal(searched->mean, 3),
                       searched->runs > 1
                           ? fmt::format(" ± {} over {} seeds", decimal(searched->error, 2), searched->runs)
                           : "");
  }
  const double first = *saturated.begin();
  const auto above = stable.lower_bound(first);
  const std::string limit =
      fmt::format("saturated at {}{}", decimal(first, 3), stable.contains(first) ? " with some seeds" : "");
  return above == stable.begin() ? limit
                                 : fmt::format("stable at {}, and {}", decimal(*std::prev(above), 3), limit);
}

}  // namespace

Sentences winners_in(const Manifest& manifest, const Table& results) {
  Sentences sentences;
  for (const Contest& contest : contests_in(manifest.study))
    Referee(manifest, results, contest).add_to(sentences);
  return sentences;
}

Sentences distances_from_bound(const Manifest& manifest, const Table& results) {
  SweptKeys settings = settings_of(manifest, results);
  const SweptKeys range = take_range_key(settings, results);
  Sentences sentences;
  for (const Recipe& recipe : recipes_for({.study = manifest.study})) {
    if (recipe.bound_column.empty() || recipe.against == Recipe::Against::processors) continue;
    std::multimap<double, std::string> by_distance;
    for (const RowNumbers& rows : group_by(settings, results, all_rows(results))) {
      const std::set<double> ratios = ratios_of(recipe, results, group_by(range, results, rows));
      if (ratios.empty()) continue;
      const std::string times = span_of(factor(*ratios.begin()), factor(*ratios.rbegin()));
      by_distance.emplace(*ratios.rbegin(),
                          titled(describe_row(settings, results, rows[0]),
                                 fmt::format("{} {} the lower bound.", label_of(recipe.column),
                                             times == "1" ? "at" : times + " times")));
    }
    for (auto& [distance, sentence] : by_distance) sentences.push_back(std::move(sentence));
  }
  return sentences;
}

Sentences saturation_in(const Manifest& manifest, const Table& results) {
  if (manifest.study != "traffic") return {};
  const auto varies = [&](const char* column) {
    std::set<std::optional<double>> loads{std::nullopt};
    for (const std::size_t row : all_rows(results)) loads.insert(results.number(row, column));
    return loads.size() > 2;
  };
  const bool io = !varies("offered") && varies("io_offered") && !has_key(manifest.axes, "io");
  const SweptKeys settings = without_key(settings_of(manifest, results), io ? "io.load" : "traffic.load");
  Sentences sentences;
  for (const RowNumbers& rows : group_by(settings, results, all_rows(results))) {
    if (group_by({{io ? "io_offered" : "offered"}}, results, rows).size() < 2) continue;
    std::string words =
        sustained_load(results, rows, io ? "io_offered" : "offered", io ? "io_saturation" : "saturation");
    if (words.empty()) continue;
    std::set<std::optional<double>> bounds;
    for (const std::size_t row : rows) bounds.insert(results.number(row, "throughput_bound"));
    bounds.erase(std::nullopt);
    if (!io && bounds.size() == 1)
      words += "; the throughput bound is " + decimal(bounds.begin()->value_or(0), 3);
    sentences.push_back(titled(describe_row(settings, results, rows[0]), (io ? "I/O " : "") + words + "."));
  }
  return sentences;
}

Sentences unfinished_in(const Table& results) {
  RowNumbers rows = all_rows(results);
  std::erase_if(rows, [&](std::size_t row) { return has_run(results, row); });
  Sentences sentences;
  for (const RowNumbers& alike : group_by({{"status"}, {"note"}}, results, rows)) {
    sentences.push_back(titled(
        fmt::format("{} of {} ({})", alike.size(), results.rows.size(), results.cell(alike[0], "status")),
        results.cell(alike[0], "note")));
  }
  return sentences;
}

}  // namespace torfly
