#pragma once

#include <array>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "physics/math/math.hpp"

namespace taut {

struct Compound;
struct Hull;
class TriangleMesh;

enum class ShapeKind : std::uint8_t { sphere, box, capsule, cylinder, hull, compound };

// In its body's own axes, which are its principal axes, about its centre of mass.
struct Shape {
  ShapeKind kind = ShapeKind::sphere;
  double radius = 0;                 // sphere, capsule, cylinder
  double half_length = 0;            // of the straight part of a capsule or cylinder, along y
  Vec3 half_size{0};                 // box
  std::shared_ptr<const Hull> hull;  // hull
  std::shared_ptr<const Compound> compound;
};

struct Pose {
  Vec3 position{0};
  Quat orientation{1, 0, 0, 0};
};

// outer ∘ inner: takes `inner` from the frame `outer` to the frame that `outer` is given in.
inline Pose compose_poses(const Pose& outer, const Pose& inner) {
  return {.position = outer.position + outer.orientation * inner.position,
          .orientation = outer.orientation * inner.orientation};
}

// The inverse: takes `pose` into the frame `outer`.
inline Pose relative_pose(const Pose& outer, const Pose& pose) {
  const Quat to_local = conjugate(outer.orientation);
  return {.position = to_local * (pose.position - outer.position),
          .orientation = to_local * pose.orientation};
}

// A convex part of a compound.
struct ShapePart {
  Shape shape;
  Pose pose;          // in the compound's axes
  double share = 1;   // of its volume that counts: less where parts overlap
  double radius = 0;  // these two are its bounding_radius() and inner_radius()
  double inner_radius = 0;
};

inline constexpr std::size_t max_compound_parts = 256;

// A solid that is the union of its parts. centre_compound() makes one.
struct Compound {
  std::vector<ShapePart> parts;
  double radius = 0;        // m from the centre of mass, at least to its furthest point
  double inner_radius = 0;  // m, of its thinnest part
  double volume = 0;        // m³
  Vec3 mean_squares{0};     // m²: the means of x², y² and z²
  // If the parts stand for a model, the `mesh` of this is drawn in their place, scaled and posed
  // so.
  std::shared_ptr<const Hull> surface;
  double surface_scale = 1;
  Pose surface_pose;
};

// Calls visit(shape, pose, share) for each convex part of a shape at `pose`. Any shape but a
// compound is its own only part. The parts' volumes, each times its share, add up to that of the
// whole.
template <typename Visit>
void for_each_part(const Shape& shape, const Pose& pose, const Visit& visit) {
  if (shape.kind != ShapeKind::compound) {
    visit(shape, pose, 1.0);
    return;
  }
  for (const ShapePart& part : shape.compound->parts)
    visit(part.shape, compose_poses(pose, part.pose), part.share);
}

// Three vertices, anticlockwise seen from outside.
using Triangle = std::array<Index, 3>;

// A static half-space, solid behind its normal.
struct Plane {
  Vec3 point{0};
  Vec3 normal{0, 1, 0};  // of unit length
  ContactMaterial material;
  Index object = no_index;  // none for a side of the bounds
};

// The tightest box along the world's axes.
Aabb aabb_of(const Shape& shape, const Pose& pose);

// From the centre of mass to the furthest point.
double bounding_radius(const Shape& shape);

// From the centre of mass to the nearest point of the surface; of a compound, its thinnest part's.
double inner_radius(const Shape& shape);

// The support function: the point that is furthest along `direction`, in the shape's own axes.
Vec3 support_point(const Shape& shape, const Vec3& direction);

inline bool overlap(const Aabb& a, const Aabb& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
         a.low.z <= b.high.z && b.low.z <= a.high.z;
}

inline constexpr std::size_t max_hull_points = 256;

// A convex polyhedron. Triangles that lie in one plane are merged into one face.
struct Hull {
  struct Face {
    Vec3 normal{0};              // outward, of unit length
    double offset = 0;           // dot(normal, any point of the face)
    std::vector<Index> corners;  // anticlockwise seen from outside
  };

  // Runs from `from` to `to` in the face `left`, and back in the face `right`.
  struct Edge {
    Index from = 0;
    Index to = 0;
    Index left = 0;
    Index right = 0;
  };

  std::vector<Vec3> points;
  std::vector<Face> faces;
  std::vector<Edge> edges;  // each once
  // If there is one, this is what collides and is drawn, and the hull is only its bounds. Only a
  // static body may have one.
  std::shared_ptr<const TriangleMesh> mesh;
  // The convex decomposition of that mesh, if it is the surface of compounds.
  std::shared_ptr<const Compound> decomposition;
};

// The triangles of a collider; null for any other shape.
inline const TriangleMesh* mesh_of(const Shape& shape) {
  return shape.hull ? shape.hull->mesh.get() : nullptr;
}

// None if the points lie in one plane.
std::optional<Hull> convex_hull(std::span<const Vec3> points);

}  // namespace taut
