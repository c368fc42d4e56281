// Settings that a study makes although nothing in it reads them.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "study/study_kind.hpp"

namespace torfly {

/// A setting is idle if it is so at every point, and in every job. Those of an included file never count,
/// since a machine's file says more than any one study needs.
class IdleSettings {
 public:
  explicit IdleSettings(const std::filesystem::path& study_file) : file_(study_file.string()) {}

  void add_point(const Scenario& scenario, const Needs& needs);

  /// One line for each, with its place and the reason.
  std::vector<std::string> remarks() const;
  /// Whether there is one about the dotted key, or about a section that holds it.
  bool covers(std::string_view key) const;

 private:
  struct Idle {
    Location where;
    std::string key;
    std::string reason;
  };

  void add_workload(const Scenario& workload, const Needs& needs, std::string_view noun);
  bool is_own(const Arguments::Value& value, const Arguments& study) const;

  std::string file_;
  /// Both by the key as a study without jobs would have it.
  std::map<std::string, Idle> idle_;
  std::set<std::string> read_;
};

}  // namespace torfly
