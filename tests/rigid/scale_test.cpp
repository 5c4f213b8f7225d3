// Contact of bodies from millimetres to tens of metres, at the default settings.

#include <gtest/gtest.h>

#include <random>

#include "physics/collision/manifold.hpp"
#include "rigid/bodies.hpp"

namespace taut::test {
namespace {

std::string cylinder(double radius, double length, const Vec3& at, std::string_view more = "") {
  return body(fmt::format(R"("shape": "cylinder", "radius": {}, "length": {})", radius, length), at,
              more);
}

std::string coins(int count) {
  std::string objects = ground;
  for (int i = 0; i < count; ++i)
    objects +=
        cylinder(0.0116, 0.002, {0.0005 * (i % 2), 0.002 * (i + 0.5), 0}, R"("mass": 0.0075)");
  return objects;
}

double shift_of_last(const World& world) {
  return distance(world.state.bodies.back().position,
                  world.topology->bodies.back().initial_pose.position);
}

TEST(Scale, TwentyCoinsStandAndKeepTheirHeight) {
  const World end = world_after(scene_of(coins(20), sleepless), 1.5);
  EXPECT_LT(shift_of_last(end), 0.002 * 0.04);
  EXPECT_LT(top_body_speed(end), 1e-5);
}

TEST(Scale, ADeckOfCardsKeepsItsHeight) {
  std::string objects = ground;
  for (int i = 0; i < 52; ++i) {
    objects += box({0.063, 0.0003, 0.088}, {0.001 * (i % 3), 0.0003 * (i + 0.5), 0},
                   fmt::format(R"("mass": 0.0018, "rotation": [0, {}, 0])", i % 5));
  }
  EXPECT_LT(shift_of_last(world_after(scene_of(objects, sleepless), 0.2)), 0.002 * 52 * 0.0003);
}

TEST(Scale, TenMetreBlocksStandOnTheDefaultSubsteps) {
  std::string objects = ground;
  for (int i = 0; i < 12; ++i)
    objects += box(Vec3(10), {0.3 * (i % 2), 10 * (i + 0.5), 0}, R"("mass": 2e6)");
  const World end = world_after(scene_of(objects, sleepless), 5);
  EXPECT_LT(shift_of_last(end), 0.005);
  EXPECT_EQ(end.substeps(), default_substeps);
}

TEST(Scale, ASmallBoxBearsOneTenThousandTimesHeavier) {
  const std::string objects = ground + box(Vec3(0.01), {0, 0.005, 0}, R"("mass": 0.001)") +
                              box(Vec3(0.01), {0.001, 0.015, 0}, R"("mass": 10)");
  EXPECT_LT(shift_of_last(world_after(scene_of(objects, sleepless), 0.3)), 0.003 * 0.02);
}

TEST(Scale, CoinsThatSleepAskForNoSubstepsAndDoNotSinkWhenWoken) {
  World world = world_after(scene_of(coins(10)), 3);
  ASSERT_TRUE(world.state.bodies[0].asleep);
  EXPECT_EQ(world.substeps(), default_substeps);
  world.state.bodies[0].asleep = false;
  world.state.bodies[0].sleep_time = 0;
  for (int i = 0; i < 10; ++i) {
    step(world);
    EXPECT_LT(shift_of_last(world), 0.002 * 0.02);
  }
}

TEST(Scale, ABookThatLandsOnCardsPushesNoneThroughAnother) {
  std::string objects = ground;
  for (int i = 0; i < 5; ++i)
    objects += box({0.063, 0.0003, 0.088}, {0, 0.0003 * (i + 0.5), 0}, R"("mass": 0.0018)");
  objects += box({0.15, 0.03, 0.2}, {0, 0.05, 0}, R"("velocity": [0, -2, 0])");
  const World end = world_after(scene_of(objects), 0.15);
  for (Index i = 0; i < 5; ++i)
    EXPECT_NEAR(end.state.bodies[i].position.y, 0.0003 * (i + 0.5), 2e-5);
}

TEST(Scale, AJammedBoxAsksForNoSubsteps) {
  const std::string objects = ground + cube({0, 0.45, 0}) + cube({0, 1.4, 0}, R"("fixed": true)");
  EXPECT_EQ(world_after(scene_of(objects, sleepless), 0.5).substeps(), default_substeps);
}

bool stands(const std::string& solid, double size, double degrees, double heading) {
  const Scene scene =
      scene_of(R"({"type": "plane", "friction": 1})" + solid, slope(degrees, heading));
  return shift_of_last(world_after(scene, 2.5 * std::sqrt(size))) < 0.005 * size;
}

TEST(Tipping, ACylinderTipsWhereStaticsSaysAtAnyHeadingAndSize) {
  const double limit = glm::degrees(std::atan(0.1 / 0.25));
  for (const double size : {0.02, 1.0, 20.0}) {
    const std::string can =
        cylinder(0.1 * size, 0.5 * size, {0, 0.25 * size, 0}, R"("friction": 1)");
    for (const double heading : {0.0, 20.0, 45.0, 200.0}) {
      EXPECT_TRUE(stands(can, size, limit - (size < 1 ? 1 : 0.4), heading))
          << size << " " << heading;
      EXPECT_FALSE(stands(can, size, limit + 0.2, heading)) << size << " " << heading;
    }
  }
}

TEST(Tipping, SoDoesABox) {
  for (const double size : {0.02, 1.0, 20.0}) {
    const std::string post =
        box(size * Vec3(0.2, 0.5, 0.2), {0, 0.25 * size, 0}, R"("friction": 1)");
    for (const double heading : {0.0, 20.0, 45.0}) {
      const double limit = glm::degrees(std::atan(0.4 / std::cos(glm::radians(heading))));
      EXPECT_TRUE(stands(post, size, limit - 0.4, heading)) << size << " " << heading;
      EXPECT_FALSE(stands(post, size, limit + 0.2, heading)) << size << " " << heading;
    }
  }
}

TEST(StaticFriction, ATurntableCarriesABoxAndACoinWithoutCreep) {
  const std::string objects =
      nothing + cylinder(0.5, 0.05, Vec3(0), R"("name": "table", "mass": 5)") +
      box(Vec3(0.1), {0.3, 0.075, 0}) +
      cylinder(0.0116, 0.002, {0, 0.026, 0.4}, R"("mass": 0.0075)") +
      R"(, {"type": "joint", "kind": "hinge", "a": "table", "anchor": [0, 0, 0], "axis": [0, 1, 0],
            "motor": {"speed": 2, "torque": 2}})";
  World world = world_after(scene_of(objects), 2);
  const auto on_table = [&](Index i) {
    return relative_pose(world.state.bodies[0].pose(), world.state.bodies[i].pose()).position;
  };
  const std::array start{on_table(1), on_table(2)};
  for (int i = 0; i < 20 * 60; ++i) step(world);
  EXPECT_LT(distance(on_table(1), start[0]), 5e-5);
  EXPECT_LT(distance(on_table(2), start[1]), 5e-5);
}

