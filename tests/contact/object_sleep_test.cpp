// Ropes, cloth and balloons sleep.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "contact/contact_support.hpp"
#include "physics/edits.hpp"
#include "scene/scene_file.hpp"

namespace taut::test {
namespace {

std::string rug_and(std::string_view more) {
  return fmt::format("{}, {}, {}", level_cloth(9, 0.02, R"(, "name": "rug", "thickness": 0.03)"),
                     level_floor, more);
}

constexpr std::string_view crate_on_rug =
    R"({"type": "body", "shape": "box", "size": [0.3, 0.3, 0.3], "position": [0, 0.2, 0], "mass": 5})";

TEST(ObjectSleep, ARopeAClothAndABalloonSleepOnTheFloor) {
  const World end = world_after(scene_of(rug_and(R"(
      {"type": "rope", "from": [2, 0.05, 0], "to": [3, 0.05, 0], "particles": 10},
      {"type": "balloon", "center": [-3, 0.31, 0], "radius": 0.3, "subdivisions": 1})"),
                                         R"("damping": 2)"),
                                4);
  for (const Index object : {0, 2, 3}) EXPECT_TRUE(end.state.is_asleep(object)) << object;
  EXPECT_EQ(max_particle_speed(end), 0);
}

TEST(ObjectSleep, ARollingBallWakesAClothAndMeetsItAsIfItHadNotSlept) {
  const std::string objects = rug_and(
      R"({"type": "body", "shape": "sphere", "radius": 0.1, "mass": 2, "position": [-3, 0.1, 0], "velocity": [1, 0, 0], "spin": [0, 0, -10]})");
  Sandbox sandbox(scene_of(objects), 0);
  run_for(sandbox, 2);
  EXPECT_TRUE(sandbox.world().state.is_asleep(0));
  run_for(sandbox, 0.6);
  const World awake = world_after(scene_of(objects, R"("sleep": false)"), 2.6);
  EXPECT_LT(awake.state.bodies[0].velocity.x, 0.98);
  EXPECT_LT(distance(sandbox.world().state.bodies[0].position, awake.state.bodies[0].position),
            1e-3);
}

TEST(ObjectSleep, ACrateSleepsAndWakesWithItsRug) {
  World world = world_after(scene_of(rug_and(crate_on_rug)), 2.5);
  EXPECT_TRUE(world.state.is_asleep(0) && world.state.bodies[0].asleep);
  const double height = world.state.bodies[0].position.y;
  apply_impulse(world, {.body = 0}, {0, -1, 0});
  step(world);
  EXPECT_FALSE(world.state.is_asleep(0));
  EXPECT_NEAR(world.state.bodies[0].position.y, height, 1e-4);
}

TEST(ObjectSleep, ARopeKeepsItsTensionAndLetsItsLoadFallWhenItIsCut) {
  const std::string objects = R"(
      {"type": "rope", "name": "rope", "from": [0, 2, 0], "to": [0, 1, 0], "particles": 5, "mass": 0.1, "pins": [0]},
      {"type": "body", "name": "load", "shape": "sphere", "radius": 0.1, "position": [0, 0.9, 0], "mass": 3},
      {"type": "tie", "object": "rope", "particle": -1, "to": "load"})";
  Sandbox sandbox(scene_of(objects, "", R"("events": [{"at": 2, "cut": "rope", "link": 1}])"), 0);
  run_for(sandbox, 1.9);
  const State& state = sandbox.world().state;
  EXPECT_TRUE(state.is_asleep(0) && state.bodies[0].asleep);
  EXPECT_NEAR(state.tension[0], 3.1 * g, 0.3);
  EXPECT_NEAR(length(state.attachments[0].force), 3 * g, 0.01);
  run_for(sandbox, 0.6);
  EXPECT_NEAR(sandbox.world().state.bodies[0].velocity.y, -0.5 * g, 0.2);
}

TEST(ObjectSleep, ItWakesIfItsParticlesAreMoved) {
  World world = world_after(scene_of(rug_and(crate_on_rug)), 2.5);
  ASSERT_TRUE(world.state.is_asleep(0));
  for (Vec3& position : world.state.position) position.y += 1;
  step(world);
  EXPECT_NEAR(world.state.velocity[0].y, -g / 60, 0.01);
}

TEST(ObjectSleep, NothingThatGoesOnMovingSleepsWithARug) {
  const World pole = world_after(
      scene_of(rug_and(R"({"type": "body", "shape": "capsule", "radius": 0.02, "length": 2,
      "position": [-0.56, 1.02, 0], "rotation": [0, 0, 0.01]})")),
      5);
  EXPECT_LT(pole.state.bodies[0].position.y, 0.1);
  const World rope = world_after(
      scene_of(R"({"type": "plane", "friction": 0}, {"type": "rope", "from": [0, 0.005, 0],
      "to": [1, 0.005, 0], "particles": 3, "drag": 0, "velocity": [0.004, 0, 0]})"),
      3);
  EXPECT_NEAR(rope.state.position[0].x, 0.012, 1e-4);
}

TEST(ObjectSleep, AChangeOfGravityWakesIt) {
  World world = world_after(scene_of(rug_and(crate_on_rug)), 2.5);
  world.settings.gravity.y = g;
  for (int i = 0; i < 6; ++i) step(world);
  EXPECT_NEAR(world.state.velocity[0].y, 0.1 * g, 0.05);
}

TEST(ObjectSleep, ASavedSceneSleepsOnWithTheSameBits) {
  Sandbox sandbox(scene_of(rug_and(crate_on_rug)), 0);
  for (const double seconds : {0.4, 1.5}) {
    run_for(sandbox, seconds);
    Sandbox resumed(read_scene(write_scene(sandbox.snapshot()), "saved"), 0);
    run_for(sandbox, 0.5);
    run_for(resumed, 0.5);
    EXPECT_EQ(hash_motion(resumed.world().state), hash_motion(sandbox.world().state));
    EXPECT_EQ(resumed.world().state.is_asleep(0), sandbox.world().state.is_asleep(0));
  }
}

TEST(ObjectSleep, APoleThatIsSlowlyFallingOverStaysAwake) {
  const World end = world_after(scene_of(R"({"type": "plane"},
      {"type": "particles", "positions": [[0, 0.005, 0], [0.00001, 5, 0]], "links": [[0, 1]]})"),
                                12);
  EXPECT_LT(end.state.position[1].y, 0.1);
}

}  // namespace
}  // namespace taut::test
