#include "physics/constraints/joints/joint_kinds.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "physics/math/elementary.hpp"

namespace taut {

JointFrames::JointFrames(const Joint& joint, const BodyState& a, const BodyState& b)
    : arm_a(a.orientation * joint.frame_a.position),
      arm_b(b.orientation * joint.frame_b.position),
      offset(a.position - b.position + arm_a - arm_b),
      angular_velocity(a.angular_velocity - b.angular_velocity) {
  const Quat frame_a = a.orientation * joint.frame_a.orientation;
  const Quat frame_b = b.orientation * joint.frame_b.orientation;
  rotation = conjugate(frame_b) * frame_a;
  axes_a = mat3_cast(frame_a);
  axes_b = mat3_cast(frame_b);
}

Vec3 JointFrames::rotation_vector() const {
  const Vec3 axis = Vec3(rotation.x, rotation.y, rotation.z) * (rotation.w < 0 ? -1.0 : 1.0);
  const double sine = length(axis);  // of half the angle
  return sine < 1e-4 ? 2.0 * axis : axis * (2 * portable::atan2(sine, std::abs(rotation.w)) / sine);
}

double unwrap_angle(double angle, double near) {
  constexpr double whole_turn = 2 * std::numbers::pi;
  return angle + whole_turn * std::round((near - angle) / whole_turn);
}

double twist_angle(const Quat& rotation) {
  return 2 * portable::atan2(rotation.w < 0 ? -rotation.x : rotation.x, std::abs(rotation.w));
}

}  // namespace taut
