#include "engine/traffic/saturation.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace torfly {

namespace {

constexpr double stride = 1.25;
constexpr double resolution = 1.02;
constexpr double least_load = 1e-7;

/// What gets through under overload is a guess at saturation. It can be far off either way, as sources
/// starve.
TrafficSettings overloaded(const Machine& machine, TrafficSettings settings, TrafficClass varied) {
  settings.load(varied) = machine.ports_per_host();
  settings.cycles = 1000;
  settings.warmup = settings.warmup.value_or(1000);
  return settings;
}

}  // namespace

double rounded_load(double load) {
  return parse_number(decimal(load, 3)).value_or(load);
}

std::optional<Saturation> find_saturation(const Machine& machine, const Pattern& pattern,
                                          TrafficSettings settings, TrafficClass varied, bool checks) {
  Saturation found;
  const auto run = [&](const TrafficSettings& tried) {
    TrafficResult result = run_traffic(machine, pattern, tried);
    found.cycles += result.simulated_cycles;
    found.flit_hops += result.flit_hops;
    return result;
  };
  // The load of I/O counts the flits that a host receives too.
  const double most_load = machine.ports_per_host() * (varied == TrafficClass::io ? 2.0 : 1.0);
  settings.count_links = false;
  settings.load(varied) = 0;
  if (!settings.loaded_classes().empty() && run(settings).saturated()) return std::nullopt;

  const auto saturates = [&](double load) {
    if (load < least_load) throw std::runtime_error("it saturates at every load tried");
    settings.load(varied) = load;
    return load > most_load || (found.runs[load] = run(settings)).saturated();
  };

  const double guess = run(overloaded(machine, settings, varied)).of(varied).accepted;
  double load = rounded_load(guess > 0 ? std::min(guess, most_load) : most_load / 2);
  while (found.stable == 0 || found.saturated == 0 || found.saturated > resolution * found.stable) {
    (saturates(load) ? found.saturated : found.stable) = load;
    if (found.saturated == 0) {
      load = rounded_load(found.stable * stride);
    } else {
      load = rounded_load(found.stable == 0 ? found.saturated / stride
                                            : std::sqrt(found.stable * found.saturated));
    }
  }
  if (!checks) return found;
  // A slow build-up can escape the short runs.
  settings.short_windows = false;
  for (; saturates(found.stable); found.stable = rounded_load(found.stable / 1.015)) {
    found.saturated = found.stable;
    found.checked.insert(found.saturated);
  }
  found.checked.insert(found.stable);
  std::erase_if(found.runs, [&](const auto& entry) {
    return entry.first > found.stable && entry.first != found.saturated;
  });
  return found;
}

}  // namespace torfly
