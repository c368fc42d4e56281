// Why entries could not be registered while a library loaded.
#pragma once

#include <string>
#include <vector>

namespace torfly {

/// While it lives, the registry reports to it rather than throwing, as no exception can leave dlopen.
class RefusedEntries {
 public:
  RefusedEntries();
  RefusedEntries(const RefusedEntries&) = delete;
  RefusedEntries& operator=(const RefusedEntries&) = delete;
  ~RefusedEntries();

  const std::vector<std::string>& reasons() const { return reasons_; }

 private:
  std::vector<std::string> reasons_;
};

}  // namespace torfly
