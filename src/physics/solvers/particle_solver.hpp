#pragma once

#include <memory>
#include <optional>
#include <span>

#include "physics/air/particle_air.hpp"
#include "physics/collision/wall_contacts.hpp"
#include "physics/particles/gas.hpp"
#include "physics/rigid/body_substep.hpp"
#include "physics/sticks/carried_contacts.hpp"
#include "physics/substep.hpp"
#include "physics/touch/touches.hpp"

namespace taut {

// What acts on particles besides gravity and links, in any solver.
struct Surroundings {
  ParticleAir air;
  GasSolver gas;
  WallContacts walls;
  CarriedContacts carried;
  Touches touches;
  Mounts mounts;
  std::optional<BodySubstep> bodies;  // there throughout a step
};

// One way of advancing particles. It is made for one topology, and holds only what follows from it.
class ParticleSolver {
 public:
  ParticleSolver() = default;
  ParticleSolver(const ParticleSolver&) = delete;
  ParticleSolver& operator=(const ParticleSolver&) = delete;
  virtual ~ParticleSolver() = default;

  // Called before the first step, and again after any change of h or of a mass.
  virtual void tune(const Substep& /*substep*/) {}

  // May take some particles out of `substep.moving`, to advance them itself.
  virtual void begin_step(Substep& /*substep*/, const Surroundings& /*around*/, State& /*state*/) {}

  // Finds the velocities with which the particles are to move in this substep.
  virtual void find_velocities(const Substep& substep, Surroundings& around) = 0;

  // Brings `substep.tension` up to date, if the solver would leave that to the end of the step.
  virtual void report_tensions(const Substep& /*substep*/) {}

  virtual void end_step(const Substep& /*substep*/) {}

  int passes = 0;  // over the links, since the step began; only a result
};

std::unique_ptr<ParticleSolver> make_xpbd(const Topology& topology,
                                          std::span<const double> inverse_mass);
std::unique_ptr<ParticleSolver> make_verlet(const Topology& topology, bool square_root_free);
std::unique_ptr<ParticleSolver> make_symplectic_euler();
std::unique_ptr<ParticleSolver> make_explicit_euler();
std::unique_ptr<ParticleSolver> make_runge_kutta();

}  // namespace taut
