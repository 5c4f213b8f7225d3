// The classical fourth-order Runge-Kutta method. With y = (x, v) and f(y) = (v, a(x, v)),
//   k₁ = f(y),   k₂ = f(y + h·k₁/2),   k₃ = f(y + h·k₂/2),   k₄ = f(y + h·k₃),
//   y' = y + h·(k₁ + 2k₂ + 2k₃ + k₄)/6.
// The error falls with h⁴. It costs four times as much as Euler, and slowly loses energy.

#include <array>

#include "physics/solvers/force_solver.hpp"

namespace taut {
namespace {

struct Stage {
  double weight;
  double next_at;  // how far into the substep the next stage is evaluated
};
constexpr std::array<Stage, 4> stages = {{{.weight = 1.0 / 6, .next_at = 0.5},
                                          {.weight = 1.0 / 3, .next_at = 0.5},
                                          {.weight = 1.0 / 3, .next_at = 1},
                                          {.weight = 1.0 / 6, .next_at = 0}}};

class RungeKutta final : public ForceSolver {
 public:
  using ForceSolver::ForceSolver;

 private:
  void integrate(const Substep& substep) override {
    const double h = substep.h;
    position_.assign(substep.position.begin(), substep.position.end());
    velocity_.assign(substep.velocity.begin(), substep.velocity.end());
    mean_velocity_.assign(position_.size(), Vec3(0));
    mean_acceleration_.assign(position_.size(), Vec3(0));

    for (const auto [weight, next_at] : stages) {
      const auto acceleration = accelerations(substep, position_, velocity_, weight);
      for (const Index i : substep.moving) {
        mean_velocity_[i] += weight * velocity_[i];
        mean_acceleration_[i] += weight * acceleration[i];
        position_[i] = substep.position[i] + next_at * h * velocity_[i];
        velocity_[i] = substep.velocity[i] + next_at * h * acceleration[i];
      }
      // An attached particle is not as light as it seems here, so the stages do not accelerate it.
      for (const auto& [i, start] : attached()) velocity_[i] = substep.velocity[i];
    }
    for (const Index i : substep.moving) {
      const Vec3 final_velocity = substep.velocity[i] + h * mean_acceleration_[i];
      substep.velocity[i] = mean_velocity_[i];
      substep.set_final_velocity(i, final_velocity);
    }
  }

  std::vector<Vec3> position_, velocity_, mean_velocity_, mean_acceleration_;
};

}  // namespace

std::unique_ptr<ParticleSolver> make_runge_kutta(const Topology& topology,
                                                 ParticleEnvironment& environment) {
  return std::make_unique<RungeKutta>(topology, environment);
}

}  // namespace taut
