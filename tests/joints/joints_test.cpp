#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "joints/readings.hpp"
#include "physics/constraints/joints/joint_kinds.hpp"
#include "physics/math/elementary.hpp"

namespace taut::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

// A rod of 1 kg from the origin to x = 1, on a joint at the origin.
Scene rod_on(std::string_view joint, std::string_view world = "", std::string_view rod = "") {
  return scene_of(fmt::format(R"({{"type": "body", "name": "rod", "shape": "box", "mass": 1,
                                   "size": [1, 0.02, 0.02], "position": [0.5, 0, 0] {}}},
                                 {{"type": "joint", "name": "joint", "a": "rod",
                                   "anchor": [0, 0, 0], {}}})",
                              rod, joint),
                  world);
}

// A disc of 8 kg and 1 kg·m² about y, at the origin.
Scene disc_on(std::string_view joint, std::string_view world = "", std::string_view disc = "") {
  return scene_of(fmt::format(R"({{"type": "body", "name": "disc", "shape": "cylinder", "mass": 8,
                                   "radius": 0.5, "length": 0.1, "position": [0, 0, 0] {}}},
                                 {{"type": "joint", "name": "joint", "a": "disc", {}}})",
                              disc, joint),
                  world);
}

const BodyState& first(const World& world) {
  return world.state.bodies[0];
}

double elevation(const World& world) {
  return glm::degrees(std::asin(normalize(first(world).position).y));
}

TEST(Hinge, RodHasItsTextbookPeriod) {
  // Gravity 3° off the rod's line swings it about that direction.
  const double tilt = glm::radians(3.0);
  const std::string gravity =
      fmt::format(R"("gravity": [{}, {}, 0])", g * std::cos(tilt), g * std::sin(tilt));
  Period period;
  world_after(rod_on(R"("kind": "hinge")", gravity), 8,
              [&](const World& world) { period.add_sample(world, elevation(world) - 3); });
  EXPECT_NEAR(period.mean(), 2 * pi * std::sqrt(2 / (3 * g)), 0.002);
}

TEST(Hinge, PendulumKeepsItsEnergyForAMinute) {
  const World world = world_after(rod_on(R"("kind": "hinge")"), 60);
  EXPECT_NEAR(energy_of(world), 0, 0.01 * g / 2);
}

TEST(Hinge, StopsAtItsLimit) {
  double lowest = 0;
  const World world =
      world_after(rod_on(R"("kind": "hinge", "limits": [-30, 60])"), 3,
                  [&](const World& now) { lowest = std::min(lowest, elevation(now)); });
  EXPECT_NEAR(elevation(world), -30, 0.02);
  EXPECT_GT(lowest, -30.1);
}

TEST(Hinge, LimitMayLieSeveralTurnsAway) {
  double turned = 0;
  world_after(disc_on(R"("kind": "hinge", "axis": [0, 1, 0], "limits": [0, 900])", "",
                      R"(, "spin": [0, 6, 0])"),
              4, [&](const World& world) { turned += first(world).angular_velocity.y / 60; });
  EXPECT_NEAR(turned, 5 * pi, 0.11);  // one step's turn
}

TEST(Hinge, MotorGivesItsTorqueUpToItsSpeed) {
  Sandbox sandbox(
      disc_on(R"("kind": "hinge", "axis": [0, 1, 0], "motor": {"speed": 10, "torque": 5})"));
  run_for(sandbox, 1);
  EXPECT_NEAR(first(sandbox.world()).angular_velocity.y, 5, 1e-6);
  run_for(sandbox, 3);
  EXPECT_NEAR(first(sandbox.world()).angular_velocity.y, 10, 1e-6);
  set(sandbox, "joint.motor.speed", -10);
  run_for(sandbox, 1);
  EXPECT_NEAR(first(sandbox.world()).angular_velocity.y, 5, 1e-6);
}

TEST(Hinge, TorsionSpringHasItsTextbookPeriod) {
  Period period;
  world_after(
      disc_on(R"("kind": "hinge", "axis": [0, 1, 0],
                         "spring": {"stiffness": 25, "rest": 400})"),
      6, [&](const World& world) { period.add_sample(world, first(world).angular_velocity.y); });
  EXPECT_NEAR(period.mean(), 2 * pi / 5, 0.002);
}

