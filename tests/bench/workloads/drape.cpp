#include <algorithm>

#include "bench/crossings.hpp"
#include "bench/workload.hpp"

namespace taut::bench {

namespace {

// A cloth that falls through the ball or the floor has little to cross, so those count too.
Faults inspect(const World& world) {
  const Body& ball = world.topology->bodies.front();
  const auto sunk = [&](const Vec3& point) {
    return point.y < 0 || distance(point, ball.built.position) < ball.shape.radius;
  };
  return {.crossings = count_crossings(world),
          .sunk = static_cast<int>(std::ranges::count_if(world.state.position, sunk))};
}

// The stretch is reported, but is no part of the bound.
Verdict judge(std::span<const Reading> readings) {
  return {true, judge_stretch(readings).error};
}

}  // namespace

Workload drape() {
  return {.name = "drape",
          .bound = "no link through a triangle, and no particle in the ball or the floor",
          .objects = R"({"type": "plane"},
              {"type": "body", "shape": "sphere", "radius": 0.4, "position": [0, 0.4, 0],
               "fixed": true},
              {"type": "cloth", "origin": [-1, 1.5, -1], "u": [2, 0, 0], "v": [0, 0, 2],
               "columns": 64, "rows": 64, "mass": 1, "thickness": 0.01, "self_collision": true})",
          .steps = 300,
          .judge = judge,
          .inspect = inspect};
}

}  // namespace taut::bench
