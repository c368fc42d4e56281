#include "study/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/names.hpp"
#include "core/text.hpp"
#include "study/shipped_machines.hpp"
#include "study/study_keys.hpp"
#include "torfly/registry.hpp"

namespace torfly {
namespace {

using Json = nlohmann::json;
using Parameters = std::vector<Parameter>;
/// By key, the schemas of which its value must meet one.
using Alternatives = std::map<std::string, std::vector<Json>>;

constexpr std::string_view number_pattern = R"(\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)";

/// A pattern for the word as a study may spell it. JSON Schema has no flag for letter case.
std::string any_spelling(std::string_view word) {
  std::string pattern;
  for (const unsigned char letter : word) {
    if (std::islower(letter) != 0) {
      pattern += fmt::format("[{:c}{:c}]", letter, std::toupper(letter));
    } else if (letter == '-') {
      pattern += "[-_]";
    } else {
      if (std::string_view(R"(\^$.|?*+()[]{})").find(static_cast<char>(letter)) != std::string_view::npos)
        pattern += '\\';
      pattern += static_cast<char>(letter);
    }
  }
  return pattern;
}

std::string any_spelling_of(std::vector<std::string> words) {
  for (std::string& word : words) word = any_spelling(word);
  return fmt::format("({})", fmt::join(words, "|"));
}

std::string unit_pattern(ParameterType type) {
  const std::string prefix = "([kKmMgGtT][iI]?)?";
  if (type == ParameterType::size)
    return fmt::format("({}(B|{}[sS]?)|[kKmMgGtT][iI]b)?", prefix, any_spelling("byte"));
  if (type == ParameterType::bandwidth)
    return prefix + any_spelling_of({"b", "bit", "bits", "byte", "bytes"}) +
           any_spelling_of({"/s", "/sec", "ps"});
  if (type != ParameterType::time) return "";
  return any_spelling_of({"ps", "ns", "us", "\u00b5s", "\u03bcs", "ms", "s", "cycle", "cycles"});
}

Json matching(const std::string& pattern, const std::string& expected) {
  return {{"type", "string"}, {"pattern", "^" + pattern + "$"}, {"errorMessage", "Give " + expected + "."}};
}

Json any_of(const std::vector<Json>& schemas) {
  return {{"anyOf", schemas}};
}

Json any_scalar() {
  return {{"type", Json::array({"string", "number", "boolean"})}};
}

Json list_of(const Json& item) {
  return {{"type", Json::array({"array", "null"})}, {"items", item}};
}

Json one_or_list_of(const Json& item) {
  return any_of({item, {{"type", "array"}, {"items", item}}});
}

Json map_of(const Json& properties) {
  return {
      {"type", Json::array({"object", "null"})}, {"properties", properties}, {"additionalProperties", false}};
}

Json reference_to(const std::string& definition) {
  return {{"$ref", "#/definitions/" + definition}};
}

/// What YAML makes of the text when it is not quoted.
Json as_written(const std::string& text) {
  const Json value = Json::parse(text, nullptr, false);
  return value.is_discarded() ? Json(text) : value;
}

/// The enum is what an editor offers, and the pattern admits other spellings.
Json one_word_of(const std::vector<std::string>& words, const std::vector<std::string>& meanings = {}) {
  Json offered{{"enum", Json::array()}};
  for (const std::string& word : words) offered["enum"].push_back(as_written(word));
  if (!meanings.empty()) offered["enumDescriptions"] = meanings;
  return any_of({offered, matching(any_spelling_of(words), alternatives(words))});
}

Json amount(const Parameter& parameter) {
  const ParameterType type = parameter.type;
  std::vector<Json> forms{
      matching(fmt::format(R"({}\s*{})", number_pattern, unit_pattern(type)), describe_accepted(parameter))};
  if (type == ParameterType::time) {
    forms.push_back({{"const", 0}});
  } else if (type != ParameterType::bandwidth) {
    forms.push_back({{"type", type == ParameterType::number ? "number" : "integer"},
                     {"minimum", parameter.least},
                     {"maximum", parameter.most}});
  }
  if (!parameter.words.empty()) forms.push_back(one_word_of(parameter.words));
  return any_of(forms);
}

/// A list, one number, or sides such as 8x8.
Json counts(const Parameter& parameter) {
  return any_of({one_or_list_of(amount(parameter)),
                 matching("[0-9]+( *(x|X|\u00d7) *[0-9]+)+", describe_accepted(parameter))});
}

Json entry_name(const Parameter& component) {
  std::vector<std::string> names = component.words;
  std::vector<std::string> meanings(names.size(), component.help);
  for (const auto& [name, description] : catalog().at(component.kind)) {
    names.push_back(name);
    meanings.push_back(description.help);
  }
  return one_word_of(names, meanings);
}

void add_alternative(Alternatives& keys, const std::string& key, const Json& schema) {
  if (std::ranges::count(keys[key], schema) == 0) keys[key].push_back(schema);
}

class SchemaWriter {
 public:
  Json whole() {
    Json schema = section(study_keys());
    Json& properties = schema["properties"];
    properties["include"] =
        one_or_list_of(any_of({{{"enum", names_in(shipped_machines())}}, {{"type", "string"}}}));
    properties["include"]["description"] =
        "Shipped machines by name, or files relative to this one. Later ones win.";
    properties["sweep"] = sweep();
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["title"] = "torfly study";
    schema["definitions"] = definitions_;
    return schema;
  }

