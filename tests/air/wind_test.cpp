#include "physics/forces/air.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "physics/queries.hpp"
#include "platform/parallel.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_paths.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

const WorldSettings gusty{.wind = {6, 0, 8}, .gusts = 0.25};
const Vec3 downwind(0.6, 0, 0.8);

TEST(Wind, GustsKeepTheMeanAndHaveTheStatedDeviation) {
  constexpr int samples = 40'000;
  Vec3 mean{0};
  double variance = 0;
  for (int i = 0; i < samples; ++i) {
    const Vec3 gust = Wind(gusty, 0.1 * i).at({3, 2, -1}) - gusty.wind;
    mean += gust / double{samples};
    variance += dot(gust, downwind) * dot(gust, downwind) / samples;
  }
  EXPECT_LT(length(mean), 0.01);
  EXPECT_NEAR(std::sqrt(variance), 2.5, 0.01);
}

TEST(Wind, GustsAreSmoothAndTravelWithTheWind) {
  for (int i = 0; i < 5000; ++i) {
    const double time = 1e-3 * i;
    const Vec3 here = Wind(gusty, time).at(Vec3(0));
    ASSERT_LT(distance(here, Wind(gusty, time + 1e-3).at(Vec3(0))), 0.06);
    ASSERT_LT(distance(here, Wind(gusty, time + 2).at(2.0 * gusty.wind)), 1e-9);
  }
}

TEST(Wind, CalmHasNoGustsAndAnUpdraughtHasFiniteOnes) {
  EXPECT_EQ(Wind({.gusts = 1}, 3).at({1, 2, 3}), Vec3(0));
  EXPECT_LT(length(Wind({.wind = {0, 5, 0}, .gusts = 0.1}, 3).at({1, 2, 3})), 10);
}

TEST(Wind, WakesABodyThatHasDragAndNoOther) {
  Sandbox sandbox(scene_of(R"({"type": "plane"},
      {"type": "body", "shape": "sphere", "position": [0, 0.5, 0], "drag": 0.47},
      {"type": "body", "shape": "sphere", "position": [0, 0.5, 5]})"));
  run_for(sandbox, 1.5);
  ASSERT_TRUE(sandbox.world().state.bodies[0].asleep);
  World world = sandbox.world();
  world.settings.wind = {5, 0, 0};
  for (int i = 0; i < 60; ++i) step(world);
  EXPECT_GT(world.state.bodies[0].position.x, 0.5);
  EXPECT_TRUE(world.state.bodies[1].asleep);
}

Scene windy_day(std::string_view drag, std::string_view world) {
  return scene_of(fmt::format(R"(
      {{"type": "cloth", "columns": 14, "rows": 14, "mass": 0.1, "pins": [0, 13], {0}}},
      {{"type": "rope", "from": [0, 0, 3], "to": [1, 0, 3], "mass": 0.05, "pins": [0], {0}}},
      {{"type": "balloon", "center": [0, 0, 6], "subdivisions": 1, "gas": "helium", {0}}},
      {{"type": "body", "size": [1, 0.1, 0.5], "position": [0, 0, 9], "spin": [1, 2, 3], {0}}})",
                              drag),
                  world);
}

TEST(Wind, WithNoAirNothingFeelsIt) {
  const World vacuum =
      world_after(windy_day(R"("drag": 1)", R"("wind": [9, 0, 0], "air_density": 0)"), 0.3);
  Scene plain = windy_day(R"("drag": 0)", "");
  change_scene(plain, {.path = "balloon.gas", .value = "air"});
  EXPECT_EQ(hash_motion(vacuum.state), hash_motion(world_after(plain, 0.3).state));
}

TEST(Wind, GustyRunContinuesBitForBitOnAnyMachine) {
  Sandbox whole(windy_day(R"("drag": 1)", R"("wind": [9, 0, 2], "gusts": 0.3)"));
  run_for(whole, 0.3);
  Sandbox resumed(read_scene(write_scene(whole.snapshot()), "saved"));
  run_for(whole, 0.3);
  const Execution plainly({.threads = 1, .simd = false});
  run_for(resumed, 0.3);
  EXPECT_EQ(hash_motion(resumed.world().state), hash_motion(whole.world().state));
}

}  // namespace
}  // namespace taut::test
