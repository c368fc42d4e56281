// Reads a whole trace before it is replayed, so that a bad line is found even behind a deadlock.
#include "torfly/simgrid_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "core/text.hpp"
#include "model/traces/trace_collectives.hpp"
#include "model/traces/trace_files.hpp"

namespace torfly {
namespace {

using Kind = TraceAction::Kind;

/// SMPI's MPI_UNDEFINED, MPI_ANY_TAG, MPI_ANY_SOURCE and MPI_PROC_NULL.
constexpr std::int64_t smpi_undefined = -333;
constexpr std::int64_t smpi_any_tag = -444;
constexpr std::int64_t smpi_any_source = -555;
constexpr std::int64_t smpi_null = -666;

RankScript::RequestName request_name(std::int64_t from, std::int64_t to, std::int64_t tag) {
  if (tag < 0 && tag != smpi_any_tag) return collective_request(tag);
  return {from < 0 ? smpi_undefined : from, to < 0 ? smpi_undefined : to, tag};
}

std::string why_unsupported(std::string_view action) {
  const std::string name = lower_case(action);
  for (const char* vague : {"waitany", "waitsome", "testany", "testsome", "testall"}) {
    if (name == vague) return "the trace does not say which requests it ends; use wait, test or waitall";
  }
  if (name.ends_with("ssend") || name.ends_with("bsend"))
    return "the size alone chooses the protocol here; write send or isend, and set mpi.eager_limit";
  if (name == "comm_split") return "the trace does not say which communicator later lines use";
  return suggest(action,
                 {"init",       "finalize",  "compute",   "sleep",         "send",    "isend",    "recv",
                  "irecv",      "sendRecv",  "wait",      "test",          "waitall", "barrier",  "bcast",
                  "reduce",     "allreduce", "gather",    "gatherv",       "scatter", "scatterv", "allgather",
                  "allgatherv", "alltoall",  "alltoallv", "reducescatter", "scan",    "exscan"});
}

class Trace final : public SimGridTrace {
 public:
  Trace(const std::filesystem::path& file, std::uint32_t most_ranks)
      : files_(trace_files(file)), most_ranks_(most_ranks) {
    for_each_line([&](const TraceText& lines, Rank rank, std::span<const std::string_view> words) {
      if (words.size() < 2) throw lines.error("the line has no action; write RANK ACTION ...");
      Member& own = member(rank);
      if (own.last.line > 0 && own.last.file != file_)
        throw lines.error(fmt::format("rank {} also has actions in {}; keep a rank in one file", raw(rank),
                                      files_[own.last.file].string()));
      own.last = {file_, lines.where().line};
      add({&lines, rank, words[1], words.subspan(2), own.default_type}, own);
    });
    if (members_.empty())
      throw InputError({file.string()}, "", "has no actions; give a trace, or an index of traces");
    check_ranks(file);
    for (Member& own : members_) finish(own);
  }

  std::uint32_t ranks() const override { return static_cast<std::uint32_t>(members_.size()); }
  std::uint64_t widened_waits() const override { return widened_waits_; }
  std::span<const TraceAction> next_actions(Rank rank) override {
    return members_[raw(rank)].script.next_actions();
  }

 private:
  /// Line 0 is nowhere.
  struct Place {
    std::size_t file = 0;
    std::size_t line = 0;
  };
  struct Member {
    RankScript script;
    Bytes default_type{1};
    bool finalized = false;
    std::uint64_t collectives = 0;
    /// The messages to it, less its receives of a clear source.
    std::int64_t unclaimed = 0;
    std::int64_t unclear_receives = 0;
    /// The last line of each sort.
    Place last, named, collective, unclear_receive, any_tag_receive, library_messages;
  };

  template <class Visit>
  void for_each_line(Visit visit) {
    for (std::size_t file = 0; file < files_.size(); ++file) {
      for_each_trace_line(files_[file], [&](const TraceText& lines, std::span<const std::string_view> words) {
        file_ = file;
        visit(lines, rank_in(lines, words[0]), words);
      });
    }
  }

  Rank rank_in(const TraceText& lines, std::string_view word) const {
    const std::int64_t rank = lines.whole(word, "a rank", 0, TraceLine::largest_int);
    if (rank >= most_ranks_) throw too_many_ranks(lines.where(), rank + 1, most_ranks_);
    return Rank{static_cast<std::uint32_t>(rank)};
  }

