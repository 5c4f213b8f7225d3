// What friction can hold stays where it is, and loads are shared by the contacts that bear them.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "contact/contact_support.hpp"

namespace taut::test {
namespace {

constexpr std::string_view awake = R"("sleep": false)";

TEST(StaticFriction, APadHoldsAClothOverAllItsFace) {
  Sandbox sandbox(scene_of(R"(
      {"type": "cloth", "origin": [-0.15, 0.04, 0], "u": [0.3, 0, 0], "v": [0, -0.3, 0], "columns": 13, "rows": 13,
       "mass": 0.05, "thickness": 0.004, "friction": 0.8},
      {"type": "body", "shape": "box", "position": [0, 0, -0.012], "size": [0.1, 0.1, 0.02], "fixed": true, "friction": 0.8},
      {"type": "body", "name": "pad", "shape": "box", "position": [0, 0, 0.012], "size": [0.1, 0.1, 0.02], "mass": 0.2, "friction": 0.8},
      {"type": "joint", "kind": "slider", "a": "pad", "anchor": [0, 0, 0.012], "axis": [0, 0, 1], "motor": {"speed": -0.1, "torque": 10}})",
                           awake),
                  0);
  run_for(sandbox, 2);
  const std::vector<Vec3>& x = sandbox.world().state.position;
  EXPECT_LT(std::abs(x[7].y - x[5].y) / distance(x[7], x[5]), 0.005) << "rad";
  EXPECT_NEAR(x[6].y, 0.04, 1e-3);
}

TEST(StaticFriction, ANapkinTurnsWithItsTable) {
  const World end = world_after(scene_of(R"(
      {"type": "cloth", "origin": [0.1, 0.027, -0.1], "u": [0.2, 0, 0], "v": [0, 0, 0.2], "columns": 5, "rows": 5, "mass": 0.01, "thickness": 0.004},
      {"type": "body", "name": "table", "shape": "cylinder", "position": [0, 0, 0], "mass": 5, "radius": 0.5, "length": 0.05},
      {"type": "joint", "kind": "hinge", "a": "table", "anchor": [0, 0, 0], "axis": [0, 1, 0], "motor": {"speed": 2, "torque": 2}})",
                                         awake),
                                10);
  EXPECT_LT(distance(centre_of(end, 0), end.state.bodies[0].orientation * Vec3(0.2, 0.027, 0)),
            1e-4);
}

constexpr std::string_view wheel =
    R"({"type": "body", "name": "wheel", "shape": "cylinder", "radius": 0.2, "length": 1,
    "position": [0, 0, 0], "rotation": [90, 0, 0], "friction": 0.5)";

TEST(StaticFriction, ALoadedRopeOnAPostDoesNotCreep) {
  Sandbox sandbox(scene_of(fmt::format(R"({}, "fixed": true}}, {})", wheel,
                                       rope_round_post(0.205, 0.5, 5, 20, 0.5)),
                           awake),
                  0);
  run_for(sandbox, 2);
  const double height = sandbox.world().state.position[0].y;
  run_for(sandbox, 3);
  EXPECT_NEAR(sandbox.world().state.position[0].y, height, 1e-6);
}

TEST(StaticFriction, ARopeOnATurningWheelHasTheTensionOfItsEnds) {
  const std::string objects = fmt::format(
      R"({}}}, {{"type": "joint", "kind": "hinge", "a": "wheel", "anchor": [0, 0, 0], "axis": [0, 0, 1]}}, {})",
      wheel, rope_round_post(0.205, 0.5, 100, 120, 2));
  world_after(scene_of(objects), 1.2, [](const World& world) {
    const std::vector<double>& tension = world.state.tension;
    const auto [least, most] = std::ranges::minmax(tension);
    if (world.state.clock.time() > 0.5) {
      EXPECT_GT(least, 0.88 * tension[0]);
      EXPECT_LT(most, 1.12 * tension[0]);
    }
  });
}

}  // namespace
}  // namespace taut::test
