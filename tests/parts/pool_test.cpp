#include "parts/part_support.hpp"
#include "physics/geometry/submerged_volume.hpp"
#include "physics/queries.hpp"
#include "scene/build.hpp"
#include "support/random.hpp"

namespace taut::test {
namespace {

constexpr std::string_view pool = R"({"type": "pool"}, )";

Scene in_pool(std::string_view objects, std::string_view world = "") {
  return scene_of(fmt::format("{}{}", pool, objects), world);
}

TEST(Pool, ARaftBobsWithThePeriodOfItsDraught) {
  const Scene scene =
      in_pool(R"({"type": "body", "size": [1, 0.2, 1], "position": [0, 0.06, 0], "mass": 60})");
  EXPECT_NEAR(period_of(scene, 4,
                        [](const World& world) { return world.state.bodies[0].position.y - 0.04; }),
              2 * pi * std::sqrt(0.06 / g), 1e-3);
}

TEST(Pool, ATippedRaftRightsItselfAtItsDraught) {
  const World end = world_after(
      in_pool(
          R"({"type": "body", "size": [1, 0.2, 1], "position": [0, 0.06, 0], "rotation": [0, 0, 20], "mass": 60})",
          R"("damping": 2)"),
      10);
  EXPECT_NEAR(end.state.bodies[0].position.y, 0.04, 1e-4);
  EXPECT_NEAR(std::abs((end.state.bodies[0].orientation * Vec3(0, 1, 0)).y), 1, 1e-6);
  EXPECT_NEAR(force_on(end, {1}, ForceKind::lift).y, 60 * g, 0.5);
}

TEST(Pool, EachShapeDisplacesItsVolumeAndHalfOfItAtItsCentre) {
  const std::vector<std::pair<Shape, double>> shapes{
      {{.kind = ShapeKind::sphere, .radius = 0.3}, 4 * pi * 0.027 / 3},
      {{.kind = ShapeKind::box, .half_size = {0.1, 0.2, 0.3}}, 0.048},
      {{.kind = ShapeKind::cylinder, .radius = 0.2, .half_length = 0.3}, pi * 0.04 * 0.6},
      {{.kind = ShapeKind::capsule, .radius = 0.2, .half_length = 0.3},
       pi * 0.04 * (0.6 + 0.8 / 3)}};
  Hollows::Flooded flooded;
  for (const auto& [shape, volume] : shapes) {
    const SubmergedVolume submerged(shape);
    EXPECT_NEAR(submerged.whole(), volume, 1e-12);
    EXPECT_NEAR(submerged.at(Quat(Vec3(0.3, 0.5, 0.7)), 0, flooded).volume, volume / 2, 1e-12);
  }
  const Displacement half = SubmergedVolume(shapes[0].first).at({1, 0, 0, 0}, 0, flooded);
  EXPECT_NEAR(half.moment.y / half.volume, -3 * 0.3 / 8, 1e-12);
}

TEST(Pool, AStoneSinksAtItsTerminalSpeedOnlyIfItHasDrag) {
  const double volume = 4 * pi * 0.001 / 3;
  const double weight = (10 - 1000 * volume) * g;
  const auto speed = [](double drag) {
    return -world_after(
                in_pool(fmt::format(
                    R"({{"type": "body", "shape": "sphere", "radius": 0.1, "position": [0, -1, 0], "mass": 10, "drag": {}}})",
                    drag)),
                3)
                .state.bodies[0]
                .velocity.y;
  };
  EXPECT_NEAR(speed(0), 3 * weight / 10, 1e-6);
  EXPECT_NEAR(speed(0.47), std::sqrt(2 * weight / (1000 * 0.47 * pi * 0.01)), 0.01);
}

TEST(Pool, ACompoundFloatsOnAllItsParts) {
  const World end =
      world_after(in_pool(R"({"type": "body", "shape": "compound", "mass": 40, "parts": [
      {"shape": "box", "size": [0.2, 0.2, 1], "position": [-0.5, 0, 0]}, {"shape": "box", "size": [0.2, 0.2, 1], "position": [0.5, 0, 0]}],
      "position": [0, 0.1, 0], "rotation": [0, 0, 5]})",
                          R"("damping": 3)"),
                  8);
  EXPECT_NEAR(end.state.bodies[0].position.y, 0, 1e-4);
}

