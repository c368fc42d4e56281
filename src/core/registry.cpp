#include "torfly/registry.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "core/names.hpp"
#include "core/refused_entries.hpp"
#include "core/text.hpp"

namespace torfly {
namespace {

std::vector<std::string>* collected_reasons = nullptr;

std::map<std::string, Descriptions, std::less<>>& mutable_catalog() {
  static std::map<std::string, Descriptions, std::less<>> by_kind;
  return by_kind;
}

void refuse(std::string_view kind, const std::string& name, std::string_view problem) {
  const std::string reason = fmt::format("{} {} {}", kind, in_quotes(name), problem);
  if (collected_reasons == nullptr) throw std::logic_error(reason);
  collected_reasons->push_back(reason);
}

}  // namespace

RefusedEntries::RefusedEntries() {
  collected_reasons = &reasons_;
}

RefusedEntries::~RefusedEntries() {
  collected_reasons = nullptr;
}

const std::map<std::string, Descriptions, std::less<>>& catalog() {
  return mutable_catalog();
}

void add_to_catalog(std::string_view kind, Description description) {
  const std::string name = description.name;
  if (!mutable_catalog()[std::string(kind)].emplace(name, std::move(description)).second) {
    refuse(kind, name, "is registered twice; give it another name");
  } else if (name != as_name(name)) {
    refuse(kind, name, "cannot be named in a study; write it in lower case, with hyphens");
  }
}

}  // namespace torfly
