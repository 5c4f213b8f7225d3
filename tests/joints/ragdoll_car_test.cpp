#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "joints/readings.hpp"
#include "physics/constraints/joints/joint_kinds.hpp"
#include "support/measurements.hpp"

namespace taut::test {
namespace {

constexpr std::string_view floor = R"({"type": "plane", "friction": 1})";

Scene doll_with(std::string_view keys, std::string_view world = "") {
  return scene_of(
      fmt::format(R"({{"type": "plane"}}, {{"type": "ragdoll", "name": "doll", {}}})", keys),
      world);
}

Scene car_on(std::string_view ground, std::string_view keys) {
  return scene_of(fmt::format(R"({}, {{"type": "car", "name": "car", {}}})", ground, keys));
}

JointFrames frames_of(const World& world, std::size_t index) {
  const Joint& joint = world.topology->joints[index];
  return {joint, world.state.bodies[joint.a], world.state.bodies[joint.b]};
}

double bend(const World& world, std::size_t joint) {
  return glm::degrees(length(frames_of(world, joint).rotation_vector()));
}

double largest_bend(const World& world) {
  double largest = 0;
  for (std::size_t i = 0; i < world.state.joints.size(); ++i)
    largest = std::max(largest, bend(world, i));
  return largest;
}

const BodyState& chassis(const World& world) {
  return world.state.bodies[0];
}

double uprightness(const World& world) {
  return (chassis(world).orientation * Vec3(0, 1, 0)).y;
}

TEST(Ragdoll, HasTheMassAndHeightAskedFor) {
  const Sandbox sandbox(doll_with(R"("height": 1.5, "mass": 50)"));
  double mass = 0;
  double top = 0;
  for (const Body& bone : sandbox.world().topology->bodies) {
    mass += bone.mass;
    top = std::max(top, bone.initial_pose.position.y + bone.shape.half_length + bone.shape.radius);
  }
  EXPECT_NEAR(mass, 50, 1e-9);
  EXPECT_NEAR(top, 1.5, 1e-9);
}

TEST(Ragdoll, StartsClearOfItselfAndOfItsLimits) {
  const World world =
      world_after(doll_with(R"("position": [0, 1, 0])", R"("gravity": [0, 0, 0])"), 0.3);
  EXPECT_LT(largest_bend(world), 1e-6);
}

TEST(Ragdoll, FallsWholeWithinItsLimitsAndComesToRest) {
  for (const char* keys : {R"("rotation": [40, 0, 25], "velocity": [3, 0, 0])",
                           R"("rotation": [-170, 30, 0], "height": 1.1, "mass": 20)",
                           R"("velocity": [0, -4, -2], "height": 2.1, "mass": 140)"}) {
    Sandbox sandbox(doll_with(fmt::format(R"("position": [0, 2, 0], {})", keys)));
    const double start = energy_of(sandbox.world());
    double max_offset = 0;
    double past_limit = 0;
    double max_energy = 0;
    run_for(sandbox, 10, [&](const World& world) {
      max_energy = std::max(max_energy, energy_of(world));
      for (std::size_t i = 0; i < world.state.joints.size(); ++i) {
        const Joint& joint = world.topology->joints[i];
        const JointFrames frames = frames_of(world, i);
        const double twist = twist_angle(frames.rotation);
        max_offset = std::max(max_offset, length(frames.offset));
        past_limit = std::max(
            past_limit,
            joint.kind == JointKind::hinge
                ? std::max(joint.limits.low - twist, twist - joint.limits.high)
                : std::acos(dot(frames.axes_a[0], frames.axes_b * joint.cone_axis)) - joint.cone);
      }
    });
    EXPECT_LT(max_offset, 1e-4) << keys;
    EXPECT_LT(glm::degrees(past_limit), 0.01) << keys;
    EXPECT_LT(max_energy, start + 1) << keys;
    EXPECT_LT(max_speed(sandbox.world()), 0.02) << keys;
  }
}

TEST(Ragdoll, ThrownAtAThinWallStaysWholeAndOnItsSide) {
  const Scene scene =
      scene_of(R"({"type": "ragdoll", "velocity": [20, 0, 0], "rotation": [0, 30, 10]},
      {"type": "body", "shape": "box", "size": [0.02, 9, 9], "position": [3, 0, 0], "fixed": true})");
  world_after(scene, 0.5, [](const World& world) {
    for (std::size_t i = 0; i < world.state.joints.size(); ++i) {
      EXPECT_LT(world.state.bodies[world.topology->joints[i].a].position.x, 2.99);
      EXPECT_LT(length(frames_of(world, i).offset), 1e-4);
    }
  });
}

TEST(Ragdoll, MuscleHoldsThePoseAndMayBeLetGo) {
  Sandbox sandbox(doll_with(R"("position": [0, 0.3, 0], "rotation": [20, 0, 10], "muscle": 1)"));
  run_for(sandbox, 4);
  EXPECT_LT(largest_bend(sandbox.world()), 5);
  set(sandbox, "doll.muscle", 0);
  run_for(sandbox, 2);
  EXPECT_GT(largest_bend(sandbox.world()), 15);
}

TEST(Ragdoll, StandsAtFullMuscle) {
  EXPECT_NEAR(world_after(doll_with(R"("muscle": 1)"), 5).state.bodies[3].position.y, 1.673, 0.01);
}

TEST(Ragdoll, OneLimbCanBeLimp) {
  constexpr std::size_t left_shoulder = 3;
  constexpr std::size_t right_shoulder = 9;
  const World world = world_after(doll_with(R"("muscle": 1, "muscles": {"left_arm": 0})"), 2);
  EXPECT_GT(bend(world, left_shoulder), 8);
  EXPECT_LT(bend(world, right_shoulder), 0.5);
}

TEST(Ragdoll, MuscleAddsNoMomentum) {
  Sandbox sandbox(doll_with(R"("position": [0, 0.2, 0], "rotation": [10, 0, 5])"));
  run_for(sandbox, 0.6);
  ASSERT_GT(largest_bend(sandbox.world()), 30);
  set(sandbox, "world.gravity", to_value(Vec3(0)));
  set(sandbox, "plane.point", to_value({0, -100, 0}));
  set(sandbox, "doll.self_collision", false);
  set(sandbox, "doll.muscle", 0.7);
  const World start = sandbox.world();
  run_for(sandbox, 2);
  EXPECT_LT(largest_bend(sandbox.world()), 1);
  EXPECT_LT(distance(momentum_of(sandbox.world()), momentum_of(start)), 1e-6);
  EXPECT_LT(distance(angular_momentum_of(sandbox.world()), angular_momentum_of(start)), 1e-3);
}

TEST(Car, SinksOntoItsSpringsAndFollowsTheirSliders) {
  Sandbox sandbox(car_on(floor, R"("torque": 0)"));
  const double start = chassis(sandbox.world()).position.y;
  const auto sag_after = [&](const char* key, double value) {
    set(sandbox, fmt::format("car.suspension.{}", key), value);
    run_for(sandbox, 3);
    return start - chassis(sandbox.world()).position.y;
  };
  EXPECT_NEAR(sag_after("stiffness", 40000), 1200 * g / (4 * 40000), 0.002);
  EXPECT_NEAR(sag_after("rest", -0.25), 1200 * g / (4 * 40000) - 0.1, 0.002);
  EXPECT_NEAR(sag_after("stiffness", 1000), 0.25, 0.002);  // on the upper stops
}

TEST(Car, OverloadedOnSmallWheelsSinksToItsStopsAndStillDrives) {
  const Scene scene = car_on(R"({"type": "plane", "name": "ground"})",
                             R"("mass": 8000, "wheel_radius": 0.25, "speed": 10, "torque": 3000)");
  const BodyState start = world_after(scene, 0).state.bodies[0];
  const BodyState end = world_after(scene, 4).state.bodies[0];
  EXPECT_NEAR(start.position.y - end.position.y, 0.25, 0.005);
  EXPECT_NEAR(end.velocity.x, 2.5, 0.05);
}

TEST(Car, DrivesSmoothlyOverFlatTriangles) {
  double bounce = 0;
  const World world = world_after(
      car_on(R"({"type": "terrain", "size": 200, "cells": 200, "height": 0, "friction": 1})",
             R"("position": [-60, 0, 0], "speed": 25)"),
      9, [&](const World& now) {
        if (now.state.clock.time() < 7) return;
        for (const BodyState& body : now.state.bodies)
          bounce = std::max(bounce, std::abs(body.velocity.y));
      });
  EXPECT_NEAR(chassis(world).velocity.x, 10, 0.05);
  EXPECT_LT(bounce, 0.02);
}

TEST(Car, TorqueAndBrakeGiveNewtonsAcceleration) {
  constexpr double inertia = 1200 + 4 * 1.5 * 25;  // a rolling disc counts half as much again
  Sandbox sandbox(car_on(floor, R"("speed": 100, "torque": 1000)"));
  run_for(sandbox, 4);
  EXPECT_NEAR(chassis(sandbox.world()).velocity.x, 4 * 1000 / 0.4 / inertia, 0.1);
  set(sandbox, "car.torque", 0);
  set(sandbox, "car.brake", 2000);
  run_for(sandbox, 1);
  EXPECT_NEAR(chassis(sandbox.world()).velocity.x, 2000 / 0.4 / inertia, 0.1);
  run_for(sandbox, 4);
  EXPECT_LT(max_speed(sandbox.world()), 0.01);
}

TEST(Car, TurnsLeftOnTheCircleThatItsSteeringGives) {
  const World world = world_after(car_on(floor, R"("speed": 8, "torque": 100, "steering": 15,
                                                   "velocity": [3, 0, 0])"),
                                  4);
  const double radius = 2.7 / std::tan(glm::radians(15.0));
  EXPECT_LT(chassis(world).position.z, -1.5);
  EXPECT_NEAR(length(chassis(world).velocity) / chassis(world).angular_velocity.y,
              std::hypot(radius, 1.35), 0.3);
}

TEST(Car, OnlyASolidAxleTurnsBothWheelsAlike) {
  const auto difference = [](const char* axle) {
    const World world = world_after(
        car_on(floor,
               fmt::format(R"("velocity": [5, 0, 0], "torque": 0, "steering": 20, "axle": "{}")",
                           axle)),
        1);
    return dot(world.state.bodies[4].angular_velocity - world.state.bodies[3].angular_velocity,
               frames_of(world, 3).axes_a[0]);
  };
  EXPECT_GT(difference("two-motors"), 2);
  EXPECT_NEAR(difference("solid"), 0, 0.05);
}

TEST(Car, SlidesRatherThanRollsOverInAHardTurn) {
  double min_uprightness = 1;
  world_after(
      car_on(floor, R"("velocity": [25, 0, 0], "speed": 60, "steering": 35)"), 5,
      [&](const World& world) { min_uprightness = std::min(min_uprightness, uprightness(world)); });
  EXPECT_GT(min_uprightness, 0.98);
}

TEST(Car, RocksAcrossBumps) {
  double min_uprightness = 1;
  const World world = world_after(
      car_on(
          R"({"type": "terrain", "size": 100, "cells": 100, "height": 0.3, "seed": 1, "friction": 1})",
          R"("position": [-30, 0.4, 0], "speed": 12, "torque": 3000)"),
      8, [&](const World& now) { min_uprightness = std::min(min_uprightness, uprightness(now)); });
  EXPECT_GT(chassis(world).position.x, 0);
  EXPECT_LT(min_uprightness, 0.9995);
  EXPECT_GT(min_uprightness, 0.9);
}

}  // namespace
}  // namespace taut::test
