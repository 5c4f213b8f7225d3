#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/gtc/quaternion.hpp>

#include "physics/geometry/shapes.hpp"
#include "physics/geometry/terrain.hpp"
#include "scene/build.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_paths.hpp"
#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

constexpr const char* bumps = R"({"type": "terrain", "size": 40, "cells": 40, "height": 0.5})";

std::string error_in(std::string_view objects, std::string_view more = "") {
  return input_error_of([&] { build_world(scene_of(objects, "", more)); });
}

Index body_named(const World& world, std::string_view name) {
  return std::ranges::find(world.topology->objects, name, &Object::name)->bodies.front();
}

const BodyState& motion_of(const World& world, std::string_view name) {
  return world.state.bodies[body_named(world, name)];
}

TEST(BodyScenes, ErrorsSayWhatIsWrong) {
  EXPECT_THAT(error_in(R"({"type": "body", "radius": 1})"),
              HasSubstr(R"(body.radius: applies only where shape is "sphere", "capsule" or )"
                        R"("cylinder"; here it is "box")"));
  EXPECT_THAT(error_in(R"({"type": "body", "shape": "hull", "points": [[0, 0, 0], [1, 0, 0]]})"),
              HasSubstr("body.points: must include four"));
  EXPECT_THAT(error_in(R"({"type": "joint", "a": "bdoy"}, {"type": "body"})"),
              HasSubstr(R"(joint.a: nothing is named "bdoy"; did you mean "body"?)"));
  EXPECT_THAT(error_in(R"({"type": "car", "suspension": {"stifness": 1}})"),
              HasSubstr(R"(car.suspension: unknown key "stifness"; did you mean "stiffness"?)"));
  EXPECT_THAT(error_in("", R"("events": [{"at": 0, "blast": [0, 0, 0]}])"),
              HasSubstr("events.0.speed: is missing"));
}

TEST(BodyScenes, TooManyBodiesAreRefused) {
  Scene scene = scene_of(R"({"type": "car"})");
  scene.objects.resize(max_bodies / 5 + 1, scene.objects.front());
  EXPECT_THAT(input_error_of([&] { build_world(scene); }), HasSubstr("bodies, past the limit"));
}

TEST(BodyScenes, JointMayComeBeforeItsBodyAndKeepsItsPlace) {
  const World world =
      build_world(scene_of(R"({"type": "joint", "a": "b"}, {"type": "body", "name": "b"})"));
  EXPECT_EQ(world.topology->objects[0].name, "joint");
  EXPECT_EQ(world.topology->joints[0].object, 0U);
  EXPECT_EQ(world.topology->bodies[0].object, 1U);
}

TEST(BodyScenes, GroupsAreSetWholeOrByPartAndSurviveSaving) {
  Scene scene = scene_of(R"({"type": "body", "size": [1, 2, 3]},
                            {"type": "joint", "kind": "hinge", "a": "body", "motor": {"speed": 1}})",
                         "", R"("events": [{"at": 1, "blast": [1, 2, 3], "speed": 4}])");
  change_scene(scene, parse_change("*.motor.torque=5"));
  change_scene(scene, parse_change("body.shape=sphere"));
  scene = read_scene(write_scene(scene), "saved");
  EXPECT_EQ(value_at(scene, "joint.motor"), Value(Value::Map{{"speed", 1}, {"torque", 5}}));
  EXPECT_EQ(scene.events.at(0).blast.value_or(Blast()).point, Vec3(1, 2, 3));
  change_scene(scene, parse_change(R"(joint.motor={"speed": 2})"));
  EXPECT_EQ(value_at(scene, "joint.motor.speed"), Value(2));
  EXPECT_TRUE(value_at(scene, "joint.motor.torque").is_null());
}

