#include "study/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "core/text.hpp"
#include "core/units.hpp"

namespace torfly {
namespace {

constexpr std::size_t most_points = 1'000'000;
constexpr std::string_view too_many = "takes the sweep past the limit of a million points; use fewer values";

/// `{from, to, step}` or `{from, to, factor}`.
class Range {
 public:
  explicit Range(const Node::Entry& axis) : axis_(&axis) {
    const std::vector<std::string> known{"from", "to", "step", "factor"};
    for (const Node::Entry& entry : axis.value->entries) {
      if (std::ranges::find(known, entry.key) == known.end()) {
        throw InputError(
            entry.where, "sweep." + axis.key,
            fmt::format("{} is not part of a range; {}. A nested key is swept under its dotted name, "
                        "such as collective.size",
                        in_quotes(entry.key), suggest(entry.key, known)));
      }
    }
    if (!has("from") || !has("to") || has("step") == has("factor"))
      fail("a range needs from, to, and either step or factor");
  }

  /// Refuses more than `room` of them.
  std::vector<NodePtr> values(std::size_t room) const {
    const ParameterType type = common_type();
    const Duration from = read("from", type);
    const Duration to = read("to", type);
    const bool adds = has("step");
    const Duration stride = adds ? read("step", type) : read("factor", ParameterType::number);
    if ((from.in_cycles != to.in_cycles && from.amount != 0) || (adds && stride.in_cycles != to.in_cycles)) {
      fail("mixes cycles with other times; use one or the other");
    }
    if (!adds && (from.amount <= 0 || to.amount <= 0)) fail("a range by factor needs from and to above 0");
    const double strides = adds ? (to.amount - from.amount) / stride.amount
                                : std::log(to.amount / from.amount) / std::log(stride.amount);
    if (!std::isfinite(strides) || strides < 0 || (!adds && stride.amount <= 0)) {
      fail("never gets from `from` to `to`; to go up, give a step above 0 or a factor above 1");
    }
    if (strides >= most_points) fail(std::string(too_many));

    std::vector<NodePtr> values;
    for (std::size_t i = 0; i <= static_cast<std::size_t>(strides + 1e-9); ++i) {
      const auto taken = static_cast<double>(i);
      double amount =
          adds ? from.amount + (taken * stride.amount) : from.amount * std::pow(stride.amount, taken);
      if (type == ParameterType::size) amount = std::round(amount);
      std::string text = format_amount({amount, to.in_cycles}, type);
      if (values.empty() || values.back()->text != text)
        values.push_back(scalar_node(std::move(text), axis_->where));
      if (values.size() > room) fail(std::string(too_many));
    }
    return values;
  }

 private:
  bool has(std::string_view key) const { return axis_->value->find(key) != nullptr; }

  [[noreturn]] void fail(const std::string& problem) const {
    throw InputError(axis_->where, "sweep." + axis_->key, problem);
  }

  Duration read(std::string_view key, ParameterType type) const {
    try {
      return parse_amount(axis_->value->find(key)->value->text, type);
    } catch (const std::invalid_argument& error) {
      fail(fmt::format("{}: {}", key, error.what()));
    }
  }

  /// The type of the first end that has a unit. Whether that suits the key is checked with each point.
  ParameterType common_type() const {
    for (const char* key : {"to", "from"}) {
      const std::string& text = axis_->value->find(key)->value->text;
      if (parse_number(text)) continue;
      for (const ParameterType type : {ParameterType::size, ParameterType::time, ParameterType::bandwidth}) {
        try {
          parse_amount(text, type);
          return type;
        } catch (const std::invalid_argument&) {
          continue;
        }
      }
      fail(fmt::format(
          "{}: {} is not a number, size, time or bandwidth; write it like 8, 4KiB, 50ns or 25GB/s", key,
          in_quotes(text)));
    }
    return ParameterType::number;
  }

  const Node::Entry* axis_;
};

std::vector<NodePtr> values_of(const Node::Entry& axis, std::size_t room) {
  for (const char* fixed : {"study", "save", "plot", "version"}) {
    if (lies_within(axis.key, fixed)) {
      throw InputError(axis.where, "sweep." + axis.key,
                       "is the same for the whole study; move it out of the sweep");
    }
  }
  if (axis.value->kind == Node::Kind::map) return Range(axis).values(room);
  if (axis.value->items.empty()) {
    throw InputError(axis.where, "sweep." + axis.key,
                     "needs values: a list such as [1, 2], or a range such as {from: 1, to: 8, factor: 2}");
  }
  return axis.value->items;
}

}  // namespace

Sweep::Sweep(const Document& document) : base_(document.settings) {
  for (const Node::Entry& entry : document.sweep) {
    outermost_first_.push_back(axes_.size());
    axes_.push_back({entry.key, entry.where, values_of(entry, most_points / size_)});
    size_ *= axes_.back().values.size();
    if (size_ > most_points) throw InputError(entry.where, "sweep." + entry.key, std::string(too_many));
  }
  std::ranges::stable_sort(outermost_first_, {}, [&](std::size_t axis) { return axes_[axis].key.size(); });
}

std::size_t Sweep::choice(std::size_t combination, std::size_t axis) const {
  for (std::size_t later = axis + 1; later < axes_.size(); ++later) combination /= axes_[later].values.size();
  return combination % axes_[axis].values.size();
}

NodePtr Sweep::settings(std::size_t combination) const {
  NodePtr settings = base_;
  for (const std::size_t index : outermost_first_) {
    const Axis& axis = axes_[index];
    settings = with_value(settings, axis.key, axis.values[choice(combination, index)], axis.where);
  }
  return settings;
}

}  // namespace torfly
