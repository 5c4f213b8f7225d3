#pragma once

#include <span>
#include <vector>

#include "physics/constraints/attachments.hpp"
#include "physics/constraints/bending.hpp"
#include "physics/constraints/stick.hpp"
#include "physics/solvers/particle_solver.hpp"

namespace taut {

// What the three classical integrators share: every link is a spring, and the gas is a force. They
// are stable only while a substep is short against the fastest vibration.
class ForceSolver : public ParticleSolver {
 public:
  ForceSolver(const Topology& topology, ParticleEnvironment& environment);

  void apply_forces(const Substep& substep) final;
  void solve(const Substep& substep) final { iterate(substep, 1); }

 protected:
  // Takes the particles through one substep, ignoring all contacts.
  virtual void integrate(const Substep& substep) = 0;

  // The acceleration of each particle, were they at `position` with `velocity`. The links' forces
  // count toward the substep's tensions by `weight`. The result lasts until the next call.
  std::span<const Vec3> accelerations(const Substep& substep, std::span<const Vec3> position,
                                      std::span<const Vec3> velocity, double weight = 1);

  // Each attached particle, and where it starts the substep.
  [[nodiscard]] std::span<const std::pair<Index, Vec3>> attached() const { return attached_; }

 private:
  struct Springs final : ConstraintSet {
    void update_coefficients(const Substep& substep) override;
    std::vector<LinkMaterial> of_link;
  };

  Springs springs_;
  BendingSolver bending_;
  Sticks<> one_sided_;
  Attachments attachments_;
  std::vector<std::pair<Index, Vec3>> attached_;
  std::vector<Vec3> result_;
};

}  // namespace taut
