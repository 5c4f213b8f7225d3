#pragma once

#include <glm/mat3x3.hpp>

#include "physics/rigid/motion_state.hpp"
#include "physics/rigid/parts.hpp"

namespace taut {

// One coordinate of a joint, in m or rad. It changes at the rate
//   linear·(v_a - v_b) + turn_a·ω_a - turn_b·ω_b,
// and an impulse λ on it gives a the momentum λ·linear and the angular momentum λ·turn_a.
struct Coordinate {
  double value = 0;
  Vec3 linear{0};
  Vec3 turn_a{0};
  Vec3 turn_b{0};

  [[nodiscard]] double rate(const BodyState& a, const BodyState& b) const {
    return dot(linear, a.velocity - b.velocity) + dot(turn_a, a.spin) - dot(turn_b, b.spin);
  }
};

// A joint's two frames as they now lie in the world.
struct JointFrames {
  JointFrames(const Joint& joint, const BodyState& a, const BodyState& b);

  // How far a's origin lies from b's along a unit vector that b carries. The impulse strikes both
  // bodies at a's origin, so it adds no angular momentum even when the origins are apart.
  [[nodiscard]] Coordinate along(const Vec3& direction) const {
    return {.value = dot(gap, direction),
            .linear = direction,
            .turn_a = cross(arm_a, direction),
            .turn_b = cross(arm_b + gap, direction)};
  }

  // An angle that grows as a turns against b about `axis`.
  [[nodiscard]] static Coordinate about(const Vec3& axis, double angle) {
    return {.value = angle, .turn_a = axis, .turn_b = axis};
  }

  // The shortest turn from b's frame to a's, as axis × angle. It is the same in the axes of either.
  [[nodiscard]] Vec3 turn_vector() const;

  Quat turn;          // a's frame, seen from b's
  glm::dmat3 axes_a;  // as columns
  glm::dmat3 axes_b;
  Vec3 arm_a;  // from a's centre of mass to its frame's origin
  Vec3 arm_b;
  Vec3 gap;   // from b's origin to a's
  Vec3 spin;  // of a against b
};

// As std::atan2, to 1e-11, by arithmetic alone: the library's last bits differ between machines.
double angle_of(double y, double x);

// The angle that differs from `angle` by whole turns, and is nearest to `near`.
double nearest_alike(double angle, double near);

// Any turn is a twist about x followed by a swing of x. This is the twist, in [-π, π].
double twist_of(const Quat& turn);

}  // namespace taut
