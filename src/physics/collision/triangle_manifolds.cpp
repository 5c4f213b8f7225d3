// Manifolds of a shape against many triangles at once: those of a collider, or of a terrain.

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "physics/collision/manifold.hpp"
#include "physics/geometry/closest_points.hpp"
#include "physics/geometry/terrain.hpp"
#include "physics/geometry/triangle_mesh.hpp"

namespace taut {
namespace {

constexpr Index max_triangle_manifolds = 8;

template <typename Test>
void remove_points_if(Manifold& manifold, const Test& test) {
  manifold.count -= static_cast<Index>(std::ranges::remove_if(manifold.contacts(), test).size());
}

// Manifold reduction: merges the triangles' manifolds into a few, one for each plane.
class ManifoldReducer {
 public:
  ManifoldReducer(std::vector<Manifold>& manifolds, const Convex& a)
      : manifolds_(&manifolds), first_(manifolds.size()), a_(&a) {}

  // Only on one plane can four points stand for more. Anywhere else, a point that was left out
  // would sink in until it was chosen, and the body would rock for ever.
  void add(Manifold manifold) {
    if (manifold.count == 0) return;
    for (Manifold& known : kept()) {
      if (!coplanar(known, manifold)) continue;
      known = merged(known, manifold);
      return;
    }
    remove_points_if(
        manifold, [&](const Manifold::Point& point) { return has_point(point, manifold.normal); });
    if (manifold.count == 0) return;
    if (kept().size() < max_triangle_manifolds) {
      manifolds_->push_back(manifold);
      return;
    }
    Manifold& furthest = *std::ranges::max_element(kept(), {}, min_separation);
    if (min_separation(manifold) < min_separation(furthest)) furthest = manifold;
  }

  // `part` comes from the quantised normal, so a wheel keeps its contact from triangle to triangle.
  void finish() {
    const auto quantise = [](double part) { return static_cast<Index>(32 * part + 32.5); };
    const std::span<Manifold> all = kept();
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i].part =
          (65 * quantise(all[i].normal.x) + quantise(all[i].normal.z)) * max_triangle_manifolds;
      for (const Manifold& earlier : all.first(i))
        all[i].part += earlier.part == all[i].part ? 1 : 0;
      assign_feature_ids(all[i], *a_);
    }
    std::ranges::sort(all, {}, &Manifold::part);
  }

 private:
  [[nodiscard]] std::span<Manifold> kept() const { return std::span(*manifolds_).subspan(first_); }

  [[nodiscard]] bool coplanar(const Manifold& one, const Manifold& other) const {
    if (dot(one.normal, other.normal) < 1 - 1e-12) return false;
    const auto height = [&](const Manifold::Point& point) {
      return dot(point.position - a_->centre, one.normal) - point.separation;
    };
    const auto on_it = [&](const Manifold::Point& point) {
      return std::abs(height(point) - height(one.points[0])) < 1e-5 * a_->scale;
    };
    return std::ranges::all_of(one.contacts(), on_it) &&
           std::ranges::all_of(other.contacts(), on_it);
  }

  // The triangles around an edge or a corner each find it.
  [[nodiscard]] bool has_point(const Manifold::Point& point, const Vec3& normal) const {
    const auto same = [&](const Manifold::Point& known) {
      return distance(known.position, point.position) < 1e-3 * a_->scale &&
             known.separation < point.separation + 1e-4 * a_->scale;
    };
    return std::ranges::any_of(kept(), [&](const Manifold& known) {
      return dot(known.normal, normal) > 0.9999 && std::ranges::any_of(known.contacts(), same);
    });
  }

  [[nodiscard]] Manifold merged(const Manifold& one, const Manifold& other) const {
    ManifoldClipper clipper(one.normal, infinity, a_->scale, a_->load_bias);
    for (const Manifold* manifold : {&one, &other}) {
      for (const Manifold::Point& point : manifold->contacts()) {
        clipper.add(point.position, point.separation);
      }
    }
    return clipper.manifold();
  }

