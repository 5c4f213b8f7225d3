#include "physics/geometry/triangle_mesh.hpp"

#include <numbers>

#include "physics/geometry/closest_points.hpp"

namespace taut {
namespace {

using Curvature = TriangleMesh::Curvature;

Curvature sharper_of(const Curvature& a, const Curvature& b) {
  return {.angle = std::max(a.angle, b.angle), .curvature = std::max(a.curvature, b.curvature)};
}

// Between the two triangles on an edge, all measured from one end of it. The angle is taken as its
// chord, which is nearly the same while it is small.
Curvature dihedral_between(const Vec3& edge, const Vec3& opposite, const Vec3& other_opposite) {
  const auto across = [&](const Vec3& v) { return v - edge * (dot(v, edge) / dot(edge, edge)); };
  const Vec3 one = across(opposite);
  const Vec3 other = across(other_opposite);
  const double angle = length(normalize(one) + normalize(other));
  return {.angle = angle, .curvature = 2 * angle / (length(one) + length(other))};
}

bool ray_hits_aabb(const Aabb& box, const Vec3& origin, const Vec3& direction,
                   double max_distance) {
  double entry = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.low[axis] - origin[axis] - 1e-9;
    const double high = box.high[axis] - origin[axis] + 1e-9;
    if (direction[axis] == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    entry = std::max(entry, std::min(low / direction[axis], high / direction[axis]));
    max_distance = std::min(max_distance, std::max(low / direction[axis], high / direction[axis]));
  }
  return entry <= max_distance;
}

}  // namespace

TriangleMesh::TriangleMesh(std::vector<Vec3> vertices, std::vector<Triangle> faces, double radius)
    : points(std::move(vertices)), triangles(std::move(faces)), convex_radius(radius) {
  const auto bounds_of = [&](Index triangle) {
    const auto [a, b, c] = corners(triangle);
    return Aabb{.low = min(a, min(b, c)), .high = max(a, max(b, c))};
  };
  std::vector<Bvh<Aabb, 1>::Item> items(triangles.size());
  for (Index i = 0; i < triangles.size(); ++i) {
    const auto [a, b, c] = corners(i);
    normals.push_back(normalize(cross(b - a, c - a)));
    items[i] = {.centre = (bounds_of(i).low + bounds_of(i).high) / 2.0, .index = i};
  }
  vertex_triangles_.build(points.size(), [&](const auto& add) {
    for (Index i = 0; i < triangles.size(); ++i) {
      for (const Index point : triangles[i]) add(point, i);
    }
  });
  find_edges();
  bvh.build(items);
  bvh.refit([&](const auto& leaf) { return bounds_of(bvh.items_of(leaf)[0]); });
}

void TriangleMesh::find_edges() {
  std::vector<std::array<Index, 3>> sides;  // its ends in order, and 3 × its triangle + its corner
  for (Index side = 0; side < 3 * triangles.size(); ++side) {
    const auto [a, b] =
        std::minmax(triangles[side / 3][side % 3], triangles[side / 3][(side + 1) % 3]);
    sides.push_back({a, b, side});
  }
  std::ranges::sort(sides);
  triangle_edges.resize(triangles.size());
  vertex_curvatures.resize(points.size());
  for (std::size_t first = 0, end = 0; first < sides.size(); first = end) {
    const Index a = sides[first][0];
    const Index b = sides[first][1];
    for (; end < sides.size() && sides[end][0] == a && sides[end][1] == b; ++end) {
      triangle_edges[sides[end][2] / 3][sides[end][2] % 3] = static_cast<Index>(edges.size());
    }
    const auto opposite = [&](std::size_t i) {
      return points[triangles[sides[i][2] / 3][(sides[i][2] + 2) % 3]] - points[a];
    };
    const Curvature bend = end - first == 2 ? dihedral_between(points[b] - points[a],
                                                               opposite(first), opposite(first + 1))
                                            : Curvature{.angle = std::numbers::pi};
    edges.push_back({.ends = {a, b}, .bend = bend});
    for (Curvature* curvature : {&vertex_curvatures[a], &vertex_curvatures[b], &max_curvature})
      *curvature = sharper_of(*curvature, bend);
  }
}

Vec3 TriangleMesh::offset_to(const Vec3& point) const {
  Vec3 nearest = point - points.front();
  find_nearest(0, point, nearest);
  return nearest;
}

void TriangleMesh::find_nearest(Index node, const Vec3& point, Vec3& nearest) const {
  if (const auto& here = bvh.nodes()[node]; here.is_leaf()) {
    const auto [a, b, c] = corners(bvh.items_of(here)[0]);
    const Vec3 offset = offset_from_triangle(b - a, c - a, point - a);
    if (length_squared(offset) < length_squared(nearest)) nearest = offset;
    return;
  }
  const auto child = [&](Index i) {
    return std::pair(squared_distance(bvh.nodes()[i].bounds, point), i);
  };
  std::array children{child(node + 1), child(bvh.second_child(node))};
  if (children[1] < children[0]) std::swap(children[0], children[1]);
  for (const auto& [squared, i] : children) {
    if (squared < length_squared(nearest)) find_nearest(i, point, nearest);
  }
}

std::optional<TriangleMesh::Hit> TriangleMesh::cast_ray(const Vec3& origin, const Vec3& direction,
                                                        double max_distance) const {
  std::optional<Hit> first;
  bvh.query([&](const Aabb& box) { return ray_hits_aabb(box, origin, direction, max_distance); },
            [&](Index triangle) {
              const double along = ray_triangle_distance(origin, direction, corners(triangle),
                                                         normals[triangle], max_distance);
              if (along == infinity) return;
              max_distance = along;
              first = {.triangle = triangle, .distance = along};
            });
  return first;
}

std::optional<Index> TriangleMesh::occluding_neighbour(Index a, Index b, const Vec3& normal) const {
  constexpr double min_rise = 1e-4;  // rad
  if (vertex_triangles_[b].size() < vertex_triangles_[a].size()) std::swap(a, b);
  const Vec3 edge = points[b] - points[a];
  for (const Index triangle : vertex_triangles_[a]) {
    if (!has_corner(triangles[triangle], b)) continue;
    for (const Index corner : triangles[triangle]) {
      if (corner == a || corner == b) continue;
      Vec3 offset = points[corner] - points[a];
      if (a != b) offset -= edge * (dot(offset, edge) / dot(edge, edge));
      const double rise = dot(offset, normal);
      if (rise > 0 && rise * rise > min_rise * min_rise * dot(offset, offset)) return triangle;
    }
  }
  return std::nullopt;
}

std::optional<Index> TriangleMesh::occluding_neighbour(Index triangle, const Vec3& weights,
                                                       const Vec3& normal) const {
  const int largest = greatest_axis(weights);
  const int next =
      (largest + (weights[(largest + 1) % 3] >= weights[(largest + 2) % 3] ? 1 : 2)) % 3;
  const Triangle& ends = triangles[triangle];
  return occluding_neighbour(ends[largest], ends[weights[next] > 1e-6 ? next : largest], normal);
}

}  // namespace taut
