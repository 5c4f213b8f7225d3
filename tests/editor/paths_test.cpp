#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "physics/model/kinematic_trajectory.hpp"
#include "scene/scene_file.hpp"
#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

constexpr std::array solvers{"xpbd", "verlet", "verlet-fast", "symplectic", "euler", "rk4"};

// A table whose top is at y = 0, and a path that takes it to `to` once.
std::string table(std::string_view to, double seconds, double start = 0) {
  return fmt::format(
      R"({{"type": "body", "name": "table", "size": [4, 0.2, 4], "position": [0, -0.1, 0]}},
         {{"type": "path", "object": "table", "points": [{}], "period": {}, "start": {},
           "repeat": "once"}})",
      to, seconds, start);
}

TEST(Path, ThereAndBackOnALineIsHarmonicUnderEverySolver) {
  for (const char* solver : solvers) {
    const Scene scene = scene_of(R"({"type": "rope", "to": [0, 1, 0], "particles": 6, "pins": [0]},
        {"type": "path", "object": "rope", "points": [[0.4, 0, 0]], "period": 2})",
                                 fmt::format(R"("solver": "{}")", solver));
    world_after(scene, 1.5, [&](const World& world) {
      const double phase = pi * world.state.clock.time();
      ASSERT_NEAR(world.state.position[0].x, 0.2 * (1 - std::cos(phase)), 1e-12) << solver;
      ASSERT_NEAR(world.state.velocity[0].x, 0.2 * pi * std::sin(phase), 1e-3) << solver;
      ASSERT_LT(total_strain(world), 0.01) << solver;
    });
  }
}

TEST(Path, ALoopPassesThroughItsPointsWithNoJumpInVelocity) {
  const std::vector<Vec3> points{{1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  const KinematicTrajectory trajectory(points, KinematicTrajectory::Repeat::loop);
  EXPECT_LT(distance(trajectory.offset_at(2.5), points[1]), 1e-12);
  const Topology topology{.objects = {{.cycle = Cycle{.period = 1}}}};
  constexpr double h = 1e-4;
  for (int i = 1; i < 12'000; ++i) {
    const Vec3 before = (trajectory.offset_at(i * h) - trajectory.offset_at((i - 1) * h)) / h;
    const Vec3 after = (trajectory.offset_at((i + 1) * h) - trajectory.offset_at(i * h)) / h;
    ASSERT_LT(distance(before, after), 0.01);
    ASSERT_LT(length(after), trajectory.max_speed(topology));
  }
}

// Driven by A·cos ωt, a mass on a spring has amplitude A/(1 - ω²/ω₀²): here 4/3 of A.
TEST(Path, AShakenSpringMatchesTheDrivenOscillator) {
  const Scene scene = scene_of(
      fmt::format(R"({{"type": "particles", "positions": [[0, 0, 0], [1, 0, 0]], "links": [[0, 1]],
          "mass": 2, "stiffness": {}, "pins": [0]}},
          {{"type": "path", "object": "particles", "points": [[0.2, 0, 0]], "period": 2}})",
                  4 * pi * pi),
      R"("gravity": [0, 0, 0])");
  world_after(scene, 2, [](const World& world) {
    const double phase = pi * world.state.clock.time();
    const double theory = 1.1 + 0.1 * (std::cos(2 * phase) - 4 * std::cos(phase)) / 3;
    ASSERT_NEAR(world.state.position[1].x, theory, 2e-3);
  });
}

TEST(Path, PinsTowTheirClothWithoutStretchingIt) {
  const World world =
      world_after(scene_of(R"({"type": "cloth", "v": [0, -1, 0], "columns": 10, "rows": 10,
                   "pins": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]},
          {"type": "path", "object": "cloth", "points": [[0, 2, 0]], "period": 2, "repeat": "once"})"),
                  1);
  EXPECT_NEAR(world.state.position.back().y, 2, 0.01);
  EXPECT_NEAR(world.state.velocity.back().y, pi / 2, 0.02);
}

// Its greatest acceleration is 1.2 m/s², and friction can give 4.9.
TEST(Path, ATableCarriesWhatLiesOnItEvenIfThatWasAsleep) {
  const World world = world_after(
      scene_of(table("[1, 0, 0]", 2, 1) +
               R"(, {"type": "body", "size": [0.2, 0.2, 0.2], "position": [0, 0.1, 0]})"),
      2);
  EXPECT_NEAR(world.state.bodies[1].position.x, 0.5, 2e-3);
  EXPECT_NEAR(world.state.bodies[1].velocity.x, pi / 4, 2e-3);
}

TEST(Path, ATableCarriesRopeAndCloth) {
  const World world = world_after(scene_of(table("[1, 0.5, 0]", 2) + R"(,
      {"type": "rope", "from": [-0.5, 0.005, -1], "to": [0.5, 0.005, -1], "particles": 8},
      {"type": "cloth", "origin": [-0.5, 0.005, 0], "columns": 9, "rows": 9})"),
                                  1);
  for (const Index i : {0U, 8U}) {
    EXPECT_NEAR(world.state.position[i].x, 0, 5e-3);
    EXPECT_NEAR(world.state.position[i].y, 0.255, 1e-3);
    EXPECT_LT(distance(world.state.velocity[i], Vec3(pi / 4, pi / 8, 0)), 0.01);
  }
}

