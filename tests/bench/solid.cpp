// The sag of a cantilever of 10,000 elements, beside Bullet's deformable body.

// GCC finds this in Bullet's own headers, once it has inlined them.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <BulletSoftBody/btDeformableBodySolver.h>
#include <BulletSoftBody/btDeformableMultiBodyConstraintSolver.h>
#include <BulletSoftBody/btDeformableMultiBodyDynamicsWorld.h>
#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <fmt/format.h>

#include <cstdio>
#include <ctime>

#include "bench/bullet_common.hpp"
#include "bench/scale.hpp"
#include "bench/workload.hpp"
#include "platform/parallel.hpp"
#include "scene/build.hpp"

namespace taut::bench {
namespace {

// 1 × 0.1 × 0.1 m. It is damped nearly critically, and so is at rest by the last step.
constexpr double young = 3e7;
constexpr double poisson = 0.3;
constexpr double damping = 30;
constexpr int steps = 30;
constexpr double timestep = 1.0 / 60;

// Timoshenko's, of which shear is 1%.
constexpr double beam_sag =
    98.1 / (8 * young * 1e-4 / 12) + 98.1 / (2 * 5.0 / 6 * young / (2 + 2 * poisson) * 0.01);

struct BeamRun {
  std::string settings;
  double seconds = infinity;  // of a step
  double error = infinity;
};

World beam_world(double spacing) {
  Scene scene = scene_of(fmt::format(
      R"({{"type": "solid", "center": [0.5, 0, 0], "size": [1, 0.1, 0.1], "spacing": {}, "young": {},
          "poisson": {}, "self_collision": false, "pin_box": [[-1, -1, -1], [0.001, 1, 1]]}})",
      spacing, young, poisson));
  scene.world.set("damping", damping);
  scene.world.set("sleep", false);
  return build_world(scene);
}

double time_steps(const std::function<void()>& one_step) {
  const std::clock_t start = std::clock();
  for (int i = 0; i < steps; ++i) one_step();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / steps;
}

double error_of(const World& world) {
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < world.state.position.size(); ++i) {
    const Vec3& rest = world.topology->particles[i].rest_position;
    if (rest.x < 0.999) continue;
    sum += rest.y - world.state.position[i].y;
    ++count;
  }
  return sum / count / beam_sag - 1;
}

BeamRun run_taut(int across) {
  World world = beam_world(0.1 / across);
  BeamRun run{.seconds = time_steps([&] { step(world); }), .error = error_of(world)};
  run.settings =
      fmt::format("{} hexahedra, {} substeps", 10 * across * across * across, world.substeps());
  return run;
}

// Five tetrahedra in each cell of a lattice of 60 × 6 × 6, mirrored in turn so that they fit.
void add_tetrahedra(btSoftBody& body) {
  constexpr std::array<std::array<int, 4>, 5> in_cell{
      {{0, 1, 2, 4}, {3, 2, 1, 7}, {5, 1, 4, 7}, {6, 4, 2, 7}, {1, 2, 4, 7}}};
  for (int cell = 0; cell < 60 * 6 * 6; ++cell) {
    const glm::ivec3 at(cell % 60, cell / 60 % 6, cell / 360);
    for (std::array<int, 4> nodes : in_cell) {
      for (int& node : nodes) {
        const int corner = node ^ (at.x + at.y + at.z) % 2;
        node = at.x + (corner & 1) + 61 * (at.y + (corner >> 1 & 1) + 7 * (at.z + (corner >> 2)));
      }
      const auto edge = [&](std::size_t i) {
        return body.m_nodes[nodes[i]].m_x - body.m_nodes[nodes[0]].m_x;
      };
      if (edge(1).triple(edge(2), edge(3)) < 0) std::swap(nodes[1], nodes[2]);
      body.appendTetra(nodes[0], nodes[1], nodes[2], nodes[3]);
    }
  }
  body.initializeDmInverse();
  body.m_tetraScratches.resize(body.m_tetras.size());
  body.m_tetraScratchesTn.resize(body.m_tetras.size());
}

