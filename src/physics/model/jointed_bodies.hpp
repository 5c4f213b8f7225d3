#pragma once

#include "physics/math/vec6.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// The bodies as their joints let them move, for a solver that comes before the joints' own. Were it
// to take a light body for free, it would be at odds with a heavy one that is jointed to that.
class JointedBodies {
 public:
  virtual ~JointedBodies() = default;

  // Brings the velocities of all that is jointed to a body into line with the joints.
  virtual void solve_joints(const BodySubstep& substep, Index body) = 0;

  // The change in the motion of `body` for each unit of impulse on `loaded`, while the joints hold.
  virtual Mat6 inverse_mass(const BodySubstep& substep, Index body, Index loaded) = 0;
};

}  // namespace taut
