// What every contact of particles has in common: one law, and a warm start from the state.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "sticks/shapes.hpp"
#include "support/measurements.hpp"
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

constexpr std::string_view table =
    R"({"type": "body", "shape": "box", "size": [8, 1, 8], "position": [0, -0.5, 0], "fixed": true})";

TEST(ContactLaw, TheStateHoldsTheForcesThatBearTheWeight) {
  for (const std::string& objects :
       {fmt::format(R"({}, {{"type": "particles", "positions": [[0, 0.01, 0]], "mass": 12}})",
                    table),
        on_floor(embedded_cube(0.5))}) {
    const World world = world_after(scene_of(objects), 1);
    Vec3 total(0);
    for (const CachedParticleContact& contact : world.state.particle_contacts)
      total += contact.force;
    EXPECT_LT(distance(total, Vec3(0, 12 * g, 0)), 0.01 * g) << objects;
  }
}

// Two Gauss–Seidel iterations cannot carry a load down a column, so it sinks until its overlaps do.
TEST(ContactLaw, TheWarmStartHalvesTheSinkingOfAColumn) {
  std::string objects = R"({"type": "plane"})";
  for (int i = 0; i < 8; ++i) {
    objects +=
        fmt::format(R"(, {{"type": "particles", "positions": [[0, {}, 0]], "thickness": 0.1}})",
                    0.05 + 0.1 * i);
  }
  const auto sinking = [&](bool warm) {
    World world = Sandbox(scene_of(objects, R"("timestep": 0.002, "substeps": 1)"), 0).world();
    for (int i = 0; i < 1000; ++i) {
      for (CachedParticleContact& contact : world.state.particle_contacts)
        contact.force *= warm ? 1 : 0;
      step(world);
    }
    return 0.75 - world.state.position.back().y;
  };
  EXPECT_GT(sinking(true), 0);
  EXPECT_NEAR(sinking(true) / sinking(false), 0.5, 0.1);
}

// s = v²/(2·μ·g), whatever slides and whatever it slides on.
TEST(ContactLaw, EverythingSlidesAsFarOnAPlaneAsOnABody) {
  constexpr std::string_view launch = R"("velocity": [3, 0, 0], "friction": 0.5)";
  for (const std::string_view floor :
       {std::string_view(R"({"type": "plane", "friction": 0.5})"), table}) {
    for (const std::string& slider :
         {particles(fmt::format(R"("positions": [[0, 0.005, 0]], {})", launch)),
          fmt::format(R"({{"type": "box", "center": [0, 0.505, 0], {}}})", launch),
          embedded_cube(0.505, launch),
          fmt::format(R"({{"type": "body", "shape": "box", "size": [1, 1, 1],
                           "position": [0, 0.5, 0], {}}})",
                      launch)}) {
      const World world = world_after(scene_of(fmt::format("{}, {}", floor, slider)), 1);
      const State& state = world.state;
      const double x =
          state.position.empty() ? state.bodies.back().position.x : mean_position(world).x;
      EXPECT_NEAR(x, 9 / g, 0.01) << slider << " on " << floor;
    }
  }
}

// Gravity presses it on a wall that leans out of its plane. To stay in that plane it needs a normal
// force of m·|gₓ|/cos θ, and so it falls at g - μ·|gₓ|/cos θ.
TEST(ContactLaw, ARingOnASlantingWallHasTheFrictionOfItsWholeNormalForce) {
  const World world =
      world_after(scene_of(R"({"type": "plane", "normal": [0.6, 0, 0.8], "friction": 0.1},
      {"type": "ring", "center": [0.52, 0, 0], "radius": 0.5, "particles": 8, "friction": 0.1})",
                           R"("gravity": [-3, -9.81, 0], "air_density": 0)"),
                  1);
  const Vec3 momentum = momentum_of(world);
  double mass = 0;
  for (const Particle& particle : world.topology->particles) mass += particle.mass;
  EXPECT_NEAR(-momentum.y / mass, g - 0.1 * (3 + momentum.x / mass) / 0.6, 0.01);
}

// A floor and up to three walls that lean outward, with a few things thrown between them.
std::string random_pit(Random& rng) {
  const auto material = [&] {
    return fmt::format(R"("friction": {}, "restitution": {})", rng.uniform(0, 1),
                       rng.one_in(2) ? 0 : rng.uniform(0, 0.8));
  };
  const auto vector = [](const Vec3& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); };
  std::string objects = fmt::format(R"({{"type": "plane", {}}})", material());
  for (std::size_t i = rng.below(4); i > 0; --i) {
    const double turn = rng.uniform(0, 6.28);
    const Vec3 inward(std::cos(turn), 0, std::sin(turn));
    objects += fmt::format(R"(, {{"type": "plane", "point": {}, "normal": {}, {}}})",
                           vector(-1.5 * inward), vector(inward + Vec3(0, rng.uniform(0, 1), 0)),
                           material());
  }
  for (std::size_t i = 0, count = 1 + rng.below(3); i < count; ++i) {
    const double height = 1 + 2 * static_cast<double>(i);
    const Vec3 at = Vec3(0, height, 0) + rng.in_cube(0.1);
    const std::array shapes{
        fmt::format(R"("type": "particles", "positions": [{}])", vector(at)),
        fmt::format(R"("type": "rope", "particles": 8, "from": {}, "to": {})", vector(at),
                    vector(at + Vec3(0.7, 0.2, 0))),
        fmt::format(R"("type": "box", "center": {}, "rotation": {})", vector(at),
                    vector(rng.in_cube(90))),
        fmt::format(R"("type": "cloth", "columns": 5, "rows": 5, "origin": {}, "u": [0.6, 0, 0],
                       "v": [0, 0.2, 0.6])",
                    vector(at))};
    const std::string motion = fmt::format(R"("velocity": {})", vector(rng.in_cube(4)));
    const std::string keys = motion + ", " + material();
    objects +=
        ", " + (i == 0 && rng.one_in(4) ? embedded_cube(height, keys)
                                        : fmt::format("{{{}, {}}}", rng.choice(shapes), keys));
  }
  return objects;
}

TEST(ContactLaw, RandomThingsThrownIntoAPitGainNoEnergyAndStayInside) {
  for (std::uint64_t seed = 1; seed <= env_or("TAUT_RANDOM_CASES", 40); ++seed) {
    Random rng(seed);
    Sandbox sandbox(scene_of(random_pit(rng), seed % 3 == 0 ? solver("verlet") : ""), 0);
    double weight = 0;
    for (const Particle& particle : sandbox.world().topology->particles)
      weight += particle.mass * g;
    const double start = particle_energy(sandbox.world());
    double peak = start;
    double depth = 0;
    run_for(sandbox, 2, [&](const World& world) {
      peak = std::max(peak, particle_energy(world));
      for (const Plane& plane : world.topology->planes) {
        for (const Vec3& x : world.state.position)
          depth = std::max(depth, dot(plane.point - x, plane.normal));
      }
    });
    EXPECT_LT((peak - start) / weight, 0.01) << "m of height, with the seed " << seed;
    EXPECT_LT(depth, 1e-3) << "m, with the seed " << seed;
  }
}

}  // namespace
}  // namespace taut::test
