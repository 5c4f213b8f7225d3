#include "features/projectile/sandbox/shots.hpp"

#include <gmock/gmock.h>

#include "features/projectile/lab/forecast.hpp"
#include "lab/comparison.hpp"
#include "physics/queries.hpp"
#include "scene/scene_file.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view baseball_and_hoop =
    R"({"type": "launcher", "speed": 30, "drag": 0.35, "sand": true}, {"type": "target"})";

void run(Comparison& comparison, double seconds) {
  for (int i = 0; i < seconds * 60; ++i) ASSERT_FALSE(comparison.step());
}

ShotReading last_reading(const Pane& pane) {
  return read_shot(*pane.sandbox().features().get<Shots>().back(), *forecast_of(pane, 0));
}

Value saved_shots(const Sandbox& sandbox) {
  return write_saved_state(sandbox.run().saved_state()).member("shots");
}

TEST(Launcher, HoldsItsBallUntilItIsFired) {
  const World world = world_after(
      scene_of(R"({"type": "launcher", "height": 2, "drag": 1})", R"("wind": [20, 0, 0])"), 1);
  EXPECT_EQ(world.state.bodies[0].position, Vec3(0, 2, 0));
}

TEST(Launcher, ABallWithNoDragFollowsTheTextbookParabola) {
  Comparison comparison(scene_of(R"({"type": "launcher", "speed": 20, "sand": true})", "",
                                 R"("events": [{"at": 0.5, "fire": "launcher"}])"));
  run(comparison, 4);
  const ShotReading shot = last_reading(comparison.pane(0));
  EXPECT_NEAR(shot.range.value(), 400 / g, 1e-6);
  EXPECT_NEAR(shot.apex.value(), 100 / g, 1e-6);
  EXPECT_NEAR(shot.apex_time.value(), std::sqrt(200) / g, 1e-6);
  EXPECT_NEAR(shot.flight_time.value(), 2 * std::sqrt(200) / g, 1e-6);
  EXPECT_NEAR(comparison.pane(0).world().state.bodies[0].position.x, 400 / g, 1e-6);
}

TEST(Launcher, EveryReadyMadeBallAgreesWithItsPredictionToAMillimetre) {
  for (const NamedProjectile& named : named_projectiles()) {
    for (const double wait : {0.0, 0.5}) {
      SCOPED_TRACE(named.name);
      Comparison comparison(scene_of(baseball_and_hoop, R"("wind": [-4, 0, 0])"));
      comparison.apply(Change{"launcher.mass", named.projectile.mass});
      comparison.apply(Change{"launcher.diameter", named.projectile.diameter});
      comparison.apply(Change{"launcher.drag", named.projectile.drag});
      comparison.apply(Change{"launcher.height", 1.5});
      run(comparison, wait);
      comparison.apply(Fire{"launcher"});
      run(comparison, 5);
      const auto forecast = forecast_of(comparison.pane(0), 0);
      const ShotReading predicted = read_trial(forecast->prediction.value(), *forecast);
      const ShotReading real = last_reading(comparison.pane(0));
      EXPECT_NEAR(real.range.value(), predicted.range.value(), 1e-3);
      EXPECT_NEAR(real.apex.value(), predicted.apex.value(), 1e-3);
      EXPECT_NEAR(real.closest.value(), predicted.closest.value(), 1e-3);
      EXPECT_EQ(real.outcome, predicted.outcome);
    }
  }
}

TEST(Launcher, AHeadingTurnsTheThrow) {
  Sandbox sandbox(scene_of(R"({"type": "launcher", "heading": 90, "sand": true})"));
  sandbox.apply(Fire{"launcher"});
  run_for(sandbox, 3);
  EXPECT_LT(distance(sandbox.world().state.bodies[0].position, Vec3(0, 0, -225 / g)), 1e-6);
}

