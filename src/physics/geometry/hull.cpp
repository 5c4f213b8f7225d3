#include "physics/geometry/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

// Gift wrapping (Chand and Kapur 1970): a supporting plane is pivoted about each edge until it
// meets another point. Every point within a tolerance of that plane belongs to the face, so a cube
// has six faces.

namespace taut {
namespace {

using HalfEdge = std::pair<Index, Index>;

// The convex hull of coplanar points, by Quickhull, anticlockwise about the plane's normal.
std::vector<Index> planar_hull(std::span<const Vec3> points, const std::vector<Index>& members,
                               const Vec3& normal, double tolerance) {
  const auto furthest_from = [&](Index from) {
    return *std::ranges::max_element(
        members, {}, [&](Index i) { return length_squared(points[i] - points[from]); });
  };
  const Index first = furthest_from(members.front());
  std::vector<Index> corners = {first, furthest_from(first)};
  // Split each side at the point that lies furthest outside it, until none does.
  for (std::size_t i = 0; i < corners.size() && corners.size() < members.size();) {
    const Vec3& from = points[corners[i]];
    const Vec3 outward = normalize(cross(points[corners[(i + 1) % corners.size()]] - from, normal));
    const auto height = [&](Index k) { return dot(points[k] - from, outward); };
    const Index highest = *std::ranges::max_element(members, {}, height);
    if (height(highest) > tolerance) {
      corners.insert(corners.begin() + static_cast<std::ptrdiff_t>(i) + 1, highest);
    } else {
      ++i;
    }
  }
  // Where several were equally far, the one taken may lie in the middle of a side.
  for (std::size_t i = corners.size(); i-- > 0 && corners.size() > 2;) {
    const Vec3& before = points[corners[(i + corners.size() - 1) % corners.size()]];
    const Vec3 chord = normalize(points[corners[(i + 1) % corners.size()]] - before);
    if (length(cross(points[corners[i]] - before, chord)) <= tolerance) {
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  return corners;
}

class GiftWrapper {
 public:
  GiftWrapper(std::span<const Vec3> points, double tolerance)
      : points_(points), tolerance_(tolerance) {}

  // None if the faces do not close up, which can happen when points lie just at the tolerance.
  std::optional<Hull> wrap() {
    if (!add_face(first_normal())) return std::nullopt;
    for (std::size_t f = 0; f < faces_.size(); ++f) {  // NOLINT(modernize-loop-convert): it grows
      const Hull::Face face = faces_[f];
      for (std::size_t i = 0; i < face.corners.size(); ++i) {
        const Index from = face.corners[i];
        const Index to = face.corners[(i + 1) % face.corners.size()];
        if (half_edge_faces_.contains({to, from})) continue;
        const Vec3 normal =
            pivot_plane(face.normal, points_[from], normalize(points_[to] - points_[from]));
        if (!add_face(normal) || !half_edge_faces_.contains({to, from})) return std::nullopt;
      }
    }
    return finish();
  }

 private:
  // Rotates a supporting plane about a line in it, until it touches another point.
  [[nodiscard]] Vec3 pivot_plane(const Vec3& normal, const Vec3& pivot, const Vec3& axis) const {
    const Vec3 outward = normalize(cross(axis, normal));
    const Vec3 up = cross(outward, axis);
    double best = -infinity;
    Vec3 pivoted = normal;
    for (const Vec3& point : points_) {
      const double out = dot(point - pivot, outward);
      const double down = std::max(-dot(point - pivot, up), 0.0);
      const double radius = std::sqrt(out * out + down * down);
      if (radius <= tolerance_) continue;
      // Falls steadily as the angle grows; a cosine would lose the digits of small angles.
      const double flatness = (out >= 0 ? 1 : -1) * (1 - down / (std::abs(out) + down));
      if (flatness <= best) continue;
      best = flatness;
      pivoted = (down * outward + out * up) / radius;
    }
    return pivoted;
  }

  // A plane that touches one point is pivoted until it touches two, and then three.
  [[nodiscard]] Vec3 first_normal() const {
    const Vec3 pivot = *std::ranges::max_element(points_, {}, [](const Vec3& p) { return p.x; });
    const Vec3 normal = pivot_plane({1, 0, 0}, pivot, {0, 0, 1});
    const std::vector<Index> corners =
        planar_hull(points_, points_on_plane(normal), normal, tolerance_);
    const Vec3 edge = points_[corners[1]] - points_[corners[0]];
    if (corners.size() > 2 || length(edge) <= tolerance_) return normal;
    return pivot_plane(normal, points_[corners[0]], normalize(edge));
  }

  [[nodiscard]] std::vector<Index> points_on_plane(const Vec3& normal) const {
    double top = -infinity;
    for (const Vec3& point : points_) top = std::max(top, dot(point, normal));
    std::vector<Index> members;
    for (Index i = 0; i < points_.size(); ++i) {
      if (dot(points_[i], normal) >= top - tolerance_) members.push_back(i);
    }
    return members;
  }

  bool add_face(const Vec3& normal) {
    const std::vector<Index> members = points_on_plane(normal);
    if (members.size() < 3 || members.size() == points_.size()) return false;
    const std::vector<Index> corners = planar_hull(points_, members, normal, tolerance_);
    if (corners.size() < 3) return false;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const HalfEdge half_edge{corners[i], corners[(i + 1) % corners.size()]};
      if (!half_edge_faces_.emplace(half_edge, static_cast<Index>(faces_.size())).second)
        return false;
    }
    faces_.push_back({.normal = normal, .corners = corners});
    return true;
  }

  // Keeps only the points that are corners.
  Hull finish() {
    Hull hull;
    std::map<Index, Index> renumbered;
    for (const auto& [half_edge, face] : half_edge_faces_) {
      if (renumbered.emplace(half_edge.first, static_cast<Index>(hull.points.size())).second) {
        hull.points.push_back(points_[half_edge.first]);
      }
    }
    for (const auto& [half_edge, face] : half_edge_faces_) {
      if (half_edge.first > half_edge.second) continue;
      hull.edges.push_back({.from = renumbered.at(half_edge.first),
                            .to = renumbered.at(half_edge.second),
                            .left = face,
                            .right = half_edge_faces_.at({half_edge.second, half_edge.first})});
    }
    hull.faces = std::move(faces_);
    for (Hull::Face& face : hull.faces) {
      for (Index& corner : face.corners) corner = renumbered.at(corner);
    }
    return hull;
  }

  std::span<const Vec3> points_;
  double tolerance_;
  std::vector<Hull::Face> faces_;
  std::map<HalfEdge, Index> half_edge_faces_;  // the face of each half-edge
};

std::vector<Vec3> weld_points(std::span<const Vec3> points, const Vec3& origin, double tolerance) {
  std::vector<Vec3> kept;
  for (const Vec3& point : points) {
    const auto same = [&](const Vec3& other) {
      return distance(point - origin, other) <= tolerance;
    };
    if (std::ranges::none_of(kept, same)) kept.push_back(point - origin);
  }
  return kept;
}

}  // namespace

std::optional<Hull> convex_hull(std::span<const Vec3> points) {
  if (points.size() < 4) return std::nullopt;
  const Vec3 origin = points.front();
  double size = 0;
  for (const Vec3& point : points) size = std::max(size, distance(point, origin));

  // Points written with a few digits still make flat faces; if that fails, take them as they are.
  for (const double relative_tolerance : {1e-5, 1e-7, 1e-9, 1e-12, 1e-4}) {
    const std::vector<Vec3> kept = weld_points(points, origin, 4 * relative_tolerance * size);
    std::optional<Hull> hull =
        kept.size() < 4 ? std::nullopt : GiftWrapper(kept, relative_tolerance * size).wrap();
    if (!hull) continue;
    for (Vec3& point : hull->points) point += origin;
    for (Hull::Face& face : hull->faces) {
      face.offset = dot(face.normal, hull->points[face.corners.front()]);
    }
    return hull;
  }
  return std::nullopt;
}

}  // namespace taut