TEST(Hinge, StaysWoundWhenItsBodyIsTuned) {
  Sandbox sandbox(disc_on(R"("kind": "hinge", "axis": [0, 1, 0],
                             "spring": {"stiffness": 100, "damping": 20, "rest": 720})"));
  run_for(sandbox, 2);
  set(sandbox, "disc.mass", 10);
  run_for(sandbox, 0.1);
  EXPECT_NEAR(first(sandbox.world()).angular_velocity.y, 0, 1e-3);
}

TEST(Hinge, FrictionHoldsWhatItCanAndNoMore) {
  EXPECT_NEAR(elevation(world_after(rod_on(R"("kind": "hinge", "friction": 5)"), 5)), 0, 0.01);
  EXPECT_LT(elevation(world_after(rod_on(R"("kind": "hinge", "friction": 4.5)"), 5)), -10);
}

TEST(Slider, SpringObeysHookeAtAnySubstepCount) {
  for (const int substeps : {1, 4, 20, 80}) {
    const World world = world_after(
        disc_on(
            R"("kind": "slider", "axis": [0, 1, 0], "spring": {"stiffness": 800, "damping": 160})",
            fmt::format(R"("substeps": {}, "sleep": false)", substeps)),
        4);
    EXPECT_NEAR(first(world).position.y, -8 * g / 800, 1e-6) << substeps;
  }
}

TEST(Slider, UndampedSpringKeepsSwinging) {
  double lowest = 0;
  world_after(disc_on(R"("kind": "slider", "axis": [0, 1, 0], "spring": {"stiffness": 800})"), 20,
              [&](const World& world) {
                if (world.state.clock.time() > 18)
                  lowest = std::min(lowest, first(world).position.y);
              });
  EXPECT_NEAR(lowest, -2 * 8 * g / 800, 0.001);
}

TEST(Slider, RunsDownItsAxisToItsStop) {
  Sandbox sandbox(rod_on(R"("kind": "slider", "axis": [0, -3, 4], "limits": [-1, 2])"));
  run_for(sandbox, 0.5);
  EXPECT_NEAR(length(first(sandbox.world()).velocity), 0.6 * g * 0.5, 1e-3);
  run_for(sandbox, 2);
  EXPECT_LT(distance(first(sandbox.world()).position, Vec3(0.5, -1.2, 1.6)), 1e-3);
}

TEST(Slider, MotorLiftsOnlyWhatItHasTheForceFor) {
  const auto rise = [](double force) {
    const std::string joint = fmt::format(
        R"("kind": "slider", "axis": [0, 1, 0], "motor": {{"speed": 0.5, "torque": {}}})", force);
    return first(world_after(disc_on(joint), 1)).velocity.y;
  };
  EXPECT_NEAR(rise(100), 0.5, 1e-6);
  EXPECT_NEAR(rise(70), 70.0 / 8 - g, 1e-6);
}

TEST(Ball, GyroscopePrecessesAtTheTextbookRate) {
  const Scene scene = scene_of(R"({"type": "body", "name": "wheel", "shape": "cylinder", "mass": 2,
      "radius": 0.15, "length": 0.03, "position": [0.1, 0, 0], "rotation": [0, 0, -90],
      "spin": [200, 0, 0]}, {"type": "joint", "kind": "ball", "a": "wheel", "anchor": [0, 0, 0]})");
  const World world = world_after(scene, 6);
  const double rate = 2 * g * 0.1 / (0.0225 * 200);
  EXPECT_NEAR(std::atan2(-first(world).position.z, first(world).position.x) / 6, rate, 0.01 * rate);
  EXPECT_NEAR(elevation(world), 0, 1);
}

TEST(Ball, SwingStopsAtTheCone) {
  EXPECT_NEAR(elevation(world_after(rod_on(R"("kind": "ball", "axis": [1, 0, 0], "cone": 40)"), 3)),
              -40, 0.05);
}

TEST(Ball, TwistStopsAtItsLimit) {
  const World world = world_after(
      disc_on(R"("kind": "ball", "limits": [-20, 180], "motor": {"speed": 4, "torque": 50})"), 2);
  EXPECT_NEAR((first(world).orientation * Vec3(1, 0, 0)).x, -1, 1e-5);
}

TEST(Ball, TwistLimitsLetItSwingRightRound) {
  const World world =
      world_after(rod_on(R"("kind": "ball", "axis": [1, 0, 0], "limits": [-30, 30])", weightless,
                         R"(, "spin": [0, 0, 4], "velocity": [0, 2, 0])"),
                  4);
  EXPECT_NEAR(first(world).angular_velocity.z, 4, 1e-3);
}

TEST(Ball, ConeOfNoWidthHoldsStill) {
  const World world =
      world_after(rod_on(R"("kind": "ball", "axis": [1, 0, 0], "cone": 0, "limits": [0, 0])",
                         R"("sleep": false)"),
                  3);
  EXPECT_NEAR(elevation(world), 0, 0.02);
  EXPECT_LT(length(first(world).angular_velocity), 1e-3);
}

