#pragma once

#include <vector>

namespace taut {

struct State;
struct Substep;

// All the constraints of one type, as a batch. A method is a list of sets, on each of which it
// calls these stages, in this order (particle_solver.hpp). It knows no more about them.
class ConstraintSet {
 public:
  virtual ~ConstraintSet() = default;

  // Flags the particles whose velocities it reads or changes in the world's doubles.
  virtual void mark_particles(std::vector<bool>& /*marked*/) const {}

  // Before the first step, and again after any change of h or of a mass.
  virtual void update_coefficients(const Substep& /*substep*/) {}

  // A warm start must be kept in `state`, as a set may be made anew between any two steps.
  virtual void begin_step(const Substep& /*substep*/, State& /*state*/) {}

  // In each substep: corrects positions, before contacts are found.
  virtual void stabilise(const Substep& /*substep*/) {}
  // Before any force has acted.
  virtual void begin_substep(const Substep& /*substep*/) {}
  // After the forces: resets or warm starts the multipliers, and applies what acts only once.
  virtual void prepare(const Substep& /*substep*/) {}
  // One iteration. A set that is exact in one is left out of all but the last.
  virtual void solve(const Substep& /*substep*/) {}
  [[nodiscard]] virtual bool is_exact() const { return false; }
  // Whether the iterations may stop, by the world's tolerance.
  [[nodiscard]] virtual bool is_converged(const Substep& /*substep*/) { return true; }
  // Adds the forces not yet reported to the state's: in each substep, if a link may break.
  virtual void store(const Substep& /*substep*/) {}

  virtual void end_step(const Substep& substep) { store(substep); }
};

}  // namespace taut
