#include <fmt/format.h>
#include <gmock/gmock.h>

#include "sandbox/pacer.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_paths.hpp"
#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

Scene everything() {
  return scene_of(
      R"({"type": "rope", "pins": [0], "loads": [{"particle": -1, "mass": 20}]}, {"type": "plane"},
         {"type": "cloth", "columns": 12, "rows": 12, "pins": [0]}, {"type": "ring"},
         {"type": "balloon", "subdivisions": 1}, {"type": "box", "restitution": 0.5})",
      "", R"("events": [{"at": 0.5, "set": "rope.stiffness", "value": 5000},
                        {"at": 0.6, "set": "world.air_pressure", "value": 90000},
                        {"at": 1.5, "set": "world.timestep", "value": 0.01}])");
}

std::uint64_t hash_of(const Sandbox& sandbox) {
  return hash_motion(sandbox.world().state);
}

void take_steps(Sandbox& sandbox, int count) {
  for (int i = 0; i < count; ++i) ASSERT_FALSE(sandbox.step());
}

Grab grab(Index particle) {
  return {.point_ref = {.particles = {particle, particle, particle}}};
}

TEST(Sandbox, LiveChangeKeepsTheMotion) {
  const World world =
      world_after(scene_of(R"({"type": "particles", "name": "p", "positions": [[0, 0, 0]]})", "",
                           R"("events": [{"at": 1, "set": "world.gravity", "value": [0, 0, 0]},
                             {"at": 1.5, "set": "p.mass", "value": 3}])"),
                  2);
  EXPECT_NEAR(world.state.position[0].y, -1.5 * g, 0.005);
  EXPECT_EQ(world.topology->particles[0].mass, 3);
  EXPECT_EQ(world.state.clock.time(), 2);
}

TEST(Sandbox, SettingAVelocityLaunchesTheObjectFromWhereItIs) {
  const World world = world_after(
      scene_of(R"({"type": "particles", "positions": [[0, 0, 0]]},
                  {"type": "body", "shape": "sphere", "position": [5, 0, 0], "spin": [0, 2, 0]})",
               "", R"("events": [{"at": 1, "set": "*.velocity", "value": [0, 9.81, 0]}])"),
      2);
  EXPECT_NEAR(world.state.position[0].y, 0, 0.02);
  EXPECT_NEAR(world.state.bodies[0].position.y, 0, 0.02);
  EXPECT_NEAR(world.state.bodies[0].angular_velocity.y, 2, 1e-9);
}

TEST(Sandbox, RebuildingOneObjectLeavesTheOthersMoving) {
  Sandbox sandbox(everything());
  take_steps(sandbox, 20);
  const Vec3 last = sandbox.world().state.position.back();
  sandbox.apply(parse_change("rope.particles=7"));
  EXPECT_EQ(sandbox.world().state.position[6], Vec3(2, 2, 0));
  EXPECT_EQ(sandbox.world().state.position.back(), last);
}

TEST(Sandbox, RejectedChangeLeavesTheSceneUnchanged) {
  Sandbox sandbox(everything());
  const std::string before = write_scene(sandbox.snapshot());
  EXPECT_THAT(input_error_of([&] { sandbox.apply(parse_change("rope.pins=[99]")); }),
              HasSubstr("99"));
  EXPECT_EQ(write_scene(sandbox.snapshot()), before);
}

TEST(Sandbox, RestartKeepsSlidersButNotEventsAndResetKeepsNeither) {
  Sandbox sandbox(everything());
  sandbox.apply(parse_change("world.substeps=7"));
  take_steps(sandbox, 60);
  sandbox.restart();
  EXPECT_EQ(sandbox.time(), 0);
  EXPECT_EQ(sandbox.world().substeps(), 7);
  EXPECT_EQ(value_at(sandbox.scene(), "rope.stiffness"), Value("rigid"));
  sandbox.reset();
  EXPECT_EQ(sandbox.world().substeps(), 20);
}