TEST(Launcher, ItsBallStartsClearOfTheFloorAndLandsOnIt) {
  Comparison comparison(scene_of(R"({"type": "launcher", "diameter": 0.4}, {"type": "plane"})"));
  EXPECT_DOUBLE_EQ(comparison.pane(0).world().state.bodies[0].position.y, 0.2);
  comparison.apply(Fire{"launcher"});
  run(comparison, 3);
  const ShotReading shot = last_reading(comparison.pane(0));
  EXPECT_NEAR(shot.apex.value(), 0.2 + 225 / (4 * g), 1e-3);
  EXPECT_NEAR(shot.range.value(), 225 / g, 15.0 / 60);  // a landing on a solid is found to a step
}

TEST(Launcher, ItsBallGivesItsMomentumToWhatItStrikes) {
  Sandbox sandbox(scene_of(R"({"type": "launcher", "speed": 10, "angle": 0, "mass": 1},
      {"type": "body", "position": [3, 0, 0], "mass": 4})",
                           R"("gravity": [0, 0, 0])"));
  sandbox.apply(Fire{"launcher"});
  run_for(sandbox, 1);
  EXPECT_NEAR(sandbox.world().state.bodies[1].velocity.x, 2, 0.01);
}

TEST(Launcher, ShotsRewindAndSurviveEditsAndSaving) {
  Sandbox sandbox(scene_of(baseball_and_hoop));
  run_for(sandbox, 0.1);
  sandbox.apply(Fire{"launcher"});
  run_for(sandbox, 1);
  sandbox.apply(Change{"launcher.angle", 20});
  sandbox.apply(Change{"target.position.x", 20});
  run_for(sandbox, 4);
  sandbox.apply(Fire{"launcher"});
  run_for(sandbox, 0.5);
  Sandbox resumed(read_scene(write_scene(sandbox.snapshot()), "saved"));
  run_for(sandbox, 1);
  run_for(resumed, 1);
  const Value shots = saved_shots(sandbox);
  const std::uint64_t hash = hash_motion(sandbox.world().state);
  ASSERT_EQ(shots.list().size(), 2);
  EXPECT_EQ(saved_shots(resumed), shots);
  EXPECT_EQ(hash_motion(resumed.world().state), hash);

  Sandbox unedited(scene_of(baseball_and_hoop));
  run_for(unedited, 0.1);
  unedited.apply(Fire{"launcher"});
  run_for(unedited, 5);
  EXPECT_EQ(saved_shots(unedited).list()[0], shots.list()[0]);

  const std::int64_t end = sandbox.steps();
  sandbox.seek(3);
  EXPECT_TRUE(sandbox.features().get<Shots>().empty());
  sandbox.seek(end);
  EXPECT_EQ(saved_shots(sandbox), shots);
  EXPECT_EQ(hash_motion(sandbox.world().state), hash);
}

TEST(Launcher, ALongFlightSeldomCopiesItsPath) {
  Sandbox sandbox(scene_of(R"({"type": "launcher", "speed": 100, "angle": 90})"));
  sandbox.apply(Fire{"launcher"});
  const auto path = [&] { return sandbox.features().get<Shots>().back()->path; };
  int copies = 0;
  for (int i = 0; i < 500; ++i) {
    const ShotPath before = path();
    ASSERT_FALSE(sandbox.step());
    ASSERT_EQ(path().size(), before.size() + 1);
    if (path().data() != before.data()) ++copies;
  }
  EXPECT_LE(copies, 10);
}

TEST(Launcher, PathsThatGrowFromOneKeepTheirOwnPoints) {
  const ShotPath start = ShotPath().with({.time = 0});
  const ShotPath first = start.with({.time = 1});
  const ShotPath second = start.with({.time = 2});
  EXPECT_EQ(start.size(), 1);
  EXPECT_EQ(first.back().time, 1);
  EXPECT_EQ(second.back().time, 2);
}

