#pragma once

#include "physics/collision/convex.hpp"

namespace taut {

struct Closest {
  Axis axis;
  Vec3 on_a{0};  // on a's core
};

// The closest points of two cores or, if they overlap, the least move near `guess` that parts them.
// Stops early once they are known to be more than `enough` apart.
Closest closest_points(const Convex& a, const Convex& b, const Axis& guess, double enough);

}  // namespace taut
