#include "study/sweep_labels.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "study/resolver.hpp"

namespace torfly {
namespace {

std::string label_of(const NodeName& node) {
  return to_string(node);
}

std::string label_of(const NodePair& pair) {
  return to_string(pair[0]) + "-" + to_string(pair[1]);
}

std::string label_of(const NodePtr& record) {
  return "{" + torfly::label_of(*record) + "}";
}

template <class Item>
std::string list_label(const std::vector<Item>& items) {
  std::string label;
  for (const Item& item : items) label += (label.empty() ? "" : " ") + label_of(item);
  return items.empty() ? "none" : label;
}

}  // namespace

std::string label_for(const Arguments& arguments, const std::string& key, const Node& written) {
  const Arguments::Value* value = find_value(arguments, key);
  if (value == nullptr || value->parameter->type == ParameterType::path || value->parameter->name == "jobs")
    return label_of(written);
  if (const auto* number = std::get_if<double>(&value->content)) return decimal(*number);
  if (const auto* word = std::get_if<std::string>(&value->content)) return *word;
  if (const auto* sides = std::get_if<std::vector<std::uint32_t>>(&value->content)) {
    return fmt::format("{}", fmt::join(*sides, "x"));
  }
  if (const auto* nodes = std::get_if<std::vector<NodeName>>(&value->content)) return list_label(*nodes);
  if (const auto* pairs = std::get_if<std::vector<NodePair>>(&value->content)) return list_label(*pairs);
  if (std::holds_alternative<std::vector<Arguments>>(value->content)) return list_label(written.items);
  if (const auto* time = std::get_if<Duration>(&value->content)) {
    const Nanoseconds cycle = arguments.size("router.flit") / arguments.bandwidth("link.bandwidth");
    return decimal(time->amount * (time->in_cycles ? cycle.value : 1));
  }
  const std::string& name = std::get<std::shared_ptr<const Component>>(value->content)->name;
  return label_of(*with_value(written.kind == Node::Kind::map ? std::make_shared<Node>(written) : nullptr,
                              "name", scalar_node(name, {}), {}));
}

std::string unit_of(const Arguments& arguments, const std::string& key) {
  const Arguments::Value* value = find_value(arguments, key);
  if (value == nullptr) return "";
  if (value->parameter->type == ParameterType::size) return "bytes";
  if (value->parameter->type == ParameterType::time) return "ns";
  return value->parameter->type == ParameterType::bandwidth ? "GB/s" : "";
}

}  // namespace torfly