  /// It costs a pass of its own, which a trace without collectives is spared.
  std::uint32_t counted_ranks() {
    if (counted_ranks_ == 0) {
      for_each_line([&](const TraceText&, Rank rank, std::span<const std::string_view>) {
        counted_ranks_ = std::max(counted_ranks_, raw(rank) + 1);
      });
    }
    return counted_ranks_;
  }

  Member& member(Rank rank) {
    while (members_.size() <= raw(rank)) members_.push_back({RankScript(spool_)});
    return members_[raw(rank)];
  }

  InputError error(Place place, std::string problem) const {
    return {{files_[place.file].string(), place.line}, "", std::move(problem)};
  }

  void add(const TraceLine& line, Member& own) {
    if (add_message(line, own) || add_completion(line, own) || add_local(line, own)) return;
    const Lowered lowered = add_collective(line, counted_ranks(), own.script);
    if (lowered == Lowered::not_a_collective)
      throw line.reader->error(fmt::format("the action {} is not supported; {}", in_quotes(line.action),
                                           why_unsupported(line.action)));
    ++own.collectives;
    own.collective = own.last;
    if (lowered == Lowered::to_messages) own.library_messages = own.last;
  }

  static bool add_local(const TraceLine& line, Member& own) {
    if (line.action == "compute" || line.action == "sleep") {
      const bool sleeps = line.action == "sleep";
      line.require(1, 1, sleeps ? "SECONDS" : "FLOPS");
      own.script.add({.amount = line.amount(0, sleeps ? "a number of seconds" : "a number of flops"),
                      .kind = sleeps ? Kind::sleep : Kind::compute});
    } else if (line.action == "init") {
      line.require(0, 1, "[1]");
      own.default_type = {line.size() > 0 ? 8.0 : 1.0};
    } else if (line.action == "finalize") {
      line.require(0, 0, "alone");
      own.finalized = true;
    } else {
      return line.action == "location" || line.action == "comm_size" || line.action == "comm_dup";
    }
    return true;
  }

  bool add_completion(const TraceLine& line, Member& own) {
    if (line.action == "waitall") {
      line.require(0, 1, "[COUNT]");
      const auto open = static_cast<double>(own.script.wait_all());
      if (line.size() > 0 && line.amount(0, "a count") < open) {
        ++widened_waits_;
        own.script.expect_late_waits();
      }
      return true;
    }
    if (line.action != "wait" && line.action != "test") return false;
    line.require(3, 3, "SOURCE DESTINATION TAG");
    const auto name =
        request_name(line.integer(0, "a rank"), line.integer(1, "a rank"), line.integer(2, "a tag"));
    if (!(line.action == "wait" ? own.script.wait(name) : own.script.test(name)))
      throw line.reader->error(
          fmt::format("rank {} has no open request with this source, destination and tag; post it with isend "
                      "or irecv first",
                      raw(line.rank)));
    return true;
  }

  bool add_message(const TraceLine& line, Member& own) {
    if (line.action == "sendRecv") {
      line.require(4, 6, "SENDCOUNT DESTINATION RECVCOUNT SOURCE [SENDTYPE RECVTYPE]");
      TraceAction first = receive(line, own, 3, line.bytes(2, std::max<std::size_t>(4, line.size() - 1)));
      first.ends = TraceAction::Ends::with_next;
      own.script.add(first);
      own.script.add(send(line, own, 1, line.bytes(0, 4)));
      return true;
    }
    const bool blocks = !line.action.starts_with('i');
    const std::string_view verb = line.action.substr(blocks ? 0 : 1);
    if (verb != "send" && verb != "recv") return false;
    line.require(3, 4, "PEER TAG COUNT [TYPE]");
    const bool sends = verb == "send";
    TraceAction action =
        sends ? send(line, own, 0, line.bytes(2, 3)) : receive(line, own, 0, line.bytes(2, 3));
    const std::int64_t tag = line.integer(1, "a tag");
    if (!sends && tag == smpi_any_tag) {
      action.tag = any_tag;
      own.any_tag_receive = own.last;
    } else {
      action.tag = static_cast<std::int32_t>(
          line.reader->whole(line.arguments[1], "a tag", 0, TraceLine::largest_int));
    }
    if (blocks) {
      own.script.add(action);
    } else {
      const std::int64_t peer = line.integer(0, "a rank");
      own.script.post(
          action, sends ? request_name(raw(line.rank), peer, tag) : request_name(peer, raw(line.rank), tag));
    }
    return true;
  }

