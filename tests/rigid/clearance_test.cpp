#include <gtest/gtest.h>

#include "rigid/bodies.hpp"

namespace taut::test {
namespace {

TEST(Car, OverloadedOnSmallWheelsSinksToItsStopsAndStillDrives) {
  const Scene scene = scene_of(
      ground +
      R"(, {"type": "car", "mass": 8000, "wheel_radius": 0.25, "speed": 10, "torque": 3000})");
  const BodyState start = world_after(scene, 0).state.bodies[0];
  const BodyState end = world_after(scene, 4).state.bodies[0];
  EXPECT_NEAR(start.position.y - end.position.y, 0.25, 0.005);
  EXPECT_NEAR(end.velocity.x, 2.5, 0.05);
}

}  // namespace
}  // namespace taut::test