TEST(OnTerrain, ClothRopeAndStickBoxComeToRest) {
  const World world = world_after(scene_of(fmt::format("{}, {}", bumps, R"(
      {"type": "cloth", "origin": [0, 1, 0], "u": [3, 0, 0], "v": [0, 0, 3], "rows": 10, "columns": 10},
      {"type": "rope", "from": [-6, 1, 0], "to": [-1, 1, 0], "velocity": [0, -50, 0]},
      {"type": "box", "center": [5, 2, 5], "velocity": [0, -30, 0]})")),
                                  11);
  EXPECT_LT(max_particle_speed(world), 0.05);
  for (const Vec3& p : world.state.position) {
    EXPECT_GT(p.y - height_at(world.topology->terrains[0], p.x, p.z), 0.004);
  }
  EXPECT_LT(particle_aabb(world).high.y, 1.6);
}

TEST(OnTerrain, NoShapeGetsThroughAtAHundredMetresASecond) {
  for (const char* shape : {"sphere", "box", "capsule", "cylinder", "hull"}) {
    const auto above_ground = [&](const World& world) {
      const BodyState& body = world.state.bodies[0];
      const Vec3 low =
          body.position +
          body.orientation * support_point(world.topology->bodies[0].shape,
                                           conjugate(body.orientation) * Vec3(0, -1, 0));
      EXPECT_GT(low.y - height_at(world.topology->terrains[0], low.x, low.z), -0.1) << shape;
    };
    world_after(scene_of(fmt::format(R"({}, {{"type": "body", "shape": "{}", "position": [1, 4, 2],
                             "rotation": [10, 20, 30], "velocity": [0, -100, 0]}})",
                                     bumps, shape)),
                0.3, above_ground);
  }
}

TEST(OnTerrain, BoxesComeToRest) {
  std::string objects = bumps;
  for (int i = 0; i < 8; ++i) {
    objects +=
        fmt::format(R"(, {{"type": "body", "size": [1, 0.4, 0.7], "position": [{}, 1, {}]}})",
                    2.3 * i - 8, 0.4 * i);
  }
  const World world = world_after(scene_of(objects, R"("sleep": false)"), 4);
  for (const BodyState& body : world.state.bodies) {
    EXPECT_LT(length(body.velocity), 0.002);
  }
}

TEST(Cylinders, StandInAStack) {
  std::string objects =
      R"({"type": "body", "size": [4, 1, 4], "position": [0, -0.5, 0], "fixed": true})";
  for (int i = 0; i < 6; ++i) {
    objects += fmt::format(R"(, {{"type": "body", "shape": "cylinder", "position": [{}, {}, 0],
                                  "rotation": [0, {}, 0]}})",
                           0.03 * (i % 2), i + 0.5, 7 * i);
  }
  const World world = world_after(scene_of(objects, R"("sleep": false)"), 5);
  EXPECT_LT(distance(world.state.bodies.back().position, Vec3(0.03, 5.5, 0)), 0.005);
  EXPECT_LT(length(world.state.bodies.back().velocity), 0.002);
}

TEST(Cylinders, StandOnASlopeThatPutsTheirWeightFourFifthsOfTheWayToTheRim) {
  const World world = world_after(scene_of(R"({"type": "plane", "friction": 2},
      {"type": "body", "shape": "cylinder", "radius": 0.2, "position": [0, 0.5, 0], "rotation": [0, 45, 0]})",
                                           R"("sleep": false, "gravity": [3.03, -9.33, 0])"),
                                  4);
  EXPECT_LT(distance(world.state.bodies[0].position, Vec3(0, 0.5, 0)), 0.001);
}

TEST(BodyPresets, InclineGivesTheTextbookAccelerations) {
  const World world = world_after(load_scene("incline"), 1.5);
  const double free = 1.5 * g * std::sin(glm::radians(20.0));
  EXPECT_NEAR(length(motion_of(world, "ice").velocity), free, 0.02);
  EXPECT_NEAR(length(motion_of(world, "ball").velocity), free * 5 / 7, 0.02);
  EXPECT_NEAR(length(motion_of(world, "cylinder").velocity), free * 2 / 3, 0.02);
  EXPECT_LT(length(motion_of(world, "block").velocity), 1e-3);
}

TEST(BodyPresets, CradleSendsOneBallOutForOneIn) {
  const World world = world_after(load_scene("newtons-cradle"), 0.73);
  const double start = world.topology->bodies[body_named(world, "ball1")].initial_pose.position.y;
  EXPECT_NEAR(motion_of(world, "ball5").position.y, start, 0.003);
  for (const char* name : {"ball1", "ball2", "ball3", "ball4"}) {
    EXPECT_LT(length(motion_of(world, name).velocity), 0.03) << name;
  }
}

TEST(BodyPresets, TowerOfAThousandStandsUntilTheBallComes) {
  const World world = world_after(load_scene("thousand-boxes"), 1);
  ASSERT_EQ(world.state.bodies.size(), 1001);
  const Vec3& top = world.topology->bodies.back().initial_pose.position;
  EXPECT_LT(distance(world.state.bodies.back().position, top), 0.01 * top.y);
}

TEST(BodyPresets, LastDominoFalls) {
  EXPECT_LT(motion_of(world_after(load_scene("dominoes"), 8), "domino48").position.y, 0.1);
}

}  // namespace
}  // namespace taut::test
