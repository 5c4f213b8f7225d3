#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <complex>
#include <glm/trigonometric.hpp>

#include "support/measurements.hpp"
#include "support/properties.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

constexpr std::array solvers = {"xpbd", "verlet", "verlet-fast", "symplectic", "euler", "rk4"};
constexpr double h = 1.0 / 60;

std::string one_substep(std::string_view solver) {
  return fmt::format(R"("solver": "{}", "substeps": 1, "gravity": [0, 0, 0])", solver);
}

// The extension of a 1 m link that starts at 1.1 m, with 1 kg on its free end.
double extension_after(double seconds, std::string_view solver, std::string_view stiffness) {
  const std::string spring = fmt::format(R"({{"type": "rope", "from": [0, 0, 0], "to": [1.1, 0, 0],
      "length": 1, "particles": 2, "mass": 2, "pins": [0], "stiffness": {}}})",
                                         stiffness);
  return world_after(scene_of(spring, one_substep(solver)), seconds).state.position[1].x - 1;
}

std::string box(std::string_view keys) {
  return fmt::format(R"({{"type": "plane"}}, {{"type": "box", "mass": 8, {}}})", keys);
}

TEST(Solvers, EachIntegratorMatchesItsDefinition) {
  EXPECT_NEAR(extension_after(1, "euler", "100"),
              0.1 * std::pow(std::complex(1.0, 10 * h), 60).real(), 1e-12);
  EXPECT_NEAR(extension_after(1, "rk4", "100"), 0.1 * std::cos(10), 1e-5);
  double x = 0.1;
  double v = 0;
  for (int i = 0; i < 60; ++i) {
    v -= h * 100 * x;
    x += h * v;
  }
  EXPECT_NEAR(extension_after(1, "symplectic", "100"), x, 1e-12);
}

TEST(Solvers, VerletSticksFollowTheirFormulas) {
  const double s = 1000 * h * h;
  EXPECT_NEAR(extension_after(h, "verlet", "1000"), 0.1 * (1 - s / (1 + s)), 1e-12);
  EXPECT_NEAR(extension_after(h, "verlet", R"("rigid")"), 0, 1e-12);
  EXPECT_NEAR(extension_after(h, "verlet-fast", R"("rigid")"), 1.1 * 2 / (1.21 + 1) - 1, 1e-12);
}

TEST(Solvers, SpringChainSettlesAtItsHookeanLength) {
  for (const char* solver : solvers) {
    // The fast stick is exact only near its rest length, and these are stretched tenfold.
    if (std::string_view(solver) == "verlet-fast") continue;
    const World world = world_after(
        scene_of(R"({"type": "rope", "from": [0, 0, 0], "to": [9, 9, 0], "particles": 10,
                     "length": 9, "mass": 10, "stiffness": 10, "pins": [0]})",
                 fmt::format(R"("solver": "{}", "gravity": [0, -9.8, 0], "damping": 1)", solver)),
        60);
    EXPECT_NEAR(-world.state.position.back().y, 53.1, 0.01) << solver;
    EXPECT_NEAR(world.state.tension.front(), 88.2, 0.02) << solver;
  }
}

TEST(Solvers, BoxNeedsItsBraces) {
  for (const char* solver : solvers) {
    const auto height = [&](int sticks) {
      const Scene scene = scene_of(
          box(fmt::format(R"("center": [0, 2, 0], "rotation": [10, 0, 15], "sticks": {})", sticks)),
          fmt::format(R"("solver": "{}")", solver));
      return particle_aabb(world_after(scene, 8)).high.y;
    };
    EXPECT_NEAR(height(28), 1.005, 0.005) << solver;
    EXPECT_NEAR(height(24), 1.005, 0.005) << solver;
    EXPECT_LT(height(12), 0.5) << solver;
  }
}

TEST(Solvers, BoxThrownAtTheFloorIsNotLeftInverted) {
  for (const char* world : {R"("solver": "xpbd")", R"("solver": "verlet")", R"("substeps": 2)"}) {
    for (const char* keys : {R"("sticks": 28)", R"("sticks": 24, "rotation": [20, 10, 35])",
                             R"("stiffness": 5000, "rotation": [5, 0, 3])"}) {
      for (const int speed : {50, 300}) {
        const std::string thrown = box(
            fmt::format(R"("size": [0.2, 0.2, 0.2], "velocity": [0, -{}, 0], {})", speed, keys));
        const World end =
            world_after(scene_of(thrown, fmt::format(R"("damping": 2, {})", world)), 8);
        const std::vector<Vec3>& x = end.state.position;
        EXPECT_NEAR(dot(x[1] - x[0], cross(x[2] - x[0], x[4] - x[0])) / 0.008, 1, 0.1)
            << world << keys << speed;
      }
    }
  }
}

