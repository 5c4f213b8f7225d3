#include "matter/matter_support.hpp"

namespace taut::test {
namespace {

std::string rod(std::string_view keys) {
  return fmt::format(R"({{"type": "rod", "name": "rod", "from": [0, 0, 0], "poisson": 0.25, {}}})",
                     keys);
}

TEST(Rods, ACantileverSagsAsABeamAndHasItsStress) {
  const World end =
      world_after(scene_of(rod(R"("to": [1, 0, 0], "radius": 0.01, "young": 1e10, "clamps": [0])"),
                           R"("damping": 10)"),
                  2);
  const double load = 1000 * g * pi * 1e-4;
  EXPECT_NEAR(-end.state.position.back().y / (load / 8 / (1e10 * pi * 1e-8 / 4)), 1, 0.003);
  EXPECT_NEAR(measure(end, 0, Quantity::stress) / (load / 2 * 4 / (pi * 1e-6)), 1, 0.003);
  EXPECT_NEAR(force_on(end, {0}, ForceKind::pin).y, load, 0.01);
}

TEST(Rods, ACantileverRingsAtItsFirstModeAndKeepsItsEnergy) {
  const Scene scene =
      scene_of(rod(R"("to": [1, 0, 0], "radius": 0.002, "young": 1e10, "clamps": [0])"));
  const double omega = 3.516 * std::sqrt(1e10 * 0.002 * 0.002 / 4 / 1000);
  double lowest = 0;
  const auto rising = [&](const World& world) {
    lowest = std::min(lowest, energy_of(world));
    return measure(world, 0, Quantity::velocity_y);
  };
  EXPECT_NEAR(period_of(scene, 4, rising) * omega / (2 * pi), 1, 0.02);
  EXPECT_GT(lowest, -0.01 * 1000 * pi * 4e-6 * g * 0.1);  // of what it falls by
}

TEST(Rods, ATallOneBucklesAtGreenhillsHeight) {
  const double height = std::cbrt(7.837 * 1e8 * 0.005 * 0.005 / 4 / (1000 * g));
  const auto lean = [&](double share) {
    const std::string keys = fmt::format(R"("to": [{}, {}, 0], "young": 1e8, "clamps": [0])",
                                         0.002 * share * height, share * height);
    return world_after(scene_of(rod(keys), R"("damping": 2)"), 12).state.position.back().x / height;
  };
  EXPECT_LT(lean(0.95), 0.03);
  EXPECT_GT(lean(1.08), 0.3);
}

TEST(Rods, ATorsionPendulumHasItsPeriod) {
  const Scene scene =
      scene_of(rod(R"("to": [0, -1, 0], "radius": 0.001, "young": 2e11, "clamps": [0])") + R"(,
      {"type": "body", "name": "disc", "shape": "cylinder", "radius": 0.1, "length": 0.02,
       "position": [0, -1.01, 0], "mass": 2, "spin": [0, 3, 0]},
      {"type": "tie", "object": "rod", "particle": -1, "to": "disc", "clamp": true})");
  const auto spin = [](const World& world) { return world.state.bodies[0].angular_velocity.y; };
  EXPECT_NEAR(period_of(scene, 6, spin), 2 * pi * std::sqrt(0.01 / (8e10 * pi * 1e-12 / 2)), 0.002);
}

// Clamped at both ends, it buckles at a twist of 8.99·EI/GJ (Greenhill 1883), which is 644°.
TEST(Rods, TwistBucklesItWhereGreenhillSays) {
  const auto deflection = [](double twist) {
    const std::string objects =
        rod(fmt::format(R"("to": [1, 0, 0], "young": 1e8, "clamps": [0], "twist": {})", twist)) +
        R"(,
        {"type": "body", "name": "end", "size": [0.02, 0.02, 0.02], "position": [1.02, 0, 0], "mass": 0.05},
        {"type": "joint", "kind": "slider", "a": "end", "axis": [1, 0, 0]},
        {"type": "tie", "object": "rod", "particle": -1, "to": "end", "clamp": true})";
    const World end = world_after(
        scene_of(objects, R"("gravity": [0, -0.01, 0], "damping": 3, "sleep": false)"), 4);
    return length(end.state.position[15] * Vec3(0, 1, 1));
  };
  EXPECT_LT(deflection(610), 0.002);
  EXPECT_GT(deflection(690), 0.05);
}

TEST(Rods, ACoilHasTheRateOfASpring) {
  const World end = world_after(scene_of(rod(R"("to": [0, -0.12, 0], "radius": 0.002, "young": 2e11,
      "density": 1, "coil": {"turns": 10, "radius": 0.03}, "particles": 323, "clamps": [0])") +
                                             R"(,
      {"type": "body", "name": "bob", "size": [0.04, 0.04, 0.04], "position": [0, -0.145, 0]},
      {"type": "tie", "object": "rod", "particle": -1, "to": "bob", "clamp": true})",
                                         R"("damping": 12)"),
                                1.5);
  const double rate = 8e10 * std::pow(0.004, 4) / (8 * std::pow(0.06, 3) * 10);
  EXPECT_NEAR((-0.145 - end.state.bodies[0].position.y) * rate / g, 1, 0.02);
}