 private:
  /// The map of the parameters whose dotted names start with the prefix.
  Json section(const Parameters& parameters, const std::string& prefix = "") {
    Json properties = Json::object();
    for (const Parameter& parameter : parameters) {
      if (!parameter.name.starts_with(prefix)) continue;
      const std::size_t dot = parameter.name.find('.', prefix.size());
      const std::string key = parameter.name.substr(0, dot).substr(prefix.size());
      if (properties.contains(key)) continue;
      properties[key] =
          dot == std::string::npos ? described(parameter) : section(parameters, prefix + key + ".");
    }
    return map_of(properties);
  }

  /// Refers to a definition, which all equal parameters share.
  Json described(const Parameter& parameter) {
    Json schema = value(parameter);
    std::string description = parameter.help.empty() ? "" : parameter.help + ". ";
    if (&parameter != jobs_) description += fmt::format("Takes {}. ", describe_accepted(parameter));
    if (!parameter.fallback.empty()) schema["default"] = as_written(parameter.fallback);
    if (const std::string usual = parameter.fallback + parameter.derived_default; !usual.empty())
      description += fmt::format("Default: {}.", usual);
    schema["description"] = trimmed(description);
    for (int variant = 1;; ++variant) {
      const std::string name = fmt::format("{}-{}", parameter.name, variant);
      if (definitions_.emplace(name, schema).first.value() == schema) return reference_to(name);
    }
  }

  Json value(const Parameter& parameter) {
    if (&parameter == jobs_) return list_of(section(job_keys()));
    switch (parameter.type) {
      case ParameterType::count:
      case ParameterType::number:
      case ParameterType::size:
      case ParameterType::time:
      case ParameterType::bandwidth:
        return amount(parameter);
      case ParameterType::counts:
        return counts(parameter);
      case ParameterType::flag:
        return any_of(
            {{{"type", "boolean"}},
             matching(any_spelling_of({"true", "false", "yes", "no", "on", "off"}), "true or false")});
      case ParameterType::choice:
        return one_word_of(parameter.words);
      case ParameterType::choices:
        return one_or_list_of(parameter.words.empty() ? any_scalar() : one_word_of(parameter.words));
      case ParameterType::component:
        return component(parameter);
      case ParameterType::nodes:
        return any_of({counts(parameter), list_of(counts(parameter))});
      case ParameterType::node_pairs:
        return list_of({{"type", "array"}, {"items", counts(parameter)}, {"minItems", 2}, {"maxItems", 2}});
      case ParameterType::records:
        return list_of(section(parameter.fields));
      case ParameterType::path:
      case ParameterType::text:
        break;
    }
    return any_scalar();
  }

