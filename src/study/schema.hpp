// A JSON Schema of study and machine files, for editors.
#pragma once

#include <string>

namespace torfly {

/// Draft 7, from the declarations. It requires no key, since an include or the sweep may supply any.
std::string study_schema();

}  // namespace torfly
