#pragma once

#include "physics/rigid/joints/joint_rows.hpp"

namespace taut {

// Each kind of joint, in a file of its own, says which coordinates it holds and drives.
void describe_ball(const Joint& joint, const JointFrames& frames, JointRows& rows);
void describe_hinge(const Joint& joint, const JointFrames& frames, double& angle, JointRows& rows);
void describe_slider(const Joint& joint, const JointFrames& frames, JointRows& rows);
void describe_distance(const Joint& joint, const JointFrames& frames, JointRows& rows);
void describe_fixed(const JointFrames& frames, JointRows& rows);
void describe_wheel(const Joint& joint, const JointFrames& frames, JointRows& rows);

// Of the wheel joint `joint` and its twin. `torque` is what the axle carries.
void warm_start_axle(const BodySubstep& substep, const Joint& joint, double torque);
void solve_axle(const BodySubstep& substep, const Joint& joint, double& torque);

// The origins coincide. The world's axes serve, and keep a steady load steady as the bodies turn.
inline void hold_origins(const JointFrames& frames, JointRows& rows) {
  rows.hold(frames.along({1, 0, 0}));
  rows.hold(frames.along({0, 1, 0}));
  rows.hold(frames.along({0, 0, 1}));
}

// The frames are turned alike.
inline void hold_orientation(const JointFrames& frames, JointRows& rows) {
  const Vec3 turn = frames.turn_vector();
  for (int i = 0; i < 3; ++i) rows.hold(JointFrames::about(frames.axes_b[i], turn[i]));
}

// The one coordinate that a joint leaves free, with all that may act on it. Stops have the last
// word.
inline void drive(const Joint& joint, const Coordinate& coordinate, JointRows& rows) {
  rows.free(coordinate);
  rows.spring(joint.spring);
  rows.motor(joint.motor);
  rows.friction(joint.friction);
  rows.stops(joint.limits);
}

}  // namespace taut
