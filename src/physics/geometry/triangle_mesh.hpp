#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "physics/geometry/bvh.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/math/graph.hpp"

namespace taut {

inline bool has_corner(const Triangle& triangle, Index vertex) {
  return triangle[0] == vertex || triangle[1] == vertex || triangle[2] == vertex;
}

// The corner that is neither `a` nor `b`.
inline Index third_corner(const Triangle& triangle, Index a, Index b) {
  return triangle[0] ^ triangle[1] ^ triangle[2] ^ a ^ b;
}

// In which senses a surface is closed. One with a border is closed in none.
struct Closure {
  bool borderless = false;  // every edge belongs to two triangles or more
  bool manifold = false;    // to exactly two
  bool oriented = false;    // as many run along it one way as the other
};

// Of the triangles that `surface` lists. `triangles_at(vertex)` lists at least those of them that
// meet there. It stops at the first border edge, so a cloth costs next to nothing.
template <typename TrianglesAt>
Closure closure_of(std::span<const Triangle> triangles, std::span<const Index> surface,
                   const TrianglesAt& triangles_at) {
  Closure closure{.borderless = true, .manifold = true, .oriented = true};
  for (std::size_t side = 0; side < 3 * surface.size(); ++side) {
    const Index a = triangles[surface[side / 3]][side % 3];
    const Index b = triangles[surface[side / 3]][(side + 1) % 3];
    int along = 0;
    int against = 0;
    for (const Index other :
         triangles_at(triangles_at(a).size() < triangles_at(b).size() ? a : b)) {
      const auto [p, q, r] = triangles[other];
      if (!has_corner(triangles[other], a) || !has_corner(triangles[other], b)) continue;
      ++((p == a && q == b) || (q == a && r == b) || (r == a && p == b) ? along : against);
    }
    if (along + against < 2) return {};
    closure.manifold = closure.manifold && along + against == 2;
    closure.oriented = closure.oriented && along == against;
  }
  return closure;
}

// The static triangles of a collider, in its body's axes. They may be concave or open, and are
// solid from both sides. A BVH finds those near a point in O(log n) time.
class TriangleMesh {
 public:
  // How sharply the surface bends at an edge or a vertex.
  struct Curvature {
    double angle = 0;      // rad between the faces' normals; π at an open edge
    double curvature = 0;  // 1/m, if it goes on bending so

    // How far the surface may rise into a chord whose ends are `half_chord` from its middle.
    [[nodiscard]] double sag(double half_chord) const {
      return std::max(angle * half_chord, curvature * half_chord * half_chord) / 2;
    }
  };

  struct Edge {
    std::array<Index, 2> ends{};
    Curvature bend;
  };

  struct Hit {
    Index triangle = 0;
    double distance = 0;  // m
  };

  // No triangle may be without area. The surface stands `radius` off them on both sides.
  TriangleMesh(std::vector<Vec3> vertices, std::vector<Triangle> faces, double radius);

  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
  std::vector<Vec3> normals;                         // for each triangle
  std::vector<Edge> edges;                           // every edge, once
  std::vector<std::array<Index, 3>> triangle_edges;  // for each triangle
  std::vector<Curvature> vertex_curvatures;          // for each point, the greatest of its edges
  Bvh<Aabb, 1> bvh;  // of the triangles, in an order that depends on the mesh alone
  Curvature max_curvature;
  double convex_radius = 0;  // m

  [[nodiscard]] std::array<Vec3, 3> corners(Index triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {points[a], points[b], points[c]};
  }
  [[nodiscard]] std::span<const Index> triangles_at(Index point) const {
    return vertex_triangles_[point];
  }

  // From the nearest point of any triangle to `point`.
  [[nodiscard]] Vec3 offset_to(const Vec3& point) const;

  // The first triangle on a ray, from either side. `direction` has unit length.
  [[nodiscard]] std::optional<Hit> cast_ray(const Vec3& origin, const Vec3& direction,
                                            double max_distance) const;

  // Of a closed mesh that faces outward: whether a ray from the point first meets its inside.
  [[nodiscard]] bool encloses(const Vec3& point) const {
    const Vec3 oblique(2.0 / 7, 3.0 / 7, 6.0 / 7);
    const std::optional<Hit> hit = cast_ray(point, oblique, infinity);
    return hit && dot(normals[hit->triangle], oblique) > 0;
  }

  // The internal-edge test. Seen alone, any edge or vertex of a triangle would catch what slides
  // over it. This finds a neighbour that rises in front of the edge from `a` to `b` (a vertex, if
  // they are the same) as seen along `normal`. Only if there is none is that normal valid there.
  [[nodiscard]] std::optional<Index> occluding_neighbour(Index a, Index b,
                                                         const Vec3& normal) const;
  // Likewise for the point of a triangle's perimeter that has these barycentric weights.
  [[nodiscard]] std::optional<Index> occluding_neighbour(Index triangle, const Vec3& weights,
                                                         const Vec3& normal) const;

 private:
  void find_edges();
  void find_nearest(Index node, const Vec3& point, Vec3& nearest) const;

  CompressedAdjacency vertex_triangles_;
};

inline double squared_distance(const Aabb& box, const Vec3& point) {
  return length_squared(point - clamp(point, box.low, box.high));
}

}  // namespace taut
