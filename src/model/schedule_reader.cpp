#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/whole_number.hpp"
#include "model/file_mismatch.hpp"
#include "torfly/schedule_file.hpp"

namespace torfly {
namespace {

using Json = nlohmann::json;
using Event = Json::parse_event_t;

constexpr int message_depth = 3;
constexpr int deepest = message_depth + 3;
constexpr std::int64_t largest_exact = std::int64_t{1} << 53U;

/// Takes each message out of the parser as it completes, so that the JSON is never held whole.
class ScheduleReader {
 public:
  ScheduleReader(const std::filesystem::path& file, const Machine& machine, const Collective& collective)
      : file_(file.string()), stream_(read_file(file)), machine_(&machine), collective_(collective) {}

  Schedule read() {
    const Json header = parse();
    if (!header.is_object())
      fail("", R"(is not a schedule; start it with {"format": "torfly-schedule/1", ...)");
    if (field(header, "format") != "torfly-schedule/1")
      fail("format", R"(this version reads "torfly-schedule/1")");
    expect_keys(header, {"format", "op", "ranks", "root", "parts", "block_bytes", "destinations", "steps"});
    match_collective(header);
    if (!field(header, "steps").is_array()) fail("steps", "must be a list of steps, each a list of messages");

    Schedule schedule{.steps = steps_.size()};
    if (header.contains("parts")) schedule.parts = whole(field(header, "parts"), "parts", 1, 1U << 30U);
    if (header.contains("block_bytes")) {
      for (const Json& size : list(field(header, "block_bytes"), "block_bytes")) {
        schedule.block_bytes.push_back({static_cast<double>(whole(size, "block_bytes", 0, largest_exact))});
      }
      if (schedule.block_bytes.size() != collective_.block_count()) {
        fail("block_bytes", fmt::format("needs a size for each of the {} blocks", collective_.block_count()));
      }
    }
    schedule.write = [steps = std::make_shared<const std::vector<Step>>(std::move(steps_)),
                      broken = std::move(broken_routes_)](std::size_t index, Step& step) {
      if (const auto found = broken.find(index); found != broken.end()) throw ScheduleError(found->second);
      step = (*steps)[index];
    };
    return schedule;
  }

 private:
  Json parse() {
    try {
      return Json::parse(stream_,
                         [&](int depth, Event event, Json& value) { return keep(depth, event, value); });
    } catch (const Json::exception& error) {
      stream_.clear();
      mark();
      const std::string_view text = error.what();
      fail("", fmt::format("is not valid JSON: {}", text.substr(text.find(' ') + 1, 200)));
    }
  }

  bool keep(int depth, Event event, Json& value) {
    if (depth > deepest) fail("", "is nested more deeply than a schedule can be");
    if (event == Event::key) {
      note_key(depth, value.get<std::string>());
      return true;
    }
    if (section_ != "steps" || depth < message_depth - 1 || depth > message_depth) return true;
    if (depth < message_depth && (event == Event::array_start || event == Event::array_end)) {
      if (event == Event::array_start) steps_.emplace_back();
      return true;
    }
    if (depth == message_depth && event == Event::object_end) {
      add_message(value);
      return false;
    }
    mark();
    message_keys_.clear();
    if (depth != message_depth || event != Event::object_start) {
      fail("steps", R"(each step must be a list of messages like {"from": 0, "to": 1, "pieces": [[0, 1]]})");
    }
    return true;
  }

  void note_key(int depth, const std::string& key) {
    bool fresh = true;
    if (depth == 1) {
      mark();
      section_ = key;
      fresh = header_offsets_.emplace(key, offset_).second;
    } else if (depth == message_depth + 1) {
      fresh = message_keys_.insert(key).second;
    }
    if (!fresh) fail(key, "is given twice; keep one");
  }

  void add_message(const Json& message) {
    expect_keys(message, {"from", "to", "pieces", "route", "lanes", "reduce"});
    const auto rank = [&](const char* key) { return Rank{small(field(message, key), key)}; };
    const Rank from = rank("from");
    Step& step = steps_.back().send(from, rank("to"));
    for (const Json& run : list(field(message, "pieces"), "pieces")) {
      if (!run.is_array() || run.size() != 2) fail("pieces", "must list runs as [first, count]");
      step.carrying(whole(run[0], "pieces", 0, largest_exact), whole(run[1], "pieces", 0, largest_exact));
    }
    const Json reduce = message.value("reduce", Json(false));
    if (!reduce.is_boolean()) fail("reduce", "must be true or false");
    if (reduce.get<bool>()) step.reducing();
    if (message.contains("route")) {
      add_route(message, from, rank("to"));
    } else if (message.contains("lanes")) {
      fail("lanes", "needs a route; add one");
    }
  }