TEST(Ball, SpringBalancesGravity) {
  const World world = world_after(
      rod_on(R"("kind": "ball", "spring": {"stiffness": 10, "damping": 3})", R"("sleep": false)"),
      5);
  const double droop = -glm::radians(elevation(world));
  EXPECT_NEAR(10 * droop, g / 2 * std::cos(droop), 1e-3);
}

TEST(Ball, FrictionIsTheSameAboutEveryAxis) {
  const Scene scene = scene_of(R"({"type": "body", "name": "ball", "shape": "sphere", "radius": 1,
      "mass": 2.5, "spin": [2, 3, 6]}, {"type": "joint", "kind": "ball", "a": "ball", "friction": 2})");
  EXPECT_NEAR(length(first(world_after(scene, 2)).angular_velocity), 7 - 2 * 2, 0.01);
}

TEST(Distance, RodKeepsItsLengthAndRopeOnlyItsMaximum) {
  const auto range = [](std::string_view more) {
    Range seen{.low = infinity, .high = 0};
    world_after(disc_on(fmt::format(R"("kind": "distance", "anchor": [3, -4, 0] {})", more)), 3,
                [&](const World& world) {
                  const double length = distance(first(world).position, Vec3(3, -4, 0));
                  seen = {.low = std::min(seen.low, length), .high = std::max(seen.high, length)};
                });
    return seen;
  };
  EXPECT_NEAR(range("").low, 5, 1e-4);
  EXPECT_NEAR(range("").high, 5, 1e-4);
  EXPECT_NEAR(range(R"(, "limits": [-5, 0])").low, 3, 0.01);
  EXPECT_NEAR(range(R"(, "limits": [-5, 0])").high, 5, 1e-3);
}

TEST(Distance, SpringObeysHooke) {
  const World world = world_after(disc_on(R"("kind": "distance", "anchor": [0, 2, 0],
      "anchor_a": [0, 0.05, 0], "spring": {"stiffness": 800, "damping": 160, "rest": 0.5})",
                                          R"("sleep": false)"),
                                  4);
  EXPECT_NEAR(first(world).position.y, -0.5 - 8 * g / 800, 1e-5);
}

TEST(Fixed, CarriesARodLevelAndReportsItsWeight) {
  const World world = world_after(rod_on(R"("kind": "fixed")", R"("sleep": false)"), 1);
  EXPECT_NEAR(elevation(world), 0, 0.01);
  EXPECT_LT(distance(world.state.joints[0].force, Vec3(0, g, 0)), 1e-6);
}

TEST(Wheel, SpinsSteersAndSinksOnItsSpring) {
  const World world =
      world_after(disc_on(R"("kind": "wheel", "axis": [0, 1, 0], "travel": [1, 0, 0],
      "steering": 30, "spring": {"stiffness": 800, "damping": 160}, "motor": {"speed": 5})",
                          R"("gravity": [10, 0, 0])"),
                  3);
  EXPECT_LT(distance(first(world).position, Vec3(0.1, 0, 0)), 1e-4);
  EXPECT_LT(distance(first(world).angular_velocity, 5.0 * Vec3(0, std::sqrt(0.75), 0.5)), 1e-3);
}

class EveryKind : public testing::TestWithParam<const char*> {};

TEST_P(EveryKind, BreaksOnlyPastItsForce) {
  const auto hanging = [](double strength) {
    return world_after(
        disc_on(fmt::format(R"("kind": "{}", "anchor": [0, 1, 0], "break_force": {})", GetParam(),
                            strength)),
        1);
  };
  EXPECT_NEAR(first(hanging(1.1 * 8 * g)).position.y, 0, 1e-3);
  const World dropped = hanging(0.9 * 8 * g);
  EXPECT_TRUE(dropped.state.joints[0].broken);
  EXPECT_NEAR(first(dropped).velocity.y, -g, 0.05);
}

TEST_P(EveryKind, AddsNoMomentumAndNoEnergy) {
  Sandbox sandbox(scene_of(fmt::format(R"(
      {{"type": "body", "name": "a", "shape": "box", "size": [1, 0.2, 0.4], "position": [1, 0, 0],
        "mass": 2, "spin": [3, 1, -2]}},
      {{"type": "body", "name": "b", "shape": "box", "size": [0.3, 1, 0.5], "position": [0, 0.3, 0],
        "mass": 5, "velocity": [0, 1, 1]}},
      {{"type": "joint", "kind": "{}", "a": "a", "b": "b", "anchor": [0.4, 0, 0.1]}})",
                                       GetParam()),
                           weightless));
  const World start = sandbox.world();
  run_for(sandbox, 5);
  EXPECT_LT(distance(momentum_of(sandbox.world()), momentum_of(start)), 1e-9);
  EXPECT_LT(distance(angular_momentum_of(sandbox.world()), angular_momentum_of(start)), 1e-6);
  EXPECT_LE(energy_of(sandbox.world()), energy_of(start));
}

