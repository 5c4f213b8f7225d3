#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "physics/forces/body_air.hpp"
#include "physics/forces/gas.hpp"
#include "physics/forces/particle_air.hpp"
#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

constexpr double density = 1.204;
constexpr std::array solvers = {"xpbd", "verlet", "verlet-fast", "symplectic", "euler", "rk4"};

Vec3 momentum(const World& world) {
  Vec3 sum{0};
  for (std::size_t i = 0; i < world.state.velocity.size(); ++i) {
    sum += world.topology->particles[i].mass * world.state.velocity[i];
  }
  return sum;
}

// On something so heavy that it hardly moves in the one step that this takes.
Vec3 force_on(std::string_view object, std::string_view wind, std::string_view solver = "xpbd") {
  const Scene scene =
      scene_of(fmt::format(R"({{{}, "mass": 1e5, "drag": 0.8}})", object),
               fmt::format(R"("gravity": [0, 0, 0], "wind": {}, "solver": "{}")", wind, solver));
  return momentum(world_after(scene, 1.0 / 60)) * 60.0;
}

constexpr double q = density * 0.8 / 2;

TEST(Drag, SheetIsPushedAlongItsNormalUnderEverySolver) {
  for (const char* solver : solvers) {
    const Vec3 force = force_on(R"("type": "cloth", "u": [2, 0, 0])", "[4, 3, 0]", solver);
    EXPECT_LT(distance(force, Vec3(0, q * 2 * 5 * 3, 0)), 2e-3) << solver;
  }
}

TEST(Drag, RopeFeelsOnlyTheFlowAcrossIt) {
  const Vec3 force = force_on(
      R"("type": "rope", "from": [0, 0, 0], "to": [2, 0, 0], "thickness": 0.05)", "[4, 0, 3]");
  EXPECT_LT(distance(force, Vec3(0, 0, q * 2 * 0.05 * 3 * 3)), 1e-4);
}

TEST(Drag, SolidsHaveTheDragOfTheirProjectedArea) {
  const double disc = std::numbers::pi * 0.5 * 0.5;
  EXPECT_NEAR(force_on(R"("type": "balloon", "pressure": 0)", "[3, 0, 4]").z, q * disc * 5 * 4,
              0.01 * q * disc * 20);
  EXPECT_NEAR(force_on(R"("type": "box", "size": [1, 2, 3])", "[0, 5, 0]").y, q * 3 * 25, 0.01);
  EXPECT_NEAR(
      force_on(R"("type": "particles", "positions": [[0, 0, 0]], "thickness": 1)", "[5, 0, 0]").x,
      q * disc * 25, 1e-3);
}

TEST(Drag, EmbeddedSurfacePassesItsForceToItsParents) {
  const Vec3 force = force_on(
      R"("type": "particles", "triangles": [[4, 5, 6]],
         "positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 2, 0], [2, 2, 0], [0, 2, 1]],
         "links": [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]],
         "carried": [{"particles": [4, 5, 6], "by": [0, 1, 2, 3]}])",
      "[4, 3, 0]");
  EXPECT_LT(distance(force, Vec3(0, q * 5 * 3, 0)), 2e-3);
}

TEST(Drag, FlatSheetFallsAtItsTerminalSpeed) {
  const World world = world_after(
      scene_of(
          R"({"type": "particles", "positions": [[0, 0, 0], [2, 0, 0], [0, 0, 1]], "mass": 0.08,
                   "triangles": [[0, 1, 2]], "drag": 1.2})"),
      1.5);
  const double terminal = std::sqrt(2 * 0.08 * g / (density * 1.2));
  EXPECT_NEAR(-momentum(world).y / 0.08, terminal, 1e-3 * terminal);
}