  /// A route that the network lacks makes a wrong schedule rather than a malformed file.
  void add_route(const Json& message, Rank from, Rank to) {
    std::vector<RouterId> routers;
    for (const Json& router : list(message["route"], "route"))
      routers.push_back(RouterId{small(router, "route")});
    if (routers.empty()) fail("route", "must list the routers, both ends included");
    const Json lanes = message.value("lanes", Json(std::vector<int>(routers.size() - 1)));
    if (list(lanes, "lanes").size() + 1 != routers.size()) fail("lanes", "needs one number for each hop");

    const auto broken = [&](const std::string& problem) {
      broken_routes_.emplace(steps_.size() - 1, fmt::format("step {}: the route from rank {} to rank {} {}",
                                                            steps_.size() - 1, raw(from), raw(to), problem));
    };
    if (std::max(raw(from), raw(to)) >= machine_->rank_count()) return;  // The checker names the rank.
    if (routers.front() != machine_->router_of(from) || routers.back() != machine_->router_of(to)) {
      broken(fmt::format("must start at router {} and end at router {}", raw(machine_->router_of(from)),
                         raw(machine_->router_of(to))));
      return;
    }
    for (std::size_t hop = 0; hop + 1 < routers.size(); ++hop) {
      const std::uint32_t lane = small(lanes[hop], "lanes");
      const Link link = machine_->topology->link_between(routers[hop], routers[hop + 1], lane);
      if (!link.exists()) {
        broken(fmt::format("needs a link from router {} to router {}{}, and there is none", raw(routers[hop]),
                           raw(routers[hop + 1]), lane > 0 ? fmt::format(" in lane {}", lane) : ""));
        return;
      }
      steps_.back().along(link.port);
    }
  }

  void match_collective(const Json& header) {
    if (const Json& op = field(header, "op");
        !op.is_string() || lower_case(trimmed(op.get<std::string>())) != name_of(collective_.op)) {
      throw file_mismatch(file_, in_quotes(op.is_string() ? op.get<std::string>() : op.dump()),
                          name_of(collective_.op));
    }
    match_ranks(file_, small(field(header, "ranks"), "ranks"), collective_);
    const std::uint32_t root = header.contains("root") ? small(field(header, "root"), "root") : 0;
    if (has_root(collective_.op) && Rank{root} != collective_.root) {
      throw file_mismatch(file_, fmt::format("root {}", root), fmt::format("root {}", raw(collective_.root)));
    }
    if (header.contains("destinations")) match_destinations(field(header, "destinations"));
  }

  void match_destinations(const Json& destinations) const {
    if (collective_.op != Operation::rearrange) fail("destinations", "is only for rearrange; remove it");
    const auto rank = [&](const Json& value) { return Rank{small(value, "destinations")}; };
    if (!std::ranges::equal(list(destinations, "destinations"), *collective_.destinations, {}, rank))
      throw file_mismatch(file_, "other destinations", "those of collective.to");
  }

  void expect_keys(const Json& object, const std::vector<std::string>& known) {
    for (const auto& entry : object.items()) {
      if (std::ranges::find(known, entry.key()) != known.end()) continue;
      field(object, entry.key());
      fail("", fmt::format("unknown key {}; {}", in_quotes(entry.key()), suggest(entry.key(), known)));
    }
  }

  /// Also points later errors at the key, if it is one of the header's.
  const Json& field(const Json& object, const std::string& key) {
    if (stream_.eof()) offset_ = header_offsets_[key];
    if (!object.contains(key)) fail(key, "is missing; add it");
    return object[key];
  }

  const Json::array_t& list(const Json& value, const char* key) const {
    if (!value.is_array()) fail(key, "must be a list");
    return value.get_ref<const Json::array_t&>();
  }

  std::uint64_t whole(const Json& value, const char* key, std::int64_t least, std::int64_t most) const {
    if (const auto number = whole_within(value.is_number() ? value.get<double>() : -1, least, most))
      return static_cast<std::uint64_t>(*number);
    fail(key, fmt::format("{} is not a whole number from {} to {}", in_quotes(value.dump()), least, most));
  }

  std::uint32_t small(const Json& value, const char* key) const {
    return static_cast<std::uint32_t>(whole(value, key, 0, 1U << 31U));
  }

  void mark() { offset_ = static_cast<std::size_t>(stream_.tellg()); }

  [[noreturn]] void fail(const std::string& key, const std::string& problem) const {
    throw InputError({file_, line_at(stream_.view(), offset_)}, key, problem);
  }

  std::string file_;
  std::istringstream stream_;
  const Machine* machine_;
  Collective collective_;
  std::size_t offset_ = 0;
  std::string section_;
  std::map<std::string, std::size_t> header_offsets_;
  std::set<std::string> message_keys_;
  std::vector<Step> steps_;
  std::map<std::size_t, std::string> broken_routes_;
};

}  // namespace

Schedule read_schedule(const std::filesystem::path& file, const Machine& machine,
                       const Collective& collective) {
  return ScheduleReader(file, machine, collective).read();
}

}  // namespace torfly
