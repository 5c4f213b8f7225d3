#include <fmt/format.h>

#include <cmath>

#include "bench/workload.hpp"

namespace taut::bench {

namespace {

// Nothing pushes it sideways, so any drift is the solver's error.
Accuracy evaluate(std::span<const Reading> readings) {
  const Reading& end = readings.back();
  const double volume = end[Quantity::volume] / readings.front()[Quantity::volume];
  const Accuracy stretch = evaluate_stretch(readings);
  return {stretch.within_bound && std::abs(volume - 1) <= 0.05 && end[Quantity::height] > 0,
          fmt::format("drift {:.3f} m, volume {:.1f}%, {}",
                      std::hypot(end[Quantity::x], end[Quantity::z]), 100 * volume, stretch.error)};
}

}  // namespace

Workload balloon() {
  return {.name = "balloon",
          .bound = "the cloth's, and the volume kept to 5%",
          .objects = R"({"type": "plane"}, {"type": "balloon", "center": [0, 1.5, 0], "radius": 0.5,
              "subdivisions": 3, "mass": 1, "pressure": 200, "self_collision": false})",
          .steps = 300,
          .evaluate = evaluate};
}

}  // namespace taut::bench