TEST(Rods, OneThatIsCurvedAtRestStaysSo) {
  const Scene scene = scene_of(R"({"type": "rod", "clamps": [0],
      "points": [[0, 0, 0], [0.2, 0, 0], [0.3, 0.1, 0], [0.3, 0.2, 0.1], [0.1, 0.2, 0.2], [-0.1, 0.2, 0.2]]})",
                               weightless);
  EXPECT_LT(distance(world_after(scene, 1).state.position.back(), Vec3(-0.1, 0.2, 0.2)), 1e-9);
}

TEST(Rods, ItBearsABallThatRestsOnIt) {
  const World end = world_after(
      scene_of(
          rod(R"("to": [1, 0, 0], "radius": 0.01, "young": 1e10, "density": 1000, "clamps": [0, -1])") +
              R"(,
      {"type": "body", "name": "ball", "shape": "sphere", "radius": 0.05, "position": [0.5, 0.06, 0], "mass": 5},
      {"type": "joint", "kind": "slider", "a": "ball", "axis": [0, 1, 0]})",
          R"("damping": 10)"),
      2);
  const double rigidity = 1e10 * pi * 1e-8 / 4;
  const double sag = (5 * g / 192 + 1000 * g * pi * 1e-4 / 384) / rigidity;
  EXPECT_NEAR((0.06 - end.state.bodies[0].position.y) / sag, 1, 0.12);
}

TEST(Rods, ItBreaksUnderALoadPastItsStrength) {
  const auto fall = [](double mass) {
    const std::string keys = fmt::format(R"("to": [0, -1, 0], "clamps": [0], "break_force": 100,
        "damping": 0.02, "loads": [{{"particle": -1, "mass": {}}}])",
                                         mass);
    return -1 - world_after(scene_of(rod(keys)), 1).state.position.back().y;
  };
  EXPECT_LT(fall(8), 0.002);
  EXPECT_GT(fall(12), 4);
}

TEST(Rods, AMomentAtItsEndBendsItIntoAnArcOrTwistsIt) {
  const auto after = [](std::string_view torque) {
    return world_after(
        scene_of(
            fmt::format(
                R"({{"type": "rod", "name": "rod", "from": [0, 0, 0], "to": [1, 0, 0], "particles": 41,
        "radius": 0.01, "young": 1e8, "poisson": 0, "clamps": [0]}},
        {{"type": "force", "object": "rod", "particle": -1, "torque": {}}})",
                torque),
            weightless + R"(, "damping": 8)"),
        4);
  };
  const double rigidity = 1e8 * pi * 1e-8 / 4;  // EI, and GJ too
  const Vec3 tip = after("[0, 0, 1]").state.position.back();
  EXPECT_LT(distance(tip, rigidity * Vec3(std::sin(1 / rigidity), 1 - std::cos(1 / rigidity), 0)),
            2e-3);
  EXPECT_NEAR(measure(after("[1, 0, 0]"), 0, Quantity::elastic) * 2 * rigidity, 1, 0.02);
}

TEST(Rods, ALogOfHalfAPoolsDensityFloatsHalfUnder) {
  const World end = world_after(
      scene_of(R"({"type": "pool"}, {"type": "rod", "from": [0, -0.2, 0], "to": [1, -0.2, 0],
      "radius": 0.02, "density": 500})",
               R"("damping": 3)"),
      6);
  EXPECT_NEAR(measure(end, 1, Quantity::height), 0, 1e-3);
}

}  // namespace
}  // namespace taut::test
