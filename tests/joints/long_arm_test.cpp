#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/scenes.hpp"

namespace taut::test {
namespace {

// The arm is 2.3 m long, so the ball can fall no more than 0.11 m: it cannot pass 1.5 m/s.
TEST(LongArm, ADamperInABallJointOnlySlowsASmallBall) {
  for (const double damping : {0.01, 1.0, 1e4}) {
    const Scene scene = scene_of(fmt::format(
        R"({{"type": "body", "name": "ball", "shape": "sphere", "radius": 0.035, "mass": 0.145,
            "position": [0.9, 0, -0.1]}},
           {{"type": "joint", "a": "ball", "anchor": [1, 2.16, 0.59], "spring": {{"damping": {}}}}})",
        damping));
    world_after(scene, 3, [&](const World& world) {
      ASSERT_LT(length(world.state.bodies[0].velocity), 1.5) << damping;
    });
  }
}

// Its weight turns it with 1 N·m, so against 10⁴ N·m·s/rad it creeps at a quarter of a mm/s.
TEST(LongArm, AStiffDamperHoldsASmallBall) {
  const World world =
      world_after(scene_of(R"({"type": "body", "name": "ball", "shape": "sphere", "radius": 0.035,
                   "mass": 0.145, "position": [0.9, 0, -0.1]},
                  {"type": "joint", "a": "ball", "anchor": [1, 2.16, 0.59],
                   "spring": {"damping": 1e4}})"),
                  1);
  const double torque = 0.145 * g * std::hypot(0.1, 0.69);
  const double creep = torque / 1e4 * std::hypot(0.1, 2.16, 0.69);
  EXPECT_NEAR(length(world.state.bodies[0].velocity), creep, 0.02 * creep);
}

}  // namespace
}  // namespace taut::test