// Drag would stop it in under four substeps, so the error is large: (h·rate)²/8, or 1%.
TEST(Pool, ALightBallRisesAtItsTerminalSpeed) {
  const World end = world_after(
      in_pool(
          R"({"type": "body", "shape": "sphere", "radius": 0.1, "position": [0, -9, 0], "mass": 0.05, "drag": 0.47})"),
      1);
  const double lift = (4 * pi / 3 - 0.05) * g;
  EXPECT_NEAR(end.state.bodies[0].velocity.y / std::sqrt(2 * lift / (1000 * 0.47 * pi * 0.01)), 1,
              0.015);
}

TEST(Pool, ABalloonAndAStickBoxFloatOnTheWaterThatTheyWeigh) {
  const World box = world_after(
      in_pool(R"({"type": "box", "center": [0, 0.1, 0], "size": [1, 0.2, 1], "mass": 50})",
              R"("damping": 3)"),
      5);
  EXPECT_NEAR(take_readings(box).objects[1][Quantity::height], 0.05, 1e-3);
  const World balloon = world_after(
      in_pool(
          R"({"type": "balloon", "center": [0, 0.2, 0], "radius": 0.3, "subdivisions": 2, "mass": 20, "pressure": 20000})",
          R"("damping": 3)"),
      4);
  EXPECT_NEAR(force_on(balloon, {1}, ForceKind::lift).y, 20 * g, 1.5);
  EXPECT_LT(take_readings(balloon).objects[1][Quantity::speed], 0.01);
}

// An open box of 1 × 0.4 × 0.6 m, with walls 2 mm thick. It floats upright.
std::string boat(double mass, double bottom, std::string_view far_wall = "[1, 0.4, 0.002]") {
  return fmt::format(
      R"({{"type": "body", "shape": "compound", "mass": {}, "position": [0, {}, 0], "parts": [
          {{"shape": "box", "size": [1, 0.02, 0.6], "position": [0, 0.01, 0]}},
          {{"shape": "box", "size": [0.002, 0.4, 0.6], "position": [-0.499, 0.2, 0]}},
          {{"shape": "box", "size": [0.002, 0.4, 0.6], "position": [0.499, 0.2, 0]}},
          {{"shape": "box", "size": [1, 0.4, 0.002], "position": [0, 0.2, 0.299]}},
          {{"shape": "box", "size": {}, "position": [0, 0.2, -0.299]}}]}})",
      mass, bottom, far_wall);
}

TEST(Pool, ASteelBoatFloatsAtTheDraughtOfItsOutside) {
  const Scene scene = in_pool(boat(120, -0.15), R"("damping": 3)");
  const World end = world_after(scene, 6);
  const double sunk =
      build_world(scene).state.bodies[0].position.y - end.state.bodies[0].position.y;
  EXPECT_NEAR(0.15 + sunk, 120.0 / 1000 / 0.6, 1e-3);
  EXPECT_NEAR(force_on(end, {1}, ForceKind::lift).y, 120 * g, 1);
}

TEST(Pool, ABoatSinksIfItIsOverloadedOrHasAHole) {
  for (const std::string& body : {boat(250, -0.3), boat(120, -0.15, "[0.7, 0.4, 0.002]")})
    EXPECT_LT(world_after(in_pool(body, R"("damping": 3)"), 4).state.bodies[0].position.y, -1);
}

TEST(Pool, ABoatWithAMastIsSwampedWhenItsRimGoesUnder) {
  const auto displaced = [](double draught) {
    std::string body = boat(120, -draught);
    body.insert(body.size() - 2,
                R"(, {"shape": "box", "size": [0.02, 3, 0.02], "position": [0.2, 1.52, 0.1]})");
    return force_on(build_world(in_pool(body)), {1}, ForceKind::lift).y / g / 1000;
  };
  EXPECT_NEAR(displaced(0.39), 0.6 * 0.39, 0.002);
  EXPECT_NEAR(displaced(0.41), 0.6 * 0.02 + 3.2 * 0.002 * 0.38, 0.005);
}

TEST(Pool, TheWaterPassesBetweenTheLegsOfATable) {
  const World world = build_world(
      in_pool(R"({"type": "body", "shape": "compound", "position": [0, -0.3, 0], "parts": [
      {"shape": "box", "size": [1, 0.1, 1], "position": [0, 0.65, 0]},
      {"shape": "box", "size": [0.1, 0.6, 1], "position": [-0.45, 0.3, 0]},
      {"shape": "box", "size": [0.1, 0.6, 1], "position": [0.45, 0.3, 0]}]})"));
  EXPECT_NEAR(force_on(world, {1}, ForceKind::lift).y, 1000 * g * 2 * 0.03, 1e-6);
}

