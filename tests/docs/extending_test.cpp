#include <fmt/format.h>
#include <gtest/gtest.h>

#include "physics/workspace.hpp"
#include "scene/build.hpp"
#include "support/scenes.hpp"

namespace taut {

// From docs/extending.md.
const ObjectType& ladder_type();
const ObjectType& atwood_type();
std::unique_ptr<ParticleSolver> make_leapfrog(const Topology& topology,
                                              ParticleEnvironment& environment);

namespace test {
namespace {

TEST(Extending, TheLaddersTwoRopesShareItsWeight) {
  Settings settings(ladder_type().settings);
  settings.set("pins", Value::List{0, 1});
  settings.set("mass", 1.6);
  Scene scene = scene_of("", R"("damping": 5)");
  scene.objects.push_back({&ladder_type(), "ladder", settings});

  const World world = world_after(scene, 1);
  ASSERT_EQ(world.state.position.size(), ladder_type().count_particles(settings));
  EXPECT_NEAR(world.state.position.back().y, 3 - 7 * 0.3, 1e-3);
  EXPECT_NEAR(world.state.tension[2], 0.7 * g, 0.01);
  EXPECT_NEAR(world.state.tension[3], 0.7 * g, 0.01);
}

TEST(Extending, ThePulleyGivesAtwoodsAccelerationUnderEveryMethod) {
  for (const char* method : {"xpbd", "verlet", "verlet-fast", "symplectic", "euler", "rk4"}) {
    Scene scene = scene_of("", fmt::format(R"("solver": "{}")", method));
    scene.objects.push_back({&atwood_type(), "atwood", Settings(atwood_type().settings)});
    World world = build_world(scene);
    const auto topology = std::make_shared<Topology>(*world.topology);
    topology->particles[0].mass = 1;
    topology->particles[1].mass = 3;
    world.topology = topology;
    for (int i = 0; i < 30; ++i) step(world);
    const std::vector<Vec3> before = world.state.velocity;
    for (int i = 0; i < 6; ++i) step(world);
    EXPECT_NEAR((world.state.velocity[0] - before[0]).y / 0.1, g / 2, 1e-3) << method;
    EXPECT_NEAR((world.state.velocity[1] - before[1]).y / 0.1, -g / 2, 1e-3) << method;
  }
}

TEST(Extending, AnotherSolverTakesTheWholeStep) {
  struct Coasting final : Solver {
    void step(World& world) override {
      world.state.position[0] += world.settings.timestep * world.state.velocity[0];
    }
  };
  World world = build_world(
      scene_of(R"({"type": "particles", "positions": [[0, 0, 0]], "velocity": [1, 0, 0]})"));
  world.caches.solver = std::make_unique<Coasting>();
  for (int i = 0; i < 60; ++i) step(world);
  EXPECT_LT(distance(world.state.position[0], Vec3(1, 0, 0)), 1e-12);
  EXPECT_EQ(world.state.clock.time(), 1);
}

TEST(Extending, LeapfrogFallsExactlyEvenInLongSubsteps) {
  World world = build_world(scene_of(R"({"type": "particles", "positions": [[0, 0, 0]]})",
                                     R"("solver": "symplectic", "substeps": 1)"));
  Workspace& workspace = Workspace::of(world);
  workspace.solver = make_leapfrog(*world.topology, workspace.environment);
  workspace.solver->each_set(&ConstraintSet::update_coefficients, workspace.substep_of(world));
  for (int i = 0; i < 60; ++i) step(world);
  EXPECT_NEAR(world.state.position[0].y, -g / 2, 1e-9);
  EXPECT_NEAR(world.state.velocity[0].y, -g, 1e-9);
}

}  // namespace
}  // namespace test
}  // namespace taut