TEST(Path, ATablePulledTooFastDragsABoxAtMuG) {
  const World world = world_after(
      scene_of(table("[1.5, 0, 0]", 0.5) +
               R"(, {"type": "body", "size": [0.4, 0.1, 0.4], "position": [0, 0.05, 0]})"),
      0.2);
  EXPECT_NEAR(world.state.bodies[1].velocity.x, 0.5 * g * 0.2, 0.03);
}

TEST(Path, ABallLeavesAnElasticBatAtTwiceItsSpeed) {
  const World world = world_after(
      scene_of(R"({"type": "body", "name": "bat", "size": [0.1, 1, 1], "restitution": 1},
          {"type": "path", "object": "bat", "points": [[2, 0, 0]], "period": 1, "repeat": "once"},
          {"type": "body", "shape": "sphere", "radius": 0.1, "position": [1.15, 0, 0]})",
               R"("gravity": [0, 0, 0])"),
      1);
  EXPECT_NEAR(world.state.bodies[1].velocity.x, 2 * pi, 0.03);
}

TEST(Path, AHoistLiftsWhatIsAttachedOrJoinedToIt) {
  const World world = world_after(scene_of(table("[0, 2, 0]", 2) + R"(,
      {"type": "rope", "from": [0, -0.2, 0], "to": [0, -1.2, 0], "particles": 8, "loads":
       [{"particle": -1, "mass": 50}]},
      {"type": "tie", "object": "rope", "particle": 0, "to": "table"},
      {"type": "body", "name": "lamp", "size": [0.2, 0.2, 0.2], "position": [1, -1, 0]},
      {"type": "joint", "a": "lamp", "b": "table", "anchor": [1, -0.2, 0]})"),
                                  1);
  EXPECT_NEAR(world.state.position.back().y, -0.2, 1e-3);
  EXPECT_NEAR(world.state.velocity.back().y, pi / 2, 5e-3);
  EXPECT_NEAR(world.state.bodies[1].position.y, 0, 1e-3);
  EXPECT_NEAR(world.state.bodies[1].velocity.y, pi / 2, 5e-3);
}

TEST(Path, ARisingPegLiftsTheLoadedRopeThatHangsOverIt) {
  const World world =
      world_after(scene_of(R"({"type": "body", "name": "peg", "shape": "cylinder", "radius": 0.2,
                   "rotation": [90, 0, 0], "position": [0, -0.205, 0]},
          {"type": "path", "object": "peg", "points": [[0, 2, 0]], "period": 2, "start": 2,
           "repeat": "once"},
          {"type": "rope", "from": [-1, 0, 0], "to": [1, 0, 0], "particles": 21, "loads":
           [{"particle": 0, "mass": 5}, {"particle": -1, "mass": 5}]})",
                           R"("damping": 3)"),
                  3);
  EXPECT_NEAR(world.state.position[10].y, 1, 0.01);
  EXPECT_NEAR(world.state.velocity[10].y, pi / 2, 0.05);
}

TEST(Path, ASavedRunAndARewindContinueBitForBit) {
  Sandbox sandbox(scene_of(table("[1, 0.3, 0], [1, 0, 1]", 1) + R"(,
      {"type": "body", "size": [0.2, 0.2, 0.2], "position": [0, 0.1, 0]},
      {"type": "cloth", "origin": [0.3, 0.3, 0], "columns": 9, "rows": 9, "pins": [0]},
      {"type": "path", "object": "cloth", "points": [[0, 0.5, 0]]})"));
  run_for(sandbox, 0.4);
  Sandbox resumed(read_scene(write_scene(sandbox.snapshot()), "saved"));
  run_for(sandbox, 0.3);
  run_for(resumed, 0.3);
  const std::uint64_t hash = hash_motion(sandbox.world().state);
  EXPECT_EQ(hash_motion(resumed.world().state), hash);
  sandbox.seek(18);
  sandbox.seek(42);
  EXPECT_EQ(hash_motion(sandbox.world().state), hash);
}

TEST(Path, AfterAnEditItGlidesBackOntoItsCurve) {
  Sandbox sandbox(scene_of(table("[1, 0, 0]", 1)));
  run_for(sandbox, 1);
  sandbox.apply(Change{"path.points", Value::List{to_value(Vec3(-1, 0, 0))}});
  run_for(sandbox, 1,
          [](const World& world) { ASSERT_LE(length(world.state.bodies[0].velocity), 3 + 1e-9); });
  EXPECT_NEAR(sandbox.world().state.bodies[0].position.x, -1, 1e-12);
}

TEST(Path, WhatCannotBeMovedIsRefusedWithTheCause) {
  const auto refusal = [](const std::string& objects) {
    return input_error_of([&] { const Sandbox sandbox(scene_of(objects)); });
  };
  EXPECT_THAT(refusal(R"({"type": "rope"}, {"type": "path", "object": "rope"})"),
              HasSubstr("has no pins to move"));
  EXPECT_THAT(refusal(R"({"type": "car"}, {"type": "path", "object": "car"})"),
              HasSubstr("not a single body"));
  EXPECT_THAT(refusal(table("[1, 0, 0]", 1) + R"(, {"type": "path", "object": "table"})"),
              HasSubstr(R"(already moved by "path")"));
}

}  // namespace
}  // namespace taut::test
