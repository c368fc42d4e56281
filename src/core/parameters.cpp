#include "torfly/parameters.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "core/text.hpp"
#include "core/units.hpp"
#include "torfly/registry.hpp"

namespace torfly {
namespace {

std::string with_range(std::string_view noun, const Parameter& parameter) {
  std::string text = fmt::format("{} from {} to {}", noun, format_amount({parameter.least}, parameter.type),
                                 format_amount({parameter.most}, parameter.type));
  return parameter.words.empty() ? text : text + ", or " + alternatives(parameter.words);
}

}  // namespace

std::string to_string(const NodeName& node) {
  if (const auto* number = std::get_if<std::uint32_t>(&node.value)) return std::to_string(*number);
  return fmt::format("[{}]", fmt::join(std::get<std::vector<std::uint32_t>>(node.value), ","));
}

void Arguments::set(const std::string& name, Value value) {
  values_.insert_or_assign(name, std::move(value));
}

const Arguments::Value& Arguments::at(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::logic_error(fmt::format("parameter '{}' is not declared", name));
  return found->second;
}

template <class T>
const T& Arguments::required(std::string_view name) const {
  if (!has(name)) throw error(name, "is missing; give " + describe_accepted(*at(name).parameter));
  return std::get<T>(at(name).content);
}

bool Arguments::has(std::string_view name) const {
  return !std::holds_alternative<std::monostate>(at(name).content);
}

bool Arguments::is(std::string_view name, std::string_view word) const {
  const auto* text = std::get_if<std::string>(&at(name).content);
  return text != nullptr && *text == word;
}

std::uint32_t Arguments::count(std::string_view name) const {
  return static_cast<std::uint32_t>(number(name));
}

const std::vector<std::uint32_t>& Arguments::counts(std::string_view name) const {
  return required<std::vector<std::uint32_t>>(name);
}

double Arguments::number(std::string_view name) const {
  return required<double>(name);
}

Nanoseconds Arguments::time(std::string_view name, Nanoseconds cycle) const {
  const auto& duration = required<Duration>(name);
  return duration.in_cycles ? cycle * duration.amount : Nanoseconds{duration.amount};
}

const std::string& Arguments::choice(std::string_view name) const {
  return required<std::string>(name);
}

const std::vector<std::string>& Arguments::choices(std::string_view name) const {
  return required<std::vector<std::string>>(name);
}

const Component& Arguments::component(std::string_view name) const {
  return *required<std::shared_ptr<const Component>>(name);
}

const std::vector<NodeName>& Arguments::nodes(std::string_view name) const {
  return required<std::vector<NodeName>>(name);
}

const std::vector<NodePair>& Arguments::node_pairs(std::string_view name) const {
  return required<std::vector<NodePair>>(name);
}

const std::vector<Arguments>& Arguments::records(std::string_view name) const {
  return required<std::vector<Arguments>>(name);
}

InputError Arguments::error(std::string_view name, std::string problem) const {
  return {at(name).where, at(name).key, std::move(problem)};
}

std::string describe_accepted(const Parameter& parameter) {
  switch (parameter.type) {
    case ParameterType::count:
      return with_range("a whole number", parameter);
    case ParameterType::counts:
      return with_range("a list of whole numbers", parameter);
    case ParameterType::number:
      return with_range("a number", parameter);
    case ParameterType::size:
      return with_range("a size", parameter);
    case ParameterType::time:
      return with_range("a time", parameter);
    case ParameterType::bandwidth:
      return with_range("a bandwidth", parameter);
    case ParameterType::flag:
      return "true or false";
    case ParameterType::choice:
      return alternatives(parameter.words);
    case ParameterType::choices:
      return "a list of " + (parameter.words.empty() ? "names" : alternatives(parameter.words));
    case ParameterType::path:
      return "a file's path";
    case ParameterType::text:
      return "any text";
    case ParameterType::nodes:
      return "a list of nodes, each a number or a list of coordinates, such as [5, [1, 2]]";
    case ParameterType::node_pairs:
      return "a list of pairs of nodes, such as [[0, 1], [1, 2]]";
    case ParameterType::records: {
      std::vector<std::string> keys;
      for (const Parameter& field : parameter.fields) keys.push_back(field.name);
      return fmt::format("a list of maps with the keys {}", fmt::join(keys, ", "));
    }
    case ParameterType::component:
      break;
  }
  std::vector<std::string> names = parameter.words;
  for (const auto& [name, description] : catalog().at(parameter.kind)) names.push_back(name);
  return alternatives(names);
}

}  // namespace torfly
