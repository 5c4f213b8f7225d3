#pragma once

#include "physics/constraints/joints/joint_rows.hpp"

namespace taut {

// A joint's two frames as they now lie in the world.
struct JointFrames {
  JointFrames(const Joint& joint, const BodyState& a, const BodyState& b);

  // How far a's origin lies from b's along a unit vector that b carries. The impulse acts on both
  // bodies at a's origin, so it adds no angular momentum even when the origins are apart.
  [[nodiscard]] JointCoordinate along(const Vec3& direction) const {
    return {.value = dot(offset, direction),
            .jacobian = {{direction, cross(arm_a, direction)},
                         {-direction, cross(direction, arm_b + offset)}}};
  }

  // An angle that grows as a rotates relative to b about `axis`.
  [[nodiscard]] static JointCoordinate about(const Vec3& axis, double angle) {
    return {.value = angle, .jacobian = {{Vec3(0), axis}, {Vec3(0), -axis}}, .angular = true};
  }

  // The shortest rotation from b's frame to a's, as axis × angle: the same in the axes of either.
  [[nodiscard]] Vec3 rotation_vector() const;

  Quat rotation;      // a's frame, seen from b's
  glm::dmat3 axes_a;  // as columns
  glm::dmat3 axes_b;
  Vec3 arm_a;  // from a's centre of mass to its frame's origin
  Vec3 arm_b;
  Vec3 offset;            // from b's origin to a's
  Vec3 angular_velocity;  // of a relative to b
};

// The angle that differs from `angle` by whole turns, and is nearest to `near`.
double unwrap_angle(double angle, double near);

// Swing–twist decomposition: the twist about x, in [-π, π], that precedes a swing of x.
double twist_angle(const Quat& rotation);

// A ball joint's limits, in the form that its rows use.
struct BallLimits {
  BallLimits() = default;
  explicit BallLimits(const Joint& joint);

  Quat from_low{1, 0, 0, 0};  // takes the cone's axis to x, and the low limit to no twist
  Quat from_high{1, 0, 0, 0};
  double chord = infinity;  // of the cone's angle, on a unit sphere
};

// Each kind of joint, in a file of its own, says which coordinates it constrains and drives.
// `rest` is added to that of its spring.
void describe_ball(const Joint& joint, const BallLimits& limits, const JointFrames& frames,
                   const Vec3& rest, JointRows& rows);
void describe_hinge(const Joint& joint, const JointFrames& frames, double rest, double& angle,
                    JointRows& rows);
void describe_slider(const Joint& joint, const JointFrames& frames, JointRows& rows);
void describe_distance(const Joint& joint, const JointFrames& frames, JointRows& rows);
void describe_fixed(const JointFrames& frames, JointRows& rows);
void describe_wheel(const Joint& joint, const JointFrames& frames, JointRows& rows);

// The solid axle between the wheel of `joint`, which lies at `wheel`, and that of its axle partner.
void describe_axle(const Joint& joint, const BodyState& wheel, JointRows& rows);

// The mouse constraint on a body. `mass` is that of the body and of all that is joined to it.
void describe_mouse(const MouseConstraint& mouse, const Body& body, const BodyState& state,
                    double mass, JointRows& rows);

// The origins coincide. The world's axes serve, and keep a steady load steady as they rotate.
inline void constrain_origins(const JointFrames& frames, JointRows& rows) {
  rows.equality(frames.along({1, 0, 0}));
  rows.equality(frames.along({0, 1, 0}));
  rows.equality(frames.along({0, 0, 1}));
}

// The frames are aligned: the rotation between them, in the world's axes, is zero.
inline void constrain_orientation(const JointFrames& frames, JointRows& rows) {
  const Vec3 rotation = frames.axes_b * frames.rotation_vector();
  rows.equality(JointFrames::about({1, 0, 0}, rotation.x));
  rows.equality(JointFrames::about({0, 1, 0}, rotation.y));
  rows.equality(JointFrames::about({0, 0, 1}, rotation.z));
}

// The one coordinate that a joint leaves free, with all that may act on it.
inline void drive_coordinate(const Joint& joint, const JointCoordinate& coordinate, JointRows& rows,
                             double rest = 0) {
  rows.spring(coordinate, {joint.spring.stiffness, joint.spring.damping, joint.spring.rest + rest});
  rows.motor(coordinate, joint.motor);
  rows.friction(coordinate, joint.friction);
  rows.limits(coordinate, joint.limits);
}

}  // namespace taut
