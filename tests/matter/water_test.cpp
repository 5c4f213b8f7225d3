#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "matter/matter_support.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/matter/liquid.hpp"

namespace taut::test {
namespace {

// With a corner at the origin.
std::string water(const Vec3& size, double spacing, std::string_view keys = "") {
  return fmt::format(
      R"({{"type": "water", "size": [{}, {}, {}], "center": [{}, {}, {}], "spacing": {}{}}})",
      size.x, size.y, size.z, size.x / 2, size.y / 2, size.z / 2, spacing, keys);
}

std::string tank(double x, double z, std::string_view more = "") {
  return fmt::format(R"("bounds": [[0, 0, 0], [{}, 2, {}]]{})", x, z, more);
}

TEST(Water, LiesStillAtItsDepthWithThePressureOfThatDepth) {
  const World end = world_after(scene_of(water({0.3, 0.6, 0.2}, 0.025), tank(0.3, 0.2)), 4);
  EXPECT_NEAR(moving_mass(*end.topology), 36, 1e-9);
  EXPECT_NEAR(measure(end, 0, Quantity::height), 0.3, 0.004);
  EXPECT_LT(std::sqrt(2 * measure(end, 0, Quantity::kinetic) / 36), 0.005);
  const std::vector<double> pressures = end.topology->objects[0].continuum->stresses(end, 0);
  for (std::size_t i = 0; i < pressures.size(); ++i) {
    const double height = end.state.position[i].y;
    if (height < 0.025) continue;  // the layer on the floor reads low
    ASSERT_NEAR(pressures[i], 1000 * g * (0.595 - height), 600);
  }
  EXPECT_NEAR(force_on(end, {0}, ForceKind::normal).y / (36 * g), 1, 0.02);
}

TEST(Water, SloshesWithThePeriodOfItsTank) {
  const Scene scene =
      scene_of(water({1, 0.3, 0.15}, 0.025), tank(1, 0.15, R"(, "gravity": [0.7, -9.81, 0])"),
               R"("events": [{"at": 0.3, "set": "world.gravity", "value": [0, -9.81, 0]}])");
  const auto offset = [](const World& world) {
    return world.state.clock.time() < 0.3 ? 1 : measure(world, 0, Quantity::x) - 0.5;
  };
  EXPECT_NEAR(period_of(scene, 5, offset) * std::sqrt(g * pi * std::tanh(0.3 * pi)) / (2 * pi), 1,
              0.02);
}

// Martin and Moyce (1952). With no friction on the floor, a front runs up to a fifth ahead of
// theirs.
TEST(Water, ADamBreaksAsMeasured) {
  const World end = world_after(scene_of(water({0.3, 0.6, 0.1}, 0.02), tank(3, 0.1)),
                                2.5 / std::sqrt(2 * g / 0.3));
  std::vector<double> along;
  along.reserve(end.state.position.size());
  for (const Vec3& position : end.state.position) along.push_back(position.x);
  std::ranges::sort(along);
  EXPECT_NEAR(along[along.size() - 10] / 0.3, 3.25, 0.4);
}

// A layer that slides on the floor loses its momentum as 8/π²·exp(-π²·ν·t/4H²).
TEST(Water, HoneyStopsOnAFloorAsItsViscositySays) {
  const World end = world_after(
      scene_of(
          R"({"type": "plane"}, )" +
              water({0.6, 0.06, 0.6}, 0.015, R"(, "material": "honey", "velocity": [0.01, 0, 0])"),
          weightless),
      0.2);
  double speed = 0;
  double count = 0;
  for (std::size_t i = 0; i < end.state.position.size(); ++i) {
    if (length((end.state.position[i] - 0.3) * Vec3(1, 0, 1)) > 0.1) continue;
    speed += end.state.velocity[i].x;
    ++count;
  }
  EXPECT_NEAR(speed / count / 0.01,
              8 / (pi * pi) * std::exp(-pi * pi * 10 / 1420 * 0.2 / (4 * 0.0036)), 0.025);
}

TEST(Water, WoodFloatsAtItsDraughtAndStoneSinks) {
  const auto after = [](double density, double height) {
    return world_after(
        scene_of(water({0.64, 0.32, 0.64}, 0.04) + fmt::format(R"(, {{"type": "body",
        "size": [0.32, 0.12, 0.32], "position": [0.32, {}, 0.32], "mass": {}}})",
                                                               height, 0.012288 * density),
                 tank(0.64, 0.64, R"(, "damping": 1)")),
        4);
  };
  for (const double start : {0.4, 0.1}) {
    const World wood = after(500, start);
    EXPECT_NEAR(wood.state.bodies[0].position.y, 0.32 + 0.006144 / 0.4096, 0.012) << start;
    EXPECT_NEAR(force_on(wood, {1}, ForceKind::lift).y / (6.144 * g), 1, 0.05) << start;
  }
  // On a film of one particle.
  EXPECT_LT(after(2500, 0.4).state.bodies[0].position.y, 0.06 + 0.041);
}

