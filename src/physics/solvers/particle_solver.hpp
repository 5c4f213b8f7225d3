#pragma once

#include <memory>
#include <span>
#include <vector>

#include "physics/forces/buoyancy.hpp"
#include "physics/forces/gas.hpp"
#include "physics/forces/particle_air.hpp"
#include "physics/model/substep.hpp"
#include "physics/solvers/contact/particle_contact_solver.hpp"

namespace taut {

class Articulations;

// What acts on particles besides gravity and links, in any solver.
struct ParticleEnvironment {
  ParticleAir air;
  Buoyancy buoyancy;
  GasSolver gas;
  ParticleContactSolver contacts;
  const Articulations* articulations = nullptr;  // there throughout a step
};

// One way of advancing particles: a list of constraint sets, which are solved in turn (block
// Gauss–Seidel). It is made for one topology, and holds only what follows from it.
class ParticleSolver {
 public:
  explicit ParticleSolver(ParticleEnvironment& environment) : environment_(environment) {}
  ParticleSolver(const ParticleSolver&) = delete;
  ParticleSolver& operator=(const ParticleSolver&) = delete;
  virtual ~ParticleSolver() = default;

  // Calls one of the stages of ConstraintSet, for each set.
  void each_set(void (ConstraintSet::*stage)(const Substep&), const Substep& substep) {
    for (ConstraintSet* set : sets_) (set->*stage)(substep);
  }

  // May take some particles out of `substep.moving`, for a set to advance them itself.
  virtual void begin_step(Substep& substep, State& state);

  // The stages of a substep that find the velocities with which the particles move.
  virtual void resolve_impacts(const Substep& /*substep*/) {}
  virtual void apply_forces(const Substep& substep);
  virtual void solve(const Substep& substep) { iterate(substep, substep.settings.iterations); }

  // Whether it keeps things from passing through each other. The classic methods do not.
  [[nodiscard]] virtual bool bounds_motion() const { return false; }
  // For after the solve. Whether a particle that is not in `substep.moving` has left the path that
  // the broad phase expects; and a way to bring all those back into it.
  [[nodiscard]] virtual bool has_drifted() const { return false; }
  virtual void share_all(const Substep& /*substep*/) {}

  // For error control: the links that it iterates over, in increasing order; how far its bends and
  // its drag are past what a substep resolves; and the cost of each object's direct solves in this
  // step.
  [[nodiscard]] virtual std::span<const Index> iterated_links() const { return {}; }
  [[nodiscard]] virtual double bending_ratio() const { return 0; }
  [[nodiscard]] virtual double drag_ratio(const Substep& substep) const {
    return environment_.air.max_drag_ratio(substep);
  }
  virtual void add_direct_costs(const Topology& /*topology*/, std::span<double> /*costs*/) const {}

  // The most that any of its sets needs, and what they cost together.
  [[nodiscard]] virtual double substeps_needed(const Substep& substep) const;
  [[nodiscard]] virtual double substep_cost() const;

  // If so, the rest of the step is not worth taking: error control will take it again.
  [[nodiscard]] virtual bool has_given_up() const { return false; }

  int iterations_done = 0;  // over the links, since the step began; only a result

 protected:
  // The method's own sets, in the order in which they are solved. The topology's continua come
  // before them, and its lists after.
  void use_sets(const Topology& topology, const std::vector<ConstraintSet*>& own);
  void iterate(const Substep& substep, int iterations);

  [[nodiscard]] ParticleEnvironment& environment() const { return environment_; }
  [[nodiscard]] std::span<ConstraintSet* const> sets() const { return sets_; }

 private:
  ParticleEnvironment& environment_;
  std::vector<ConstraintSet*> sets_;
  std::vector<std::unique_ptr<ConstraintSet>> of_topology_;  // copies, as panes share a topology
};

std::unique_ptr<ParticleSolver> make_xpbd(const Topology& topology,
                                          ParticleEnvironment& environment,
                                          std::span<const double> inverse_mass,
                                          std::span<const Index> direct_objects,
                                          std::span<const std::uint8_t> sleeping_objects);
std::unique_ptr<ParticleSolver> make_verlet(const Topology& topology,
                                            ParticleEnvironment& environment,
                                            bool square_root_free);
std::unique_ptr<ParticleSolver> make_symplectic_euler(const Topology& topology,
                                                      ParticleEnvironment& environment);
std::unique_ptr<ParticleSolver> make_explicit_euler(const Topology& topology,
                                                    ParticleEnvironment& environment);
std::unique_ptr<ParticleSolver> make_runge_kutta(const Topology& topology,
                                                 ParticleEnvironment& environment);

}  // namespace taut
