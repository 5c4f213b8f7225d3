#include "physics/geometry/submerged_volume.hpp"

#include <numbers>

#include "physics/math/elementary.hpp"

namespace taut {
namespace {

using Faces = std::vector<std::array<Vec3, 3>>;

// Revolves a profile of (radius, y) about y, from its bottom to its top. The first corner is half a
// side from the x axis.
Faces revolve(std::span<const glm::dvec2> profile, int sides) {
  Faces faces;
  for (int side = 0; side < sides; ++side) {
    const glm::dvec2 turns = glm::dvec2(side + 0.5, side + 1.5) / (1.0 * sides);
    const std::array outward{Vec3(portable::cos_turns(turns.x), 0, portable::sin_turns(turns.x)),
                             Vec3(portable::cos_turns(turns.y), 0, portable::sin_turns(turns.y))};
    const auto at = [&](std::size_t ring, std::size_t next) {
      return profile[ring].x * outward[next] + Vec3(0, profile[ring].y, 0);
    };
    for (std::size_t ring = 1; ring < profile.size(); ++ring) {
      if (profile[ring].x > 0) faces.push_back({at(ring - 1, 0), at(ring, 0), at(ring, 1)});
      if (profile[ring - 1].x > 0) faces.push_back({at(ring - 1, 0), at(ring, 1), at(ring - 1, 1)});
    }
  }
  return faces;
}

void scale(Faces& faces, const Vec3& factors) {
  for (auto& face : faces) {
    for (Vec3& corner : face) corner *= factors;
  }
}

Faces round_faces(const Shape& shape) {
  constexpr int cap_rings = 5;
  const bool is_capsule = shape.kind == ShapeKind::capsule;
  const double r = shape.radius;
  std::vector<glm::dvec2> profile{{0, -shape.half_length - (is_capsule ? r : 0)}};
  for (int ring = is_capsule ? 1 : cap_rings; ring <= cap_rings; ++ring) {
    const double turns = 0.25 * ring / cap_rings;
    profile.emplace_back(r * portable::sin_turns(turns),
                         -shape.half_length - r * portable::cos_turns(turns));
  }
  for (std::size_t i = profile.size(); i-- > 0;) profile.push_back(profile[i] * glm::dvec2(1, -1));
  Faces faces = revolve(profile, 32);
  double volume = 0;
  for (const auto& [a, b, c] : faces) volume += dot(a, cross(b, c)) / 6;
  const double exact =
      std::numbers::pi * r * r * (2 * shape.half_length + (is_capsule ? 4 * r / 3 : 0));
  const double widening = std::sqrt(exact / volume);
  scale(faces, {widening, 1, widening});
  return faces;
}

Faces box_faces(const Vec3& half_size) {
  constexpr double corner = std::numbers::sqrt2;
  Faces faces = revolve(std::array<glm::dvec2, 4>{{{0, -1}, {corner, -1}, {corner, 1}, {0, 1}}}, 4);
  scale(faces, half_size);
  return faces;
}

Faces hull_faces(const Hull& hull) {
  Faces faces;
  for (const Hull::Face& face : hull.faces) {
    const auto at = [&](std::size_t i) { return hull.points[face.corners[i]]; };
    for (std::size_t i = 2; i < face.corners.size(); ++i)
      faces.push_back({at(0), at(i - 1), at(i)});
  }
  return faces;
}

}  // namespace

std::vector<std::array<Vec3, 3>> faces_of(const Shape& convex) {
  if (convex.kind == ShapeKind::sphere)
    return round_faces({.kind = ShapeKind::capsule, .radius = convex.radius});
  if (convex.kind == ShapeKind::box) return box_faces(convex.half_size);
  return convex.kind == ShapeKind::hull ? hull_faces(*convex.hull) : round_faces(convex);
}

SubmergedVolume::SubmergedVolume(const Shape& shape) : radius_(bounding_radius(shape)) {
  for_each_part(shape, {}, [&](const Shape& convex, const Pose& pose, double share) {
    if (convex.kind == ShapeKind::sphere)
      return balls_.push_back({pose.position, convex.radius, share});
    for (auto& face : faces_of(convex)) {
      for (Vec3& corner : face) corner = pose.position + pose.orientation * corner;
      faces_.push_back({face, share});
    }
  });
  whole_ = clipped(balls_, faces_, {0, 1, 0}, radius_).volume;
  if (shape.kind == ShapeKind::compound) find_hollows(shape);
}

void SubmergedVolume::find_hollows(const Shape& shape) {
  std::vector<Vec3> points;
  for (const Face& face : faces_)
    points.insert(points.end(), face.corners.begin(), face.corners.end());
  for (const Ball& ball : balls_) {
    for (const auto& face : faces_of({.radius = ball.radius}))
      points.push_back(ball.centre + face[0]);
  }
  const Polytope hull = quickhull(std::move(points), max_hull_points, shape.compound->inner_radius);
  for (const auto& [a, b, c] : hull.triangles)
    hull_faces_.push_back({{hull.points[a], hull.points[b], hull.points[c]}});
  hollows_.emplace(shape, hull);
}

// The hollows' volume is the hull's less the solid's, which is exact if all are dry or none is.
Displacement SubmergedVolume::at(const Quat& orientation, double depth,
                                 Hollows::Flooded& flooded) const {
  if (depth <= -radius_) {
    flooded.clear();
    return {};
  }
  const Vec3 up = conjugate(orientation) * Vec3(0, 1, 0);
  Displacement sum =
      depth >= radius_ ? Displacement{.volume = whole_} : clipped(balls_, faces_, up, depth);
  sum.wetted = sum.volume / whole_;
  const Hollows::DryPart dry = hollows_ ? hollows_->flood(up, depth, flooded) : Hollows::DryPart();
  if (dry.fraction > 0) {
    const Displacement hull = clipped({}, hull_faces_, up, std::min(depth, radius_));
    const double hollow = hull.volume - sum.volume;
    sum.moment += dry.fraction * (hull.moment - sum.moment + hollow * dry.shift);
    sum.volume += dry.fraction * hollow;
  }
  sum.moment = orientation * sum.moment;
  return sum;
}

// A cap of height d has V = π·d²·(3r - d)/3, and the moment π·d²·(2r - d)²/4 about its sphere's
// centre. The faces make tetrahedra with an apex at the level, so the cut needs no lid.
Displacement SubmergedVolume::clipped(std::span<const Ball> balls, std::span<const Face> faces,
                                      const Vec3& up, double depth) {
  Displacement sum;
  for (const auto& [centre, r, share] : balls) {
    const double d = std::clamp(depth - dot(centre, up) + r, 0.0, 2 * r);
    const double volume = share * std::numbers::pi * d * d * (3 * r - d) / 3;
    sum.volume += volume;
    sum.moment +=
        volume * centre - up * (share * std::numbers::pi * d * d * (2 * r - d) * (2 * r - d) / 4);
  }
  const Vec3 apex = depth * up;
  for (const Face& face : faces) {
    const Mat3 corners(face.corners[0] - apex, face.corners[1] - apex, face.corners[2] - apex);
    for_each_submerged_part(-up * corners, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
      const double volume = face.share * dot(corners * a, cross(corners * b, corners * c)) / 6;
      sum.volume += volume;
      sum.moment += volume * (apex + corners * (a + b + c) / 4.0);
    });
  }
  return sum;
}

}  // namespace taut
