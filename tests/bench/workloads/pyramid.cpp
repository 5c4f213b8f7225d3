#include <fmt/format.h>

#include "bench/workload.hpp"

namespace taut::bench {

namespace {

Accuracy evaluate(const World& end) {
  const double moved =
      distance(end.state.bodies.back().position, end.topology->bodies.back().initial_pose.position);
  return {moved < 0.05, fmt::format("the top moves {:.1f} cm", 100 * moved)};
}

}  // namespace

Workload pyramid() {
  constexpr int rows = 20;
  std::string objects = R"({"type": "plane", "friction": 0.6})";
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < rows - row; ++i) {
      objects += fmt::format(
          R"(, {{"type": "body", "shape": "box", "size": [1, 1, 1], "friction": 0.6, "position": [{}, {}, 0]}})",
          1.02 * (i + (row - rows) / 2.0), row + 0.5);
    }
  }
  return {.name = "pyramid",
          .bound = "the top box moves less than 5 cm",
          .objects = objects,
          .steps = 600,
          .evaluate_bodies = evaluate};
}

}  // namespace taut::bench
