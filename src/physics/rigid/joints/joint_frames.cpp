#include "physics/rigid/joints/joint_frames.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace taut {

JointFrames::JointFrames(const Joint& joint, const BodyState& a, const BodyState& b)
    : arm_a(a.orientation * joint.frame_a.position),
      arm_b(b.orientation * joint.frame_b.position),
      gap(a.position - b.position + arm_a - arm_b),
      spin(a.spin - b.spin) {
  const Quat frame_a = a.orientation * joint.frame_a.orientation;
  const Quat frame_b = b.orientation * joint.frame_b.orientation;
  turn = conjugate(frame_b) * frame_a;
  axes_a = mat3_cast(frame_a);
  axes_b = mat3_cast(frame_b);
}

Vec3 JointFrames::turn_vector() const {
  const Vec3 axis = Vec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -1.0 : 1.0);
  const double sine = length(axis);  // of half the angle
  return sine < 1e-4 ? 2.0 * axis : axis * (2 * std::atan2(sine, std::abs(turn.w)) / sine);
}

double twist_of(const Quat& turn) {
  return 2 * std::atan2(turn.w < 0 ? -turn.x : turn.x, std::abs(turn.w));
}

}  // namespace taut