// Plain implicit Euler would make it 15% too weak.
TEST(Drag, LightThingThatIsHeldStillPullsWithItsTrueForce) {
  const World world = world_after(
      scene_of(
          R"({"type": "particles", "positions": [[0, 0, 0], [1, -0.03, -0.03], [1, 0.06, -0.03],
                   [1, -0.03, 0.06]],
                   "triangles": [[1, 2, 3]], "mass": 0.0004, "drag": 1, "pins": [0], "thickness": 0,
                   "links": [[0, 1], [0, 2], [0, 3], [1, 2], [2, 3], [3, 1]]})",
          R"("gravity": [0, 0, 0], "wind": [25, 0, 0], "iterations": 20)"),
      1.0 / 30);
  const std::vector<double>& tension = world.state.tension;
  const double force = density / 2 * (0.09 * 0.09 / 2) * 25 * 25;
  EXPECT_NEAR(tension[0] + tension[1] + tension[2], force, 0.01 * force);
}

// Seen from the air, drag can only take energy away.
TEST(Drag, LightestClothInTheStrongestWindGainsNoEnergyAgainstIt) {
  const Vec3 wind(30, 0, 100);
  for (const char* solver : solvers) {
    const Scene scene = scene_of(
        R"({"type": "cloth", "columns": 12, "rows": 12, "v": [0, -1, 0.3], "mass": 1e-6, "drag": 2,
            "self_collision": false})",
        fmt::format(R"("wind": [30, 0, 100], "solver": "{}")", solver));
    const World end = world_after(scene, 0.5, [&](const World& world) {
      double mean_square = 0;
      for (const Vec3& v : world.state.velocity) mean_square += length_squared(v - wind) / 144;
      ASSERT_LT(mean_square, length_squared(wind)) << solver;
    });
    EXPECT_GT(momentum(end).z / 1e-6, 50) << solver;
  }
}

TEST(Drag, ShownForceIsTheOneThatActs) {
  const World world = world_after(
      scene_of(R"({"type": "cloth", "u": [2, 0, 0], "mass": 1e5, "drag": 0.8, "pins": [0]},
                  {"type": "body", "position": [0, 9, 0], "mass": 1e5, "drag": 0.8})",
               R"("gravity": [0, 0, 0], "wind": [4, 3, 0])"),
      0);
  Vec3 sum{0};
  for (const Vec3& force : air_forces_on_particles(world, world.topology->objects[0])) sum += force;
  EXPECT_LT(distance(sum, Vec3(0, q * 2 * 5 * 3, 0)), 1e-4);
  EXPECT_LT(distance(drag_on_body(world, 0, 0), q * 5 * Vec3(4, 3, 0)), 1e-9);
}

TEST(Buoyancy, BalloonLiftsTheAirThatItDisplacesLessItsGas) {
  const std::array<std::pair<const char*, double>, 5> densities = {{{"air", density},
                                                                    {"helium", 0.1664},
                                                                    {"hydrogen", 0.0838},
                                                                    {"hot-air", 0.946},
                                                                    {"carbon-dioxide", 1.829}}};
  for (const auto& [gas, inside] : densities) {
    const World world = world_after(
        scene_of(fmt::format(
            R"({{"type": "balloon", "subdivisions": 2, "pressure": 0, "mass": 5, "gas": "{}"}})",
            gas)),
        0.2);
    const double lift = (density - inside) * world.topology->chambers[0].initial_volume;
    EXPECT_NEAR(momentum(world).y / 0.2 / g + 5, lift, 1e-3) << gas;
  }
}

TEST(Buoyancy, HeliumBalloonRisesAtTheSpeedWhereDragTakesUpItsLift) {
  const World world =
      world_after(scene_of(R"({"type": "balloon", "radius": 0.15, "mass": 0.005, "pressure": 10,
                   "gas": "helium", "drag": 0.47})"),
                  1.5);
  const double volume =
      enclosed_volume(*world.topology, world.topology->objects[0], world.state.position);
  const double disc = std::numbers::pi * std::pow(0.75 * volume / std::numbers::pi, 2.0 / 3);
  const double terminal = std::sqrt(2 * (1.0376 * volume - 0.005) * g / (density * 0.47 * disc));
  EXPECT_NEAR(momentum(world).y / 0.005, terminal, 0.02 * terminal);
}

}  // namespace
}  // namespace taut::test
