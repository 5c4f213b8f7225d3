#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "physics/constraints/joints/joint_kinds.hpp"
#include "physics/math/elementary.hpp"

namespace taut {
namespace {

glm::dvec2 cos_sin(double angle) {
  return {portable::cos(angle), portable::sin(angle)};
}

// A rotation by θ about n stores ½kθ², so the torque is -k·θ·n: a spring on each component of θ·n.
void resist_rotation(const Joint& joint, const JointFrames& frames, const Vec3& rest,
                     JointRows& rows) {
  const Vec3 rotation = joint.spring.stiffness > 0 ? frames.rotation_vector() : Vec3(0);
  const double speed = length(frames.angular_velocity);
  for (int i = 0; i < 3; ++i) {
    JointCoordinate about_axis = JointFrames::about(frames.axes_a[i], rotation[i]);
    about_axis.exact = std::abs(frames.rotation.w) > 0.9;  // ω is the rate of θ·n for small θ
    rows.spring(
        about_axis,
        {.stiffness = joint.spring.stiffness, .damping = joint.spring.damping, .rest = rest[i]});
    rows.shared_friction(about_axis, joint.friction, dot(frames.angular_velocity, frames.axes_a[i]),
                         speed);
  }
}

// The twist φ is what is left of a's rotation q after its axis x is swung straight back to the
// cone's axis c. Differentiating φ = 2·atan(q_x/q_w) gives φ' = ω·(x + c)/(1 + x·c), which fails
// only opposite the cone's axis.
JointCoordinate twist_rate(const JointFrames& frames, const Vec3& centre) {
  const Vec3& axis = frames.axes_a[0];
  return JointFrames::about((axis + centre) / std::max(1 + dot(axis, centre), 0.02), 0);
}

// So a limit at φ₀ bounds not φ but C = 2·p_x, where p is q rotated back about x by φ₀. That has
// the sign of φ - φ₀, and equals it near the limit with no swing. Its rate is (p_w, -p_z, p_y)·ω in
// a's axes.
//
// Opposite the cone's axis every twist is the same pose, and both limits would meet. So past a
// swing of 139° they part, by a margin of 0.4·(1 - u)², where u = (1 + x·c)/0.25.
void limit_twist(const BallLimits& limits, const JointFrames& frames, const Vec3& centre,
                 JointRows& rows) {
  constexpr double max_margin = 0.4;  // rad
  constexpr double margin_range = 0.25;
  const Vec3& axis = frames.axes_a[0];
  const double nearness = std::max(1 - (1 + dot(axis, centre)) / margin_range, 0.0);
  const double margin = max_margin * nearness * nearness;
  const Vec3 margin_rate = 2 * max_margin * nearness / margin_range * cross(centre, axis);

  const Quat from_low = limits.from_low * frames.rotation;
  const Quat from_high = limits.from_high * frames.rotation;
  // q and -q are one rotation, with twists a whole turn apart. Take the one nearer the limits.
  const double sign = from_low.w + from_high.w < 0 ? -1 : 1;
  const auto past = [&](const Quat& p, double side) {
    return JointFrames::about(frames.axes_a * Vec3(p.w, -p.z, p.y) + side * margin_rate,
                              2 * p.x + side * margin);
  };
  rows.limit(past(sign * from_low, 1), 0, JointRows::Side::above);
  rows.limit(past(sign * from_high, -1), 0, JointRows::Side::below);
}

// The cone bounds the chord |x - c| = 2·sin(½·swing), which grows with rotation about c × x.
void limit_swing(const BallLimits& limits, const JointFrames& frames, const Vec3& centre,
                 JointRows& rows) {
  const double chord = distance(frames.axes_a[0], centre);
  const Vec3 axis = chord > 1e-9 ? cross(centre, frames.axes_a[0]) / chord : frames.axes_a[1];
  rows.limits(JointFrames::about(axis, chord), {.high = limits.chord});
}

}  // namespace

BallLimits::BallLimits(const Joint& joint) {
  constexpr double min_chord = 2e-4;  // a cone of no width has no normal
  if (joint.cone < infinity) chord = std::max(2 * cos_sin(joint.cone / 2).y, min_chord);
  if (joint.limits.high == infinity) return;
  const Vec3& cone = joint.cone_axis;
  const Quat from_cone = normalize(Quat(1 + cone.x, 0, cone.z, -cone.y));
  const auto untwist = [&](double angle) {
    const glm::dvec2 half = cos_sin(angle / 2);
    return Quat(half.x, -half.y, 0, 0) * from_cone;
  };
  from_low = untwist(joint.limits.low);
  from_high = untwist(joint.limits.high);
}

// A ball joint holds one point of a on one point of b, and leaves all three rotations free.
void describe_ball(const Joint& joint, const BallLimits& limits, const JointFrames& frames,
                   const Vec3& rest, JointRows& rows) {
  constrain_origins(frames, rows);
  resist_rotation(joint, frames, rest, rows);

  const Vec3 centre = frames.axes_b * joint.cone_axis;
  rows.motor(twist_rate(frames, centre), joint.motor);
  if (joint.limits.high < infinity) {
    limit_twist(limits, frames, centre, rows);
  } else {
    rows.skip(2);
  }
  limit_swing(limits, frames, centre, rows);
}

}  // namespace taut
