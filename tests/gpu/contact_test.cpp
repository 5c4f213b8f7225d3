// Contact on the card.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "on_card.hpp"
#include "physics/geometry/closest_points.hpp"
#include "physics/geometry/posed_shape.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "support/measurements.hpp"
#include "support/random.hpp"

namespace taut::test {
namespace {

// How many sides of triangles pass through other triangles.
int count_crossings(const World& world) {
  const std::vector<Vec3>& x = world.state.position;
  int count = 0;
  for (const Triangle& face : world.topology->triangles) {
    const auto [a, b, c] = face;
    const Vec3 normal = cross(x[b] - x[a], x[c] - x[a]);
    for (const Triangle& other : world.topology->triangles) {
      for (std::size_t k = 0; k < 3; ++k) {
        const Index from = other[k];
        const Index to = other[(k + 1) % 3];
        if (has_corner(face, from) || has_corner(face, to)) continue;
        count += ray_triangle_distance(x[from], x[to] - x[from], {x[a], x[b], x[c]}, normal, 1) < 1
                     ? 1
                     : 0;
      }
    }
  }
  return count;
}

std::string tilted(double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return fmt::format(R"("gravity": [{}, {}, 0])", g * std::sin(angle), -g * std::cos(angle));
}

constexpr const char* rug =
    R"({"type": "plane"}, {"type": "cloth", "origin": [-0.3, 0.005, -0.3], "u": [0.6, 0, 0],
  "v": [0, 0, 0.6], "columns": 7, "rows": 7, "mass": 0.1, "thickness": 0.01})";

TEST_F(Gpu, AClothSticksAndSlidesByCoulombsLaw) {
  EXPECT_LT(std::abs(mean_position(on_card(card_scene(rug, tilted(25)), 1)).x), 1e-5);
  const double angle = 35 * std::numbers::pi / 180;
  EXPECT_NEAR(measure(on_card(card_scene(rug, tilted(35)), 1), "cloth.velocity_x"),
              g * (std::sin(angle) - 0.5 * std::cos(angle)), 0.01);
}

TEST_F(Gpu, AHeavyCrateRestsOnALightRugOnASlope) {
  const World world = on_card(
      card_scene(std::string(rug) + R"(, {"type": "body", "size": [0.3, 0.3, 0.3], "mass": 100,
    "position": [0, 0.16, 0]})",
                 tilted(15)),
      1.5);
  EXPECT_LT(distance(world.state.bodies[0].position, Vec3(0, 0.16, 0)), 5e-4);
  EXPECT_NEAR(measure(world, "body.normal_force") / (100 * g * std::cos(std::numbers::pi / 12)), 1,
              0.02);
}

TEST_F(Gpu, ATurntableCarriesANapkinRound) {
  const World world =
      on_card(card_scene(R"({"type": "body", "name": "table", "shape": "cylinder", "radius": 0.5,
    "length": 0.05, "mass": 5, "position": [0, 0, 0]},
    {"type": "joint", "kind": "hinge", "a": "table", "axis": [0, 1, 0], "motor": {"speed": 2, "torque": 2}},
    {"type": "cloth", "origin": [0.1, 0.027, -0.1], "u": [0.2, 0, 0], "v": [0, 0, 0.2], "columns": 4, "rows": 4,
     "mass": 0.01, "thickness": 0.004})"),
              3);
  EXPECT_LT(distance(mean_position(world), world.state.bodies[0].orientation * Vec3(0.2, 0.027, 0)),
            3e-4);
}

TEST_F(Gpu, ASmallFastBallDoesNotPassACoarseClothAtOneSubstep) {
  on_card(
      card_scene(
          R"({"type": "cloth", "origin": [-0.5, 0, -0.5], "u": [1, 0, 0], "v": [0, 0, 1], "columns": 4,
    "rows": 4, "mass": 0.2, "pins": [0, 1, 2, 3, 4, 7, 8, 11, 12, 13, 14, 15]},
    {"type": "body", "shape": "sphere", "radius": 0.015, "mass": 0.02, "position": [0.03, 0.5, 0.06],
     "velocity": [0, -60, 0]})",
          R"("substeps": 1)"),
      0.2, [](const World& world) {
        EXPECT_GT(world.state.bodies[0].position.y, particle_aabb(world).low.y);
      });
}

