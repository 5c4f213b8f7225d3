#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "physics/rigid/joints/kinds.hpp"

namespace taut {
namespace {

// A new steering angle is reached at this rate, in rad/s, rather than in a jerk.
constexpr double steering_speed = 3;

Vec3 axle_of(const BodySubstep& substep, const Joint& joint) {
  return substep.bodies[joint.a].orientation * (joint.frame_a.orientation * Vec3(1, 0, 0));
}

void twist_axle(const BodySubstep& substep, const Joint& joint, const Vec3& impulse) {
  const Index twin = substep.topology.joints[joint.twin].a;
  substep.bodies[joint.a].spin += substep.yields[joint.a].inverse_inertia * impulse;
  substep.bodies[twin].spin -= substep.yields[twin].inverse_inertia * impulse;
}

}  // namespace

// A wheel a slides along the y of its chassis b, and spins about its own x, the axle. Two angles
// hold the axle: its lean toward y, sin⁻¹(x·y), which grows with a spin about x × y; and its
// heading about y, which follows the steering.
void describe_wheel(const Joint& joint, const JointFrames& frames, JointRows& rows) {
  const Vec3& axle = frames.axes_a[0];
  const Vec3& up = frames.axes_b[1];
  const double heading = angle_of(-dot(axle, frames.axes_b[2]), dot(axle, frames.axes_b[0]));
  const double astray = nearest_alike(heading - joint.steering, 0);
  const double most = rows.error_at(steering_speed);

  rows.hold(frames.along(frames.axes_b[0]));
  rows.hold(frames.along(frames.axes_b[2]));
  rows.hold(JointFrames::about(cross(axle, up), dot(axle, up)));
  rows.hold(JointFrames::about(up, std::clamp(astray, -most, most)));

  rows.free(JointFrames::about(axle, 0));
  rows.motor(joint.motor);
  rows.friction(joint.friction);
  rows.free(frames.along(up));
  rows.spring(joint.spring);
  rows.stops(joint.limits);
}

void warm_start_axle(const BodySubstep& substep, const Joint& joint, double torque) {
  twist_axle(substep, joint, axle_of(substep, joint) * (torque * substep.h));
}

// A solid axle wants x·(ω_a - ω_twin) = 0. The chassis's own spin cancels, so it takes no part.
void solve_axle(const BodySubstep& substep, const Joint& joint, double& torque) {
  const Index twin = substep.topology.joints[joint.twin].a;
  const Vec3 axle = axle_of(substep, joint);
  const double yield = dot(axle, substep.yields[joint.a].inverse_inertia * axle) +
                       dot(axle, substep.yields[twin].inverse_inertia * axle);
  if (yield == 0) return;
  const double impulse =
      -dot(axle, substep.bodies[joint.a].spin - substep.bodies[twin].spin) / yield;
  torque += impulse / substep.h;
  twist_axle(substep, joint, axle * impulse);
}

}  // namespace taut
