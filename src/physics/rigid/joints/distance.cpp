#include "physics/rigid/joints/kinds.hpp"

namespace taut {

// A distance joint has the one coordinate C = |gap| - length, which changes with the velocity of
// its ends along the gap. It is a rigid rod unless limits, a spring or a motor give it play.
void describe_distance(const Joint& joint, const JointFrames& frames, JointRows& rows) {
  const double distance = length(frames.gap);
  Coordinate stretch = frames.along(distance > 1e-12 ? frames.gap / distance : frames.axes_b[0]);
  stretch.value = distance - joint.length;

  const bool has_play = joint.limits.low > -infinity || joint.limits.high < infinity ||
                        joint.spring.stiffness > 0 || joint.spring.damping > 0 ||
                        joint.motor.effort > 0;
  if (has_play) {
    drive(joint, stretch, rows);
  } else {
    rows.hold(stretch);
  }
}

}  // namespace taut
