#include "study/idle_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "study/document.hpp"
#include "study/idle_rules.hpp"
#include "study/job_list.hpp"

namespace torfly {
namespace {

using Setting = std::pair<std::string, const Arguments::Value*>;

/// Each component comes before its parameters.
void gather_written(const Arguments& arguments, const std::string& prefix, std::vector<Setting>& settings) {
  for (const auto& [name, value] : arguments.values()) {
    if (!value.written_by_user) continue;
    settings.emplace_back(prefix + name, &value);
    if (const auto* component = std::get_if<std::shared_ptr<const Component>>(&value.content))
      gather_written((*component)->arguments, prefix + name + ".", settings);
  }
}

bool any_holds(const std::vector<std::string>& sections, std::string_view key) {
  return std::ranges::any_of(sections, [&](const std::string& section) { return lies_within(key, section); });
}

bool kind_ignores(const Arguments& arguments, std::string_view key) {
  // A mapping may be made for the study's pattern.
  if (lies_within(key, "traffic.pattern") && may_map_by_pattern(arguments)) return false;
  const StudyKind& kind = kind_of(arguments);
  return any_holds(kind.ignores, key) || std::ranges::any_of(factories<StudyKind>(), [&](const auto& other) {
           return &other.second != &kind && any_holds(other.second.owns, key);
         });
}

}  // namespace

void IdleSettings::add_point(const Scenario& scenario, const Needs& needs) {
  const std::size_t jobs = job_names(scenario.arguments).size();
  if (jobs == 0) add_workload(scenario, needs, "study");
  for (std::size_t job = 0; job < jobs; ++job) add_workload(job_scenario(scenario, job), needs, "job");
}

void IdleSettings::add_workload(const Scenario& workload, const Needs& needs, std::string_view noun) {
  const Arguments& arguments = workload.arguments;
  const auto reason_for = [&](const std::string& key) -> std::optional<std::string> {
    if (kind_ignores(arguments, key))
      return fmt::format("in this {} {}", arguments.component("study").name, noun);
    if (any_holds(needs.uncalled, key)) return "in a program that never calls that operation";
    return why_idle(workload, key);
  };
  std::vector<Setting> settings;
  gather_written(arguments, "", settings);
  for (const auto& [key, value] : settings) {
    if (read_.contains(key) || !is_own(*value, arguments)) continue;
    if (const std::optional<std::string> reason = reason_for(key)) {
      idle_.try_emplace(key, Idle{value->where, value->key, *reason});
    } else {
      read_.insert(key);
      idle_.erase(key);
    }
  }
}

bool IdleSettings::is_own(const Arguments::Value& value, const Arguments& study) const {
  // A resolved study, which has a version, spells out its machine and every default.
  const bool from_command_line = value.where.line == 0;
  return from_command_line || (value.where.file == file_ && !study.has("version"));
}

std::vector<std::string> IdleSettings::remarks() const {
  std::vector<std::string> lines;
  for (const auto& [key, idle] : idle_) {
    const std::size_t dot = idle.key.rfind('.');
    if (dot != std::string::npos && covers(idle.key.substr(0, dot))) continue;
    lines.emplace_back(InputError(idle.where, "", idle.key + " has no effect " + idle.reason).what());
  }
  return lines;
}

bool IdleSettings::covers(std::string_view key) const {
  return std::ranges::any_of(idle_, [&](const auto& entry) { return lies_within(key, entry.second.key); });
}

}  // namespace torfly