// The load on its light feet is so great that their contacts are solved with the joints.
TEST(StaticFriction, AHeavySledOnLightFeetDoesNotCreepDownASlope) {
  for (const double mass : {500.0, 2000.0}) {
    std::string objects =
        ground + box({1, 0.2, 1}, {0, 0.4, 0}, fmt::format(R"("name": "sled", "mass": {})", mass));
    for (int i = 0; i < 4; ++i) {
      objects += box(Vec3(0.1), {i % 2 - 0.5, 0.05, i < 2 ? -0.5 : 0.5},
                     fmt::format(R"("name": "foot{}")", i));
      objects +=
          fmt::format(R"(, {{"type": "joint", "kind": "fixed", "a": "foot{}", "b": "sled"}})", i);
    }
    World world = world_after(scene_of(objects, slope(20, 30)), 3);
    const Vec3 start = world.state.bodies[0].position;
    for (int i = 0; i < 5 * 60; ++i) step(world);
    EXPECT_LT(distance(world.state.bodies[0].position, start), 1e-6) << mass;
  }
}

TEST(Toppling, APoleJustPastItsBalanceDoesNotFallAsleep) {
  const double angle = std::atan(0.1) + glm::radians(0.002);
  for (const double size : {0.01, 1.0, 20.0}) {
    const Vec3 centre(0, size * (0.05 * std::sin(angle) + 0.5 * std::cos(angle)), 0);
    const std::string pole =
        box(size * Vec3(0.1, 1, 0.1), centre,
            fmt::format(R"("friction": 1, "rotation": [0, 0, {}])", glm::degrees(angle)));
    const World end = world_after(scene_of(ground + pole), 2 + 6 * std::sqrt(size));
    EXPECT_NEAR(end.state.bodies[0].position.y / size, 0.05, 0.001) << size;
    EXPECT_TRUE(end.state.bodies[0].asleep) << size;
  }
}

