#include "bench/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "lab/tables.hpp"
#include "scene/scene_file.hpp"

namespace taut::bench {

Scene scene_of(std::string_view objects) {
  return read_scene(
      fmt::format(
          R"({{"format": 1, "world": {{"air_density": 0, "sleep": false}}, "objects": [{}]}})",
          objects),
      "benchmark");
}

std::string square_cloth(int side, std::string_view pins) {
  return fmt::format(R"({{"type": "cloth", "origin": [0, 0, 0], "u": [2, 0, 0], "v": [0, 0, 2],
      "columns": {0}, "rows": {0}, "mass": 1, "self_collision": false, "pins": [{1}]}})",
                     side, pins);
}

Accuracy evaluate_stretch(std::span<const Reading> readings) {
  constexpr std::size_t steps = 60;
  double mean = 0;
  std::vector<double> worst;
  for (const Reading& reading : readings.last(steps)) {
    mean += reading[Quantity::stretch] / steps;
    worst.push_back(reading[Quantity::worst_stretch]);
  }
  std::ranges::sort(worst);
  const double median = worst[steps / 2 - 1];
  return {mean <= 0.01 && median <= 0.05,
          fmt::format("stretch {}, worst link {} (peak {})", format_percent(mean),
                      format_percent(median), format_percent(worst.back()))};
}

}  // namespace taut::bench