  std::vector<Manifold>* manifolds_;
  std::size_t first_;
  const Convex* a_;
};

Vec3 point_on_surface(const Manifold::Point& point, const Vec3& normal) {
  return point.position - point.separation * normal;
}

// Each triangle is a convex shape of its own. All is worked out in the collider's axes.
class MeshCollider {
 public:
  MeshCollider(const Convex& a, const TriangleMesh& mesh, double margin)
      : a_(a), mesh_(mesh), margin_(margin + mesh.convex_radius) {}

  // A triangle's plane, facing the shape.
  [[nodiscard]] Plane plane_of(Index triangle) const {
    const Vec3& corner = mesh_.points[mesh_.triangles[triangle][0]];
    const Vec3& normal = mesh_.normals[triangle];
    return {.point = corner, .normal = dot(a_.centre - corner, normal) < 0 ? -normal : normal};
  }

  [[nodiscard]] Manifold collide_triangle(Index triangle) const {
    const Plane plane = plane_of(triangle);
    std::array<Vec3, 3> corners = mesh_.corners(triangle);
    if (plane.normal != mesh_.normals[triangle]) std::swap(corners[1], corners[2]);
    const Convex face(corners);
    const Manifold manifold = collide(a_, face, margin_);
    const double alignment = dot(manifold.normal, plane.normal);
    if (manifold.count == 0 || alignment > 1 - 1e-12) return manifold;

    const Vec3 point_on_b = point_on_surface(manifold.nearest(), manifold.normal);
    const std::optional<Index> neighbour =
        mesh_.occluding_neighbour(triangle, barycentric_on(triangle, point_on_b), manifold.normal);
    // A small triangle under a broad face takes that face's normal. On flat ground it must keep its
    // own, or a box that tilts slightly would lose its raised corners, and rock for ever.
    const bool flat = neighbour ? dot(plane_of(*neighbour).normal, plane.normal) > 1 - 1e-12
                                : alignment > 1 - 1e-8;
    if (flat && alignment > 0.999) {
      ManifoldClipper clipper(plane.normal, margin_, a_.scale, a_.load_bias);
      clipper.clip_features(a_, face);
      if (const Manifold face_manifold = clipper.manifold(); face_manifold.count > 0)
        return face_manifold;
    }
    return neighbour ? across_concave_edge(plane, triangle, *neighbour) : manifold;
  }

 private:
  [[nodiscard]] Vec3 barycentric_on(Index triangle, const Vec3& point) const {
    const auto [a, b, c] = mesh_.corners(triangle);
    return project_on_triangle(b - a, c - a, point - a);
  }

  // A triangle's plane is valid where it continues under a neighbour. That lets a ball contact the
  // far side of a concave edge before it is over it.
  [[nodiscard]] Manifold across_concave_edge(const Plane& plane, Index triangle,
                                             Index neighbour) const {
    const Plane near = plane_of(neighbour);
    const double alignment = dot(near.normal, plane.normal);
    if (alignment < 0.7 || alignment > 1 - 1e-12) return {};
    Manifold manifold = collide(a_, plane, margin_);
    remove_points_if(manifold, [&](const Manifold::Point& point) {
      const Vec3 point_on_b = point_on_surface(point, plane.normal);
      if (point.separation < -0.05 * a_.scale) return true;
      return !is_inside_triangle(barycentric_on(triangle, point_on_b)) &&
             (dot(point_on_b - near.point, near.normal) > 0 ||
              !is_inside_triangle(barycentric_on(neighbour, point_on_b)));
    });
    return manifold;
  }

  const Convex& a_;
  const TriangleMesh& mesh_;
  double margin_;
};