TEST_F(Gpu, ABodyAndABalloonThatCollideKeepTheirMomentum) {
  const World world = on_card(
      card_scene(R"({"type": "balloon", "center": [0, 0, 0], "radius": 0.2, "subdivisions": 1,
    "mass": 0.5, "stiffness": 300, "pressure": 500}, {"type": "body", "size": [0.2, 0.2, 0.2], "mass": 1,
    "position": [-0.4, 0.03, 0], "velocity": [2, 0, 0]})",
                 weightless),
      0.4);
  EXPECT_NEAR(measure(world, "world.momentum_x"), 2, 2e-3);
  EXPECT_GT(measure(world, "balloon.momentum_x"), 0.6);
}

TEST_F(Gpu, ATieBearsTheWeightOfABody) {
  const World world = on_card(
      card_scene(R"({"type": "cloth", "origin": [0, 0, 0], "u": [0.4, 0, 0], "v": [0, -0.4, 0],
    "columns": 3, "rows": 3, "mass": 1, "pins": [0, 1, 2]},
    {"type": "body", "name": "bob", "shape": "sphere", "radius": 0.05, "mass": 2, "position": [0.2, -0.45, 0]},
    {"type": "tie", "object": "cloth", "particle": 7, "to": "bob"})",
                 R"("damping": 5)"),
      1);
  EXPECT_NEAR(world.state.attachments[0].force.y, -2 * g, 0.1);
  EXPECT_NEAR(world.state.bodies[0].position.y, -0.45, 0.002);
}

TEST_F(Gpu, AClothRestsOnEachKindOfSurfaceAtHalfItsThickness) {
  for (
      const char* surface :
      {R"({"type": "terrain", "size": 8, "cells": 8, "height": 0.1})",
       R"({"type": "body", "shape": "capsule", "radius": 0.4, "length": 1, "position": [0, -0.2, 0], "rotation": [0, 0, 90], "fixed": true})",
       R"({"type": "mesh", "file": "builtin:gem.obj", "as": "body", "scale": 4, "position": [0, 0, 0], "fixed": true})",
       R"({"type": "mesh", "file": "builtin:bowl.obj", "as": "collider", "position": [0, 0.1, 0]})"}) {
    const World world = on_card(
        card_scene(std::string(surface) + R"(, {"type": "cloth", "origin": [-0.06, 0.3, -0.06],
      "u": [0.12, 0, 0], "v": [0, 0, 0.12], "columns": 5, "rows": 5, "mass": 0.01, "shear": 5, "thickness": 0.01})",
                   R"("damping": 2)"),
        0.6);
    const Topology& topology = *world.topology;
    const auto gap = [&](const Vec3& x) {
      if (topology.terrains.empty())
        return PosedShape(topology.bodies[0].shape, world.state.bodies[0].pose())
            .signed_distance(x)
            .distance;
      const Plane plane = plane_facing(topology.terrains[0], x);
      return dot(x - plane.point, plane.normal);
    };
    EXPECT_NEAR(gap(std::ranges::min(world.state.position, {}, gap)), 0.005, 3e-4) << surface;
    EXPECT_LT(max_particle_speed(world), 0.02) << surface;
  }
}

