#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>

#include "contact/contact_support.hpp"
#include "scene/presets.hpp"
#include "scene/setting_paths.hpp"

namespace taut::test {
namespace {

std::string post(std::string_view more) {
  return fmt::format(R"({{"type": "body", "name": "post", "shape": "cylinder", "radius": 0.2,
      "length": 1, "position": [0, 0, 0], "rotation": [90, 0, 0], {}}})",
                     more);
}

TEST(LoadedRopes, AtwoodsMachineHasTheTextbooksAccelerationAndTension) {
  double tension = 0;
  const World end = world_after(
      scene_of(post(R"("fixed": true)") + "," + rope_round_post(0.205, 0.5, 100, 120, 0)), 1,
      [&](const World& world) { tension += world.state.tension[1] / 60; });
  EXPECT_NEAR(end.state.velocity[0].y, g * 20 / 220, 0.01);
  EXPECT_NEAR(tension, 2 * g * 100 * 120 / 220, 3);
  EXPECT_LT(total_strain(end), 1e-5);
}

TEST(LoadedRopes, AWheelOnAnAxleTurnsWithItsRopeAndAddsHalfItsMass) {
  for (const double kg : {1, 80}) {
    const World end =
        world_after(scene_of(post(fmt::format(R"("mass": {}, "friction": 1)", kg)) + R"(,
            {"type": "joint", "kind": "hinge", "a": "post", "anchor": [0, 0, 0], "axis": [0, 0, 1]},)" +
                             rope_round_post(0.205, 0.5, 100, 120, 1)),
                    1);
    EXPECT_NEAR(end.state.velocity[0].y, g * 20 / (220 + kg / 2), 0.015) << kg;
    EXPECT_NEAR(-end.state.bodies[0].angular_velocity.z * 0.2, end.state.velocity[0].y, 0.02) << kg;
  }
}

TEST(LoadedRopes, APostHoldsUpToTheCapstanEquationsLoadAndNoMore) {
  for (const double turns : {0.5, 1.5}) {
    const double limit = 5 * std::exp(0.3 * 2 * std::numbers::pi * turns);
    const auto speed_under = [&](double kg) {
      return world_after(scene_of(post(R"("fixed": true, "friction": 0.3)") + "," +
                                  rope_round_post(0.205, turns, 5, kg, 0.3)),
                         0.6)
          .state.velocity[0]
          .y;
    };
    EXPECT_LT(std::abs(speed_under(0.9 * limit)), 1e-3) << turns;
    EXPECT_NEAR(speed_under(1.5 * limit), 0.6 * g / 5, 0.12) << turns;
  }
}

TEST(LoadedRopes, AFreeWheelInTheBightOfARopeHangsOnBothSides) {
  const World end = world_after(scene_of(post(R"("mass": 200)") + R"(,
      {"type": "rope", "from": [-1, 0.3, 0], "to": [1, 0.3, 0], "length": 2.5, "particles": 51,
       "mass": 0.5, "pins": [0, -1]})",
                                         R"("damping": 3)"),
                                5);
  const Vec3 along = normalize(end.state.position[0] - end.state.position[1]);
  EXPECT_NEAR(2 * end.state.tension[0] * along.y, 200.5 * g, 20);
  EXPECT_GT(end.state.bodies[0].position.y, -0.3);
}

TEST(LoadedRopes, OneRopeHangsOverAnotherUnderAHeavyLoad) {
  const World end = world_after(scene_of(R"(
      {"type": "rope", "from": [0, 0, -1], "to": [0, 0, 1], "length": 2.05, "particles": 21,
       "mass": 0.2, "pins": [0, -1]},
      {"type": "rope", "from": [-1, 0.02, 0.03], "to": [1, 0.02, 0.03], "particles": 20, "mass": 0.2,
       "loads": [{"particle": 0, "mass": 50}, {"particle": -1, "mass": 50}]})",
                                         R"("damping": 2)"),
                                5);
  const Vec3 along = normalize(end.state.position[0] - end.state.position[1]);
  EXPECT_NEAR(end.state.tension[0] * along.y, 50.2 * g, 40);
  EXPECT_GT(centre_of(end, 1).y, -1);
}

TEST(LoadedRopes, AKnotStaysTiedUnlessTheRopeCanPassThroughItself) {
  const auto drop = [](bool self_collision) {
    Scene scene = load_scene("knot");
    change_scene(scene, {"rope.self_collision", Value(self_collision)});
    return world_after(scene, 2).state.bodies[0].position.y;
  };
  // A tight overhand knot takes up about ten times the rope's thickness.
  EXPECT_NEAR(drop(true) - drop(false), 0.28, 0.08);
}

}  // namespace
}  // namespace taut::test