// The triangles that are nearest now say little of where a fast body will be. So its inscribed
// sphere also collides with the triangle that a ray along its centre's motion hits.
Manifold inner_sphere_manifold(const Convex& a, const TriangleMesh& mesh,
                               const Vec3& displacement) {
  const double travel = length(displacement);
  if (travel < a.scale / 2) return {};
  const auto hit = mesh.cast_ray(a.centre, displacement / travel, travel + a.scale);
  if (!hit) return {};
  const Shape sphere{.kind = ShapeKind::sphere, .radius = a.scale};
  return collide(Convex(sphere, {.position = a.centre}),
                 MeshCollider(a, mesh, 0).plane_of(hit->triangle), infinity);
}

// However fast a body is, the search goes no further; the terrain is solid, so none tunnels.
constexpr double max_cells_ahead = 24;

// The cells under a box. Both ends belong to it.
struct CellRange {
  Index first_column;
  Index last_column;
  Index first_row;
  Index last_row;
};

bool is_level(const Terrain& terrain, const CellRange& cells) {
  const double height = grid_point(terrain, cells.first_column, cells.first_row).y;
  for (Index row = cells.first_row; row <= cells.last_row + 1; ++row) {
    for (Index column = cells.first_column; column <= cells.last_column + 1; ++column) {
      if (grid_point(terrain, column, row).y != height) return false;
    }
  }
  return true;
}

// Whether the ground really faces along a contact's normal. An edge between triangles is inactive
// (an internal edge) if the ground beside it rises in front of the contact.
bool is_active_edge(const Terrain& terrain, const Manifold& manifold) {
  const Vec3 point_on_b = point_on_surface(manifold.nearest(), manifold.normal);
  const double ground = height_at(terrain, point_on_b.x, point_on_b.z);
  const double step = 0.01 * terrain.size / terrain.cells;
  for (const Vec3& edge : {Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(1, 0, 1)}) {
    for (Vec3 offset : {step * edge, -step * edge}) {
      // Beyond the rim the ground drops away; along it, it goes on.
      const double rim = terrain.size / 2 + step / 2;
      if (std::abs(point_on_b.x + offset.x) > rim || std::abs(point_on_b.z + offset.z) > rim)
        continue;
      offset.y = height_at(terrain, point_on_b.x + offset.x, point_on_b.z + offset.z) - ground;
      if (dot(offset, manifold.normal) > 1e-3 * step) return false;
    }
  }
  return manifold.normal.y > -1e-3;
}

// A triangle's plane is valid wherever it runs on or under the terrain. That lets a body contact
// the far side of a concave edge before it is over it.
Manifold collide_terrain_plane(const Convex& a, const Plane& plane, const Terrain& terrain,
                               double margin) {
  Manifold manifold = collide(a, plane, margin);
  const auto above_terrain = [&](const Manifold::Point& point) {
    const Vec3 point_on_b = point_on_surface(point, plane.normal);
    return !covers(terrain, point_on_b.x, point_on_b.z) ||
           point_on_b.y > height_at(terrain, point_on_b.x, point_on_b.z) + 1e-6 * a.scale;
  };
  remove_points_if(manifold, above_terrain);
  return manifold;
}

Manifold collide_terrain_triangle(const Convex& a, const std::array<Vec3, 3>& corners,
                                  const Terrain& terrain, double margin) {
  const Vec3 normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
  const Manifold manifold = collide(a, Convex(corners), margin);
  if (manifold.count == 0 || dot(manifold.normal, normal) > 1 - 1e-12 ||
      is_active_edge(terrain, manifold)) {
    return manifold;
  }
  return collide_terrain_plane(a, {.point = corners[0], .normal = normal}, terrain, margin);
}

// A body whose centre is below the surface leaves by the top or by a side, whichever is nearer.
Manifold collide_from_below(const Convex& a, const Terrain& terrain, double ground, double margin) {
  const Vec3& centre = a.centre;
  const double half = terrain.size / 2;
  if (ground - centre.y < half - std::max(std::abs(centre.x), std::abs(centre.z))) {
    const Plane plane{.point = {centre.x, ground, centre.z},
                      .normal = normal_at(terrain, centre.x, centre.z)};
    return collide(a, plane, margin);
  }
  const double depth = ground - centre.y + terrain.size;
  const Shape block{.kind = ShapeKind::box, .half_size = {half, depth, half}};
  return collide(a, Convex(block, {.position = {0, ground - depth, 0}}), margin);
}