TEST(Launcher, EachPaneFiresUnderItsOwnGravity) {
  Comparison comparison(
      scene_of(R"({"type": "launcher", "speed": 5, "sand": true})", "",
               R"("compare": [{"set": {}}, {"set": {"world.gravity": [0, -1.62, 0]}}])"));
  comparison.apply(Fire{"launcher"});
  run(comparison, 5);
  EXPECT_NEAR(last_reading(comparison.pane(0)).range.value(), 25 / g, 1e-6);
  EXPECT_NEAR(last_reading(comparison.pane(1)).range.value(), 25 / 1.62, 1e-6);
}

TEST(Launcher, ItKeepsItsLatestShotsUntilItIsReloaded) {
  Sandbox sandbox(scene_of(baseball_and_hoop));
  for (int i = 0; i < 20; ++i) {
    sandbox.apply(Fire{"launcher"});
    run_for(sandbox, 0.05);
  }
  EXPECT_EQ(sandbox.features().get<Shots>().size(), max_shots);
  EXPECT_EQ(sandbox.features().get<Shots>().back()->number, 20);
  sandbox.apply(Reload{"launcher"});
  EXPECT_TRUE(sandbox.features().get<Shots>().empty());
  EXPECT_EQ(sandbox.world().state.bodies[0].position, Vec3(0));
}

TEST(Launcher, AShotIntoTheSandIsSavedAndReadBack) {
  for (const double angle : {-90.0, 0.0, 0.1}) {
    Sandbox sandbox(scene_of(baseball_and_hoop));
    sandbox.apply(Change{"launcher.angle", angle});
    sandbox.apply(Fire{"launcher"});
    run_for(sandbox, 0.1);
    const Sandbox resumed(read_scene(write_scene(sandbox.snapshot()), "saved"));
    EXPECT_TRUE(resumed.features().get<Shots>().at(0)->in_sand);
    EXPECT_NEAR(resumed.world().state.bodies[0].position.x,
                angle > 0 ? 900 * std::sin(glm::radians(2 * angle)) / g : 0, 2e-3);
  }
}

TEST(Launcher, AtExactlyTheToleranceTheShotAndItsPredictionBothMiss) {
  // The ball starts 0.5 m from the target, and flies away from it.
  Comparison comparison(scene_of(R"({"type": "launcher", "height": 1, "angle": 0, "sand": true},
                                    {"type": "target", "position": [0, 1.5, 0], "tolerance": 0.5})"));
  comparison.apply(Fire{"launcher"});
  run(comparison, 1);
  const std::shared_ptr<const Forecast> forecast = forecast_of(comparison.pane(0), 0);
  for (const ShotReading& reading :
       {last_reading(comparison.pane(0)), read_trial(forecast->prediction.value(), *forecast)}) {
    EXPECT_EQ(reading.closest, 0.5);
    EXPECT_EQ(reading.outcome, Outcome::low_long);
  }
}

TEST(Launcher, OnlyALauncherCanBeFired) {
  EXPECT_THAT(input_error_of([] {
                scene_of(baseball_and_hoop, "", R"("events": [{"at": 1, "fire": "target"}])");
              }),
              HasSubstr(R"(no launcher is named "target")"));
  EXPECT_THAT(input_error_of([] { Sandbox(scene_of(R"({"type": "launcher", "target": "hop"})")); }),
              HasSubstr("launcher.target"));
}

TEST(Launcher, ItsTargetMustBeATarget) {
  const auto open = [](const std::string& type) {
    return Sandbox(scene_of(R"({"type": "launcher", "target": "aim"}, {"name": "aim", "type": ")" +
                            type + "\"}"));
  };
  EXPECT_NO_THROW(open("target"));
  EXPECT_THAT(input_error_of([&] { open("rope"); }),
              HasSubstr(R"(launcher.target: must name an object of type "target", not "rope")"));
}

}  // namespace
}  // namespace taut::test
