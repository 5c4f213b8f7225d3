#include "physics/rigid/joints/kinds.hpp"

namespace taut {

// A slider keeps a's origin on b's axis, and lets neither turn against the other. For a direction n
// that b carries, C = gap·n changes by n·(v_a + ω_a × r_a - v_b - ω_b × r_b) + gap·(ω_b × n), and
// the last term is what lengthens b's arm from r_b to r_b + gap.
void describe_slider(const Joint& joint, const JointFrames& frames, JointRows& rows) {
  hold_orientation(frames, rows);
  rows.hold(frames.along(frames.axes_b[1]));
  rows.hold(frames.along(frames.axes_b[2]));
  drive(joint, frames.along(frames.axes_b[0]), rows);
}

}  // namespace taut
