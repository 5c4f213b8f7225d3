#include "physics/workspace.hpp"

#include "physics/particles/hand.hpp"
#include "physics/profile.hpp"

namespace taut {
namespace {

std::unique_ptr<ParticleSolver> make_solver(Solver method, const Topology& topology,
                                            std::span<const double> inverse_mass) {
  switch (method) {
    case Solver::verlet:
      return make_verlet(topology, false);
    case Solver::verlet_fast:
      return make_verlet(topology, true);
    case Solver::symplectic:
      return make_symplectic_euler();
    case Solver::euler:
      return make_explicit_euler();
    case Solver::rk4:
      return make_runge_kutta();
    case Solver::xpbd:
      break;
  }
  return make_xpbd(topology, inverse_mass);
}

std::unique_ptr<Workspace> make_workspace(const World& world, Index lifted) {
  auto work = std::make_unique<Workspace>();
  work->topology = world.topology;
  work->method = world.settings.solver;
  work->lifted_pin = lifted;
  work->inverse_mass = inverse_masses(*world.topology, lifted);
  for (Index i = 0; i < work->inverse_mass.size(); ++i) {
    if (work->inverse_mass[i] > 0) work->moving.push_back(i);
  }
  work->solver = make_solver(work->method, *world.topology, work->inverse_mass);
  work->overloads = Overloads(*world.topology);
  return work;
}

}  // namespace

Caches::Caches() = default;
Caches::Caches(const Caches& /*other*/) {}
Caches::Caches(Caches&& other) noexcept = default;
Caches& Caches::operator=(Caches&& other) noexcept = default;
Caches::~Caches() = default;

// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns nothing.
Caches& Caches::operator=(const Caches& /*other*/) {
  return *this;
}

std::vector<double> inverse_masses(const Topology& topology, Index lifted_pin) {
  std::vector<double> inverse_mass(topology.particles.size());
  for (Index i = 0; i < inverse_mass.size(); ++i) {
    const Particle& particle = topology.particles[i];
    const bool carried = particle.mass == 0;
    inverse_mass[i] = carried || (particle.pinned && i != lifted_pin) ? 0 : 1 / particle.mass;
  }
  return inverse_mass;
}

Workspace& Workspace::of(World& world) {
  const Timed timed(Phase::preparing);
  std::unique_ptr<Workspace>& work = world.caches.workspace;
  const std::optional<Hand>& hand = world.state.hand;
  const Index lifted = taut::lifted_pin(*world.topology, hand);
  if (!work || work->topology != world.topology || work->method != world.settings.solver ||
      work->lifted_pin != lifted) {
    work.reset();  // first, so that two are never in memory at once
    work = make_workspace(world, lifted);
  }

  const double h = world.settings.substep_length();
  const std::optional<Grip> grip = hand ? std::optional(hand->grip) : std::nullopt;
  if (work->h != h || work->grip != grip) {
    work->h = h;
    work->grip = grip;
    work->facets.reset();
    work->inverse_mass = inverse_masses(*world.topology, lifted);
    if (grip) weigh_down_grip(*world.topology, *grip, h, work->inverse_mass);
    work->solver->tune(work->substep_of(world));
  }
  return *work;
}

Substep Workspace::substep_of(World& world) const {
  return {.settings = world.settings,
          .topology = *world.topology,
          .position = world.state.position,
          .velocity = world.state.velocity,
          .tension = world.state.tension,
          .ties = world.state.ties,
          .inverse_mass = inverse_mass,
          .moving = moving,
          .hand = world.state.hand,
          .h = h};
}

}  // namespace taut