TEST(Solvers, SmallSoftBoxCrushedWithinASubstepComesBack) {
  check_property(40, [] {
    const std::string thrown = box(fmt::format(
        R"("size": [0.05, 0.05, 0.05], "stiffness": 1e4, "velocity": [0, -{}, 0], "rotation": [{}, {}, 0])",
        random_between(20, 300), random_between(0, 90), random_between(0, 90)));
    const int substeps = random_between(0, 1) < 0.5 ? 2 : 20;
    RC_LOG() << thrown << " with " << substeps << " substeps";
    const World end =
        world_after(scene_of(thrown, fmt::format(R"("damping": 2, "substeps": {})", substeps)), 8);
    const std::vector<Vec3>& x = end.state.position;
    RC_ASSERT(dot(x[1] - x[0], cross(x[2] - x[0], x[4] - x[0])) > 0.8 * 0.05 * 0.05 * 0.05);
  });
}

TEST(Boundaries, BounceReachesRestitutionSquaredOfTheHeight) {
  const std::string ball = R"({"type": "plane"}, {"type": "particles", "positions": [[0, 2.005, 0]],
                               "restitution": 0.8})";
  const auto second_peak = [](const Scene& scene) {
    double peak = 0;
    world_after(scene, 1.5, [&](const World& world) {
      if (world.state.clock.time() > 0.7) peak = std::max(peak, particle_aabb(world).low.y - 0.005);
    });
    return peak;
  };
  for (const char* solver : solvers) {
    EXPECT_NEAR(second_peak(scene_of(ball, fmt::format(R"("solver": "{}")", solver))), 1.28, 0.015)
        << solver;
  }
  EXPECT_NEAR(second_peak(scene_of(box(R"("center": [0, 2.505, 0], "restitution": 0.8)"))), 1.28,
              0.015);
  EXPECT_NEAR(second_peak(scene_of(box(R"("center": [0, 2, 0], "velocity": [0, -50, 0])"))), 0,
              1e-4);
}

TEST(Boundaries, FrictionHoldsThenSlidesAsCoulombSays) {
  const auto slide = [](double degrees) {
    const double angle = glm::radians(degrees);
    return mean_position(
               world_after(scene_of(box(R"("center": [0, 0.105, 0], "size": [1, 0.2, 1])"),
                                    fmt::format(R"("gravity": [{}, {}, 0])", g * std::sin(angle),
                                                -g * std::cos(angle))),
                           4))
        .x;
  };
  EXPECT_LT(slide(20), 1e-4);
  EXPECT_NEAR(slide(35), 1.609 * 4 * 4 / 2, 0.03);
}

TEST(Boundaries, AnElasticParticleCrossesABoxInItsTrueTime) {
  const World world = world_after(scene_of(R"({"type": "particles", "positions": [[0.5, 0.5, 0]],
      "velocity": [13, 0, 0], "thickness": 0})",
                                           R"("gravity": [0, 0, 0],
      "bounds": [[0, 0, -1], [1, 1, 1]], "bounds_restitution": 1)"),
                                  4);
  EXPECT_NEAR(world.state.position[0].x, 0.5, 1e-6);  // after 26 round trips
}

TEST(Boundaries, BoundsKeepFastThingsInside) {
  for (const char* solver : {"xpbd", "verlet", "symplectic"}) {
    const Scene scene = scene_of(
        R"({"type": "cloth", "origin": [0, 0, 0], "velocity": [90, 40, -70]},
           {"type": "particles", "positions": [[0, 0, 0]], "velocity": [500, -300, 200], "restitution": 1})",
        fmt::format(R"("solver": "{}", "bounds": [[-2, -2, -2], [2, 2, 2]])", solver));
    world_after(scene, 1, [&](const World& world) {
      const Aabb box = particle_aabb(world);
      ASSERT_TRUE(all(greaterThan(box.low, Vec3(-2))) && all(lessThan(box.high, Vec3(2))))
          << solver;
    });
  }
}

TEST(Boundaries, InitialPenetrationAddsNoVelocity) {
  double highest = 0;
  const World end = world_after(
      scene_of(box(R"("center": [0, 0, 0])")), 2,
      [&](const World& world) { highest = std::max(highest, particle_aabb(world).low.y); });
  EXPECT_LT(highest, 0.2);
  EXPECT_NEAR(particle_aabb(end).low.y, 0.005, 1e-6);
}

}  // namespace
}  // namespace taut::test
