// The card against theory, and against the processor.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "on_card.hpp"
#include "physics/queries.hpp"
#include "support/measurements.hpp"

namespace taut::test {
namespace {

constexpr const char* damped = R"("damping": 8)";

TEST_F(Gpu, AClothFallsFreelyFarFromTheOrigin) {
  const World world =
      on_card(card_scene(R"({"type": "cloth", "origin": [1e4, 1e4, 1e4], "u": [1, 0, 0],
    "v": [0, 0, 1], "columns": 5, "rows": 5})"),
              1);
  EXPECT_NEAR(1e4 - mean_position(world).y, g / 2, 0.005);
  EXPECT_LT(measure(world, "cloth.worst_stretch"), 1e-5);
}

TEST_F(Gpu, ThePinsOfABannerCarryItsWeightAndNoLinkStretches) {
  // It is wider than a strip.
  const World world = on_card(
      card_scene(R"({"type": "cloth", "origin": [0, 0, 0], "u": [2, 0, 0], "v": [0, -0.3, 0.02],
    "columns": 40, "rows": 6, "mass": 1, "pins": [0, 13, 26, 39], "self_collision": false})",
                 damped),
      1.5);
  const Topology& topology = *world.topology;
  double lift = 0;
  for (Index i = 0; i < topology.links.size(); ++i) {
    const Link& link = topology.links[i];
    const double rise = world.state.position[link.a].y - world.state.position[link.b].y;
    const double sign =
        (topology.particles[link.a].pinned ? 1 : 0) - (topology.particles[link.b].pinned ? 1 : 0);
    lift += sign * world.state.tension[i] * rise / link_length(world.state, link);
  }
  EXPECT_NEAR(lift / (g * (1 - 4.0 / 240)), 1, 0.005);
  EXPECT_LT(measure(world, "cloth.worst_stretch"), 0.005);
}

TEST_F(Gpu, AnElasticSheetSagsAsItsSpringsSay) {
  const World world = on_card(
      card_scene(R"({"type": "cloth", "origin": [0, 0, 0], "u": [0.2, 0, 0], "v": [0, -1, 0],
    "columns": 2, "rows": 12, "mass": 1, "stiffness": 500, "shear": 0, "link_damping": 3, "pins": [0, 1]})",
                 damped),
      2);
  EXPECT_NEAR((-world.state.position.back().y - 1) / (g / 24 / 500 * 12 * 11 / 2), 1, 0.01);
}

TEST_F(Gpu, AStiffSheetDroopsAsOnTheProcessor) {
  const Scene scene = card_scene(
      R"({"type": "cloth", "origin": [0, 0, 0], "u": [0, 0, 0.1], "v": [0.3, 0, 0], "columns": 3,
    "rows": 8, "mass": 0.01, "bending": 0.02, "pins": [0, 1, 2, 3, 4, 5], "self_collision": false})",
      damped);
  const double droop = on_processor(scene, 1.5).state.position.back().y;
  EXPECT_THAT(droop, testing::AllOf(testing::Lt(-0.02), testing::Gt(-0.2)));
  EXPECT_NEAR(on_card(scene, 1.5).state.position.back().y / droop, 1, 0.01);
}

TEST_F(Gpu, TheWindPushesASheetAsOnTheProcessor) {
  const Scene scene = card_scene(
      R"({"type": "cloth", "origin": [0, 0, 0], "u": [0, 0, 1], "v": [0, -1, 0], "columns": 6,
    "rows": 6, "mass": 0.3, "drag": 1.2})",
      weightless + R"(, "air_density": 1.2, "wind": [2, 0, 0], "gusts": 0.3)");
  const double momentum = measure(on_processor(scene, 0.3), "cloth.momentum_x");
  EXPECT_GT(momentum, 0.2);
  EXPECT_NEAR(measure(on_card(scene, 0.3), "cloth.momentum_x") / momentum, 1, 0.02);
}

TEST_F(Gpu, ABalloonsSkinHoldsThePressureOfBoylesLaw) {
  const World world = on_card(
      card_scene(R"({"type": "balloon", "center": [0, 0, 0], "radius": 0.5, "subdivisions": 1,
    "mass": 10, "stiffness": 300, "pressure": 2000})",
                 weightless + R"(, "damping": 8, "air_pressure": 0)"),
      2);
  // At rest, Σ tension × length over a closed skin is 3 × pressure × volume.
  double sum = 0;
  for (const Link& link : world.topology->links)
    sum += 300 * (link_length(world.state, link) - link.rest_length()) *
           link_length(world.state, link);
  const GasReading gas = read_gas(world, world.topology->chambers[0]);
  EXPECT_NEAR(sum / (3 * gas.volume * gas.pressure), 1, 0.01);
  EXPECT_LT(length(mean_position(world)), 1e-4);
}