TEST(Sandbox, SavedRunContinuesBitForBit) {
  for (const char* solver : {"xpbd", "verlet"}) {
    Scene scene = everything();
    change_scene(scene, {.path = "world.solver", .value = solver});
    Sandbox whole(scene);
    take_steps(whole, 50);
    Sandbox resumed(read_scene(write_scene(whole.snapshot()), "saved"));
    take_steps(whole, 70);
    take_steps(resumed, 70);
    EXPECT_EQ(hash_of(resumed), hash_of(whole)) << solver;
    EXPECT_EQ(resumed.time(), whole.time());
  }
}

TEST(Sandbox, BlowUpNamesTheObjectAndKeepsTheLastGoodState) {
  Sandbox sandbox(scene_of(
      R"({"type": "box"}, {"type": "rope", "name": "chain", "stiffness": 1e6, "pins": [0]})",
      R"("solver": "symplectic", "substeps": 1)"));
  std::optional<BlowUp> blow_up;
  while (!blow_up && sandbox.time() < 10) blow_up = sandbox.step();
  EXPECT_THAT(blow_up.value_or(BlowUp()).message(), HasSubstr("\"chain\" blew up at"));
  EXPECT_FALSE(find_blown_up_particle(sandbox.world().state));
}

TEST(MouseDrag, LiftsAHeavyLoadByALightRopeInEverySolverThatCanHoldIt) {
  for (const char* solver : {"xpbd", "verlet", "symplectic"}) {
    Sandbox sandbox(scene_of(R"({"type": "rope", "to": [0, 1, 0], "particles": 5, "mass": 0.5,
                                 "loads": [{"particle": -1, "mass": 20}]})",
                             fmt::format(R"("damping": 2, "solver": "{}")", solver)));
    sandbox.apply(grab(0));
    sandbox.apply(Drag{.target = {1, 3, 0}});
    run_for(sandbox, 5);
    EXPECT_LT(distance(sandbox.world().state.position[0], Vec3(1, 3, 0)), 0.03) << solver;
  }
}

TEST(MouseDrag, ThrowsWithTheSpeedOfTheDrag) {
  Sandbox sandbox(
      scene_of(R"({"type": "particles", "positions": [[0, 0, 0]]})", R"("gravity": [0, 0, 0])"));
  sandbox.apply(grab(0));
  for (int i = 1; i <= 30; ++i) {
    sandbox.apply(Drag{.target = {4.0 * i / 60, 0, 0}});
    take_steps(sandbox, 1);
  }
  sandbox.apply(Release{});
  take_steps(sandbox, 30);
  EXPECT_NEAR(sandbox.world().state.velocity[0].x, 4, 0.1);
}

TEST(MouseDrag, MovesAPinWhichThenStaysUntilItIsUnpinned) {
  Sandbox sandbox(scene_of(R"({"type": "cloth", "pins": [0]})"));
  sandbox.apply(grab(0));
  sandbox.apply(Drag{.target = {1, 3, 0}});
  run_for(sandbox, 1);
  sandbox.apply(Release{});
  const Vec3 left = sandbox.world().state.position[0];
  EXPECT_LT(distance(left, Vec3(1, 3, 0)), 0.1);
  run_for(sandbox, 0.5);
  EXPECT_EQ(sandbox.world().state.position[0], left);
  sandbox.apply(Pin{.particle = 0, .pinned = false});
  run_for(sandbox, 1);
  EXPECT_LT(sandbox.world().state.position[0].y, 0);
}

