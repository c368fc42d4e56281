#include "study/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "study/shipped_machines.hpp"
#include "study/yaml.hpp"

namespace torfly {
namespace {

/// Each dot is a level, as in YAML.
void require_shallow(std::string_view key, const Location& where) {
  if (static_cast<std::size_t>(std::ranges::count(key, '.')) < deepest_yaml) return;
  throw InputError(where, "", in_quotes(key) + " is nested more than 64 levels deep, which is the limit");
}

void add_axis(Document& document, const Node::Entry& axis) {
  require_shallow(axis.key, axis.where);
  const auto found = std::ranges::find(document.sweep, axis.key, &Node::Entry::key);
  if (found == document.sweep.end()) {
    document.sweep.push_back(axis);
  } else {
    *found = axis;
  }
}

void add_axes(Document& document, const Node::Entry& sweep) {
  if (sweep.value->kind != Node::Kind::map && sweep.value->kind != Node::Kind::empty) {
    throw InputError(sweep.where, "sweep",
                     "must map keys to values, such as {collective.size: [1KiB, 1MiB]}");
  }
  for (const Node::Entry& axis : sweep.value->entries) add_axis(document, axis);
}

/// What `top` sets wins, even over a sweep in `base`.
void apply(Document& base, const Document& top) {
  std::erase_if(base.sweep,
                [&](const Node::Entry& axis) { return node_at(top.settings, axis.key) != nullptr; });
  base.settings = overlay(base.settings, top.settings);
  for (const Node::Entry& axis : top.sweep) add_axis(base, axis);
}

class Loader {
 public:
  Document load(const std::filesystem::path& file) {
    const NodePtr root = parse_yaml(read_file(file, largest_yaml), file.string());
    if (root->kind != Node::Kind::map) {
      throw InputError(root->where, "",
                       "holds no settings; write them as `key: value`, such as `study: traffic`");
    }
    Document whole;
    if (const Node::Entry* include = root->find("include")) {
      chain_.push_back(file);
      const bool several = include->value->kind == Node::Kind::list;
      for (const NodePtr& name : several ? include->value->items : std::vector{include->value}) {
        apply(whole, load(included_path(file, *name, include->where)));
      }
      chain_.pop_back();
    }
    Document own{without_key(without_key(root, "include"), "sweep")};
    if (const Node::Entry* sweep = root->find("sweep")) add_axes(own, *sweep);
    apply(whole, own);
    return whole;
  }

 private:
  std::filesystem::path included_path(const std::filesystem::path& includer, const Node& name,
                                      const Location& where) {
    if (name.kind != Node::Kind::scalar)
      throw InputError(where, "include", "give a file's path, or a list of them");
    std::filesystem::path path = includer.parent_path() / name.text;
    std::error_code unreadable;
    if (!std::filesystem::is_regular_file(path, unreadable)) path = shipped_machine(name.text, path, where);
    if (std::ranges::any_of(chain_, [&](const auto& outer) { return equivalent(outer, path, unreadable); })) {
      throw InputError(where, "include",
                       fmt::format("{} would include itself; break the loop", path.string()));
    }
    if (++included_ > 256)
      throw InputError(where, "include", "a study may include at most 256 files; use fewer");
    return path;
  }

  std::vector<std::filesystem::path> chain_;
  int included_ = 0;
};

void apply_override(Document& document, const std::string& text) {
  const Location where{"--set"};
  const std::size_t equals = text.find('=');
  const std::string key = lower_case(trimmed(text.substr(0, equals)));
  if (equals == std::string::npos || key.empty()) {
    throw InputError(where, "", in_quotes(text) + " is not KEY=VALUE; write it like collective.size=4KiB");
  }
  require_shallow(key, where);
  const NodePtr value = parse_yaml(text.substr(equals + 1), where.file, false);
  if (key == "sweep") {
    document.sweep.clear();
    add_axes(document, {key, where, value});
  } else if (constexpr std::string_view prefix = "sweep."; key.starts_with(prefix)) {
    add_axis(document, {key.substr(prefix.size()), where, value});
  } else {
    const NodePtr alone = with_value(nullptr, key, value, where);
    for (const Node::Entry& axis : document.sweep) {
      // The swept values would replace what was set.
      const auto replaces = [](const NodePtr& item) {
        return item->kind != Node::Kind::map || item->find("name");
      };
      if (key != axis.key && lies_within(key, axis.key) && std::ranges::any_of(axis.value->items, replaces)) {
        throw InputError(where, key,
                         fmt::format("lies inside the swept key {0}; set {0} as a whole, or use "
                                     "--set 'sweep.{1}=[VALUE]'",
                                     axis.key, key));
      }
    }
    std::erase_if(document.sweep,
                  [&](const Node::Entry& axis) { return node_at(alone, axis.key) != nullptr; });
    document.settings = with_value(document.settings, key, value, where);
  }
}

}  // namespace

bool lies_within(std::string_view key, std::string_view outer) {
  return key.starts_with(outer) && (key.size() == outer.size() || key[outer.size()] == '.');
}

Document load_document(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  Document document = Loader().load(file);
  for (const std::string& text : overrides) apply_override(document, text);
  return document;
}

}  // namespace torfly
