#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "support/scenes.hpp"

namespace taut::test {
namespace {

constexpr double air_density = 1.204;
using std::numbers::pi;

// The flight of a point under dv/dt = g - k·|v|·v, by the midpoint rule in tiny steps.
Vec3 flight(Vec3 velocity, double k, double seconds) {
  constexpr int steps = 50'000;
  const double h = seconds / steps;
  const auto acceleration = [&](const Vec3& v) { return Vec3(0, -g, 0) - k * length(v) * v; };
  Vec3 position{0};
  for (int i = 0; i < steps; ++i) {
    const Vec3 middle = velocity + h / 2 * acceleration(velocity);
    position += h * middle;
    velocity += h * acceleration(middle);
  }
  return position;
}

TEST(BodyDrag, ThrownBallFollowsItsEquationToATenthOfAMillimetre) {
  for (const auto& [mass, radius] : {std::pair(0.145, 0.037), std::pair(0.0027, 0.02)}) {
    const World world = world_after(
        scene_of(fmt::format(R"({{"type": "body", "shape": "sphere", "radius": {}, "mass": {},
                                  "drag": 0.4, "velocity": [21, 21, 0]}})",
                             radius, mass)),
        4);
    const double k = air_density * 0.4 * pi * radius * radius / (2 * mass);
    EXPECT_LT(distance(world.state.bodies[0].position, flight({21, 21, 0}, k, 4)), 1e-4) << mass;
  }
}

// The area that a wind of 5 m/s along x seems to meet.
double area_of(std::string_view shape) {
  World world =
      world_after(scene_of(fmt::format(R"({{"type": "body", {}, "mass": 1e6, "drag": 1}})", shape),
                           R"("gravity": [0, 0, 0], "wind": [5, 0, 0])"),
                  0.1);
  const double before = world.state.bodies[0].velocity.x;
  step(world);
  return (world.state.bodies[0].velocity.x - before) * 60 * 1e6 / (air_density * 25 / 2);
}

TEST(BodyDrag, EveryShapeHasTheDragOfItsProjectedArea) {
  EXPECT_NEAR(area_of(R"("shape": "sphere")"), pi / 4, 1e-4);
  EXPECT_NEAR(area_of(R"("size": [1, 2, 3])"), 6, 1e-4);
  EXPECT_NEAR(area_of(R"("shape": "cylinder", "length": 2, "rotation": [0, 30, 0])"), 2, 1e-4);
  EXPECT_NEAR(area_of(R"("shape": "cylinder", "rotation": [0, 0, 90])"), pi / 4, 1e-4);
  EXPECT_NEAR(area_of(R"("shape": "capsule", "length": 2)"), 2 + pi / 4, 1e-4);
  EXPECT_NEAR(area_of(R"("shape": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 2, 0], [1, 2, 0],
                                                     [0, 0, 3], [1, 0, 3], [0, 2, 3], [1, 2, 3]])"),
              6, 1e-4);
}

TEST(BodyDrag, SlantedPlateIsLiftedAndTurnsBroadside) {
  const World world = world_after(
      scene_of(R"({"type": "body", "size": [1, 0.01, 1], "rotation": [0, 0, -20], "drag": 1.2})",
               R"("gravity": [0, 0, 0], "wind": [5, 0, 0])"),
      1.0 / 60);
  const BodyState& plate = world.state.bodies[0];
  EXPECT_GT(plate.velocity.y, 2 * plate.velocity.x);
  EXPECT_LT(plate.angular_velocity.z, -0.05);
}

TEST(BodyDrag, StillAirOnlyEverTakesEnergyHoweverLightTheBody) {
  for (const char* shape : {"sphere", "box", "capsule", "cylinder", "hull"}) {
    for (const double mass : {1e-7, 1e-3, 1.0}) {
      double last = infinity;
      const Scene scene =
          scene_of(fmt::format(R"({{"type": "body", "shape": "{}", "mass": {}, "drag": 1,
                           "velocity": [80, 20, -30], "spin": [9, 30, 5]}})",
                               shape, mass),
                   R"("gravity": [0, 0, 0])");
      const World end = world_after(scene, 0.5, [&](const World& world) {
        const BodyState& state = world.state.bodies[0];
        const Vec3 angular_velocity = conjugate(state.orientation) * state.angular_velocity;
        const double energy =
            mass * length_squared(state.velocity) +
            dot(angular_velocity, world.topology->bodies[0].inertia * angular_velocity);
        ASSERT_LE(energy, last * (1 + 1e-12)) << shape << mass;
        last = energy;
      });
      EXPECT_LT(length(end.state.bodies[0].velocity), 5) << shape << mass;
    }
  }
}

}  // namespace
}  // namespace taut::test
