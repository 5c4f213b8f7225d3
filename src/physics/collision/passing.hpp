#pragma once

#include "physics/collision/manifold.hpp"

namespace taut {

double least_gap(const Manifold& manifold);

// Whether a manifold, taken as a plane, would hinder a in moving by `way` against b.
bool hinders(const Manifold& manifold, const Vec3& way);

// Two shapes that are near each other. A contact is a plane without end, so the one between their
// closest points can stop a shape that would have passed by, or slid over a seam.
struct Passing {
  // Any plane between two convex shapes keeps them apart. This finds the one that suits a's moving
  // by `way` without turning: where it first meets b or, if it never does, where it comes nearest.
  // The points are where they are now. `closest` is the shapes' present manifold.
  [[nodiscard]] Manifold along(const Vec3& way, const Manifold& closest, double margin) const;

  // Whether `closest` is with the side of b although a stands level with b's flat top.
  [[nodiscard]] bool at_seam(const Manifold& closest, const Vec3& up) const;

  const Shape& a;
  Pose pose_a;
  const Shape& b;
  Pose pose_b;
  double graze;  // m of overlap that is no meeting: what rests on a floor is slightly inside it
};

}  // namespace taut
