#include "study/listing.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "core/files.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "study/shipped_machines.hpp"
#include "study/study_keys.hpp"
#include "study/study_kind.hpp"
#include "torfly/collective.hpp"

namespace torfly {
namespace {

const std::vector<std::string>& kinds() {
  static const std::vector<std::string> names{"study",     "topology", "routing", "collective", "pattern",
                                              "processor", "resource", "mapping", "program"};
  return names;
}

std::string default_of(const Parameter& parameter) {
  if (!parameter.fallback.empty()) return parameter.fallback;
  return parameter.derived_default.empty() ? "required" : parameter.derived_default;
}

std::vector<std::pair<std::string, std::string>> facts_of(const std::string& kind,
                                                          const Description& description) {
  std::vector<std::pair<std::string, std::string>> facts;
  if (kind == CollectiveFactory::kind) {
    std::vector<std::string_view> names;
    for (const Operation op : all_operations) {
      if (factories<CollectiveFactory>().at(description.name).offers(op)) names.push_back(name_of(op));
    }
    facts.emplace_back("Operations", fmt::format("{}", fmt::join(names, ", ")));
  }
  if (kind == StudyKind::kind) {
    facts.emplace_back(
        "Columns", fmt::format("{}", fmt::join(factories<StudyKind>().at(description.name).columns, ", ")));
  }
  if (!description.limits.empty()) facts.emplace_back("Limits", description.limits);
  if (!description.source.empty()) facts.emplace_back("Source", description.source);
  return facts;
}

std::string wrapped(const std::string& text, std::size_t indent) {
  constexpr std::size_t width = 100;
  std::string lines;
  std::size_t column = 0;
  for (const std::string& word : split(text, ' ')) {
    if (column > 0 && column + 1 + word.size() > width) {
      lines += '\n';
      column = 0;
    }
    const std::size_t gap = column == 0 ? indent : 1;
    lines += std::string(gap, ' ') + word;
    column += gap + word.size();
  }
  return lines + '\n';
}

std::string parameter_text(const Parameter& parameter, std::size_t indent) {
  std::string text =
      wrapped(fmt::format("{} ({})", parameter.name, default_of(parameter)), indent) +
      wrapped(fmt::format("{}. Takes {}.", parameter.help, describe_accepted(parameter)), indent + 4);
  for (const Parameter& field : parameter.fields) text += parameter_text(field, indent + 4);
  return text;
}

std::string entry_text(const std::string& kind, const Description& description) {
  std::string text = fmt::format("{} {}\n{}", kind, description.name, wrapped(description.help, 4));
  for (const auto& [label, fact] : facts_of(kind, description))
    text += wrapped(fmt::format("{}: {}", label, fact), 4);
  for (const Parameter& parameter : description.parameters) text += parameter_text(parameter, 4);
  return text;
}

std::string overview() {
  std::string text;
  const auto add = [&](const std::string& kind, const std::vector<std::string>& names) {
    text += kind + "\n" + wrapped(fmt::format("{}", fmt::join(names, ", ")), 4);
  };
  for (const std::string& kind : kinds()) add(kind, names_in(catalog().at(kind)));
  add("machine", names_in(shipped_machines()));
  return text +
         "\n`torfly list KIND [NAME]` gives parameters, sources and limits; `torfly list keys`, a study's "
         "keys.\n";
}

std::string singular(const std::string& word) {
  if (word == "algorithm" || word == "algorithms") return "collective";
  if (word.ends_with("ies")) return word.substr(0, word.size() - 3) + "y";
  return word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
}

/// Processors and resources together.
std::string placement_listing(const std::string& name) {
  std::string text;
  for (const char* kind : {"processor", "resource"}) {
    if (name.empty() || catalog().at(kind).contains(as_name(name)))
      text += (text.empty() ? "" : "\n") + listing(kind, name);
  }
  return text.empty() ? listing("resource", name) : text;
}

std::string parameter_rows(const std::vector<Parameter>& parameters, const std::string& prefix) {
  std::string text;
  for (const Parameter& parameter : parameters) {
    text += fmt::format("| `{}{}` | {} | {} | {} |\n", prefix, parameter.name, parameter.help,
                        describe_accepted(parameter), default_of(parameter));
    text += parameter_rows(parameter.fields, parameter.name + "[].");
  }
  return text;
}

std::string parameter_table(const std::vector<Parameter>& parameters) {
  return "| Key | Meaning | Takes | Default |\n|---|---|---|---|\n" + parameter_rows(parameters, "");
}

}  // namespace

std::string listing(const std::string& kind_word, const std::string& name) {
  if (kind_word.empty()) return overview();
  const std::string kind = singular(lower_case(kind_word));
  if (kind == "placement") return placement_listing(name);
  std::string text;
  std::vector<std::string> known;
  const auto offer = [&](const std::string& entry, const std::string& in_full) {
    known.push_back(entry);
    if (name.empty() || as_name(name) == entry) text += (text.empty() ? "" : "\n") + in_full;
  };
  if (kind == "key") {
    for (const Parameter& parameter : study_keys()) {
      known.push_back(parameter.name);
      if (parameter.name.starts_with(name)) text += parameter_text(parameter, 0);
    }
  } else if (kind == "machine") {
    for (const auto& [machine, file] : shipped_machines())
      offer(machine, fmt::format("# include: {}\n{}", machine, read_file(file)));
  } else if (const auto entries = catalog().find(kind); entries != catalog().end()) {
    for (const auto& [entry, description] : entries->second) offer(entry, entry_text(kind, description));
  } else {
    known = kinds();
    known.insert(known.end(), {"machine", "keys"});
    throw InputError("list",
                     fmt::format("{} is not a kind; {}", in_quotes(kind_word), suggest(kind_word, known)));
  }
  if (text.empty())
    throw InputError("list",
                     fmt::format("there is no {} {}; {}", kind, in_quotes(name), suggest(name, known)));
  return text;
}

std::string reference_page() {
  std::string page =
      "# Reference\n\nMade from the declarations in the code by `torfly list --markdown > "
      "docs/reference.md`.\n"
      "[Writing a study](studies.md) explains `include`, `sweep` and units.\n\n## Keys\n\n" +
      parameter_table(study_keys());
  for (const std::string& kind : kinds()) {
    page += fmt::format("\n## Kind: {}\n", kind);
    for (const auto& [name, description] : catalog().at(kind)) {
      page += fmt::format("\n### `{}`\n\n{}\n", name, description.help);
      std::string facts;
      for (const auto& [label, fact] : facts_of(kind, description))
        facts += fmt::format("- {}: {}\n", label, fact);
      if (!facts.empty()) page += "\n" + facts;
      if (!description.parameters.empty()) page += "\n" + parameter_table(description.parameters);
    }
  }
  return page;
}

}  // namespace torfly
