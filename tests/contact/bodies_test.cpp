#include <fmt/format.h>
#include <gtest/gtest.h>

#include "contact/contact_support.hpp"
#include "physics/geometry/terrain.hpp"

namespace taut::test {
namespace {

std::string crate(double kg, double height, std::string_view more = "") {
  return fmt::format(R"({{"type": "body", "shape": "box", "size": [0.3, 0.3, 0.3], "mass": {},
      "position": [0.02, {}, 0.01] {}}})",
                     kg, height, more);
}

TEST(BodyContact, ClothDrapesOverABallAndLiesStill) {
  const Vec3 centre(0, 0.6, 0);
  double closest = infinity;
  const World end = world_after(
      scene_of(
          R"({"type": "body", "shape": "sphere", "radius": 0.25, "position": [0, 0.6, 0], "fixed": true},)" +
              level_cloth(21, 0.9, R"(, "shear": 20)"),
          R"("damping": 2)"),
      7, [&](const World& world) {
        for (const Vec3& x : world.state.position) closest = std::min(closest, distance(x, centre));
      });
  EXPECT_GT(closest, 0.253);
  EXPECT_NEAR(particle_aabb(end).high.y, 0.856, 0.004);
  EXPECT_LT(particle_aabb(end).low.y, 0.55);
  double jitter = 0;
  for (const Vec3& velocity : end.state.velocity) jitter += length(velocity) / (21 * 21);
  EXPECT_LT(jitter, 1e-3);
}

// At these sizes it is only just so coarse that its edges and triangles need contacts of their own.
TEST(BodyContact, ClothLiesStillOnABallWhereItsParticlesAreNearlyEnough) {
  for (const int side : {22, 23}) {
    const World end = world_after(
        scene_of(
            R"({"type": "body", "shape": "sphere", "radius": 0.25, "position": [0, 0.6, 0], "fixed": true},)" +
                level_cloth(side, 0.9, R"(, "shear": 20)"),
            R"("damping": 2, "sleep": false)"),
        7);
    double jitter = 0;
    for (const Vec3& velocity : end.state.velocity) jitter += length(velocity) / (side * side);
    EXPECT_LT(jitter, 1e-3) << side;
  }
}

TEST(BodyContact, NoSmallShapePassesACoarseClothAtUpTo60MetresASecond) {
  for (const char* shape :
       {R"("sphere", "radius": 0.015)", R"("box", "size": [0.03, 0.03, 0.03])",
        R"("capsule", "radius": 0.01, "length": 0.03)",
        R"("cylinder", "radius": 0.015, "length": 0.03)",
        R"("hull", "points": [[0, 0, 0], [0.04, 0, 0], [0, 0.04, 0], [0, 0, 0.04]])"}) {
    for (const double speed : {5, 30, 60}) {
      double lowest = infinity;
      world_after(scene_of(level_cloth(11, 1, border_pins(11)) +
                           fmt::format(R"(, {{"type": "body", "shape": {}, "mass": 0.02,
                               "position": [0.03, 1.5, 0.06], "velocity": [0, {}, 0]}})",
                                       shape, -speed)),
                  0.3, [&](const World& world) {
                    const Vec3& x = world.state.bodies[0].position;
                    if (std::max(std::abs(x.x), std::abs(x.z)) < 0.5)
                      lowest = std::min(lowest, x.y);
                  });
      EXPECT_GT(lowest, 0.8) << shape << " at " << speed;
      EXPECT_LT(lowest, 1.3) << shape << " at " << speed;
    }
  }
}

TEST(BodyContact, ACoarseRopeHangsOnAThinBarOfAnyShape) {
  for (const char* shape :
       {R"("capsule", "radius": 0.01, "length": 1)", R"("cylinder", "radius": 0.01, "length": 1)",
        R"("box", "size": [0.02, 1, 0.02])"}) {
    const World end =
        world_after(scene_of(fmt::format(R"({{"type": "body", "shape": {}, "position": [0, 0, 0],
            "rotation": [90, 0, 0], "fixed": true, "friction": 0.8}},
            {{"type": "rope", "from": [-1.1, 0.3, 0], "to": [1.1, 0.3, 0], "particles": 12,
             "mass": 0.2, "friction": 0.8}})",
                                         shape),
                             R"("damping": 1)"),
                    5);
    EXPECT_NEAR(particle_aabb(end).high.y, 0.015, 0.005) << shape;
  }
}

TEST(BodyContact, AHammockHoldsACrateAndCarriesItsWeight) {
  const World end = world_after(scene_of(level_cloth(21, 1, border_pins(21)) + "," +
                                             crate(10, 1.3, R"(, "rotation": [10, 20, 5])"),
                                         R"("damping": 2)"),
                                8);
  const BodyState& body = end.state.bodies[0];
  EXPECT_NEAR(body.position.y - end.state.position[220].y, 0.16, 0.02);
  EXPECT_LT(length(body.velocity), 0.01);
  double lift = 0;
  for (std::size_t i = 0; i < end.topology->links.size(); ++i) {
    const Link& link = end.topology->links[i];
    const auto pinned = [&](Index end_of_link) {
      return end.topology->particles[end_of_link].pinned;
    };
    if (pinned(link.a) == pinned(link.b)) continue;
    const Vec3 along = normalize(end.state.position[link.b] - end.state.position[link.a]);
    lift += end.state.tension[i] * (pinned(link.b) ? along.y : -along.y);
  }
  EXPECT_NEAR(lift, 10.25 * g, 5);
}

