#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench/workload.hpp"
#include "lab/tables.hpp"

namespace taut::bench {

namespace {

Accuracy evaluate(std::span<const Reading> readings) {
  // The energy released from horizontal to vertical: the load falls 10 m, the rope's centre 5 m.
  constexpr double swing = 9.81 * (100 * 10 + 1.01 * 5);
  const Reading& start = readings.front();
  double stretch = 0;
  for (const Reading& reading : readings) {
    stretch = std::max(stretch, reading[Quantity::length] / start[Quantity::length] - 1);
  }
  const double kept = 1 + (readings.back()[Quantity::energy] - start[Quantity::energy]) / swing;
  return {stretch <= 0.01 && std::abs(kept - 1) <= 0.02,
          fmt::format("stretch {}, energy kept {:.1f}%", format_percent(stretch), 100 * kept)};
}

}  // namespace

Workload rope() {
  return {.name = "rope",
          .bound = "total stretch never above 1%, and the swing's energy kept to 2%",
          .objects = R"({"type": "rope", "from": [0, 0, 0], "to": [10, 0, 0], "particles": 101,
              "mass": 1.01, "pins": [0], "loads": [{"particle": -1, "mass": 100}],
              "self_collision": false})",
          .steps = 300,
          .evaluate = evaluate,
          .fallback = SolverSettings{40, 2}};
}

}  // namespace taut::bench