// The water's energy is the work of lifting what is displaced to the level.
double energy_of_pool(const World& world) {
  const auto [volume, moment, wetted] = displacement_of(world, 0);
  return -1000 * g * (volume * world.state.bodies[0].position.y + moment.y);
}

// The most that it has, with the water's, over what it starts with. Velocities lag by half a
// substep, so the work of the lift in that time is taken off.
double greatest_gain(const Scene& scene, double seconds) {
  const double start = energy_of(build_world(scene)) + energy_of_pool(build_world(scene));
  double most = start;
  world_after(scene, seconds, [&](const World& world) {
    const BodyState& body = world.state.bodies[0];
    const auto [volume, moment, wetted] = displacement_of(world, 0);
    const double power =
        1000 * g * (volume * body.velocity.y + cross(body.angular_velocity, moment).y);
    most = std::max(most,
                    energy_of(world) + energy_of_pool(world) + power * world.substep_length() / 2);
  });
  return most - start;
}

TEST(Pool, RandomBodiesGainNoEnergyInIt) {
  for (std::uint64_t seed = 1; seed <= env_or("TAUT_RANDOM_CASES", 16); ++seed) {
    Random random(seed);
    const std::array shapes{R"("sphere", "radius": 0.2)", R"("box", "size": [0.6, 0.1, 0.3])",
                            R"("cylinder", "radius": 0.15, "length": 0.5)",
                            R"("capsule", "radius": 0.1, "length": 0.4)", R"("hull")"};
    const double mass = std::pow(10, random.uniform(-2, 2));
    const Vec3 turn = random.in_cube(90);
    const Scene scene = in_pool(fmt::format(
        R"({{"type": "body", "shape": {}, "mass": {}, "position": [0, {}, 0], "rotation": [{}, {}, {}]}}, {{"type": "plane", "point": [0, -2, 0]}})",
        random.choice(shapes), mass, random.uniform(0.1, 1), turn.x, turn.y, turn.z));
    const double start = energy_of(build_world(scene)) + energy_of_pool(build_world(scene));
    world_after(scene, 3, [&](const World& world) {
      // Velocities lag by half a substep, which shows only while the water pushes.
      if (energy_of_pool(world) > 0) return;
      ASSERT_LT(energy_of(world), 1.02 * start + 0.01 * mass * g) << seed;
    });
  }
}

TEST(Pool, RandomHollowBodiesGainNoEnergyInIt) {
  for (std::uint64_t seed = 1; seed <= env_or("TAUT_RANDOM_CASES", 8); ++seed) {
    Random random(seed);
    const double mass = std::pow(10, random.uniform(0.5, 2));
    const double height = random.uniform(0.1, 0.6);
    const Vec3 turn = random.in_cube(seed % 4 < 2 ? 15 : 180);
    std::string body =
        seed % 2 == 0
            ? boat(mass, height)
            : fmt::format(
                  R"({{"type": "mesh", "file": "builtin:bowl.obj", "as": "body", "concave": true, "mass": {}, "position": [0, {}, 0]}})",
                  mass, height);
    body.insert(1, fmt::format(R"("rotation": [{}, {}, {}], )", turn.x, turn.y, turn.z));
    const Scene scene = in_pool(body + R"(, {"type": "plane", "point": [0, -2, 0]})");
    EXPECT_LT(greatest_gain(scene, 4),
              0.02 * (energy_of_pool(build_world(scene)) + mass * g * (height + 0.5)))
        << seed;
  }
}

TEST(Pool, ASwampedBoatDoesNotEmptyItselfWhenItsRimIsClear) {
  World world = build_world(in_pool(boat(120, -0.5)));
  step(world);
  world.state.bodies[0].position.y += 0.3;
  step(world);
  EXPECT_LT(displacement_of(world, 0).volume, 0.02);
  world.state.bodies[0].position.y += 1;
  step(world);
  world.state.bodies[0].position.y -= 1;
  EXPECT_GT(displacement_of(world, 0).volume, 0.1);
}

}  // namespace
}  // namespace taut::test