TEST(Timeline, SeekReplaysCommandsBitForBit) {
  Sandbox sandbox(everything());
  std::vector<std::uint64_t> hashes;
  for (int i = 0; i < 120; ++i) {
    if (i == 15) sandbox.apply(grab(100));
    if (i >= 15 && i < 50) sandbox.apply(Drag{.target = {0.05 * i, 2, 0}});
    if (i == 50) sandbox.apply(Release{});
    if (i == 60) sandbox.apply(parse_change("*.stiffness=rigid"));
    if (i == 70) sandbox.apply(Pin{.particle = 5});
    hashes.push_back(hash_of(sandbox));
    take_steps(sandbox, 1);
  }
  for (const std::size_t step : {119, 0, 31, 30, 100, 60, 15, 70, 69}) {
    sandbox.seek(static_cast<std::int64_t>(step));
    EXPECT_EQ(hash_of(sandbox), hashes[step]) << step;
  }
  sandbox.seek(3);
  take_steps(sandbox, 116);
  EXPECT_EQ(hash_of(sandbox), hashes.back());
}

TEST(Timeline, CommandAfterARewindDiscardsLaterHistoryButAViewChangeDoesNot) {
  Sandbox sandbox(everything());
  sandbox.apply(grab(3));
  take_steps(sandbox, 60);
  sandbox.seek(20);
  sandbox.apply(parse_change("view.theme=light"));
  EXPECT_EQ(sandbox.timeline().latest().steps, 60);
  sandbox.seek(10);
  EXPECT_EQ(sandbox.scene().view.text("theme"), "light");
  sandbox.apply(parse_change("world.damping=1"));
  EXPECT_EQ(sandbox.timeline().latest().steps, 10);
  EXPECT_FALSE(sandbox.world().state.mouse);
}

TEST(Timeline, EvictsTheOldestKeyframesToStayWithinItsBudget) {
  constexpr std::size_t budget = 200'000;
  Sandbox sandbox(everything(), budget);
  take_steps(sandbox, 300);
  const std::uint64_t now = hash_of(sandbox);
  EXPECT_LE(sandbox.timeline().bytes(), budget);
  sandbox.seek(0);
  EXPECT_THAT(sandbox.steps(), testing::AllOf(testing::Gt(100), testing::Lt(280)));
  sandbox.seek(300);
  EXPECT_EQ(hash_of(sandbox), now);
}

TEST(Pacer, StepsFollowTheClockWhateverTheFrameRate) {
  for (const int frames : {24, 60, 144}) {
    Pacer pacer;
    int steps = 0;
    for (int i = 0; i < frames; ++i) {
      pacer.add_time(1.005 / frames, 0.01);
      while (pacer.take_step(0.01, 0)) ++steps;
    }
    EXPECT_EQ(steps, 100);
    EXPECT_NEAR(pacer.interpolation_alpha(0.01), 0.5, 1e-6);
    EXPECT_EQ(pacer.simulated_fraction(), 1);
  }
}

TEST(Pacer, SlowDrawingDoesNotStarveTheSteps) {
  const auto steps_after = [](double drawing) {
    Pacer pacer;
    pacer.add_time(0.25, 0.01);
    int steps = 0;
    while (pacer.take_step(0.01, 0.009 * steps, drawing)) ++steps;
    return steps;
  };
  EXPECT_EQ(steps_after(0.005), 4);
  EXPECT_EQ(steps_after(0.08), 9);
  EXPECT_EQ(steps_after(5), 12);
}

TEST(Pacer, SlowSceneRunsInSlowMotionInsteadOfFallingBehind) {
  Pacer pacer;
  for (int frame = 0; frame < 100; ++frame) {
    pacer.add_time(0.04, 0.01);
    int steps = 0;
    while (pacer.take_step(0.01, 0.04 * steps)) ++steps;
    ASSERT_EQ(steps, 1);
  }
  EXPECT_NEAR(pacer.simulated_fraction(), 0.25, 0.01);

  // When frames come to take half a second, the figure follows within a few seconds.
  for (int frame = 0; frame < 8; ++frame) {
    pacer.add_time(0.5, 1.0 / 60);
    for (double spent = 0; pacer.take_step(1.0 / 60, spent);) spent += 0.5;
  }
  EXPECT_NEAR(pacer.simulated_fraction(), 1.0 / 30, 0.02);
}

}  // namespace
}  // namespace taut::test
