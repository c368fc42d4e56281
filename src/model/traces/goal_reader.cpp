// GOAL's statements. They are one to a line, but braces may stand anywhere.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "model/traces/goal_block.hpp"

namespace torfly {
namespace {

using Kind = GoalGraph::Kind;

constexpr std::int64_t largest_number = std::numeric_limits<std::uint32_t>::max();

class GoalReader {
 public:
  GoalReader(const std::filesystem::path& file, std::uint32_t most_ranks)
      : lines_(file), most_ranks_(most_ranks) {}

  std::vector<GoalGraph> read() {
    while (const auto line = lines_.next()) {
      split_line(*line);
      while (next_ < words_.size()) block_ ? read_in_block(*block_) : read_outside_blocks();
    }
    if (in_comment_) throw lines_.error("the file ends inside a comment; close it with */");
    if (rank_) throw lines_.error(fmt::format("the file ends inside rank {}; is it cut short?", *rank_));
    if (graphs_.empty()) throw lines_.error("has no ranks; a GOAL file starts with num_ranks N");
    if (const auto absent = std::ranges::find(seen_, false); absent != seen_.end())
      throw lines_.error(fmt::format(
          "rank {0} has no block; if the file is not cut short, add rank {0} {{ }}", absent - seen_.begin()));
    return std::move(graphs_);
  }

 private:
  void split_line(std::string_view line) {
    words_.clear();
    next_ = 0;
    while (!line.empty()) {
      const std::size_t mark = in_comment_ ? line.find("*/") : std::min(line.find("//"), line.find("/*"));
      if (!in_comment_) add_words(line.substr(0, mark), words_, ":{}");
      if (mark == std::string_view::npos || line.substr(mark, 2) == "//") return;
      in_comment_ = !in_comment_;
      line.remove_prefix(mark + 2);
    }
  }

  std::string_view peek(std::size_t ahead = 0) const {
    return next_ + ahead < words_.size() ? words_[next_ + ahead] : std::string_view();
  }
  std::string_view take(std::string_view what) {
    if (peek().empty()) throw lines_.error(fmt::format("the line ends early; add {}", what));
    return words_[next_++];
  }
  bool accept(std::string_view word) {
    if (peek() != word) return false;
    ++next_;
    return true;
  }
  InputError expected(std::string_view what) const {
    return lines_.error(fmt::format("expected {}, but found {}", what,
                                    peek().empty() ? "the line's end" : in_quotes(peek())));
  }
  std::int64_t whole(std::string_view what, std::int64_t least, std::int64_t most) {
    return lines_.whole(take(what), what, least, most);
  }

  void read_outside_blocks() {
    if (graphs_.empty()) {
      if (!accept("num_ranks")) throw expected("num_ranks N, with which a GOAL file starts");
      const std::int64_t ranks = whole("a number of ranks", 1, largest_number);
      if (ranks > most_ranks_) throw too_many_ranks(lines_.where(), ranks, most_ranks_);
      graphs_.resize(static_cast<std::size_t>(ranks));
      seen_.resize(graphs_.size());
    } else if (rank_) {
      if (!accept("{")) throw expected("{");
      block_.emplace(lines_);
    } else {
      if (!accept("rank")) throw expected("rank R {");
      const auto rank = static_cast<std::size_t>(whole("a rank", 0, std::ssize(graphs_) - 1));
      if (seen_[rank]) throw lines_.error(fmt::format("rank {} already has a block; join the two", rank));
      seen_[rank] = true;
      rank_ = rank;
    }
  }

  void read_in_block(GoalBlock& block) {
    if (accept("}")) {
      graphs_[std::exchange(rank_, std::nullopt).value_or(0)] = block.finish();
      return block_.reset();
    }
    if (const std::string_view verb = peek(1); verb == "requires" || verb == "irequires") {
      const std::string_view waiter = peek();
      next_ += 2;
      block.add_dependency(waiter, verb == "requires" ? GoalGraph::Moment::end : GoalGraph::Moment::start,
                           take("a label"));
    } else {
      read_operation(block);
    }
    if (!peek().empty() && peek() != "}") throw expected("the end of the statement");
  }

  void read_operation(GoalBlock& block) {
    std::string_view label;
    if (peek(1) == ":") {
      label = peek();
      next_ += 2;
    }
    GoalGraph::Work work;
    GoalGraph::Node node;
    if (accept("calc")) {
      node.amount = lines_.amount(take("a time"), "a time");
    } else if (peek() == "send" || peek() == "recv") {
      work.kind = take("") == "send" ? Kind::send : Kind::receive;
      node = read_message(work.kind == Kind::receive);
    } else {
      throw expected(label.empty() ? "LABEL: OPERATION, A requires B, A irequires B or }"
                                   : "send, recv or calc");
    }
    if (accept("cpu")) work.cpu = static_cast<std::uint8_t>(whole("a cpu", 0, 255));
    if (accept("nic")) whole("a nic", 0, 255);
    block.add(label, work, node);
  }

  GoalGraph::Node read_message(bool receives) {
    std::string_view size = take("a size");
    if (size.ends_with('b')) {
      size.remove_suffix(1);
    } else if (!accept("b")) {
      throw lines_.error(in_quotes(size) + " is not a size; write bytes, such as 1024b");
    }
    GoalGraph::Node node{.amount =
                             static_cast<double>(lines_.whole(size, "a size", 0, std::int64_t{1} << 53U))};
    if (!accept(receives ? "from" : "to")) throw expected(receives ? "from" : "to");
    const std::int64_t least = receives ? -1 : 0;
    const std::int64_t peer = whole("a rank", least, std::ssize(graphs_) - 1);
    node.peer = peer < 0 ? any_source : Rank{static_cast<std::uint32_t>(peer)};
    if (accept("tag")) node.tag = whole("a tag", least, largest_number);
    // LogGOPSim keeps tags in 32 bits, where this is -1.
    if (receives && node.tag == largest_number) node.tag = any_tag;
    return node;
  }

  TraceText lines_;
  std::uint32_t most_ranks_;
  bool in_comment_ = false;
  std::vector<std::string_view> words_;
  std::size_t next_ = 0;
  std::vector<GoalGraph> graphs_;
  std::vector<bool> seen_;
  std::optional<std::size_t> rank_;
  std::optional<GoalBlock> block_;
};

}  // namespace

std::vector<GoalGraph> read_goal(const std::filesystem::path& file, std::uint32_t most_ranks) {
  return GoalReader(file, most_ranks).read();
}

}  // namespace torfly
