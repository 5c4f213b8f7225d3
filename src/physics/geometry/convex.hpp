#pragma once

#include <array>
#include <glm/mat3x3.hpp>

#include "physics/geometry/shapes.hpp"

namespace taut {

// The supporting feature of a solid in some direction: a polygon, a segment or a point.
struct SupportFeature {
  static constexpr std::size_t max_vertices = 32;

  std::array<Vec3, max_vertices> vertices;  // anticlockwise about the normal
  std::size_t count = 0;
  Vec3 normal{0};  // of a polygon
};

// A shape in its pose, or a triangle. A sphere is a point and a capsule a segment, each with a
// convex radius; all queries here are about that core, in the world's axes.
struct Convex {
  Convex(const Shape& source, const Pose& pose, const Vec3& bias = Vec3(0));
  explicit Convex(const std::array<Vec3, 3>& triangle);

  [[nodiscard]] Vec3 support(const Vec3& direction) const;
  // Contains the support point, except on a cylinder's end that is tilted by little more than
  // `level_tolerance` or the load bias.
  [[nodiscard]] SupportFeature support_feature(const Vec3& direction, double level_tolerance) const;
  [[nodiscard]] bool is(ShapeKind kind) const { return shape != nullptr && shape->kind == kind; }

  const Shape* shape = nullptr;  // none for a triangle
  Vec3 centre;
  glm::dmat3 axes;  // or a triangle's corners
  double convex_radius = 0;
  double scale = infinity;  // m: about half its smallest width. Tolerances scale with it.
  // Four points cannot span a disc or an octagon, so they must include the side that bears the
  // load. They are chosen as if the patch were tilted down toward this vector, by its length in
  // rad.
  Vec3 load_bias{0};
};

// A direction from b toward a, and how far apart their cores are along it.
struct SeparatingAxis {
  Vec3 normal{0, 1, 0};
  double separation = -infinity;
};

// Separating-axis tests (SAT; Ericson 2005). The separation along a unit axis n is
//   n·(support_a(-n) - support_b(n)).
// Each returns the axis of greatest separation of the cores, or the first along which it exceeds
// `max_distance`.

// Among the normals of their faces, and a few likely directions for round sides.
SeparatingAxis best_face_axis(const Convex& a, const Convex& b, double max_distance);

// Among all fifteen that can separate two boxes (Gottschalk, Lin and Manocha 1996).
SeparatingAxis best_box_axis(const Convex& a, const Convex& b, double max_distance);

struct ClosestPoints {
  SeparatingAxis axis;
  Vec3 on_a{0};  // on a's core
};

// The closest points of two cores by GJK or, if they overlap, the minimum translation near `guess`
// that separates them. Stops early once they are known to be more than `max_distance` apart.
ClosestPoints closest_points(const Convex& a, const Convex& b, const SeparatingAxis& guess,
                             double max_distance);

}  // namespace taut
