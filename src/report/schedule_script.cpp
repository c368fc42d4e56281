// A schedule's picture: a title, a legend, and a panel for each step.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/arrows.hpp"
#include "report/page.hpp"
#include "report/progress.hpp"

namespace torfly {
namespace {

using Layer = Canvas::Layer;

/// Rows grow wider rather than pass this, since a PNG file cannot be drawn at any height.
constexpr double tallest_column = 7200;

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string omission(const SavedSchedule& schedule, std::size_t all_steps) {
  if (schedule.first_step_cut)
    return fmt::format(" (only the first {} of step 1 of {})", counted(schedule.steps[0].size(), "message"),
                       all_steps);
  return schedule.steps.size() < all_steps
             ? fmt::format(" (the first {} of {} steps)", schedule.steps.size(), all_steps)
             : "";
}

NetworkLayout layout_for(const SavedSchedule& schedule) {
  std::size_t busiest = 0;
  for (const SavedStep& step : schedule.steps)
    busiest = std::max(busiest, busiest_cable(schedule.network, step));
  return lay_out(schedule.network, busiest);
}

std::size_t columns_for(std::size_t steps, Spot panel) {
  const auto fitting = static_cast<std::size_t>(std::clamp(Page::widest_row / panel.real(), 1.0, 4.0));
  const std::size_t rows =
      std::min(1 + ((steps - 1) / fitting), 1 + static_cast<std::size_t>(tallest_column / panel.imag()));
  return 1 + ((steps - 1) / rows);
}

class SchedulePicture {
 public:
  SchedulePicture(const SavedSchedule& schedule, const std::string& title)
      : schedule_(&schedule),
        network_(&schedule.network),
        layout_(layout_for(schedule)),
        panel_(std::max(layout_.size.real(), 200.0), layout_.size.imag() + Page::line_height + 8),
        columns_(columns_for(schedule.steps.size(), panel_)),
        page_(title, static_cast<double>(columns_) * panel_.real()) {}

  Drawing draw() {
    const std::size_t steps = schedule_->steps.size();
    add_legend();
    const Spot top_left = page_.top_left();
    const std::vector<NodeProgress> progress = progress_of(*schedule_);
    for (std::size_t step = 0; step < steps; ++step) {
      const std::size_t row = step / columns_;
      const Spot corner = top_left + Spot((static_cast<double>(step % columns_) * panel_.real()) +
                                              ((panel_ - layout_.size).real() / 2),
                                          -static_cast<double>(row + 1) * panel_.imag());
      add_network(corner, progress[step]);
      add_step(corner, step);
    }
    const std::size_t rows_filled = 1 + ((steps - 1) / columns_);
    return page_.finish("schedule", static_cast<double>(rows_filled) * panel_.imag());
  }

 private:
  void add_router(Spot centre, double radius, std::optional<double> share) {
    if (!share) {
      page_.disc(Layer::routers, 0x999999, centre, 0.4 * radius);
      return;
    }
    const auto grey = static_cast<std::uint32_t>(std::lround(255 - (205 * std::clamp(*share, 0.0, 1.0))));
    page_.disc(Layer::routers, grey * 0x010101, centre, radius - 0.4);
    page_.disc(Layer::outlines, 0x707070, centre, radius + 0.4);
  }

  void add_root(Spot centre, double radius) {
    Stroke square;
    for (const Spot corner : {Spot(1, 1), Spot(1, -1), Spot(-1, -1), Spot(-1, 1), Spot(1, 1)})
      square.push_back(centre + ((radius + 2.5) * corner));
    page_.line({Layer::marks, "#000000", 1.5}, square);
  }

  void add_network(Spot corner, const NodeProgress& progress) {
    page_.cables(*network_, layout_, corner);
    const double radius = layout_.router_radius;
    for (std::size_t router = 0; router < network_->router_count(); ++router) {
      if (network_->failed[router]) {
        page_.cross(corner + layout_.routers[router], 0.9 * radius);
      } else {
        add_router(corner + layout_.routers[router], radius, progress[router]);
      }
    }
    if (has_root(schedule_->op))
      add_root(corner + layout_.routers[raw(network_->router_of_rank[raw(schedule_->root)])], radius);
    page_.captions(layout_, corner);
  }

  void add_step(Spot corner, std::size_t index) {
    const SavedStep& step = schedule_->steps[index];
    const auto [arrows, spacing] = arrows_of(*network_, layout_, step);
    for (const Arrow& arrow : arrows) page_.arrow({moved(arrow.strokes, corner), arrow.colour}, spacing);
    const Spot top = corner + Spot(layout_.size.real() / 2, layout_.size.imag() + 8);
    page_.text(fmt::format("step {}: {}", index, counted(step.size(), "message")), top, "center");
    if (arrows.size() < step.size()) {
      page_.caption(fmt::format("{} within routers", step.size() - arrows.size()), top - Spot(0, 15));
    }
  }

  void add_legend() {
    constexpr double radius = 6;
    constexpr Spot half{12, 0};
    const std::set<RouterId> populated(network_->router_of_rank.begin(), network_->router_of_rank.end());
    const Spot scale = page_.legend_entry(
        fmt::format("0 to 100%: {} as the step begins{}", meaning_of_progress(schedule_->op),
                    populated.size() < network_->router_of_rank.size() ? " (mean of its ranks)" : ""),
        76);
    for (int i = 0; i <= 4; ++i) add_router(scale + (15.0 * (i - 2)), radius, i / 4.0);
    const Spot arrow = page_.legend_entry("message, coloured by sender");
    page_.arrow({{{arrow - half, arrow + half}}}, 8);
    if (has_root(schedule_->op)) add_root(page_.legend_entry("root"), radius);
    const auto failed = static_cast<std::size_t>(std::ranges::count(network_->failed, true));
    if (populated.size() + failed < network_->router_count())
      add_router(page_.legend_entry("no ranks"), radius, {});
    page_.legend_faults(*network_);
    if (network_->axes.size() == 3) {
      const Spot stub = page_.legend_entry(fmt::format("to the next plane, {}+", network_->axes[2].name));
      page_.arrow({{{stub - Spot(7, 7), stub + Spot(7, 7)}}}, 6);
    }
  }

  const SavedSchedule* schedule_;
  const SavedNetwork* network_;
  NetworkLayout layout_;
  Spot panel_;
  std::size_t columns_;
  Page page_;
};

}  // namespace

Drawing draw_schedule(const SavedSchedule& schedule, const std::string& title, std::size_t all_steps) {
  return SchedulePicture(schedule, title + omission(schedule, all_steps)).draw();
}

}  // namespace torfly
