#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <string>

#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {

inline constexpr std::array all_solvers = {"xpbd",       "verlet", "verlet-fast",
                                           "symplectic", "euler",  "rk4"};
inline constexpr std::array stick_solvers = {"xpbd", "verlet", "verlet-fast"};

inline std::string solver(std::string_view name, std::string_view more = "") {
  return fmt::format(R"("solver": "{}"{}{})", name, more.empty() ? "" : ", ", more);
}

inline std::string particles(std::string_view keys) {
  return fmt::format(R"({{"type": "particles", "name": "it", {}}})", keys);
}

inline std::string on_floor(const std::string& object) {
  return R"({"type": "plane"}, )" + object;
}

inline PointRef grip_on(Index particle) {
  return {.particles = {particle}};
}

// A cube of 1 m and 12 kg: particles 4 to 11, embedded in the tetrahedron with a solid cube's
// inertia.
inline std::string embedded_cube(double height, std::string_view more = R"("thickness": 0)") {
  std::string points;
  const double s = 1 / std::sqrt(12.0);
  for (const Vec3& p : {Vec3(s, s, s), Vec3(s, -s, -s), Vec3(-s, s, -s), Vec3(-s, -s, s)}) {
    points += fmt::format("[{}, {}, {}], ", p.x, p.y + height, p.z);
  }
  for (int i = 0; i < 8; ++i) {
    points += fmt::format("[{}, {}, {}]{}", i % 2 - 0.5, i / 2 % 2 - 0.5 + height,
                          i < 4 ? -0.5 : 0.5, i < 7 ? ", " : "");
  }
  return particles(fmt::format(R"("mass": 12, "positions": [{}],
      "links": [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]],
      "carried": [{{"particles": [4, 5, 6, 7, 8, 9, 10, 11], "by": [0, 1, 2, 3]}}], {})",
                               points, more));
}

inline Vec3 momentum_of(const World& world) {
  Vec3 sum(0);
  for (std::size_t i = 0; i < world.state.velocity.size(); ++i) {
    sum += world.topology->particles[i].mass * world.state.velocity[i];
  }
  return sum;
}

inline std::string scene_error_of(const std::string& objects) {
  return input_error_of([&] { const Sandbox sandbox(scene_of(objects)); });
}

}  // namespace taut::test