// With the middle of its base at this point.
std::string block(const Vec3& size, double density, const Vec3& base) {
  return fmt::format(
      R"(, {{"type": "body", "size": [{}, {}, {}], "position": [{}, {}, {}], "mass": {}}})", size.x,
      size.y, size.z, base.x, base.y + size.y / 2, base.z, density * size.x * size.y * size.z);
}

TEST(Water, LiftsALightBoxOffTheFloorAtAnySpacing) {
  for (const auto& [spacing, density] :
       {std::pair(0.02, 500), {0.025, 20}, {0.025, 200}, {0.03, 400}}) {
    const World end = world_after(scene_of(water({0.3, 0.24, 0.3}, spacing) +
                                               block({0.16, 0.1, 0.16}, density, {0.15, 0, 0.15}),
                                           tank(0.3, 0.3)),
                                  3);
    const double draught = 0.1 * density / 1000;
    EXPECT_NEAR(end.state.bodies[0].position.y, 0.24 + draught * 0.0256 / 0.09 + 0.05 - draught,
                0.6 * spacing)
        << density;
  }
}

TEST(Water, LiftsWoodOutOfACornerAndOffAStone) {
  const World end = world_after(
      scene_of(water({0.45, 0.3, 0.21}, 0.03) + block(Vec3(0.12), 500, {0.06, 0, 0.06}) +
                   block({0.15, 0.06, 0.15}, 2500, {0.33, 0, 0.1}) +
                   block(Vec3(0.12), 500, {0.33, 0.06, 0.1}),
               tank(0.45, 0.21)),
      3);
  EXPECT_GT(end.state.bodies[0].position.y, 0.3);
  EXPECT_NEAR(end.state.bodies[1].position.y, 0.03, 1e-3);
  EXPECT_GT(end.state.bodies[2].position.y, 0.3);
}

TEST(Water, AStoneLiesOnTheFloorWithItsWeightLessItsBuoyancy) {
  const World end = world_after(
      scene_of(water({0.3, 0.25, 0.3}, 0.025) + block(Vec3(0.12), 2500, {0.15, 0, 0.15}),
               tank(0.3, 0.3)),
      2.5);
  EXPECT_NEAR(end.state.bodies[0].position.y, 0.06, 1e-4);
  EXPECT_LT(length(end.state.bodies[0].velocity), 1e-4);
  EXPECT_NEAR(force_on(end, {1}, ForceKind::normal).y / (1.5 * 1.728 * g), 1, 0.1);
}

// Its draught is 0.06 m. The tank has 0.144 m², and the boat 0.0432 m².
TEST(Water, ABoatLiftsWhenATapHasFilledTheTankToItsDraught) {
  const auto after = [](double level) {
    return world_after(
        scene_of(fmt::format(R"({{"type": "tap", "position": [0.42, 0.12, 0.15], "radius": 0.0226,
        "spacing": 0.02, "speed": 1, "volume": {}}},
        {{"type": "body", "shape": "compound", "mass": 2.592, "position": [0.17, 0, 0.15], "parts": [
          {{"shape": "box", "size": [0.24, 0.01, 0.18], "position": [0, 0.005, 0]}},
          {{"shape": "box", "size": [0.01, 0.1, 0.18], "position": [-0.115, 0.06, 0]}},
          {{"shape": "box", "size": [0.01, 0.1, 0.18], "position": [0.115, 0.06, 0]}},
          {{"shape": "box", "size": [0.22, 0.1, 0.01], "position": [0, 0.06, -0.085]}},
          {{"shape": "box", "size": [0.22, 0.1, 0.01], "position": [0, 0.06, 0.085]}}]}})",
                             0.144 * level - 0.0432 * std::min(level, 0.06)),
                 tank(0.48, 0.3)),
        1 + 80 * level);
  };
  const auto keel = [](const World& world) {
    return aabb_of(world.topology->bodies[0].shape, world.state.bodies[0].pose()).low.y;
  };
  EXPECT_LT(keel(after(0.04)), 1e-3);
  EXPECT_NEAR(keel(after(0.1)), 0.04, 0.012);
}

