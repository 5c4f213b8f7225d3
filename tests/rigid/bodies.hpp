#pragma once

#include <fmt/format.h>

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>
#include <string>

#include "support/scenes.hpp"

namespace taut::test {

// Each is an item of a scene's "objects" list, with a comma before it; `more` holds further keys.

inline const std::string ground = R"({"type": "plane", "name": "ground"})";
inline const std::string nothing = R"({"type": "plane", "point": [0, -1000, 0]})";
inline constexpr std::string_view sleepless = R"("sleep": false)";

inline std::string body(std::string_view shape, const Vec3& at, std::string_view more) {
  return fmt::format(R"(, {{"type": "body", {}, "position": [{}, {}, {}]{}{}}})", shape, at.x, at.y,
                     at.z, more.empty() ? "" : ", ", more);
}

inline std::string box(const Vec3& size, const Vec3& at, std::string_view more = "") {
  return body(fmt::format(R"("shape": "box", "size": [{}, {}, {}])", size.x, size.y, size.z), at,
              more);
}

inline std::string cube(const Vec3& at, std::string_view more = "") {
  return box(Vec3(1), at, more);
}

inline std::string ball(double radius, const Vec3& at, std::string_view more = "") {
  return body(fmt::format(R"("shape": "sphere", "radius": {})", radius), at, more);
}

inline std::string column(int boxes) {
  std::string objects;
  for (int i = 0; i < boxes; ++i) {
    objects += cube({0.01 * (i % 2), i + 0.5, 0}, fmt::format(R"("name": "b{}")", i));
  }
  return objects;
}

// Gravity tilted so that level ground is a slope, falling toward `heading` degrees from +x.
inline std::string slope(double degrees, double heading = 0) {
  const double along = g * std::sin(glm::radians(degrees));
  return fmt::format(R"("sleep": false, "gravity": [{}, {}, {}])",
                     along * std::cos(glm::radians(heading)), -g * std::cos(glm::radians(degrees)),
                     along * std::sin(glm::radians(heading)));
}

inline double body_energy(const World& world) {
  double energy = 0;
  for (std::size_t i = 0; i < world.state.bodies.size(); ++i) {
    const Body& body = world.topology->bodies[i];
    const BodyState& state = world.state.bodies[i];
    const Vec3 omega = conjugate(state.orientation) * state.angular_velocity;
    energy += body.mass * (length_squared(state.velocity) / 2 -
                           dot(world.settings.gravity, state.position)) +
              dot(omega, body.inertia * omega) / 2;
  }
  return energy;
}

inline double top_body_speed(const World& world) {
  double top = 0;
  for (const BodyState& body : world.state.bodies) top = std::max(top, length(body.velocity));
  return top;
}

}  // namespace taut::test
