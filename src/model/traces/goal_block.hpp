// One rank's block of a GOAL file, as it is read.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/traces/trace_text.hpp"
#include "torfly/goal.hpp"

namespace torfly {

class GoalBlock {
 public:
  explicit GoalBlock(const TraceText& lines) : lines_(&lines) {}

  /// The label may be empty.
  void add(std::string_view label, GoalGraph::Work work, const GoalGraph::Node& node);
  /// The labels may be defined later.
  void add_dependency(std::string_view waiter, GoalGraph::Moment moment, std::string_view awaited);
  /// Throws InputError for an unknown label or a cycle.
  GoalGraph finish();

 private:
  static constexpr std::uint32_t undefined = std::numeric_limits<std::uint32_t>::max();
  struct Label {
    std::string name;
    std::uint32_t node = undefined;
  };
  struct Dependency {
    const Label* waiter;
    const Label* awaited;
    GoalGraph::Moment moment;
    std::size_t line;
  };

  Label& label_named(std::string_view name);
  InputError error(const Dependency& dependency, std::string problem) const;
  void link();
  void refuse_cycles() const;

  const TraceText* lines_;
  GoalGraph graph_;
  std::deque<Label> labels_;
  std::unordered_map<std::string_view, Label*> by_name_;
  std::vector<Dependency> dependencies_;
  /// As the file numbers them.
  std::vector<std::uint8_t> cpus_;
};

}  // namespace torfly
