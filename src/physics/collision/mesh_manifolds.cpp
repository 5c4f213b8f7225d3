#include "physics/collision/mesh_manifolds.hpp"

#include <glm/gtc/quaternion.hpp>

#include "physics/collision/slopes.hpp"
#include "physics/touch/nearest.hpp"

// Each triangle is a convex shape of its own. All is worked out in the collider's axes.

namespace taut {
namespace {

Vec3 spot_of(const Manifold::Point& point, const Vec3& normal) {
  return point.position - point.separation * normal;
}

class Meeting {
 public:
  Meeting(const Convex& a, const TriangleMesh& mesh, double margin)
      : a_(a), mesh_(mesh), margin_(margin + mesh.rounding) {}

  // A triangle's plane, facing the shape.
  [[nodiscard]] Plane plane_of(Index triangle) const {
    const Vec3& corner = mesh_.points[mesh_.triangles[triangle][0]];
    const Vec3& normal = mesh_.normals[triangle];
    return {.point = corner, .normal = dot(a_.centre - corner, normal) < 0 ? -normal : normal};
  }

  [[nodiscard]] Manifold with(Index triangle) const {
    const Plane plane = plane_of(triangle);
    std::array<Vec3, 3> corners = mesh_.corners(triangle);
    if (plane.normal != mesh_.normals[triangle]) std::swap(corners[1], corners[2]);
    const Manifold manifold = collide(a_, Convex(corners), margin_);
    if (manifold.count == 0 || dot(manifold.normal, plane.normal) > 1 - 1e-12) return manifold;

    // A tilt of 0.2 mrad is too slight for a neighbour to hide, and would make a slope of its own.
    if (dot(manifold.normal, plane.normal) > 1 - 2e-8) {
      if (const Manifold above = straight_above(plane, corners); above.count > 0) return above;
    }

    const Vec3 spot = spot_of(nearest_point(manifold), manifold.normal);
    const std::optional<Index> neighbour =
        mesh_.hiding(triangle, weights_on(triangle, spot), manifold.normal);
    if (!neighbour) return manifold;
    const bool flat = dot(plane_of(*neighbour).normal, plane.normal) > 1 - 1e-12;
    return flat ? straight_above(plane, corners) : beyond_dip(plane, triangle, *neighbour);
  }

 private:
  [[nodiscard]] Vec3 weights_on(Index triangle, const Vec3& point) const {
    const auto [a, b, c] = mesh_.corners(triangle);
    return foot_on_triangle(b - a, c - a, point - a);
  }

  // A small triangle under a slightly tilted box is nearest along the box's own normal. It still
  // bears what is above it: without that, the box would stand on its lowest corner alone, and rock.
  [[nodiscard]] Manifold straight_above(const Plane& plane,
                                        const std::array<Vec3, 3>& corners) const {
    Patch patch(plane.normal, margin_, a_.scale);
    patch.add_overlap(a_, Convex(corners));
    return patch.least_separation() < -0.05 * a_.scale ? Manifold() : patch.manifold();
  }

  // A triangle's plane is true ground where it runs on under a neighbour. That lets a ball meet the
  // far side of a dip before it is over it.
  [[nodiscard]] Manifold beyond_dip(const Plane& plane, Index triangle, Index neighbour) const {
    const Plane near = plane_of(neighbour);
    if (dot(near.normal, plane.normal) < 0.7) return {};
    Manifold manifold = collide(a_, plane, margin_);
    drop_points(manifold, [&](const Manifold::Point& point) {
      const Vec3 spot = spot_of(point, plane.normal);
      if (point.separation < -0.05 * a_.scale) return true;
      return !within_triangle(weights_on(triangle, spot)) &&
             (dot(spot - near.point, near.normal) > 0 ||
              !within_triangle(weights_on(neighbour, spot)));
    });
    return manifold;
  }

  const Convex& a_;
  const TriangleMesh& mesh_;
  double margin_;
};

// The slopes that are nearest now say little of where a fast body will be. So the largest ball
// inside it also meets the triangle that its centre is headed for.
Manifold guard_centre(const Convex& a, const TriangleMesh& mesh, const Vec3& way) {
  const double travel = length(way);
  if (travel < a.scale / 2) return {};
  const auto hit = mesh.cast(a.centre, way / travel, travel + a.scale);
  if (!hit) return {};
  const Shape ball{.kind = ShapeKind::sphere, .radius = a.scale};
  return collide(Convex(ball, {.position = a.centre}), Meeting(a, mesh, 0).plane_of(hit->triangle),
                 infinity);
}

}  // namespace

void collide(const Shape& a, const Pose& pose_a, const TriangleMesh& mesh, const Pose& pose_mesh,
             double margin, const Vec3& way, std::vector<Manifold>& manifolds) {
  const Quat back = conjugate(pose_mesh.orientation);
  const Pose pose{.position = back * (pose_a.position - pose_mesh.position),
                  .orientation = back * pose_a.orientation};
  const Convex convex(a, pose);
  const double within = margin + mesh.rounding;
  const double reach = bounding_radius(a) + within;
  Bounds box = bounds_of(a, pose);
  box = {.low = box.low - within, .high = box.high + within};

  const std::size_t first = manifolds.size();
  Slopes slopes(manifolds, convex);
  const Meeting meeting(convex, mesh, margin);
  mesh.for_each_where(
      [&](const Bounds& node) {
        return overlap(node, box) && squared_distance(node, pose.position) <= reach * reach;
      },
      [&](Index triangle) { slopes.add(meeting.with(triangle)); });
  slopes.finish();
  if (Manifold guard = guard_centre(convex, mesh, back * way); guard.count > 0) {
    guard.part = no_index;
    manifolds.push_back(guard);
  }

  for (Manifold& manifold : std::span(manifolds).subspan(first)) {
    manifold.normal = pose_mesh.orientation * manifold.normal;
    for (Manifold::Point& point : std::span(manifold.points).first(manifold.count)) {
      point.position = pose_mesh.position + pose_mesh.orientation * point.position;
      point.separation -= mesh.rounding;
    }
  }
}

}  // namespace taut