TEST_F(Gpu, ASheetHoldsWater) {
  const World world = on_card(
      card_scene(R"({"type": "cloth", "origin": [-0.4, 0, -0.4], "u": [0.8, 0, 0], "v": [0, 0, 0.8],
    "columns": 5, "rows": 5, "mass": 0.3, "stiffness": 100, "pins": [0, 1, 2, 3, 4, 5, 9, 10, 14, 15, 19, 20, 21, 22, 23, 24]},
    {"type": "water", "center": [0, 0.08, 0], "size": [0.16, 0.12, 0.16], "spacing": 0.04})",
                 R"("damping": 4)"),
      1.2);
  const auto heights = [&](Index object) {
    const auto height = [&](Index i) { return world.state.position[i].y; };
    return height(std::ranges::min(world.topology->objects[object].particles, {}, height));
  };
  EXPECT_LT(heights(0), -0.05);
  EXPECT_GT(heights(1), heights(0));
}

TEST_F(Gpu, APressCannotCrushAClothThroughItself) {
  on_card(card_scene(
              R"({"type": "plane"}, {"type": "cloth", "origin": [-0.2, 0.02, 0], "u": [0.4, 0, 0],
    "v": [0.03, 0.6, 0.06], "columns": 6, "rows": 10, "mass": 0.1, "shear": 20, "thickness": 0.004},
    {"type": "body", "size": [2, 0.2, 2], "position": [0, 0.9, 0], "mass": 200})",
              R"("substeps": 20)"),
          0.7, [](const World& world) {
            ASSERT_EQ(count_crossings(world), 0) << world.state.clock.time();
            ASSERT_GT(particle_aabb(world).low.y, 0);
          });
}

std::string random_object(Random& random, double height) {
  const Vec3 at = random.in_cube(0.08) + Vec3(0, height, 0);
  const Vec3 v = random.in_cube(1.5);
  const std::string velocity = fmt::format(R"("velocity": [{}, {}, {}])", v.x, v.y, v.z);
  const std::string place = fmt::format("[{}, {}, {}]", at.x, at.y, at.z);
  switch (random.below(4)) {
    case 0:
      return fmt::format(
          R"({{"type": "cloth", "origin": [{}, {}, {}], "u": [0.5, {}, 0], "v": [0, 0.03, 0.5], "columns": 7,
        "rows": 7, "mass": 0.1, "shear": 10, {}}})",
          at.x - 0.25, at.y, at.z - 0.25, random.uniform(-0.05, 0.05), velocity);
    case 1:
      return fmt::format(
          R"({{"type": "balloon", "center": {}, "radius": 0.1, "subdivisions": 1, "mass": 0.2,
        "stiffness": 100, "pressure": 200, {}}})",
          place, velocity);
    case 2:
      return fmt::format(
          R"({{"type": "solid", "center": {}, "size": [0.14, 0.14, 0.14], "spacing": 0.07, "density": 200,
        "young": 1e4, {}}})",
          place, velocity);
    default:
      return fmt::format(
          R"({{"type": "body", "size": [0.15, 0.1, 0.12], "position": {}, "mass": {}, {}}})", place,
          random.uniform(0.1, 2), velocity);
  }
}

TEST_F(Gpu, InRandomHeapsNothingCrossesAndTheEnergyDoesNotGrow) {
  for (std::uint64_t seed = 1; seed <= env_or("TAUT_GPU_SEEDS", 5); ++seed) {
    Random random(seed);
    std::string objects =
        R"({"type": "plane"}, {"type": "cloth", "origin": [-0.3, 0.1, -0.3], "u": [0.6, 0, 0],
      "v": [0, 0, 0.6], "columns": 7, "rows": 7, "mass": 0.1, "shear": 10})";
    for (const double height : {0.35, 0.75, 1.15}) objects += ", " + random_object(random, height);
    const Scene scene = card_scene(objects, R"("substeps": 30)");
    const double start = measure(Sandbox(scene).world(), "world.energy");
    on_card(scene, 0.8, [&](const World& world) {
      if (world.state.clock.steps % 4 != 0 || HasFailure()) return;
      EXPECT_LT(measure(world, "world.energy") - start, 0.01 * std::abs(start)) << seed;
      EXPECT_EQ(count_crossings(world), 0) << seed;
      EXPECT_GT(particle_aabb(world).low.y, 0) << seed;
    });
  }
}

}  // namespace
}  // namespace taut::test
