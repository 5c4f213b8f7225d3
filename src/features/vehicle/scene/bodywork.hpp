#pragma once

#include <algorithm>

#include "physics/geometry/shapes.hpp"

namespace taut {

// The outline of a hatchback, which both the drawing and the collision shape follow. It is in the
// chassis's own axes: x is forward and y is up.
struct Bodywork {
  // `mount_height` is that of the wheels' mounts.
  Bodywork(const Vec3& chassis_half_size, double mount_height, double wheel_radius)
      : half_size(chassis_half_size),
        belt(std::max(half_size.y, mount_height + 1.46 * wheel_radius)),
        roof(belt + 0.24 * half_size.x),
        shoulder(0.2 * wheel_radius) {}

  // Half the width, and the height of the top of the side, at x.
  [[nodiscard]] double width(double x) const;
  [[nodiscard]] double beltline(double x) const;

  // `along` runs from the back to the front, `rise` from the beltline to the roof, and `across`
  // from the middle to the side.
  [[nodiscard]] Vec3 cabin(double along, double rise, double across) const;
  [[nodiscard]] Vec3 roof_point(double along, double across) const;

  // Its convex hull. The shape keeps `half_size`.
  [[nodiscard]] Shape shape() const;

  Vec3 half_size;  // of the box below the windows, which has the mass
  double belt;     // the height of the bonnet and the window sills
  double roof;
  double shoulder;  // the height of the rounded edge at the top of the side
};

}  // namespace taut