INSTANTIATE_TEST_SUITE_P(Joint, EveryKind,
                         testing::Values("ball", "hinge", "slider", "distance", "fixed", "wheel"),
                         [](const auto& kind) { return std::string(kind.param); });

TEST(Joint, BreaksAtTheCentripetalForceThatItReports) {
  for (const int substeps : {1, 2, 20}) {
    const auto breaks = [&](double strength) {
      const std::string objects = fmt::format(R"({{"type": "body", "name": "ball", "mass": 1,
          "position": [1, 0, 0], "velocity": [0, 5, 0]}}, {{"type": "joint", "kind": "distance",
          "a": "ball", "anchor": [0, 0, 0], "break_force": {}}})",
                                              strength);
      const std::string world = fmt::format(R"({}, "substeps": {})", weightless, substeps);
      return world_after(scene_of(objects, world), 1).state.joints[0].broken;
    };
    EXPECT_FALSE(breaks(1.05 * 25)) << substeps;
    EXPECT_TRUE(breaks(0.95 * 25)) << substeps;
  }
}

TEST(Joint, MovingALimitBreaksNothing) {
  Sandbox sandbox(rod_on(R"("kind": "hinge", "limits": [-10, 90], "break_force": 5000)"));
  run_for(sandbox, 1);
  set(sandbox, "joint.limits", Value::List{0, 90});
  run_for(sandbox, 1);
  EXPECT_NEAR(elevation(sandbox.world()), 0, 0.01);
}

TEST(Joint, TheStiffestSpringHoldsStill) {
  for (const char* kind : {"hinge", "ball", "slider"}) {
    for (const char* world : {R"("substeps": 1)", ""}) {
      const std::string joint =
          fmt::format(R"("kind": "{}", "spring": {{"stiffness": 1e12}})", kind);
      world_after(rod_on(joint, world), 1, [&](const World& now) {
        ASSERT_LT(length(first(now).velocity), 1e-4) << kind << world;
      });
    }
  }
}

TEST(Joint, FrictionAndMotorsSettleWithOneSubstep) {
  constexpr std::string_view world = R"("substeps": 1, "sleep": false)";
  const auto angular_velocity_with = [&](std::string_view keys) {
    const std::string joint = fmt::format(R"("kind": "hinge", "axis": [0, 1, 0], {})", keys);
    return first(world_after(disc_on(joint, world, R"(, "spin": [0, 2.03, 0])"), 2))
        .angular_velocity.y;
  };
  EXPECT_NEAR(angular_velocity_with(R"("friction": 2.5)"), 0, 1e-6);
  EXPECT_NEAR(angular_velocity_with(R"("motor": {"speed": 1, "torque": 2.5})"), 1, 1e-6);
}

TEST(Joint, LoadedJointStaysStillWhenTheSubstepChanges) {
  Sandbox sandbox(rod_on(R"("kind": "fixed", "break_force": 11)", R"("sleep": false)"));
  run_for(sandbox, 0.5);
  set(sandbox, "world.substeps", 80);
  run_for(sandbox, 0.1);
  EXPECT_FALSE(sandbox.world().state.joints[0].broken);
}

TEST(Joint, AnglesAgreeWithTheLibrarysAllRoundTheCircle) {
  for (double angle = -3.14; angle < pi; angle += 0.003) {
    ASSERT_NEAR(portable::atan2(3 * std::sin(angle), 3 * std::cos(angle)), angle, 2e-11);
  }
}

TEST(Joint, BadOnesAreRefusedWithTheCause) {
  const auto error_for = [](std::string_view joint) {
    return input_error_of([&] { const Sandbox sandbox(disc_on(joint)); });
  };
  EXPECT_THAT(error_for(R"("b": "disk")"), HasSubstr("disc"));
  EXPECT_THAT(error_for(R"("b": "disc")"), HasSubstr("same body"));
  EXPECT_THAT(error_for(R"("b": "joint")"), HasSubstr("must name a body"));
  EXPECT_THAT(error_for(R"("axis": [0, 0, 0])"), HasSubstr("must not be zero"));
  EXPECT_THAT(error_for(R"("kind": "distance")"), HasSubstr("needs a length"));
  EXPECT_THAT(error_for(R"("kind": "ball", "limits": [0, 200])"),
              HasSubstr("between -180 and 180"));
}

}  // namespace
}  // namespace taut::test
