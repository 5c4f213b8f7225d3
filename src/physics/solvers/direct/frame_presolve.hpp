#pragma once

#include <span>
#include <vector>

#include "physics/solvers/contact/particle_contact_solver.hpp"

namespace taut {

// Finds the impulses of embedded particles' contacts and pins, before the direct solve.
//
// That solves the sticks exactly, but once. A corner that met the floor only afterwards would stop
// one particle's worth of the body, and the rest would squash and spring back. So the impulses are
// first found together with the nearby sticks, by a few iterations of relaxation (Jakobsen 2001),
// which moves a stick's ends by ±w·C/(wa + wb) along it. The sticks' own corrections are then
// undone, for the direct solve to find them again with no loss of energy.
class FramePresolve {
 public:
  // Takes those of `links`, which are solved directly, that are rigid and end at a parent.
  FramePresolve(const Topology& topology, std::span<const Index> links);

  void run(const Substep& substep, ParticleContactSolver& contacts);

 private:
  struct Stick {
    Index link = 0;
    double effective_mass = 0;
    Vec3 correction{0};  // on its first end, so far
  };

  std::vector<Stick> sticks_;
};

}  // namespace taut
