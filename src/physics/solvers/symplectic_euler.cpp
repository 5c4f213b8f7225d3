// Semi-implicit Euler: the velocity first, then the position with the new velocity.
//   v' = v + h·a(x, v)      x' = x + h·v'
// Its energy oscillates but does not drift, for as long as ω·h < 2.

#include "physics/solvers/force_solver.hpp"

namespace taut {
namespace {

class SymplecticEuler final : public ForceSolver {
 public:
  using ForceSolver::ForceSolver;

 private:
  void integrate(const Substep& substep) override {
    const auto acceleration = accelerations(substep, substep.position, substep.velocity);
    for (const Index i : substep.moving) substep.velocity[i] += substep.h * acceleration[i];
  }
};

}  // namespace

std::unique_ptr<ParticleSolver> make_symplectic_euler(const Topology& topology,
                                                      ParticleEnvironment& environment) {
  return std::make_unique<SymplecticEuler>(topology, environment);
}

}  // namespace taut