BeamRun run_bullet(int substeps) {
  World beam = beam_world(0.1 / 6);
  btSoftBodyRigidBodyCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broad_phase;
  btDeformableBodySolver body_solver;
  btDeformableMultiBodyConstraintSolver solver;
  solver.setDeformableSolver(&body_solver);
  btDeformableMultiBodyDynamicsWorld world(&dispatcher, &broad_phase, &solver, &configuration,
                                           &body_solver);
  world.setImplicit(true);
  world.setLineSearch(false);
  world.setUseProjection(true);  // without it, the implicit solve leaves a pinned body at rest

  std::vector<btVector3> points;
  std::vector<btScalar> masses;
  for (const Particle& particle : beam.topology->particles) {
    points.push_back(to_bullet(particle.rest_position));
    masses.push_back(particle.pinned ? 0 : static_cast<btScalar>(particle.mass));
  }
  btSoftBody body(&world.getWorldInfo(), static_cast<int>(points.size()), points.data(),
                  masses.data());
  add_tetrahedra(body);
  body.m_cfg.collisions = 0;
  body.m_sleepingThreshold = 0;
  world.addSoftBody(&body);
  constexpr double mu = young / (2 + 2 * poisson);
  btDeformableLinearElasticityForce elasticity(mu, 2 * mu * poisson / (1 - 2 * poisson), 0, 0);
  // Its implicit step adds gravity twice: to the velocities, and again to the residual.
  btDeformableGravityForce gravity(to_bullet(beam.settings.gravity / 2.0));
  world.addForce(&body, &elasticity);
  world.addForce(&body, &gravity);

  const auto h = static_cast<btScalar>(timestep / substeps);
  const auto decay = static_cast<btScalar>(std::exp(-damping * h));
  bool blew_up = false;
  const double seconds = time_steps([&] {
    for (int i = 0; i < substeps && !blew_up; ++i) {
      for (int k = 0; k < body.m_nodes.size(); ++k) body.m_nodes[k].m_v *= decay;
      world.stepSimulation(h, 0);
      blew_up = !(body.m_nodes[body.m_nodes.size() - 1].m_v.length() < 5);
    }
  });
  for (int k = 0; k < body.m_nodes.size(); ++k)
    beam.state.position[k] = from_bullet(body.m_nodes[k].m_x);
  world.removeSoftBody(&body);
  return {fmt::format("10800 tetrahedra, {} substeps", substeps), seconds,
          blew_up ? infinity : error_of(beam)};
}

void print_run(std::string_view engine, const BeamRun& run, double bullet_seconds) {
  fmt::print("| {} | {} | {:.2f} | {:.1f} | {:+.1f}% |\n", engine, run.settings, 1e3 * run.seconds,
             bullet_seconds / run.seconds, 100 * run.error);
  std::fflush(stdout);
}

}  // namespace

// Bullet's implicit integrator is run at rising numbers of substeps, and Taut is compared with the
// first that is within 20% of the sag. Most of that error is the locking of its tetrahedra, which
// no setting removes. Its explicit integrator is slower still at 400 substeps, and unstable up to
// 700.
void report_solid() {
  const Execution one_thread({.threads = 1});
  fmt::print(
      "A cantilever that settles under its weight, on one thread.\n\n"
      "| engine | settings | ms a step | times Bullet's speed | error in the sag |\n"
      "| --- | --- | ---: | ---: | ---: |\n");
  BeamRun bullet;
  for (int substeps = 1; substeps <= 16 && !(std::abs(bullet.error) < 0.2); substeps *= 2) {
    bullet = run_bullet(substeps);
    print_run("Bullet", bullet, bullet.seconds);
  }
  for (const int across : {10, 6, 2}) print_run("Taut", run_taut(across), bullet.seconds);
  fmt::print("\n");
}

}  // namespace taut::bench