void collide_from_above(const Convex& a, Aabb bounds, const Terrain& terrain, double margin,
                        ManifoldReducer& reducer) {
  const double ahead = std::min(margin, max_cells_ahead * terrain.size / terrain.cells);
  bounds = {.low = bounds.low - Vec3(ahead, margin, ahead), .high = bounds.high + ahead};
  const CellRange cells{.first_column = cell_at(terrain, bounds.low.x),
                        .last_column = cell_at(terrain, bounds.high.x),
                        .first_row = cell_at(terrain, bounds.low.z),
                        .last_row = cell_at(terrain, bounds.high.z)};
  if (covers(terrain, bounds.low.x, bounds.low.z) &&
      covers(terrain, bounds.high.x, bounds.high.z) && is_level(terrain, cells)) {
    const Plane plane{.point = grid_point(terrain, cells.first_column, cells.first_row)};
    reducer.add(collide(a, plane, margin));
    return;
  }
  for (Index row = cells.first_row; row <= cells.last_row; ++row) {
    for (Index column = cells.first_column; column <= cells.last_column; ++column) {
      for (const int half : {0, 1}) {
        const std::array<Vec3, 3> corners = cell_triangle(terrain, column, row, half);
        if (std::max({corners[0].y, corners[1].y, corners[2].y}) < bounds.low.y) continue;
        reducer.add(collide_terrain_triangle(a, corners, terrain, margin));
      }
    }
  }
}

}  // namespace

void collide(const Shape& a, const Pose& pose_a, const TriangleMesh& mesh, const Pose& pose_mesh,
             double margin, const Vec3& displacement, std::vector<Manifold>& manifolds,
             const Vec3& load_bias) {
  const Pose pose = relative_pose(pose_mesh, pose_a);
  const Convex convex(a, pose, conjugate(pose_mesh.orientation) * load_bias);
  const double range = margin + mesh.convex_radius;
  const double radius = bounding_radius(a) + range;
  Aabb box = aabb_of(a, pose);
  box = {.low = box.low - range, .high = box.high + range};

  const std::size_t first = manifolds.size();
  ManifoldReducer reducer(manifolds, convex);
  const MeshCollider collider(convex, mesh, margin);
  mesh.bvh.query(
      [&](const Aabb& node) {
        return overlap(node, box) && squared_distance(node, pose.position) <= radius * radius;
      },
      [&](Index triangle) { reducer.add(collider.collide_triangle(triangle)); });
  reducer.finish();
  Manifold inner =
      inner_sphere_manifold(convex, mesh, conjugate(pose_mesh.orientation) * displacement);
  if (inner.count > 0) {
    inner.part = no_index;
    manifolds.push_back(inner);
  }

  for (Manifold& manifold : std::span(manifolds).subspan(first)) {
    manifold.normal = pose_mesh.orientation * manifold.normal;
    for (Manifold::Point& point : manifold.contacts()) {
      point.position = pose_mesh.position + pose_mesh.orientation * point.position;
      point.separation -= mesh.convex_radius;
    }
  }
}

void collide(const Shape& a, const Pose& pose, const Terrain& terrain, double margin,
             std::vector<Manifold>& manifolds, const Vec3& load_bias) {
  const Aabb bounds = aabb_of(a, pose);
  const Vec3 extent(terrain.size / 2 + margin, infinity, terrain.size / 2 + margin);
  if (!overlap(bounds, {.low = -extent, .high = extent})) return;

  const Convex convex(a, pose, load_bias);
  ManifoldReducer reducer(manifolds, convex);
  const double ground = height_at(terrain, pose.position.x, pose.position.z);
  if (pose.position.y < ground) {
    reducer.add(collide_from_below(convex, terrain, ground, margin));
  } else {
    collide_from_above(convex, bounds, terrain, margin, reducer);
  }
  reducer.finish();
}

}  // namespace taut