// The water behind the gate does not reach the gap between the gate and the crate.
TEST(Water, DoesNotLiftADryBodyBehindAGate) {
  const World end = world_after(
      scene_of(
          water({0.2, 0.2, 0.2}, 0.025) + block({0.1, 0.1, 0.1}, 100, {0.265, 0, 0.1}) +
              R"(, {"type": "body", "fixed": true, "size": [0.01, 0.5, 0.2], "position": [0.205, 0.25, 0.1]})",
          tank(0.4, 0.2)),
      1);
  EXPECT_EQ(force_on(end, {1}, ForceKind::lift), Vec3(0));
}

std::string ball(double radius, double density, std::string_view keys) {
  return fmt::format(R"(, {{"type": "body", "shape": "sphere", "radius": {}, "mass": {}, {}}})",
                     radius, density * 4 * pi / 3 * radius * radius * radius, keys);
}

TEST(Water, ASpinningBallSlowsDownAndALightPlateIsNotThrown) {
  const std::string pond = water({0.3, 0.2, 0.3}, 0.025);
  const World end = world_after(
      scene_of(pond + ball(0.05, 1300, R"("position": [0.153, 0.1, 0.152], "spin": [0, 10, 0])"),
               tank(0.3, 0.3)),
      2);
  EXPECT_LT(length(end.state.bodies[0].angular_velocity), 3);
  world_after(scene_of(pond + R"(, {"type": "body", "size": [0.15, 0.002, 0.15], "mass": 0.002,
      "position": [0.15, 0.22, 0.15], "rotation": [10, 0, 5]})",
                       tank(0.3, 0.3)),
              2, [](const World& world) { ASSERT_LT(world.state.bodies[0].position.y, 0.23); });
}

TEST(Water, AStoneBallOnTheFloorComesToRest) {
  const World end = world_after(scene_of(water({0.3, 0.25, 0.3}, 0.025) +
                                             ball(0.06, 2500, R"("position": [0.15, 0.06, 0.15])"),
                                         tank(0.3, 0.3)),
                                5);
  EXPECT_LT(measure(end, 0, Quantity::kinetic), 1e-3);
  EXPECT_LT(measure(end, 1, Quantity::kinetic), 1e-4);
}

TEST(Water, WhatIsNarrowerThanItsParticlesFloatsOrSinksByItsDensity) {
  for (const auto& [density, height] : {std::pair(500, 0.2), {1200, 0.008}}) {
    const World end = world_after(
        scene_of(
            water({0.32, 0.2, 0.2}, 0.04) +
                ball(0.008, density, R"("position": [0.1, 0.1, 0.05])") +
                fmt::format(
                    R"(, {{"type": "rod", "from": [0.05, 0.1, 0.15], "to": [0.25, 0.1, 0.15], "radius": 0.008, "particles": 6, "density": {}}})",
                    density),
            tank(0.32, 0.2)),
        3);
    for (const Index object : {1, 2})
      EXPECT_NEAR(measure(end, object, Quantity::height), height, 0.005) << density;
  }
}

TEST(Water, ABeadSinksInHoneyAsStokesSays) {
  const World end = world_after(scene_of(water({0.2, 0.2, 0.2}, 0.025, R"(, "material": "honey")") +
                                             ball(0.004, 7800, R"("position": [0.1, 0.14, 0.1])"),
                                         tank(0.2, 0.2)),
                                1.5);
  EXPECT_NEAR(-end.state.bodies[0].velocity.y / (2 * (7800 - 1420) * g * 16e-6 / (9 * 10)), 1, 0.1);
}

TEST(Water, WhatDoesNotFitStartsAboveOrIsRefused) {
  const std::string wide = water({0.5, 0.1, 0.2}, 0.025);
  const Scene scene = scene_of(wide, tank(0.1, 0.2));
  EXPECT_LT(energy_of(world_after(scene, 0.3)), energy_of(build_world(scene)));
  EXPECT_THAT(input_error_of([&] {
                build_world(scene_of(wide, R"("bounds": [[0, 0, 0], [0.1, 0.1, 0.2]])"));
              }),
              testing::HasSubstr("has room for only 128 of its 640 particles"));
}

TEST(Water, OilFloatsOnItAndAllTakeTheFinestSpacing) {
  const World end = world_after(
      scene_of(
          water({0.2, 0.2, 0.16}, 0.04, R"(, "density": 500)") +
              R"(, {"type": "water", "size": [0.2, 0.2, 0.16], "center": [0.3, 0.1, 0.08], "spacing": 0.02})",
          tank(0.4, 0.16)),
      4);
  EXPECT_EQ(end.topology->objects[0].particles.size(), 800);
  EXPECT_NEAR(measure(end, 0, Quantity::height), 0.15, 0.015);
  EXPECT_NEAR(measure(end, 1, Quantity::height), 0.05, 0.015);
}

