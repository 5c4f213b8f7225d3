// Stick boxes on bodies and on each other.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "contact/contact_support.hpp"

namespace taut::test {
namespace {

std::string stick_box(int number, double height, std::string_view more = "") {
  return fmt::format(
      R"({{"type": "box", "name": "box{}", "center": [0, {}, 0], "size": [0.5, 0.5, 0.5], "mass": 2 {}}})",
      number, height, more);
}

// Of the first object, which falls onto the rest, as a fraction of its speed of impact.
double rebound_of(const std::string& objects) {
  double down = 0;
  double up = 0;
  world_after(scene_of(objects), 1.2, [&](const World& world) {
    const double speed = centroid_of(world.state.velocity, world.topology->objects[0].particles).y;
    down = std::max(down, -speed);
    up = std::max(up, speed);
  });
  return up / down;
}

constexpr std::string_view slab =
    R"({"type": "body", "shape": "box", "size": [4, 1, 4], "position": [0, -0.5, 0], "fixed": true})";

TEST(StickBoxContact, ItLandsDeadOnABodyAndOnAStack) {
  for (const std::string& under :
       {std::string(slab),
        fmt::format("{}, {}, {}", level_floor, stick_box(1, 0.255), stick_box(2, 0.765))}) {
    for (const double height : {2.0, 2.5, 3.0})
      EXPECT_LT(rebound_of(stick_box(0, height) + "," + under), 0.025) << under << height;
  }
}

// The crate's own contacts are solved afterwards, and their warm start repeats a little of the
// blow.
TEST(StickBoxContact, ItHardlyReboundsFromACrateOnTheFloor) {
  const std::string crate =
      R"({"type": "body", "shape": "box", "size": [1, 0.4, 1], "position": [0, 0.2, 0], "mass": 20})";

  for (const double height : {2.0, 2.5, 3.0})
    EXPECT_LT(rebound_of(fmt::format("{}, {}, {}", stick_box(0, height), level_floor, crate)), 0.06)
        << height;
}

TEST(StickBoxContact, AHeavyLoadThatLandsSquarelyOnItStaysThere) {
  for (const double kg : {20, 500}) {
    const World end = world_after(
        scene_of(fmt::format(R"({}, {}, {{"type": "body", "shape": "box", "size": [0.4, 0.4, 0.4],
        "position": [0, 1.5, 0], "mass": {}}})",
                             level_floor, stick_box(0, 0.255), kg)),
        1);
    EXPECT_LT(distance(end.state.bodies[0].position, Vec3(0, 0.71, 0)), 0.01) << kg;
  }
}

TEST(StickBoxContact, ItBouncesOffABodyByItsRestitution) {
  EXPECT_NEAR(rebound_of(fmt::format("{}, {}", stick_box(0, 1.5, R"(, "restitution": 0.6)"), slab)),
              0.6, 0.04);
}

TEST(StickBoxContact, AStackThatIsBuiltFlushStaysPut) {
  std::string objects(level_floor);
  for (int i = 0; i < 8; ++i) objects += "," + stick_box(i, 0.25 + 0.5 * i);
  double peak = 0;
  const World end = world_after(scene_of(objects), 2, [&](const World& world) {
    peak = std::max(peak, centre_of(world, 8).y);
  });
  const Vec3 top = centre_of(end, 8);
  EXPECT_NEAR(top.y, 3.75 + 7.5 * 0.01, 0.005) << "they rest their thickness apart";
  EXPECT_LT(peak - top.y, 0.002);
  EXPECT_LT(std::hypot(top.x, top.z), 0.001);
}

// Error control solves these directly at first, and their settling counts as an impact.
TEST(StickBoxContact, ATallFlushStackIsNotThrown) {
  for (const int count : {10, 12}) {
    std::string objects(level_floor);
    for (int i = 0; i < count; ++i) {
      objects += fmt::format(
          R"(, {{"type": "box", "center": [0, {}, 0], "size": [0.3, 0.3, 0.3]}})", 0.15 + 0.3 * i);
    }
    const double resting_height = 0.31 * (count - 0.5);
    world_after(scene_of(objects), 1, [&](const World& world) {
      const Vec3 top = centre_of(world, count);
      ASSERT_LT(top.y, resting_height + 0.005) << count;
      ASSERT_LT(std::hypot(top.x, top.z), 0.005) << count;
    });
  }
}

}  // namespace
}  // namespace taut::test
