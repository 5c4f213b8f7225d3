#include <glm/gtc/quaternion.hpp>

#include "physics/constraints/joints/joint_kinds.hpp"
#include "physics/math/elementary.hpp"

namespace taut {
namespace {

// A new steering angle is reached at this rate, in rad/s, rather than in a jerk.
constexpr double steering_speed = 3;

}  // namespace

// A wheel a slides along the y of its chassis b, and spins about its own x, the axle. Two angles
// hold the axle: its lean toward y, sin⁻¹(x·y), which grows with rotation about x × y; and its
// heading about y, which follows the steering.
void describe_wheel(const Joint& joint, const JointFrames& frames, JointRows& rows) {
  const Vec3& axle = frames.axes_a[0];
  const Vec3& up = frames.axes_b[1];
  const double heading = portable::atan2(-dot(axle, frames.axes_b[2]), dot(axle, frames.axes_b[0]));
  const double steering_error = unwrap_angle(heading - joint.steering, 0);

  rows.equality(frames.along(frames.axes_b[0]));
  rows.equality(frames.along(frames.axes_b[2]));
  rows.equality(JointFrames::about(cross(axle, up), dot(axle, up)));
  rows.equality(JointFrames::about(up, steering_error), steering_speed);

  const JointCoordinate axle_angle = JointFrames::about(axle, 0);
  rows.motor(axle_angle, joint.motor);
  rows.friction(axle_angle, joint.friction);
  const JointCoordinate travel = frames.along(up);
  rows.spring(travel, joint.spring);
  rows.limits(travel, joint.limits);
}

// A solid axle keeps x·(ω_a - ω_partner) = 0. The chassis's own ω cancels, so it takes no part.
void describe_axle(const Joint& joint, const BodyState& wheel, JointRows& rows) {
  const Vec3 axle = wheel.orientation * (joint.frame_a.orientation * Vec3(1, 0, 0));
  rows.motor(JointFrames::about(axle, 0), {.speed = 0, .effort = infinity});
}

}  // namespace taut
