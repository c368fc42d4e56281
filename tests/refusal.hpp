// The messages with which bad input is turned away.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support.hpp"
#include "torfly/errors.hpp"
#include "torfly/study.hpp"

namespace torfly::test {

/// The message of the InputError that it throws, or "accepted".
inline std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// Of loading the study from a file called study.yaml. Nothing runs.
inline std::string refusal(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
  return refusal_of([&] { const Study study(Scratch().write("study.yaml", yaml), overrides); });
}

}  // namespace torfly::test