TEST(BodyContact, ACrateRestsOnARugOnASlope) {
  for (const double kg : {5, 50}) {
    Sandbox sandbox(
        scene_of(fmt::format("{}, {}, {}", level_floor, level_cloth(21, 0.005), crate(kg, 0.16)),
                 slope(15)));
    run_for(sandbox, 1);
    const double start = sandbox.world().state.bodies[0].position.x;
    run_for(sandbox, 3);
    EXPECT_NEAR(sandbox.world().state.bodies[0].position.y, 0.16, 0.002);
    EXPECT_NEAR(sandbox.world().state.bodies[0].position.x, start, 0.001);
  }
}

TEST(BodyContact, ACrateRestsOnThreeRugs) {
  const World end = world_after(
      scene_of(fmt::format("{}, {}, {}, {}, {}", level_floor, level_cloth(9, 0.005),
                           level_cloth(11, 0.015), level_cloth(12, 0.025), crate(50, 0.2))),
      1.5);
  EXPECT_NEAR(end.state.bodies[0].position.y, 0.18, 0.002);
  EXPECT_EQ(count_intersections(end), 0);
}

// The rug grips the floor, so it is the crate's own friction on it, √(0.08 × 0.5), that gives way.
TEST(BodyContact, ACrateSlidesOnARugByCoulombsLaw) {
  const World end =
      world_after(scene_of(fmt::format("{}, {}, {}", level_floor, level_cloth(21, 0.005),
                                       crate(20, 0.16, R"(, "friction": 0.08)")),
                           slope(20)),
                  0.6);
  const double angle = glm::radians(20.0);
  EXPECT_NEAR(end.state.bodies[0].velocity.x, 0.6 * g * (std::sin(angle) - 0.2 * std::cos(angle)),
              0.05);
}

TEST(BodyContact, ABallBouncesOffATightClothByItsRestitution) {
  const World end = world_after(scene_of(level_cloth(2, 0, border_pins(2)) +
                                             R"(, {"type": "body", "shape": "sphere", "radius": 0.1,
          "position": [0.2, 0.5, -0.1], "velocity": [0, -3, 0], "restitution": 0.6})",
                                         weightless),
                                0.5);
  EXPECT_NEAR(end.state.bodies[0].velocity.y, 1.8, 0.01);
}

TEST(BodyContact, ARopeWakesTheBoxThatItStrikes) {
  const World end = world_after(
      scene_of(fmt::format(R"({}, {}, {{"type": "rope", "from": [-4, 0.2, -1], "to": [-4, 0.2, 1],
          "particles": 5, "mass": 10, "friction": 0, "velocity": [3, 0, 0], "thickness": 0.3}})",
                           level_floor, crate(0.5, 0.15)),
               R"("sleep": true)"),
      2);
  EXPECT_GT(end.state.bodies[0].position.x, 0.5);
}

TEST(BodyContact, ARopeAttachedToTheMiddleOfABallHangsStraight) {
  const World end = world_after(scene_of(R"(
      {"type": "rope", "name": "rope", "from": [0, 2, 0], "to": [0, 0, 0], "particles": 21, "pins": [0]},
      {"type": "body", "name": "ball", "shape": "sphere", "radius": 0.4, "position": [0, 0, 0]},
      {"type": "tie", "object": "rope", "particle": -1, "to": "ball"})"),
                                1);
  EXPECT_LT(max_particle_speed(end), 1e-3);
  EXPECT_LT(length(end.state.bodies[0].position), 1e-4);
}

TEST(BodyContact, ALongStickLiesOnTheCrestsOfTerrain) {
  const World end = world_after(scene_of(R"(
      {"type": "terrain", "size": 40, "cells": 40, "height": 1, "seed": 3, "friction": 2},
      {"type": "box", "center": [0, 1.5, 0], "size": [14, 0.4, 14], "mass": 8, "friction": 2})",
                                         R"("damping": 1)"),
                                4);
  const std::vector<Vec3>& x = end.state.position;
  double min_height = infinity;
  for (int i = 0; i <= 56; ++i) {
    for (int k = 0; k <= 56; ++k) {
      const Vec3 point = x[0] + (x[1] - x[0]) * (i / 56.0) + (x[4] - x[0]) * (k / 56.0);
      min_height =
          std::min(min_height, point.y - height_at(end.topology->terrains[0], point.x, point.z));
    }
  }
  EXPECT_NEAR(min_height, 0.02, 0.03);
}

}  // namespace
}  // namespace taut::test