TEST(Water, NoneLeaksFromADroppedBalloonOrThroughASheet) {
  const World dropped = world_after(
      scene_of(
          R"({"type": "water", "shape": "sphere", "radius": 0.12, "center": [0, 0.6, 0], "spacing": 0.03},
      {"type": "balloon", "center": [0, 0.6, 0], "radius": 0.15, "subdivisions": 2, "mass": 0.5, "stiffness": 500},
      {"type": "plane"})"),
      4, [](const World& world) {
        const Topology& topology = *world.topology;
        const TriangleMesh skin(world.state.position, topology.triangles, 0);
        for (const Index i : topology.objects[0].particles)
          ASSERT_TRUE(skin.encloses(world.state.position[i]));
      });
  EXPECT_LT(measure(dropped, 0, Quantity::kinetic), 0.01);  // of the 35 J that it fell with
  std::vector<int> rim;
  for (int i = 0; i < 121; ++i) {
    if (i / 11 % 10 == 0 || i % 11 % 10 == 0) rim.push_back(i);
  }
  const World end =
      world_after(scene_of(water({0.21, 0.12, 0.21}, 0.03) + fmt::format(R"(, {{"type": "cloth",
      "origin": [-0.4, -0.03, -0.4], "columns": 11, "rows": 11, "mass": 0.2, "stiffness": 150, "pins": [{}]}})",
                                                                         fmt::join(rim, ", ")),
                           R"("damping": 2)"),
                  3);
  const TriangleMesh sheet(end.state.position, end.topology->triangles, 0);
  for (const Index i : end.topology->objects[0].particles)
    EXPECT_TRUE(sheet.cast_ray(end.state.position[i], {0, -1, 0}, 1).has_value());
}

TEST(Water, ASolidFloatsOnItByItsDensity) {
  const World end =
      world_after(scene_of(water({0.48, 0.24, 0.48}, 0.04) + R"(, {"type": "solid", "density": 500,
      "size": [0.32, 0.12, 0.32], "center": [0.24, 0.33, 0.24], "spacing": 0.06, "thickness": 0.001})",
                           tank(0.48, 0.48, R"(, "damping": 1)")),
                  3);
  EXPECT_NEAR(measure(end, 1, Quantity::height), 0.24 + 0.006144 / 0.2304, 0.012);
}

TEST(Tap, PoursAtItsRateUntilItIsEmpty) {
  const Scene scene = scene_of(R"({"type": "tap", "position": [0.15, 0.5, 0.15], "radius": 0.0339,
      "spacing": 0.03, "speed": 1.5, "volume": 0.0108})",
                               tank(0.3, 0.3, R"(, "damping": 1)"));
  const double rate = 4 * 0.03 * 0.03 * 1.5;
  EXPECT_NEAR(measure(world_after(scene, 1), 0, Quantity::volume), rate, 0.03 * rate);
  const World end = world_after(scene, 5);
  EXPECT_NEAR(measure(end, 0, Quantity::volume), 0.0108, 1e-9);
  EXPECT_NEAR(measure(end, 0, Quantity::height), 0.06, 0.004);
}

TEST(Tap, WhatItHasYetToPourTouchesNothing) {
  const World end = world_after(scene_of(R"({"type": "tap", "speed": 0},
      {"type": "body", "shape": "sphere", "radius": 0.1, "position": [0, 1.3, 0]})"),
                                0.5);
  EXPECT_NEAR(end.state.bodies[0].velocity.y, -0.5 * g, 1e-9);
}

TEST(Tap, PoursNothingThroughAPlateOrASheet) {
  for (
      const char* floor :
      {R"({"type": "body", "fixed": true, "size": [4, 0.02, 4], "position": [0, -0.01, 0]})",
       R"({"type": "cloth", "origin": [-2, 0, -2], "u": [4, 0, 0], "v": [0, 0, 4], "columns": 2, "rows": 2, "pins": [0, 1, 2, 3]})"}) {
    const World end = world_after(
        scene_of(
            std::string(
                R"({"type": "tap", "position": [0, 0.05, 0], "speed": 6, "volume": 0.002}, )") +
            floor),
        0.2);
    EXPECT_GT(end.present_particles(0).size(), 30);
    for (const Index i : end.present_particles(0)) ASSERT_GT(end.state.position[i].y, 0);
  }
}

TEST(Tap, AForceIsSharedByWhatItHasPoured) {
  const World end = world_after(
      scene_of(
          R"({"type": "tap", "name": "tap"}, {"type": "force", "object": "tap", "force": [1, 0, 0]})",
          weightless),
      0.5);
  EXPECT_NEAR(measure(end, 0, Quantity::momentum_x), 0.5, 1e-3);
}

}  // namespace
}  // namespace taut::test
