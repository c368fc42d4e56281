#include "study/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "core/text.hpp"
#include "study/job_pool.hpp"
#include "study/links_file.hpp"
#include "study/memory.hpp"
#include "study/network_file.hpp"
#include "study/parallel_planning.hpp"
#include "study/plot_settings.hpp"
#include "study/resolver.hpp"
#include "study/sweep_labels.hpp"
#include "torfly/input_files.hpp"

namespace torfly {
namespace {

constexpr std::size_t most_points_saved_by_default = 12;
/// What a process holds before it simulates anything, and what SimGrid's libraries add.
constexpr double process_bytes = 8e6;
constexpr double simgrid_bytes = 32e6;

/// `traffic.load` for `jobs.NAME.traffic.load`, and otherwise the key itself.
std::string_view within_job(std::string_view key) {
  constexpr std::string_view prefix = "jobs.";
  const std::size_t dot = key.starts_with(prefix) ? key.find('.', prefix.size()) : std::string_view::npos;
  return dot == std::string_view::npos ? key : key.substr(dot + 1);
}

/// Goes through the points, and gathers what only the whole sweep can tell.
class Planner {
 public:
  Planner(StudyPlan& plan, unsigned width)
      : plan_(&plan),
        width_(width),
        all_have_layouts_(plan.sweep.size() <= most_points_saved_by_default),
        all_have_heat_maps_(all_have_layouts_) {}

  void add_point(std::size_t combination) {
    const Sweep& sweep = plan_->sweep;
    const Arguments arguments = resolve(*with_routing_name(sweep.settings(combination)));
    if (combination == 0) read_study_wide(arguments);
    StudyPlan::Point& point = plan_->points.emplace_back();
    for (std::size_t i = 0; i < sweep.axes().size(); ++i) {
      const Sweep::Axis& axis = sweep.axes()[i];
      point.labels.push_back(label_for(arguments, axis.key, *axis.values[sweep.choice(combination, i)]));
    }
    if (arguments.has("jobs")) point.jobs = arguments.choices("jobs");
    try {
      take_input_files();
      point.needs = prepare(arguments, combination);
      point.other_files = take_input_files();
      if (auto known = prepared_.extract(combination)) point.other_files.merge(known.mapped().other_files);
    } catch (NotApplicable& error) {
      locate(error, arguments);
      point.skipped = (lies_within(error.key(), "jobs") ? error.key() + ": " : "") + error.problem();
      if (!first_refusal_) first_refusal_ = error;
    } catch (InputError& error) {
      locate(error, arguments);
      throw;
    }
  }

  void finish() {
    if (first_refusal_ && applicable_ == 0) throw InputError(*first_refusal_);
    for (const auto& [key, texts] : derived_) {
      if (texts.size() == 1 && uses_[key] == applicable_) plan_->shared_defaults[key] = *texts.begin();
    }
    if (most_.vcs > 0) plan_->shared_defaults["router.vcs"] = std::to_string(most_.vcs);
    if (most_.raises_buffer) plan_->shared_defaults["router.buffer"] = std::to_string(most_.buffer);
    if (all_have_heat_maps_ &&
        (plan_->kind_name == "link-load" || (plan_->kind_name == "placement" && scores_loads_)))
      plan_->default_saves.emplace_back("links");
    if (all_have_layouts_ && (plan_->kind_name == "placement" || plan_->kind_name == "interleaving"))
      plan_->default_saves.emplace_back("nodes");
  }

 private:
  void read_study_wide(const Arguments& arguments) {
    plan_->kind = &kind_of(arguments);
    plan_->kind_name = arguments.component("study").name;
    for (const Sweep::Axis& axis : plan_->sweep.axes()) {
      // A swept placement must not take the column that counts its nodes.
      const bool taken = std::ranges::count(plan_->kind->columns, axis.key) > 0 &&
                         (axis.key == "processors" || axis.key == "resources");
      plan_->axes.push_back({axis.key + (taken ? ".name" : ""), unit_of(arguments, axis.key)});
    }
    for (const std::string& what :
         arguments.has("save") ? arguments.choices("save") : std::vector<std::string>{}) {
      if (std::ranges::count(plan_->kind->saves, what) == 0) {
        throw arguments.error("save", fmt::format("a {} study has no {}; it can save {}", plan_->kind_name,
                                                  what, alternatives(plan_->kind->saves)));
      }
    }
  }

  void note_pictures(const Scenario& scenario) {
    if (!all_have_layouts_ && !all_have_heat_maps_) return;
    const Topology& topology = *scenario.machine.topology;
    const NetworkShape shape =
        topology.router_count() <= most_routers_drawn ? shape_of(topology) : NetworkShape{};
    all_have_layouts_ = all_have_layouts_ && shape.has_layout();
    // A link-load study saves the links of any 2D grid, even one too large to draw.
    all_have_heat_maps_ =
        all_have_heat_maps_ &&
        (shape.has_heat_map() || (plan_->kind_name == "link-load" && is_planar_grid(topology)));
    scores_loads_ =
        scores_loads_ || scenario.arguments.has("processors") || !scenario.arguments.has("resources");
  }

