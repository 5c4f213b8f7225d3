#include <fmt/format.h>
#include <gtest/gtest.h>

#include "contact/contact_support.hpp"
#include "platform/parallel.hpp"

namespace taut::test {
namespace {

std::string balloon(double x, double y, double speed) {
  return fmt::format(R"({{"type": "balloon", "center": [{}, {}, 0], "radius": 0.3,
      "subdivisions": 2, "mass": 0.5, "stiffness": 500, "pressure": 500, "velocity": [{}, 0, 0]}})",
                     x, y, speed);
}

std::string box(double x, double y, double degrees) {
  return fmt::format(R"({{"type": "box", "center": [{}, {}, 0], "rotation": [0, {}, 0], "mass": 8,
      "thickness": 0.02}})",
                     x, y, degrees);
}

Scene falling_cloth(bool self_collision) {
  return scene_of(fmt::format(R"({}, {{"type": "cloth", "origin": [0, 0.1, 0], "u": [0.7, 0, 0],
      "v": [0.05, 1.2, 0.1], "columns": 15, "rows": 17, "mass": 0.2, "shear": 20,
      "self_collision": {}}})",
                              level_floor, self_collision),
                  R"("damping": 0.5)");
}

TEST(FeatureContact, AFallingClothFoldsWithoutCrossingItselfUnlessItIsAllowedTo) {
  for (const bool self_collision : {true, false}) {
    int intersections = 0;
    const World end = world_after(falling_cloth(self_collision), 1.5, [&](const World& world) {
      if (world.state.clock.steps % 6 == 0) intersections += count_intersections(world);
    });
    EXPECT_EQ(intersections == 0, self_collision);
    EXPECT_LT(particle_aabb(end).high.y, 0.4);
  }
}

TEST(FeatureContact, TheSameBitsComeOnAnyThreadsAndAfterThrowingTheCachesAway) {
  const World plain = [] {
    const Execution one({.threads = 1});
    return world_after(falling_cloth(true), 1);
  }();
  const Execution two({.threads = 2});
  World world = world_after(falling_cloth(true), 0.5);
  for (int i = 0; i < 30; ++i) {
    world.caches = Caches();
    step(world);
  }
  EXPECT_EQ(world.state.position, plain.state.position);
}

TEST(FeatureContact, BalloonsBounceOffEachOtherAndKeepTheirMomentum) {
  const World end =
      world_after(scene_of(balloon(-0.6, 0, 4) + "," + balloon(0.6, 0.1, 0), weightless), 0.5,
                  [](const World& world) {
                    if (world.state.clock.steps % 3 == 0) {
                      EXPECT_EQ(count_intersections(world), 0);
                    }
                  });
  EXPECT_NEAR(momentum(end).x, 2, 0.01);
  EXPECT_GT(centre_of(end, 1).x, 1.1);
}

TEST(FeatureContact, StickBoxesStackUnderVerletAndTheDefault) {
  for (const char* solver : {"xpbd", "verlet"}) {
    const World end =
        world_after(scene_of(fmt::format("{}, {}, {}, {}", level_floor, box(0, 0.6, 0),
                                         box(0, 1.7, 30), box(0, 2.8, 60)),
                             fmt::format(R"("solver": "{}")", solver)),
                    5);
    EXPECT_NEAR(centre_of(end, 3).y, 2.55, 0.01) << solver;
    EXPECT_LT(max_particle_speed(end), 0.02) << solver;
  }
}

TEST(FeatureContact, RingsBounceOffEachOtherInTheirPlane) {
  const auto ring = [](double x, double speed) {
    return fmt::format(R"({{"type": "ring", "center": [{}, 0, 0], "radius": 1, "particles": 24,
        "mass": 2, "stiffness": 5000, "moles": 0.1, "thickness": 0.05, "velocity": [{}, 0, 0]}})",
                       x, speed);
  };
  const World end = world_after(scene_of(ring(-1.5, 2) + "," + ring(1.5, 0), weightless), 2);
  EXPECT_GT(centre_of(end, 1).x - centre_of(end, 0).x, 2);
  EXPECT_NEAR(momentum(end).x, 4, 0.01);
  EXPECT_EQ(particle_aabb(end).high.z, 0);
}

TEST(FeatureContact, AStickHitAQuarterOfTheWayAlongMovesItsEndsBy12And04) {
  const World end = world_after(scene_of(R"(
      {"type": "rope", "from": [0, 0, 0], "to": [1, 0, 0], "particles": 2, "mass": 0.01, "friction": 0},
      {"type": "particles", "positions": [[0.25, -0.0101, 0]], "mass": 1000, "velocity": [0, 0.1, 0]})",
                                         weightless),
                                1.0 / 60);
  EXPECT_NEAR(end.state.velocity[0].y, 0.12, 1e-3);
  EXPECT_NEAR(end.state.velocity[1].y, 0.04, 1e-3);
}

TEST(FeatureContact, AClothThickerThanItsSpacingLiesFlat) {
  const World end =
      world_after(scene_of(level_cloth(15, 0, R"(, "thickness": 0.3)"), weightless), 0.2);
  EXPECT_LT(max_particle_speed(end), 1e-3);
}

TEST(FeatureContact, WhatStartsOverlappingSeparatesGently) {
  const std::string rope = R"({"type": "rope", "from": [-1, 0.03, 0.02], "to": [1, 0.01, 0.02]})";
  const std::string upright = R"({"type": "cloth", "origin": [-0.21, -0.2, -0.013], "u": [1, 0, 0],
      "v": [0, 1, 0.1], "columns": 9, "rows": 9, "mass": 0.3})";
  for (const std::string& objects :
       {balloon(0, 0, 0) + "," + balloon(0.3, 0, 0), box(0, 0, 0) + "," + box(0.4, 0.1, 30),
        rope + "," + balloon(0, 0, 0), level_cloth(9, 0.1) + "," + balloon(0, 0, 0),
        level_cloth(9, 0) + "," + upright}) {
    Sandbox sandbox(scene_of(objects, weightless));
    EXPECT_GT(count_intersections(sandbox.world()), 0) << objects;
    double max_speed = 0;
    run_for(sandbox, 3, [&](const World& world) {
      max_speed = std::max(max_speed, max_particle_speed(world));
    });
    EXPECT_EQ(count_intersections(sandbox.world()), 0) << objects;
    EXPECT_LT(max_speed, 1.5) << objects;
  }
}

TEST(FeatureContact, AClothThatStartsThroughABallLeavesItGently) {
  double max_speed = 0;
  const World end = world_after(
      scene_of(
          level_cloth(15, 0) +
              R"(, {"type": "body", "shape": "sphere", "radius": 0.3, "position": [0.1, 0.05, 0]})",
          weightless),
      2, [&](const World& world) { max_speed = std::max(max_speed, max_particle_speed(world)); });
  EXPECT_LT(max_speed, 1.5);
  for (const Vec3& x : end.state.position)
    EXPECT_GT(distance(x, end.state.bodies[0].position), 0.3);
}

}  // namespace
}  // namespace taut::test
