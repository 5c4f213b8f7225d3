// What the library's calls cost.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "bench/scale.hpp"
#include "physics/math/math.hpp"
#include "platform/profile.hpp"
#include "taut/simulation.hpp"

namespace taut::bench {

// The two take turns, and each step counts by the least of several runs of it.
void report_moving_pins() {
  constexpr std::size_t steps = 120;
  constexpr int runs = 7;
  std::vector<std::size_t> pins(100);
  std::iota(pins.begin(), pins.end(), 0);
  const std::string scene = fmt::format(
      R"({{"world": {{"substeps": 20, "sleep": false}}, "objects": [{{"type": "cloth", "columns": 64, "rows": 64,
          "origin": [0, 2, 0], "u": [2, 0, 0], "v": [0, 0, 2], "self_collision": false, "pins": [{}]}}]}})",
      fmt::join(pins, ", "));
  std::array<std::vector<double>, 2> seconds;
  seconds.fill(std::vector<double>(steps, infinity));
  for (int run = 0; run < runs; ++run) {
    std::array simulations{Simulation::from_json(scene), Simulation::from_json(scene)};
    std::vector<Vector3> targets = simulations[1].positions("cloth");
    targets.resize(pins.size());
    for (std::size_t turn = 0; turn < 2 * steps; ++turn) {
      Simulation& simulation = simulations[turn % 2];
      const Stopwatch stopwatch;
      if (turn % 2 == 1) {
        for (Vector3& target : targets) target.x += 0.005 * std::sin(3 * simulation.time());
        simulation.move_pins("cloth", pins, targets);
      }
      simulation.step();
      double& least = seconds[turn % 2][turn / 2];
      least = std::min(least, stopwatch.seconds());
    }
  }
  const auto mean_ms = [&](std::size_t k) {
    return 1e3 * std::reduce(seconds[k].begin(), seconds[k].end()) / steps;
  };
  fmt::print(
      "A step of a 64 × 64 cloth takes {:.3f} ms with still pins, and {:.3f} ms with 100 moved: "
      "{:.1f}% more. "
      "The target is under 5%.\n",
      mean_ms(0), mean_ms(1), 100 * (mean_ms(1) / mean_ms(0) - 1));
}

// In µs, and alone, for tests/python/bench.py.
void report_empty_step() {
  constexpr int steps = 20'000;
  Simulation simulation = Simulation::from_json(
      R"({"world": {"gravity": [0, 0, 0], "substeps": 1}, "objects": [{"type": "body"}]})");
  double least = infinity;
  for (int run = 0; run < 15; ++run) {
    const Stopwatch stopwatch;
    for (int i = 0; i < steps; ++i) simulation.step();
    least = std::min(least, stopwatch.seconds());
  }
  fmt::print("{:.3f}\n", 1e6 * least / steps);
}

}  // namespace taut::bench
