#pragma once

#include "physics/rigid/parts.hpp"

namespace taut {

// A cylinder stands on an end, rather than lies on its side, when the cosine between its axis and
// a contact's normal is above this.
inline constexpr double cylinder_on_end = 0.9;

// The tightest box along the world's axes.
Bounds bounds_of(const Shape& shape, const Pose& pose);

// From the centre of mass to the furthest point.
double bounding_radius(const Shape& shape);

// The point of a shape that is furthest along `direction`, all in the shape's own axes.
Vec3 furthest_point(const Shape& shape, const Vec3& direction);

// Where a contact at `point` has moved to, now that the shape has turned and faces the other thing
// along the unit `direction`; all in the shape's own axes. A corner carries its contact with it,
// but a round side rolls on under it. Following the material point instead would open a false gap
// of r·(1 - cos θ) during a step, and a wheel would sink and bounce.
Vec3 rolled_point(const Shape& shape, const Vec3& point, const Vec3& direction);

inline bool overlap(const Bounds& a, const Bounds& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
         a.low.z <= b.high.z && b.low.z <= a.high.z;
}

}  // namespace taut
