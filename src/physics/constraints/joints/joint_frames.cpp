#include "physics/constraints/joints/joint_kinds.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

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
  return sine < 1e-4 ? 2.0 * axis : axis * (2 * portable_atan2(sine, std::abs(rotation.w)) / sine);
}

double portable_atan2(double y, double x) {
  using std::numbers::pi;
  const double small = std::min(std::abs(x), std::abs(y));
  const double large = std::max(std::abs(x), std::abs(y));
  if (large == 0) return 0;
  // Measured from the nearest multiple of 45°, the tangent t is small enough for t - t³/3 + t⁵/5 …
  const bool diagonal = small > (std::numbers::sqrt2 - 1) * large;
  const double t = diagonal ? (small - large) / (small + large) : small / large;
  // Its positive and negative terms are summed side by side.
  const double square = t * t;
  glm::dvec2 sums(0);
#pragma GCC unroll 6
  for (int odd = 21; odd > 0; odd -= 4)
    sums = glm::dvec2(1.0 / odd, 1.0 / (odd + 2)) + square * square * sums;
  double angle = t * (sums.x - square * sums.y) + (diagonal ? pi / 4 : 0);
  if (std::abs(y) > std::abs(x)) angle = pi / 2 - angle;
  return std::copysign(x < 0 ? pi - angle : angle, y);
}

double unwrap_angle(double angle, double near) {
  constexpr double whole_turn = 2 * std::numbers::pi;
  return angle + whole_turn * std::round((near - angle) / whole_turn);
}

double twist_angle(const Quat& rotation) {
  return 2 * portable_atan2(rotation.w < 0 ? -rotation.x : rotation.x, std::abs(rotation.w));
}

}  // namespace taut
