#include "study/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "core/memory_limit.hpp"
#include "core/text.hpp"

namespace torfly {
namespace {

/// Maps are searched key by key.
constexpr std::size_t most_keys = 4096;
/// What a value takes in yaml-cpp's queue and in our tree.
constexpr double bytes_a_value = 600;
constexpr std::string_view too_deep = "is nested more than 64 levels deep, which is the limit; flatten it";

/// yaml-cpp's own tree accepts repeated keys and ignores merge keys, so this builds ours from its events.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::string file, bool numbered) : file_(std::move(file)), numbered_(numbered) {}

  NodePtr root() const { return root_ ? root_ : std::make_shared<Node>(Node{.where = {file_}}); }
  Location at(const YAML::Mark& mark) const {
    return {file_, numbered_ ? static_cast<std::size_t>(mark.line + 1) : 0};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({std::make_shared<Node>(Node{.where = at(mark)})}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    add({scalar_node(value, at(mark)), value.size() + 1}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw InputError(at(mark), "", "an alias refers to what contains it; remove it");
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  /// A finished node, with its size and depth once aliases are expanded.
  struct Built {
    NodePtr node;
    std::size_t bytes = 1;
    std::size_t depth = 0;
  };
  struct Open {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    NodePtr pending_key;
    std::vector<NodePtr> merged;
    std::map<std::string, std::size_t> key_lines;
    std::size_t bytes = 1;
    std::size_t depth = 1;
  };

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() == deepest_yaml) throw InputError(at(mark), "", std::string(too_deep));
    open_.push_back({{kind, at(mark)}, anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    for (const NodePtr& map : done.merged) {
      if (map->kind != Node::Kind::map)
        throw InputError(map->where, "<<", "can only merge maps; give it one");
      for (const Node::Entry& entry : map->entries) {
        if (done.key_lines.emplace(entry.key, entry.where.line).second) done.node.entries.push_back(entry);
      }
    }
    entries_ += static_cast<double>(done.node.entries.size());
    require_room_to_read(file_, bytes_a_value * entries_);
    if (done.node.entries.size() > most_keys)
      throw InputError(done.node.where, "", "has more than 4096 keys, which is the limit; use fewer");
    add({std::make_shared<Node>(std::move(done.node)), done.bytes, done.depth}, done.anchor);
  }

  void add(const Built& built, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = built;
    if (open_.empty()) {
      if (built.node->kind == Node::Kind::empty) return;
      if (root_)
        throw InputError(built.node->where, "", "a second document starts here; keep one study a file");
      root_ = built.node;
      return;
    }
    Open& parent = open_.back();
    parent.bytes += built.bytes;
    parent.depth = std::max(parent.depth, built.depth + 1);
    if (parent.depth > deepest_yaml) throw InputError(parent.node.where, "", std::string(too_deep));
    if (parent.bytes > largest_yaml) {
      throw InputError(parent.node.where, "", "expands past the limit of 64 MiB; use fewer aliases");
    }
    if (parent.node.kind == Node::Kind::list) {
      parent.node.items.push_back(built.node);
    } else if (!parent.pending_key) {
      parent.pending_key = built.node;
    } else {
      add_entry(parent, *std::exchange(parent.pending_key, nullptr), built.node);
    }
  }

  void add_entry(Open& map, const Node& key, const NodePtr& value) const {
    if (key.kind != Node::Kind::scalar)
      throw InputError(key.where, "", "a key must be a plain word; rewrite it");
    const std::string name = lower_case(key.text);
    if (const auto [first, fresh] = map.key_lines.emplace(name, key.where.line); !fresh) {
      std::string path;
      for (const Open& outer : open_)
        path += outer.pending_key ? lower_case(outer.pending_key->text) + "." : "";
      throw InputError(key.where, path + name,
                       fmt::format("is repeated{}; keep one",
                                   numbered_ ? fmt::format(" (first on line {})", first->second) : ""));
    }
    if (name != "<<") {
      map.node.entries.push_back({name, key.where, value});
    } else {
      map.merged = value->kind == Node::Kind::list ? value->items : std::vector{value};
    }
  }

  std::string file_;
  bool numbered_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Built> anchors_;
  NodePtr root_;
  /// Of all maps, each with its copy of those that it merges.
  double entries_ = 0;
};

/// yaml-cpp reads a whole bracketed value before it reports any of it, so absurd nesting and length
/// must be caught first.
void refuse_runaway_text(const std::string& text, const std::string& file) {
  const auto parts_values = [](char letter) {
    return letter == ',' || letter == ':' || letter == '\n' || letter == '[';
  };
  std::size_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '[' || text[i] == '{') ++depth;
    if ((text[i] == ']' || text[i] == '}') && depth > 0) --depth;
    if (depth > 100 * deepest_yaml) throw InputError({file, line_at(text, i)}, "", std::string(too_deep));
  }
  require_room_to_read(file, bytes_a_value * static_cast<double>(std::ranges::count_if(text, parts_values)));
}

void emit(YAML::Emitter& out, const Node& node, std::size_t depth) {
  if (node.kind == Node::Kind::list) {
    const bool of_maps = !node.items.empty() && node.items.front()->kind == Node::Kind::map;
    out << (of_maps && depth < 2 ? YAML::Block : YAML::Flow) << YAML::BeginSeq;
    for (const NodePtr& item : node.items) emit(out, *item, depth + 1);
    out << YAML::EndSeq;
  } else if (node.kind == Node::Kind::scalar) {
    out << node.text;
  } else {
    out << (depth < 2 ? YAML::Block : YAML::Flow) << YAML::BeginMap;
    for (const Node::Entry& entry : node.entries) {
      out << YAML::Key << entry.key << YAML::Value;
      emit(out, *entry.value, depth + 1);
    }
    out << YAML::EndMap;
  }
}

}  // namespace

NodePtr parse_yaml(std::string text, const std::string& file, bool numbered) {
  refuse_runaway_text(text, file);
  // yaml-cpp does not take a lone carriage return for a line end, though YAML does.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream stream(text);
  TreeBuilder builder(file, numbered);
  try {
    YAML::Parser parser(stream);
    // Bounded, because yaml-cpp finds endless empty documents in some broken input.
    for (int documents = 0; documents < 3 && parser.HandleNextDocument(builder); ++documents) {
    }
  } catch (const YAML::Exception& error) {
    throw InputError(
        builder.at(error.mark), "",
        fmt::format("is not valid YAML ({}); check brackets, quotes and indentation (plain spaces, not tabs) "
                    "here and just above",
                    error.msg));
  }
  return builder.root();
}

std::string to_yaml(const Node& node) {
  YAML::Emitter out;
  emit(out, node, 0);
  return std::string(out.c_str()) + "\n";
}

}  // namespace torfly