  /// A name, or a map of `name` and that entry's parameters.
  Json component(const Parameter& parameter) {
    const std::string map = fmt::format("{}{}", parameter.kind, fmt::join(parameter.words, ""));
    const std::string name = map + "-names";
    // The name goes in first, as an entry may take another of its own kind.
    if (definitions_.emplace(name, entry_name(parameter)).second) {
      Json entries = entry_map(parameter.kind, reference_to(name));
      definitions_[map] = std::move(entries);
    }
    return any_of({reference_to(name), reference_to(map)});
  }

  Json entry_map(const std::string& kind, const Json& name) {
    std::vector<Json> cases;
    Alternatives of_any_entry;
    for (const auto& [entry, description] : catalog().at(kind)) {
      Json own = section(description.parameters);
      for (const auto& [key, schema] : own["properties"].items()) add_alternative(of_any_entry, key, schema);
      own["properties"]["name"] = true;
      const Json named{{"required", Json::array({"name"})},
                       {"properties", {{"name", matching(any_spelling(entry), entry)}}}};
      cases.push_back({{"if", named}, {"then", own}});
    }
    // An include or the sweep may give the name.
    Json unnamed = Json::object();
    for (const auto& [key, schemas] : of_any_entry) unnamed[key] = any_of(schemas);
    cases.push_back({{"if", {{"required", Json::array({"name"})}}}, {"else", map_of(unnamed)}});
    return {{"type", "object"}, {"properties", {{"name", name}}}, {"allOf", cases}};
  }

  /// Every dotted key under the prefix. `kinds` are those of the components that it leads through.
  void add_dotted_keys(const Parameters& parameters, const std::string& prefix,
                       std::vector<std::string> kinds, Alternatives& keys) {
    for (const Parameter& parameter : parameters) {
      const std::string& name = parameter.name;
      for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1))
        add_alternative(keys, prefix + name.substr(0, dot), section(parameters, name.substr(0, dot + 1)));
      add_alternative(keys, prefix + name, described(parameter));
      if (parameter.type != ParameterType::component || std::ranges::count(kinds, parameter.kind) > 1)
        continue;
      add_alternative(keys, prefix + name + ".name", component(parameter)["anyOf"][0]);
      kinds.push_back(parameter.kind);
      for (const auto& [entry, description] : catalog().at(parameter.kind))
        add_dotted_keys(description.parameters, prefix + name + ".", kinds, keys);
      kinds.pop_back();
    }
  }

  Json axes(const Parameters& parameters) {
    Alternatives keys;
    add_dotted_keys(parameters, "", {}, keys);
    Json all = Json::object();
    for (const auto& [key, schemas] : keys)
      all[key] =
          any_of({{{"type", "array"}, {"items", any_of(schemas)}, {"minItems", 1}}, reference_to("range")});
    return all;
  }

  Json sweep() {
    const Json bound{{"type", Json::array({"number", "string"})}};
    Json range = map_of({{"from", bound}, {"to", bound}, {"step", bound}, {"factor", bound}});
    range["type"] = "object";
    range["required"] = Json::array({"from", "to"});
    range["minProperties"] = range["maxProperties"] = 3;
    definitions_["range"] = range;

    Json schema = map_of(axes(study_keys()));
    const Json of_a_job = axes(job_keys());
    for (const auto& [key, axis] : of_a_job.items())
      schema["patternProperties"][R"(^jobs\.[^.]+\.)" + any_spelling(key) + "$"] = axis;
    schema["description"] = "Dotted keys, each with a list or a range. The points are their product.";
    return schema;
  }

  /// Its declaration cannot say what its items hold.
  const Parameter* jobs_ = &*std::ranges::find(study_keys(), "jobs", &Parameter::name);
  Json definitions_ = Json::object();
};

}  // namespace

std::string study_schema() {
  return SchemaWriter().whole().dump(1) + "\n";
}

}  // namespace torfly
