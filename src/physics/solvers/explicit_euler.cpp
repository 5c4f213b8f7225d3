// Explicit Euler: both updates use the old values.
//   x' = x + h·v      v' = v + h·a(x, v)
// Each substep multiplies a spring's energy by 1 + ω²·h², so without damping it always blows up.

#include "physics/solvers/force_solver.hpp"

namespace taut {
namespace {

class ExplicitEuler final : public ForceSolver {
 public:
  using ForceSolver::ForceSolver;

 private:
  void integrate(const Substep& substep) override {
    const auto acceleration = accelerations(substep, substep.position, substep.velocity);
    for (const Index i : substep.moving) {
      substep.set_final_velocity(i, substep.velocity[i] + substep.h * acceleration[i]);
    }
  }
};

}  // namespace

std::unique_ptr<ParticleSolver> make_explicit_euler(const Topology& topology,
                                                    ParticleEnvironment& environment) {
  return std::make_unique<ExplicitEuler>(topology, environment);
}

}  // namespace taut
