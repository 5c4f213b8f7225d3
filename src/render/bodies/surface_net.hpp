#pragma once

#include <array>
#include <functional>
#include <vector>

#include "physics/math.hpp"

namespace taut {

// The surface on which a signed distance field is zero.
struct SurfaceNet {
  std::vector<Vec3> points;
  std::vector<Vec3> normals;
  std::vector<std::array<Index, 4>> quads;  // anticlockwise seen from outside
};

// Samples the field on a grid, puts a point in each cell that the surface crosses, and joins the
// four points around each crossed edge. The surface must lie within `box`.
SurfaceNet surface_net(const std::function<double(const Vec3&)>& field, const Bounds& box,
                       double cell);

}  // namespace taut
