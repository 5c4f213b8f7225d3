#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "physics/geometry/convex.hpp"
#include "physics/geometry/shapes.hpp"

namespace taut {
namespace {

bool has_round_side(const Convex& convex) {
  return convex.is(ShapeKind::cylinder) || convex.is(ShapeKind::capsule);
}

struct AxisSearch {
  const Convex& a;
  const Convex& b;
  double max_distance;
  SeparatingAxis best;

  void try_normal(const Vec3& normal) {
    if (best.separation > max_distance) return;
    const double separation = dot(a.support(-normal) - b.support(normal), normal);
    if (separation > best.separation) best = {normal, separation};
  }

  // Whichever way along it leads from b to a.
  void try_line(const Vec3& line) {
    const double size = length(line);
    if (size > 1e-9) try_normal(line / std::copysign(size, dot(line, a.centre - b.centre)));
  }

  // `sign` is 1 for b and -1 for a.
  void try_faces(const Convex& own, const Convex& other, double sign) {
    const Vec3 between = other.centre - own.centre;
    if (own.shape == nullptr) {
      try_normal(sign * normalize(cross(own.axes[1] - own.axes[0], own.axes[2] - own.axes[0])));
    } else if (own.shape->kind == ShapeKind::box) {
      for (int axis = 0; axis < 3; ++axis) try_line(own.axes[axis]);
    } else if (own.shape->kind == ShapeKind::hull) {
      const Vec3 local = between * own.axes;
      for (const Hull::Face& face : own.shape->hull->faces) {
        // The other's support point is no further outside a face than its centre is.
        if (dot(face.normal, local) - face.offset <= best.separation) continue;
        try_normal(sign * (own.axes * face.normal));
      }
    } else if (has_round_side(own)) {
      if (own.shape->kind == ShapeKind::cylinder) try_line(own.axes[1]);
      try_line(between - own.axes[1] * dot(between, own.axes[1]));
    }
  }
};

}  // namespace

SeparatingAxis best_face_axis(const Convex& a, const Convex& b, double max_distance) {
  AxisSearch search{.a = a, .b = b, .max_distance = max_distance};
  search.try_faces(b, a, 1);
  search.try_faces(a, b, -1);
  if (has_round_side(a) && has_round_side(b)) search.try_line(cross(a.axes[1], b.axes[1]));
  if (search.best.separation == -infinity) search.try_normal(a.axes[0]);  // they share an axis
  return search.best;
}

SeparatingAxis best_box_axis(const Convex& a, const Convex& b, double max_distance) {
  const Vec3& half_a = a.shape->half_size;
  const Vec3& half_b = b.shape->half_size;
  const Vec3 between = a.centre - b.centre;
  const Vec3 offset = between * b.axes;
  const glm::dmat3 rotation = transpose(b.axes) * a.axes;  // a's axes in b's
  const glm::dmat3 abs_rotation(abs(rotation[0]), abs(rotation[1]), abs(rotation[2]));

  const Vec3 separation_b = abs(offset) - half_b - abs_rotation * half_a;
  const Vec3 separation_a = abs(offset * rotation) - half_a - half_b * abs_rotation;
  const std::array<double, 6> separations{separation_b.x, separation_a.x, separation_b.y,
                                          separation_a.y, separation_b.z, separation_a.z};
  int face = 0;
  double max_separation = separations[0];
#pragma GCC unroll 5
  for (int i = 1; i < 6; ++i) {
    face += (i - face) * static_cast<int>(separations[i] >
                                          max_separation);  // a branch here is often mispredicted
    max_separation = std::max(max_separation, separations[i]);
  }
  const std::array<const Convex*, 2> owners{&b, &a};
  SeparatingAxis best{owners[face % 2]->axes[face / 2], max_separation};

  // If the boxes share an axis, each cross product of their edges is the normal of a face.
  constexpr double parallel = 1 - 1e-5;  // the cosine of a quarter of a degree
  const Vec3 alignment = max(max(abs_rotation[0], abs_rotation[1]), abs_rotation[2]);
  const bool share_an_axis = std::max({alignment.x, alignment.y, alignment.z}) > parallel;

  // A pair of edges must do clearly better than a face, whose normal is the steadier.
  double threshold = best.separation + 1e-4 * std::min(a.scale, b.scale);
#pragma GCC unroll 3
  for (int i = 0; i < 3; ++i) {
    if (share_an_axis || best.separation > max_distance) break;
    const int i1 = (i + 1) % 3;
    const int i2 = (i + 2) % 3;
#pragma GCC unroll 3
    for (int j = 0; j < 3; ++j) {
      const int j1 = (j + 1) % 3;
      const int j2 = (j + 2) % 3;
      const double sine_squared =
          rotation[i][j1] * rotation[i][j1] + rotation[i][j2] * rotation[i][j2];
      if (sine_squared < 1e-10) continue;
      const double separation =
          std::abs(offset[j2] * rotation[i][j1] - offset[j1] * rotation[i][j2]) -
          half_b[j1] * abs_rotation[i][j2] - half_b[j2] * abs_rotation[i][j1] -
          half_a[i1] * abs_rotation[i2][j] - half_a[i2] * abs_rotation[i1][j];
      if (separation * std::abs(separation) <= threshold * std::abs(threshold) * sine_squared)
        continue;
      const double sine = std::sqrt(sine_squared);
      threshold = separation / sine;
      best = {cross(b.axes[j], a.axes[i]) / sine, threshold};
    }
  }
  best.normal *= std::copysign(1.0, dot(best.normal, between));
  return best;
}

}  // namespace taut
