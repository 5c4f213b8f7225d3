#include "physics/rigid/joints/kinds.hpp"

namespace taut {

// A fixed joint holds all six coordinates: the gap between the origins, which changes with their
// velocities, and the turn between the frames, which while it is small changes by ω_a - ω_b.
void describe_fixed(const JointFrames& frames, JointRows& rows) {
  hold_origins(frames, rows);
  hold_orientation(frames, rows);
}

}  // namespace taut