  Rank peer_in(const TraceLine& line, const Member& own, std::size_t at) {
    const Rank peer = rank_in(*line.reader, line.arguments[at]);
    member(peer).named = own.last;
    return peer;
  }

  TraceAction send(const TraceLine& line, const Member& own, std::size_t peer_at, Bytes size) {
    TraceAction action{.amount = size.value, .peer = null_process, .kind = Kind::send};
    if (const std::int64_t peer = line.integer(peer_at, "a rank");
        peer != smpi_undefined && peer != smpi_null) {
      action.peer = peer_in(line, own, peer_at);
      ++member(action.peer).unclaimed;
    }
    return action;
  }

  /// A count of 0 takes a message of any size, as in SimGrid.
  TraceAction receive(const TraceLine& line, Member& own, std::size_t peer_at, Bytes size) {
    TraceAction action{.amount = size.value > 0 ? size.value : std::numeric_limits<double>::infinity(),
                       .peer = null_process,
                       .kind = Kind::receive};
    const std::int64_t peer = line.integer(peer_at, "a rank");
    // SimGrid writes no line for a blocking receive from the null process.
    if (peer == smpi_undefined && line.action == "irecv") {
      action.peer = unclear_source;
      ++own.unclear_receives;
      own.unclear_receive = own.last;
    } else if (peer != smpi_null) {
      action.peer =
          peer == smpi_undefined || peer == smpi_any_source ? any_source : peer_in(line, own, peer_at);
      --own.unclaimed;
    }
    return action;
  }

  void check_ranks(const std::filesystem::path& file) const {
    const bool finalizes = std::ranges::any_of(members_, &Member::finalized);
    const auto busiest = std::ranges::max_element(members_, {}, &Member::collectives);
    for (std::size_t rank = 0; rank < members_.size(); ++rank) {
      const Member& own = members_[rank];
      if (own.last.line == 0) {
        const std::string problem =
            fmt::format("rank {} has no actions; is part of the trace missing?", rank);
        throw own.named.line > 0 ? error(own.named, problem) : InputError({file.string()}, "", problem);
      }
      if (finalizes && !own.finalized)
        throw error(
            own.last,
            fmt::format("rank {} ends without finalize, unlike others; is the trace cut short?", rank));
      if (own.collectives < busiest->collectives)
        throw error(
            busiest->collective,
            fmt::format("rank {} calls {} collectives and rank {} calls {}; a trace has no communicators, "
                        "so only collectives of all ranks can be replayed",
                        busiest - members_.begin(), busiest->collectives, rank, own.collectives));
    }
  }

  void finish(Member& own) const {
    if (own.any_tag_receive.line > 0 && own.library_messages.line > 0)
      throw error(
          own.any_tag_receive,
          fmt::format("a receive of any tag could take a message of the collective on line {}; write its tag",
                      own.library_messages.line));
    if (own.unclear_receives > 0 && own.unclaimed != 0 && own.unclaimed != own.unclear_receives)
      throw error(
          own.unclear_receive,
          fmt::format(
              "source {} may be any rank or the null process, and the number of messages to this "
              "rank fits neither for all such lines; write {} for any rank and {} for the null process",
              smpi_undefined, smpi_any_source, smpi_null));
    own.script.finish(own.unclaimed == 0 ? null_process : any_source);
  }

  std::vector<std::filesystem::path> files_;
  /// Which of them is being read.
  std::size_t file_ = 0;
  std::uint32_t most_ranks_;
  std::uint32_t counted_ranks_ = 0;
  ActionSpool spool_;
  std::deque<Member> members_;
  std::uint64_t widened_waits_ = 0;
};

}  // namespace

std::unique_ptr<SimGridTrace> read_simgrid_trace(const std::filesystem::path& file,
                                                 std::uint32_t most_ranks) {
  return std::make_unique<Trace>(file, most_ranks);
}

}  // namespace torfly