TEST_F(Gpu, HeliumLiftsByArchimedesLaw) {
  const Scene scene = card_scene(
      R"({"type": "balloon", "radius": 0.5, "subdivisions": 1, "mass": 0.3, "stiffness": 100,
    "pressure": 20, "gas": "helium", "drag": 0})",
      R"("air_density": 1.2, "substeps": 20)");
  const World world = on_card(scene, 0.3);
  const Chamber& chamber = world.topology->chambers[0];
  const double lift = 1.2 * (1 - chamber.relative_density) * read_gas(world, chamber).volume * g;
  EXPECT_NEAR(measure(world, "balloon.momentum_y") / (0.3 * (lift - 0.3 * g)), 1, 0.02);
}

TEST_F(Gpu, AHangingBarStretchesByItsModulusEvenIfThatIsMicrometres) {
  for (const double young : {1e6, 1e9}) {
    const World world = on_card(
        card_scene(fmt::format(R"({{"type": "solid", "center": [0, -0.5, 0], "size": [0.2, 1, 0.2],
      "spacing": 0.2, "density": 1000, "young": {}, "poisson": 0, "pin_box": [[-1, -1e-3, -1], [1, 1, 1]]}})",
                               young),
                   R"("damping": 20)"),
        1);
    EXPECT_NEAR((-particle_aabb(world).low.y - 1) / (1000 * g / 2 / young), 1, 0.01) << young;
  }
}

TEST_F(Gpu, ClayKeepsTheDentThatItGetsOnTheProcessor) {
  const Scene scene = card_scene(
      R"({"type": "plane"}, {"type": "solid", "center": [0, 0.12, 0], "size": [0.2, 0.2, 0.2],
    "spacing": 0.1, "material": "clay", "velocity": [0, -3, 0]})");
  const auto shortening = [](const World& world) {
    return 0.2 - (particle_aabb(world).high.y - particle_aabb(world).low.y);
  };
  const double dent = shortening(on_processor(scene, 0.4));
  EXPECT_GT(dent, 0.01);
  EXPECT_NEAR(shortening(on_card(scene, 0.4)) / dent, 1, 0.05);
}

TEST_F(Gpu, StillWaterKeepsItsDepth) {
  const World world =
      on_card(card_scene(R"({"type": "water", "center": [0.1, 0.2, 0.1], "size": [0.2, 0.4, 0.2],
    "spacing": 0.04})",
                         R"("bounds": [[0, 0, 0], [0.2, 2, 0.2]], "bounds_friction": 0)"),
              4);
  EXPECT_NEAR(mean_position(world).y, 0.2, 0.004);
  EXPECT_LT(max_particle_speed(world), 0.03);
}

TEST_F(Gpu, WaterLiftsALightBoxOffTheFloorAndFloatsIt) {
  const World world = on_card(
      card_scene(
          R"({"type": "body", "size": [0.16, 0.16, 0.16], "position": [0.2, 0.08, 0.2], "mass": 1},
    {"type": "water", "center": [0.2, 0.12, 0.2], "size": [0.4, 0.24, 0.4], "spacing": 0.04})",
          R"("bounds": [[0, 0, 0], [0.4, 2, 0.4]], "damping": 3)"),
      2);
  // The level is 0.24 m and 1 litre over 0.16 m², and its draught is 1 litre over 0.0256 m².
  EXPECT_NEAR(world.state.bodies[0].position.y, 0.24625 - 0.039 + 0.08, 0.03);
}

TEST_F(Gpu, ATapPoursAsOnTheProcessor) {
  const Scene scene = card_scene(R"({"type": "tap", "position": [0, 0.3, 0], "spacing": 0.04})",
                                 R"("bounds": [[-0.2, 0, -0.2], [0.2, 1, 0.2]])");
  const World card = on_card(scene, 0.5);
  const World processor = on_processor(scene, 0.5);
  EXPECT_GT(card.present_particles(0).size(), 20U);
  EXPECT_EQ(card.present_particles(0).size(), processor.present_particles(0).size());
  EXPECT_NEAR(measure(card, "tap.height"), measure(processor, "tap.height"), 0.01);
}

}  // namespace
}  // namespace taut::test
