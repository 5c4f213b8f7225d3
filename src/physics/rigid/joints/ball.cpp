#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "physics/rigid/joints/kinds.hpp"

namespace taut {
namespace {

// Slower than this, in rad/s, a joint is taken to be sticking.
constexpr double sticking = 0.05;

// A turn by θ about n stores ½kθ², so the torque is -k·θ·n: a spring on each component of θ·n.
// Friction opposes the spin as a whole, so each axis gets its share.
void resist_turning(const Joint& joint, const JointFrames& frames, JointRows& rows) {
  const Vec3 turn = joint.spring.stiffness > 0 ? frames.turn_vector() : Vec3(0);
  const double speed = length(frames.spin);
  for (int i = 0; i < 3; ++i) {
    const Vec3& axis = frames.axes_a[i];
    rows.free(JointFrames::about(axis, turn[i]));
    rows.spring({.stiffness = joint.spring.stiffness, .damping = joint.spring.damping});
    rows.friction(joint.friction *
                  (speed > sticking ? std::abs(dot(frames.spin, axis)) / speed : 1));
  }
}

// The twist φ is what is left of a's turn after its axis x is swung straight back to the cone's
// axis c. Differentiating φ = 2·atan(q_x/q_w) gives φ' = ω·(x + c)/(1 + x·c), which fails only
// opposite the cone's axis.
Coordinate twist(const Joint& joint, const JointFrames& frames, const Vec3& centre) {
  const Vec3& axis = frames.axes_a[0];
  const Vec3& cone = joint.cone_axis;
  const Quat to_cone(1 + cone.x, 0, -cone.z, cone.y);  // from b's x; its length does not matter
  double angle = twist_of(conjugate(to_cone) * frames.turn);
  if (joint.limits.high - joint.limits.low < infinity) {
    // The angle has to jump by a whole turn somewhere: let that be furthest from the limits.
    angle = nearest_alike(angle, (joint.limits.low + joint.limits.high) / 2);
  }
  return JointFrames::about((axis + centre) / std::max(1 + dot(axis, centre), 0.02), angle);
}

// The swing is the angle from c to x, and grows with a spin about c × x.
Coordinate swing(const JointFrames& frames, const Vec3& centre) {
  const Vec3 normal = cross(centre, frames.axes_a[0]);
  const double sine = length(normal);
  return JointFrames::about(sine > 1e-9 ? normal / sine : frames.axes_a[1],
                            angle_of(sine, dot(centre, frames.axes_a[0])));
}

}  // namespace

// A ball joint holds one point of a on one point of b, and leaves all three turns free.
void describe_ball(const Joint& joint, const JointFrames& frames, JointRows& rows) {
  hold_origins(frames, rows);
  resist_turning(joint, frames, rows);

  const Vec3 centre = frames.axes_b * joint.cone_axis;
  rows.free(twist(joint, frames, centre));
  rows.motor(joint.motor);
  rows.stops(joint.limits);
  rows.free(swing(frames, centre));
  rows.stops({.high = joint.cone});
}

}  // namespace taut