TEST(Car, OverturnedItLiesOnItsRoof) {
  const World end = world_after(
      scene_of(
          ground +
          R"(, {"type": "car", "position": [0, 2.2, 0], "rotation": [180, 0, 0], "torque": 0})"),
      4);
  const BodyState& chassis = end.state.bodies[0];
  EXPECT_LT((chassis.orientation * Vec3(0, 1, 0)).y, -0.9);  // its nose is down
  double axles = 0;
  for (Index i = 1; i <= 4; ++i) axles += end.state.bodies[i].position.y / 4;
  EXPECT_GT(axles, 0.85);
}

class RandomScale : public testing::TestWithParam<int> {
 protected:
  double between(double low, double high) {
    return std::lerp(low, high, static_cast<double>(random_() % 10000) / 10000);
  }

  // Of `size` across and `height`, with a density of 300 to 8,000 kg/m³.
  std::string flat_solid(double size, double height, const Vec3& at, const Vec3& degrees) {
    const std::string keys =
        fmt::format(R"("mass": {}, "rotation": [{}, {}, {}])",
                    between(300, 8000) * size * size * height, degrees.x, degrees.y, degrees.z);
    return between(0, 1) < 0.5 ? box({size, height, size}, at, keys)
                               : cylinder(size / 2, height, at, keys);
  }

  // From 3 mm to 30 m.
  [[nodiscard]] static double size() { return 0.003 * std::pow(10, GetParam() % 9 / 2.0); }

 private:
  std::mt19937 random_{static_cast<unsigned>(GetParam())};
};

TEST_P(RandomScale, AStackKeepsItsHeightAndComesToRest) {
  std::string objects = ground;
  double top = 0;
  for (int i = 0; i < 8; ++i) {
    const double height = size() * between(0.1, 0.6);
    const Vec3 at{size() * between(-0.05, 0.05), top + height / 2, size() * between(-0.05, 0.05)};
    const double width = size() * between(0.8, 1.2);
    objects += flat_solid(width, height, at, {0, between(0, 90), 0});
    top += height;
  }
  const World end = world_after(scene_of(objects), 2 + std::sqrt(size()));
  EXPECT_LT(shift_of_last(end), 0.002 * top);
  EXPECT_TRUE(end.state.bodies.back().asleep);
}

// Over the thickness of the thinner body.
double deepest_overlap(const World& world) {
  const std::vector<Body>& bodies = world.topology->bodies;
  double deepest = 0;
  for (std::size_t a = 0; a < bodies.size(); ++a) {
    const Shape& shape = bodies[a].shape;
    const Pose pose = world.state.bodies[a].pose();
    deepest = std::max(
        deepest, -min_separation(collide(shape, pose, Plane(), 0)) / (2 * inner_radius(shape)));
    for (std::size_t b = 0; b < a; ++b) {
      const Manifold manifold =
          collide(shape, pose, bodies[b].shape, world.state.bodies[b].pose(), 0);
      const double thickness = 2 * std::min(inner_radius(shape), inner_radius(bodies[b].shape));
      deepest = std::max(deepest, -min_separation(manifold) / thickness);
    }
  }
  return deepest;
}

TEST_P(RandomScale, AHeapGainsNoEnergyAndNothingSinksIn) {
  std::string objects = ground;
  for (int i = 0; i < 10; ++i) {
    const Vec3 at = size() * Vec3{between(-0.3, 0.3), 1 + 1.7 * i, between(-0.3, 0.3)};
    const Vec3 degrees{between(-40, 40), between(0, 90), between(-40, 40)};
    objects += i % 4 == 3
                   ? ball(size() / 3, at, fmt::format(R"("mass": {})", 500 * std::pow(size(), 3)))
                   : flat_solid(size(), size() * between(0.1, 0.8), at, degrees);
  }
  const Scene scene = scene_of(objects, sleepless);
  const double start = body_energy(world_after(scene, 0));
  double least = start;
  double gain = 0;
  double overlap = 0;
  const World end = world_after(scene, 0.3 + 6 * std::sqrt(size()), [&](const World& world) {
    least = std::min(least, body_energy(world));
    gain = std::max(gain, body_energy(world) - least);
    overlap = std::max(overlap, deepest_overlap(world));
  });
  EXPECT_LT(gain, 0.02 * start);  // a thin body squeezed in a crash gives a little back
  EXPECT_LT(overlap, 0.2);
  EXPECT_LT(deepest_overlap(end), 0.05);  // discs may still be rolling
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomScale, testing::Range(0, 18));

}  // namespace
}  // namespace taut::test