  /// Programs are rehearsed and schedules traced. Once that outweighs a fork, the other points do it
  /// together.
  Needs needs_of(const Scenario& scenario, std::size_t combination) {
    if (const auto known = prepared_.find(combination); known != prepared_.end()) return known->second.needs;
    const auto start = std::chrono::steady_clock::now();
    Needs needs = plan_->kind->prepare(scenario);
    const bool slow = std::chrono::steady_clock::now() - start > std::chrono::milliseconds(5);
    if (slow && width_ > 1 && (plan_->kind_name == "program" || plan_->kind_name == "collective"))
      prepared_ = prepare_points(*plan_, combination + 1, std::exchange(width_, 1));
    return needs;
  }

  Needs prepare(const Arguments& arguments, std::size_t combination) {
    Scenario scenario = make_scenario(arguments, &plan_->layout_for(combination));
    scenario.findings = plan_->findings_for(combination);
    ++scenario.findings->points;
    Needs needs = needs_of(scenario, combination);
    needs.memory_bytes +=
        scenario.machine.routing->traits().table_bytes + process_bytes + (needs.simgrid ? simgrid_bytes : 0);
    require_memory(needs.memory_bytes);
    ++applicable_;
    most_.cover(needs);
    note_pictures(scenario);
    plan_->idle.add_point(scenario, needs);
    for (const auto& [key, text] : scenario.derived) {
      derived_[key].insert(text);
      ++uses_[key];
    }
    if (const auto ports = derived_.find("host.ports"); ports != derived_.end() && ports->second.size() > 1) {
      throw InputError("host.ports",
                       "defaults to 1 where routers have several hosts and to all elsewhere, and this "
                       "sweep has both; set it, so that the points compare");
    }
    return needs;
  }

  StudyPlan* plan_;
  /// 1 once the points have been prepared together.
  unsigned width_;
  std::map<std::size_t, Preparation> prepared_;
  std::optional<InputError> first_refusal_;
  std::size_t applicable_ = 0;
  Needs most_;
  /// Both are false from the start in a study of many points.
  bool all_have_layouts_;
  bool all_have_heat_maps_;
  bool scores_loads_ = false;
  /// By key: the defaults that points derived, and how many did.
  std::map<std::string, std::set<std::string>> derived_;
  std::map<std::string, std::size_t> uses_;
};

}  // namespace

StudyPlan::StudyPlan(const std::filesystem::path& study_file, const std::vector<std::string>& overrides,
                     unsigned jobs)
    : file(study_file), document(load_document(study_file, overrides)), sweep(document), idle(study_file) {
  search_layouts(*this, width_for(jobs));
  Planner planner(*this, width_for(jobs));
  for (std::size_t combination = 0; combination < sweep.size(); ++combination) planner.add_point(combination);
  planner.finish();
  plot = plot_of(*this);
}

Arguments StudyPlan::arguments(std::size_t combination, const Row& settings) const {
  Arguments arguments = resolve(*with_routing_name(sweep.settings(combination)));
  for (const auto& [key, text] : shared_defaults) {
    if (!arguments.has(key)) supply_default(arguments, key, text);
  }
  if (!arguments.has("save") && !default_saves.empty()) {
    Arguments::Value save = arguments.at("save");
    save.content = default_saves;
    arguments.set("save", std::move(save));
  }
  for (const auto& [key, text] : settings) supply_default(arguments, key, text);
  return arguments;
}

Scenario StudyPlan::scenario(std::size_t combination, const Row& settings) const {
  Scenario scenario = make_scenario(arguments(combination, settings), &layout_for(combination));
  scenario.findings = findings_for(combination);
  return scenario;
}

const std::shared_ptr<Findings>& StudyPlan::findings_for(std::size_t combination) const {
  static const std::vector<std::string> amounts{"traffic.load",   "traffic.packet",  "traffic.warmup",
                                                "traffic.cycles", "traffic.windows", "io.load",
                                                "collective",     "program",         "mpi"};
  std::vector<std::size_t> choices;
  for (std::size_t i = 0; i < sweep.axes().size(); ++i) {
    const std::string_view key = within_job(sweep.axes()[i].key);
    if (std::ranges::none_of(amounts, [&](const std::string& amount) { return lies_within(key, amount); }))
      choices.push_back(sweep.choice(combination, i));
  }
  return findings.try_emplace(choices, std::make_shared<Findings>()).first->second;
}

std::optional<Layout>& StudyPlan::layout_for(std::size_t combination) const {
  static const std::vector<std::string> decisive{"topology",   "faults",    "routing", "host.ranks",
                                                 "processors", "resources", "mapping", "traffic.pattern",
                                                 "seed",       "jobs"};
  std::vector<std::size_t> choices;
  for (std::size_t i = 0; i < sweep.axes().size(); ++i) {
    const std::string_view key = within_job(sweep.axes()[i].key);
    const auto overlaps = [&](const std::string& other) {
      return lies_within(key, other) || lies_within(other, key);
    };
    if (std::ranges::any_of(decisive, overlaps)) choices.push_back(sweep.choice(combination, i));
  }
  return searched_layouts[choices];
}

}  // namespace torfly
