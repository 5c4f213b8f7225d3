#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "physics/geometry/convex.hpp"
#include "physics/geometry/terrain.hpp"

namespace taut {

class TriangleMesh;

// A contact manifold: where a shape a touches something b, or soon may. All in the world's axes.
struct Manifold {
  struct Point {
    Vec3 position{0};           // on a's surface; b's is at position - separation·normal
    double separation = 0;      // m along the normal; negative where they overlap
    std::uint32_t feature = 0;  // the same from step to step while the same features touch
  };

  Vec3 normal{0, 1, 0};  // of unit length, from b toward a: the way that a is pushed
  Index count = 0;       // 0 if they are further apart than the margin
  Index part = 0;        // tells apart the manifolds of one pair, as CachedContact::part does
  std::array<Point, 4> points{};

  // The first `count` points.
  [[nodiscard]] std::span<Point> contacts() { return {points.data(), count}; }
  [[nodiscard]] std::span<const Point> contacts() const { return {points.data(), count}; }
  [[nodiscard]] const Point& nearest() const {
    return *std::ranges::min_element(contacts(), {}, &Point::separation);
  }
};

inline double min_separation(const Manifold& manifold) {
  double separation = infinity;
  for (const auto& point : manifold.contacts()) separation = std::min(separation, point.separation);
  return separation;
}

// Each keeps the points whose separation is at most `margin`. However wide that is, the normal of
// two shapes that are apart joins their closest points. `load_bias` is as in Convex.

Manifold collide(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                 double margin, const Vec3& load_bias = Vec3(0));

Manifold collide(const Shape& a, const Pose& pose, const Plane& plane, double margin,
                 const Vec3& load_bias = Vec3(0));

Manifold collide(const Convex& a, const Convex& b, double margin);
Manifold collide(const Convex& a, const Plane& plane, double margin);

// Gives each point a feature id from where it lies among the others, in a's own axes. Unlike the
// usual id, from the vertices and edges that made it, that does not flicker when equal boxes stand
// squarely on each other.
void assign_feature_ids(Manifold& manifold, const Convex& a);

// Appends a manifold for each plane of the terrain that the shape is near, in order of `part`.
void collide(const Shape& a, const Pose& pose, const Terrain& terrain, double margin,
             std::vector<Manifold>& manifolds, const Vec3& load_bias = Vec3(0));

// Appends a manifold for each plane of a collider that the shape is near, in order of `part`.
// `displacement` is how far the shape will move relative to it before the next narrow phase.
void collide(const Shape& a, const Pose& pose_a, const TriangleMesh& mesh, const Pose& pose_mesh,
             double margin, const Vec3& displacement, std::vector<Manifold>& manifolds,
             const Vec3& load_bias = Vec3(0));

// The tilt, in rad, below which a patch counts as level and keeps the same points from step to
// step. A load gives less, and points that followed that, a step late, would rock a stack for ever.
inline constexpr double level_tolerance = 1e-3;

// The length of Convex::load_bias for a load on the rim of its patch, in rad.
inline constexpr double load_bias_tilt = 3e-3;
// A load that is nearer the middle than this fraction of the radius lies within any four points.
inline constexpr double min_biased_load = 0.45;

// Builds a manifold by clipping, and reduces it to at most four points (Gregorius 2015).
class ManifoldClipper {
 public:
  // Points further apart than `margin` are left out, and those that are very near on `scale` count
  // as one.
  // NOLINTNEXTLINE(*-member-init): see positions_
  ManifoldClipper(const Vec3& normal, double margin, double scale, const Vec3& load_bias)
      : normal_(normal), load_bias_(load_bias), margin_(margin), scale_(scale) {}

  void add(const Vec3& position, double separation);

  // Clips the incident feature against the reference face, along the normal, and adds the result.
  void clip_features(const Convex& a, const Convex& b);

  // Of all that were offered, even beyond the margin.
  [[nodiscard]] double min_separation() const { return min_separation_; }

  // The deepest point, the furthest from it, and up to two more that span the most area or, with a
  // load bias, that flank the load.
  [[nodiscard]] Manifold manifold() const;

  static constexpr std::size_t capacity = 2 * SupportFeature::max_vertices + 2;

 private:
  void clip_segments(const SupportFeature& a, const SupportFeature& b, double radius_a,
                     double radius_b);
  [[nodiscard]] std::size_t deepest() const;
  [[nodiscard]] bool is_quadrilateral() const;

  Vec3 normal_;
  Vec3 load_bias_;
  double margin_;
  double scale_;
  double min_separation_ = infinity;
  std::size_t count_ = 0;
  std::array<Vec3, capacity> positions_;  // left unset: clearing them would double a box's cost
  std::array<double, capacity> separations_;
};

// Which contact this is. Body `a` is dynamic; `b` is numbered as in CachedContact.
struct ContactKey {
  Index a = no_index;
  Index b = 0;
  bool b_dynamic = false;
  bool b_kinematic = false;  // it has infinite mass, and a velocity of its own
  bool a_on_b = false;       // neither lies on the other if the contact is steep
  bool b_on_a = false;

  // The body that gives b its velocity, if any does.
  [[nodiscard]] Index moving_b() const { return b_dynamic || b_kinematic ? b : no_index; }
};

}  // namespace taut
