#include "physics/geometry/posed_shape.hpp"

#include <cmath>
#include <numbers>

#include "physics/geometry/closest_points.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/math/elementary.hpp"

namespace taut {
namespace {

constexpr Index rim_points = 24;  // of each end of a cylinder

SignedDistance signed_distance_from(const Vec3& offset, double radius,
                                    const Vec3& fallback = {0, 0, 1}) {
  const double size = length(offset);
  return {.normal = size > 1e-100 ? offset * (1 / size) : fallback, .distance = size - radius};
}

SignedDistance box_signed_distance(const Vec3& half_size, const Vec3& point) {
  const Vec3 outside = point - clamp(point, -half_size, half_size);
  if (outside != Vec3(0)) return signed_distance_from(outside, 0);
  const Vec3 beyond = abs(point) - half_size;
  int axis = beyond.y >= beyond.x ? 1 : 0;
  if (beyond.z > beyond[axis]) axis = 2;
  SignedDistance result{.normal = Vec3(0), .distance = beyond[axis]};
  result.normal[axis] = point[axis] < 0 ? -1 : 1;
  return result;
}

SignedDistance cylinder_signed_distance(const Shape& shape, const Vec3& point,
                                        const Vec3& fallback) {
  const SignedDistance side = signed_distance_from({point.x, 0, point.z}, shape.radius, fallback);
  const SignedDistance end{.normal = {0, point.y < 0 ? -1 : 1, 0},
                           .distance = std::abs(point.y) - shape.half_length};
  if (side.distance > 0 && end.distance > 0) {
    return signed_distance_from(side.normal * side.distance + end.normal * end.distance, 0);
  }
  return side.distance > end.distance ? side : end;
}

// Outside, the closest point is on the face that the point is furthest in front of, or on an edge.
SignedDistance hull_signed_distance(const Hull& hull, const Vec3& point) {
  const auto height = [&](const Hull::Face& face) { return dot(face.normal, point) - face.offset; };
  const Hull::Face& face = *std::ranges::max_element(hull.faces, {}, height);
  const SignedDistance to_face{.normal = face.normal, .distance = height(face)};
  bool over_face = true;
  Index last = face.corners.back();
  for (const Index corner : face.corners) {
    const Vec3 side = hull.points[corner] - hull.points[last];
    over_face = over_face && dot(cross(side, point - hull.points[last]), face.normal) >= 0;
    last = corner;
  }
  if (over_face || to_face.distance <= 0) return to_face;
  Vec3 min_offset(infinity);
  for (const Hull::Edge& edge : hull.edges) {
    const Vec3& from = hull.points[edge.from];
    const Vec3 offset = offset_from_segment(hull.points[edge.to] - from, point - from);
    if (length_squared(offset) < length_squared(min_offset)) min_offset = offset;
  }
  return signed_distance_from(min_offset, 0);
}

// Exact outside. Inside, it is the depth in the part that the point is deepest in.
SignedDistance compound_signed_distance(const Compound& compound, const Vec3& point,
                                        const Vec3& fallback) {
  SignedDistance nearest;
  for (const ShapePart& part : compound.parts) {
    const Vec3 offset = point - part.pose.position;
    if (length(offset) - part.radius >= nearest.distance) continue;
    const SignedDistance own =
        local_signed_distance(part.shape, conjugate(part.pose.orientation) * offset, fallback);
    if (own.distance < nearest.distance)
      nearest = {.normal = part.pose.orientation * own.normal, .distance = own.distance};
  }
  return nearest;
}

const std::array<Vec3, rim_points>& unit_rim() {
  static const auto rim = [] {
    std::array<Vec3, rim_points> points{};
    for (Index i = 0; i < rim_points; ++i) {
      const double angle = 2 * std::numbers::pi * i / rim_points;
      points[i] = {portable::cos(angle), 0, portable::sin(angle)};
    }
    return points;
  }();
  return rim;
}

}  // namespace

SignedDistance local_signed_distance(const Shape& shape, const Vec3& point, const Vec3& fallback) {
  if (shape.kind == ShapeKind::box) return box_signed_distance(shape.half_size, point);
  if (shape.kind == ShapeKind::cylinder) return cylinder_signed_distance(shape, point, fallback);
  if (shape.kind == ShapeKind::hull) return hull_signed_distance(*shape.hull, point);
  if (shape.kind == ShapeKind::compound)
    return compound_signed_distance(*shape.compound, point, fallback);
  const double y = std::clamp(point.y, -shape.half_length, shape.half_length);
  return signed_distance_from(point - Vec3(0, y, 0), shape.radius, fallback);
}

PosedShape::PosedShape(const Shape& shape, const Pose& pose)
    : shape_(&shape),
      mesh_(mesh_of(shape)),
      centre_(pose.position),
      axes_(mat3_cast(pose.orientation)) {
  if (shape.kind != ShapeKind::cylinder) return;
  axes_[0] = perpendicular_to(axes_[1], {0, 1, 0}, 0.9);
  axes_[2] = cross(axes_[0], axes_[1]);
}

SignedDistance PosedShape::signed_distance(const Vec3& point) const {
  const Shape& shape = *shape_;
  if (shape.kind == ShapeKind::sphere) return signed_distance_from(point - centre_, shape.radius);
  const Vec3 local = local_point(point);
  SignedDistance result = mesh_ != nullptr
                              ? signed_distance_from(mesh_->offset_to(local), mesh_->convex_radius)
                              : local_signed_distance(shape, local, {0, 0, 1});
  result.normal = axes_ * result.normal;
  return result;
}

std::pair<Index, Index> PosedShape::feature_counts() const {
  switch (shape_->kind) {
    case ShapeKind::sphere:
      return {1, 1};
    case ShapeKind::capsule:
      return {2, 1};
    case ShapeKind::box:
      return {8, 12};
    case ShapeKind::cylinder:
      return {2 * rim_points, 2 * rim_points + 1};
    case ShapeKind::compound:
      return {0, 0};
    case ShapeKind::hull:
      break;
  }
  return {static_cast<Index>(shape_->hull->points.size()),
          static_cast<Index>(shape_->hull->edges.size())};
}

Vec3 PosedShape::local_vertex(Index index) const {
  const Shape& shape = *shape_;
  if (mesh_ != nullptr) return mesh_->points[index];
  if (shape.kind == ShapeKind::hull) return shape.hull->points[index];
  const auto side = [&](unsigned bit) { return (index >> bit & 1U) != 0 ? 1.0 : -1.0; };
  if (shape.kind == ShapeKind::box) return shape.half_size * Vec3(side(0), side(1), side(2));
  const Vec3 end(0, side(0) * shape.half_length, 0);
  return shape.kind == ShapeKind::cylinder ? end + shape.radius * unit_rim()[index / 2] : end;
}

PosedShape::Segment PosedShape::vertex(Index index) const {
  const bool round = shape_->kind == ShapeKind::sphere || shape_->kind == ShapeKind::capsule;
  return {.start = centre_ + axes_ * local_vertex(index), .radius = round ? shape_->radius : 0};
}

PosedShape::Segment PosedShape::edge(Index index) const {
  const Shape& shape = *shape_;
  const auto between = [&](Index from, Index to) {
    return Segment{.start = centre_ + axes_ * local_vertex(from),
                   .along = axes_ * (local_vertex(to) - local_vertex(from))};
  };
  if (mesh_ != nullptr) return between(mesh_->edges[index].ends[0], mesh_->edges[index].ends[1]);
  if (shape.kind == ShapeKind::hull) {
    return between(shape.hull->edges[index].from, shape.hull->edges[index].to);
  }
  if (shape.kind == ShapeKind::box) {
    constexpr std::array<Index, 12> starts{0, 2, 4, 6, 0, 1, 4, 5, 0, 1, 2, 3};
    return between(starts[index], starts[index] + (1U << index / 4));
  }
  if (shape.kind == ShapeKind::cylinder && index < 2 * rim_points) {
    return between(index, (index + 2) % (2 * rim_points));
  }
  const Vec3 half = shape.half_length * axes_[1];
  return {.start = centre_ - half, .along = 2.0 * half, .radius = shape.radius};
}

void pose_parts(const Shape& shape, const Pose& pose, std::vector<PosedShape>& parts) {
  parts.clear();
  for_each_part(shape, pose, [&](const Shape& part, const Pose& at, double /*share*/) {
    parts.emplace_back(part, at);
  });
}

}  // namespace taut
