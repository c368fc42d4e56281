#include "study/resolver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <stdexcept>

#include "core/names.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "study/document.hpp"
#include "study/job_list.hpp"
#include "study/study_keys.hpp"
#include "torfly/registry.hpp"

namespace torfly {
namespace {

using Kind = Node::Kind;

Arguments resolve_map(const Node& map, const std::vector<Parameter>& parameters, const std::string& prefix);

bool contains(const std::vector<std::string>& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

/// The parts of 8x8, which may be written with a multiplication sign.
std::vector<std::string> sides_in(std::string_view written) {
  constexpr std::string_view times = "\u00d7";
  std::string text = lower_case(written);
  for (std::size_t at = text.find(times); at != std::string::npos; at = text.find(times, at))
    text.replace(at, times.size(), " x");
  return split(text, 'x');
}

/// Reads the value of one parameter.
class ValueReader {
 public:
  ValueReader(const Parameter& parameter, std::string key, Location where)
      : parameter_(&parameter), key_(std::move(key)), where_(std::move(where)) {}

  Arguments::Content read(const Node& node) const {
    switch (parameter_->type) {
      case ParameterType::counts:
        return counts(node);
      case ParameterType::choices:
        return choices(node);
      case ParameterType::component:
        return component(node);
      case ParameterType::nodes:
        return nodes(node);
      case ParameterType::node_pairs:
        return node_pairs(node);
      case ParameterType::records:
        return records(node);
      case ParameterType::choice:
        return word(node, parameter_->words);
      case ParameterType::flag:
        return flag(node);
      case ParameterType::path:
        return path(node);
      case ParameterType::text:
        return scalar(node);
      default:
        break;
    }
    if (std::string name = as_name(scalar(node)); contains(parameter_->words, name)) return name;
    const Duration value = amount(node.text);
    return parameter_->type == ParameterType::time ? Arguments::Content(value) : value.amount;
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const { throw InputError(where_, key_, problem); }
  [[noreturn]] void refuse(const std::string& cause) const {
    fail(cause + "; give " + describe_accepted(*parameter_));
  }

  const std::string& scalar(const Node& node) const {
    if (node.kind == Kind::list)
      refuse("is a list, but takes one value (to try several, put it under `sweep`)");
    if (node.kind != Kind::scalar) refuse(node.kind == Kind::map ? "is a map" : "has no value");
    return node.text;
  }

  Duration amount(std::string_view text) const {
    const ParameterType type = parameter_->type;
    const bool has_unit =
        type == ParameterType::size || type == ParameterType::time || type == ParameterType::bandwidth;
    if (!has_unit && !parse_number(trimmed(text))) refuse(in_quotes(text) + " is not a plain number");
    Duration value;
    try {
      value = parse_amount(text, type);
    } catch (const std::invalid_argument& error) {
      fail(error.what());
    }
    if (value.amount < 0) refuse(in_quotes(text) + " is negative");
    if (value.amount < parameter_->least || value.amount > parameter_->most)
      refuse(in_quotes(text) + " is out of range");
    if (type == ParameterType::size || (!has_unit && type != ParameterType::number)) {
      // 1.1kB is whole, though its product in binary is not.
      const double whole = std::round(value.amount);
      if (std::abs(value.amount - whole) > 1e-15 * whole) {
        refuse(in_quotes(text) + (has_unit ? " is not a whole number of bytes" : " is not whole"));
      }
      value.amount = whole;
    }
    return value;
  }

  std::vector<std::uint32_t> counts(const Node& node) const {
    std::vector<std::string> texts;
    if (node.kind != Kind::list) texts = sides_in(scalar(node));
    for (const NodePtr& item : node.items) {
      if (item->kind != Kind::scalar) refuse("has an item that is not a number");
      texts.push_back(item->text);
    }
    std::vector<std::uint32_t> numbers;
    numbers.reserve(texts.size());
    for (const std::string& text : texts) numbers.push_back(static_cast<std::uint32_t>(amount(text).amount));
    return numbers;
  }

  /// For an item of a list, which may stand on a line of its own.
  ValueReader reader_of(const Node& item) const { return {*parameter_, key_, item.where}; }

  NodeName node_name(const Node& node) const {
    if (node.kind == Kind::list) return {counts(node), where_};
    return {static_cast<std::uint32_t>(amount(scalar(node)).amount), where_};
  }

  std::vector<NodeName> nodes(const Node& node) const {
    if (node.kind == Kind::scalar || node.kind == Kind::map) return {node_name(node)};
    std::vector<NodeName> names;
    names.reserve(node.items.size());
    for (const NodePtr& item : node.items) names.push_back(reader_of(*item).node_name(*item));
    return names;
  }

  std::vector<NodePair> node_pairs(const Node& node) const {
    if (node.kind == Kind::scalar || node.kind == Kind::map) refuse("is not a list");
    std::vector<NodePair> pairs;
    pairs.reserve(node.items.size());
    for (const NodePtr& item : node.items) {
      const ValueReader reader = reader_of(*item);
      if (item->items.size() != 2) reader.refuse(fmt::format("item {} is not a pair", pairs.size() + 1));
      pairs.push_back({reader.node_name(*item->items[0]), reader.node_name(*item->items[1])});
    }
    return pairs;
  }

  std::vector<Arguments> records(const Node& node) const {
    if (node.kind != Kind::list) refuse("is not a list");
    std::vector<Arguments> all;
    all.reserve(node.items.size());
    for (const NodePtr& item : node.items) {
      if (item->kind != Kind::map)
        reader_of(*item).refuse(fmt::format("item {} is not a map", all.size() + 1));
      all.push_back(resolve_map(*item, parameter_->fields, key_ + "."));
    }
    return all;
  }

  std::string word(const Node& node, const std::vector<std::string>& known) const {
    std::string name = as_name(scalar(node));
    if (!known.empty() && !contains(known, name))
      fail(fmt::format("{} is unknown; {}", in_quotes(node.text), suggest(name, known)));
    return name;
  }

  std::vector<std::string> choices(const Node& node) const {
    if (node.kind == Kind::scalar || node.kind == Kind::map) return {word(node, parameter_->words)};
    std::vector<std::string> names;
    names.reserve(node.items.size());
    for (const NodePtr& item : node.items) names.push_back(word(*item, parameter_->words));
    return names;
  }

  std::string flag(const Node& node) const {
    const std::string name = as_name(scalar(node));
    if (contains({"true", "yes", "on"}, name)) return "true";
    if (contains({"false", "no", "off"}, name)) return "false";
    refuse(in_quotes(node.text) + " is neither");
  }

  std::string path(const Node& node) const {
    const std::filesystem::path file = std::filesystem::path(node.where.file).parent_path() / scalar(node);
    if (std::error_code unreadable; !std::filesystem::is_regular_file(file, unreadable)) {
      fail(fmt::format("there is no file {}; give a path relative to the file that names it", file.string()));
    }
    return file.string();
  }

  Arguments::Content component(const Node& node) const {
    const Descriptions& known = catalog().at(parameter_->kind);
    std::vector<std::string> names = parameter_->words;
    for (const auto& [name, description] : known) names.push_back(name);
    const Node::Entry* named = node.find("name");
    if (node.kind == Kind::map && named == nullptr) fail("needs a `name`: " + alternatives(names));
    const std::string name = named != nullptr
                                 ? ValueReader(*parameter_, key_, named->where).word(*named->value, names)
                                 : word(node, names);
    Node parameters{Kind::map, where_, "", {}, node.entries};
    std::erase_if(parameters.entries, [](const Node::Entry& entry) { return entry.key == "name"; });
    static const std::vector<Parameter> none;
    const auto found = known.find(name);
    const std::vector<Parameter>& declared = found != known.end() ? found->second.parameters : none;
    if (declared.empty() && !parameters.entries.empty()) {
      const Node::Entry& extra = parameters.entries.front();
      throw InputError(extra.where, key_ + "." + extra.key, name + " has no parameters; remove it");
    }
    return std::make_shared<const Component>(Component{name, resolve_map(parameters, declared, key_ + ".")});
  }

  const Parameter* parameter_;
  std::string key_;
  Location where_;
};

/// The keys that may stand directly inside a section, which is empty or ends with a dot.
std::vector<std::string> keys_in(const std::vector<Parameter>& parameters, const std::string& section) {
  std::vector<std::string> keys;
  for (const Parameter& parameter : parameters) {
    if (!parameter.name.starts_with(section)) continue;
    const std::string key =
        parameter.name.substr(section.size(), parameter.name.find('.', section.size()) - section.size());
    if (!contains(keys, key)) keys.push_back(key);
  }
  return keys;
}

InputError unknown_key(const Node::Entry& entry, const std::vector<Parameter>& parameters,
                       const std::string& section, const std::string& prefix) {
  std::vector<std::string> known = keys_in(parameters, section);
  if (prefix.empty() && section.empty()) known.insert(known.end(), {"include", "sweep"});
  std::string remedy = suggest(entry.key, known);
  if (const std::size_t dot = entry.key.find('.');
      dot != std::string::npos && contains(known, entry.key.substr(0, dot))) {
    remedy = fmt::format("dotted names are for `sweep` and --set. Here write {}: {{{}: ...}}",
                         entry.key.substr(0, dot), entry.key.substr(dot + 1));
  }
  const std::string shown = in_quotes(entry.key);
  return {entry.where, prefix + section + shown.substr(1, shown.size() - 2), "unknown key; " + remedy};
}

void read_section(const Node& map, const std::vector<Parameter>& parameters, const std::string& section,
                  const std::string& prefix, Arguments& arguments) {
  for (const Node::Entry& entry : map.entries) {
    const std::string name = section + entry.key;
    const auto parameter =
        std::ranges::find_if(parameters, [&](const Parameter& p) { return lies_within(p.name, name); });
    if (parameter == parameters.end() || entry.key.find('.') != std::string::npos) {
      throw unknown_key(entry, parameters, section, prefix);
    }
    if (parameter->name == name) {
      const Location& where = entry.value->kind == Kind::scalar ? entry.value->where : entry.where;
      arguments.set(name, {ValueReader(*parameter, prefix + name, where).read(*entry.value), where,
                           prefix + name, &*parameter, true});
    } else if (entry.value->kind == Kind::map || entry.value->kind == Kind::empty) {
      read_section(*entry.value, parameters, name + ".", prefix, arguments);
    } else {
      throw InputError(entry.where, prefix + name,
                       "must be a map; its keys are " + alternatives(keys_in(parameters, name + ".")));
    }
  }
}

Arguments resolve_map(const Node& map, const std::vector<Parameter>& parameters, const std::string& prefix) {
  Arguments arguments;
  read_section(map, parameters, "", prefix, arguments);
  for (const Parameter& parameter : parameters) {
    if (arguments.values().contains(parameter.name)) continue;
    // A message about a missing key points at the section that should hold it.
    const Node::Entry* section =
        map.find(std::string_view(parameter.name).substr(0, parameter.name.find('.')));
    arguments.set(parameter.name,
                  {{}, section != nullptr ? section->where : map.where, prefix + parameter.name, &parameter});
    if (!parameter.fallback.empty()) supply_default(arguments, parameter.name, parameter.fallback);
  }
  return arguments;
}

/// The list's value is the names, and each job is a component under its key, named after its workload.
void resolve_jobs(const Node& settings, const Node::Entry& list, Arguments& arguments) {
  Arguments::Value all = arguments.at("jobs");
  all.where = list.where;
  std::vector<std::string> names;
  for (const WrittenJob& job : written_jobs(settings, list, arguments.component("study").name)) {
    const std::string key = job_key(job.name);
    const Component resolved{job.workload, resolve_map(job.settings, job_keys(), key + ".")};
    arguments.set(key, {std::make_shared<const Component>(resolved), job.settings.where, key, all.parameter});
    names.push_back(job.name);
  }
  all.content = std::move(names);
  arguments.set("jobs", std::move(all));
  supply_default(arguments, "study", "jobs");
}

}  // namespace

Arguments resolve(const Node& settings) {
  Arguments arguments = resolve_map(*without_key(std::make_shared<Node>(settings), "jobs"), study_keys(), "");
  if (const Node::Entry* jobs = settings.find("jobs")) resolve_jobs(settings, *jobs, arguments);
  return arguments;
}

void supply_default(Arguments& arguments, const std::string& key, const std::string& text) {
  Arguments::Value value = arguments.at(key);
  value.content = ValueReader(*value.parameter, value.key, value.where).read(*scalar_node(text, {}));
  arguments.set(key, std::move(value));
}

const Arguments::Value* find_value(const Arguments& arguments, std::string_view key) {
  for (const auto& [name, value] : arguments.values()) {
    if (key == name) return &value;
    const auto* component = std::get_if<std::shared_ptr<const Component>>(&value.content);
    if (component != nullptr && lies_within(key, name))
      return find_value((*component)->arguments, key.substr(name.size() + 1));
  }
  return nullptr;
}

}  // namespace torfly
