#include "torfly/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>

#include "core/installation.hpp"

namespace torfly {

void* module_address(const char* file, const char* function) {
  void* const module = dlopen(find_installed(file).value_or(file).c_str(), RTLD_LAZY);
  void* const address = module != nullptr ? dlsym(module, function) : nullptr;
  if (address == nullptr)
    throw std::runtime_error(
        fmt::format("cannot load {} ({}); build or install torfly again", file, dlerror()));
  return address;
}

}  // namespace torfly
