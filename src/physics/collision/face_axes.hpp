#pragma once

#include "physics/collision/convex.hpp"

namespace taut {

// Separating-axis tests. Each returns the axis along which the cores are furthest apart, or the
// first along which they are more than `enough` apart.

// Among the normals of their faces, and a few likely directions for round sides.
Axis best_face_axis(const Convex& a, const Convex& b, double enough);

// Among all fifteen that can part two boxes.
Axis best_box_axis(const Convex& a, const Convex& b, double enough);

}  // namespace taut
