#include "physics/touch/solid.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "physics/collision/hull.hpp"
#include "physics/collision/triangle_mesh.hpp"
#include "physics/touch/nearest.hpp"

namespace taut {
namespace {

constexpr Index rim_points = 24;  // of each end of a cylinder

Gap gap_from(const Vec3& offset, double rounding) {
  const double size = length(offset);
  return {.normal = size > 1e-100 ? offset * (1 / size) : Vec3(0, 0, 1),
          .distance = size - rounding};
}

Gap gap_to_box(const Vec3& half_size, const Vec3& point) {
  const Vec3 outside = point - clamp(point, -half_size, half_size);
  if (outside != Vec3(0)) return gap_from(outside, 0);
  const Vec3 beyond = abs(point) - half_size;
  int axis = beyond.y >= beyond.x ? 1 : 0;
  if (beyond.z > beyond[axis]) axis = 2;
  Gap gap{.normal = Vec3(0), .distance = beyond[axis]};
  gap.normal[axis] = point[axis] < 0 ? -1 : 1;
  return gap;
}

Gap gap_to_cylinder(const Shape& shape, const Vec3& point) {
  const Gap side = gap_from({point.x, 0, point.z}, shape.radius);
  const Gap end{.normal = {0, point.y < 0 ? -1 : 1, 0},
                .distance = std::abs(point.y) - shape.half_length};
  if (side.distance > 0 && end.distance > 0) {
    return gap_from(side.normal * side.distance + end.normal * end.distance, 0);
  }
  return side.distance > end.distance ? side : end;
}

// Outside, the closest point is on the face that the point is furthest in front of, or on an edge.
Gap gap_to_hull(const Hull& hull, const Vec3& point) {
  const auto height = [&](const Hull::Face& face) { return dot(face.normal, point) - face.offset; };
  const Hull::Face& face = *std::ranges::max_element(hull.faces, {}, height);
  const Gap to_face{.normal = face.normal, .distance = height(face)};
  bool over_face = true;
  Index last = face.corners.back();
  for (const Index corner : face.corners) {
    const Vec3 side = hull.points[corner] - hull.points[last];
    over_face = over_face && dot(cross(side, point - hull.points[last]), face.normal) >= 0;
    last = corner;
  }
  if (over_face || to_face.distance <= 0) return to_face;
  Vec3 least(infinity);
  for (const Hull::Edge& edge : hull.edges) {
    const Vec3 along = hull.points[edge.to] - hull.points[edge.from];
    const Vec3 from_start = point - hull.points[edge.from];
    const Vec3 offset = from_start - nearest_on_segment(along, from_start) * along;
    if (length_squared(offset) < length_squared(least)) least = offset;
  }
  return gap_from(least, 0);
}

const std::array<Vec3, rim_points>& unit_rim() {
  static const auto rim = [] {
    std::array<Vec3, rim_points> points{};
    for (Index i = 0; i < rim_points; ++i) {
      const double angle = 2 * std::numbers::pi * i / rim_points;
      points[i] = {std::cos(angle), 0, std::sin(angle)};
    }
    return points;
  }();
  return rim;
}

}  // namespace

Solid::Solid(const Shape& shape, const Pose& pose)
    : shape_(&shape),
      mesh_(mesh_of(shape)),
      centre_(pose.position),
      axes_(mat3_cast(pose.orientation)) {
  if (shape.kind != ShapeKind::cylinder) return;
  axes_[0] = normalize(cross(axes_[1], std::abs(axes_[1].y) < 0.9 ? Vec3(0, 1, 0) : Vec3(1, 0, 0)));
  axes_[2] = cross(axes_[0], axes_[1]);
}

Gap Solid::gap_at(const Vec3& point) const {
  const Shape& shape = *shape_;
  if (shape.kind == ShapeKind::sphere) return gap_from(point - centre_, shape.radius);
  const Vec3 own = (point - centre_) * axes_;
  Gap gap;
  if (mesh_ != nullptr) {
    gap = gap_from(mesh_->offset_to(own), mesh_->rounding);
  } else if (shape.kind == ShapeKind::box) {
    gap = gap_to_box(shape.half_size, own);
  } else if (shape.kind == ShapeKind::capsule) {
    const double y = std::clamp(own.y, -shape.half_length, shape.half_length);
    gap = gap_from(own - Vec3(0, y, 0), shape.radius);
  } else {
    gap = shape.hull ? gap_to_hull(*shape.hull, own) : gap_to_cylinder(shape, own);
  }
  gap.normal = axes_ * gap.normal;
  return gap;
}

Index Solid::tips() const {
  switch (shape_->kind) {
    case ShapeKind::sphere:
      return 1;
    case ShapeKind::capsule:
      return 2;
    case ShapeKind::box:
      return 8;
    case ShapeKind::cylinder:
      return 2 * rim_points;
    case ShapeKind::hull:
      break;
  }
  return static_cast<Index>(shape_->hull->points.size());
}

Vec3 Solid::own_tip(Index number) const {
  const Shape& shape = *shape_;
  if (mesh_ != nullptr) return mesh_->points[number];
  if (shape.kind == ShapeKind::hull) return shape.hull->points[number];
  const auto side = [&](unsigned bit) { return (number >> bit & 1U) != 0 ? 1.0 : -1.0; };
  if (shape.kind == ShapeKind::box) return shape.half_size * Vec3(side(0), side(1), side(2));
  const Vec3 end(0, side(0) * shape.half_length, 0);
  return shape.kind == ShapeKind::cylinder ? end + shape.radius * unit_rim()[number / 2] : end;
}

Solid::Rib Solid::tip(Index number) const {
  const bool round = shape_->kind == ShapeKind::sphere || shape_->kind == ShapeKind::capsule;
  return {.start = centre_ + axes_ * own_tip(number), .rounding = round ? shape_->radius : 0};
}

Index Solid::ribs() const {
  switch (shape_->kind) {
    case ShapeKind::sphere:
    case ShapeKind::capsule:
      return 1;
    case ShapeKind::box:
      return 12;
    case ShapeKind::cylinder:
      return 2 * rim_points + 1;
    case ShapeKind::hull:
      break;
  }
  return static_cast<Index>(shape_->hull->edges.size());
}

Solid::Rib Solid::rib(Index number) const {
  const Shape& shape = *shape_;
  const auto between = [&](Index from, Index to) {
    return Rib{.start = centre_ + axes_ * own_tip(from),
               .along = axes_ * (own_tip(to) - own_tip(from))};
  };
  if (mesh_ != nullptr) {
    return between(mesh_->creases[number].ends[0], mesh_->creases[number].ends[1]);
  }
  if (shape.kind == ShapeKind::hull) {
    return between(shape.hull->edges[number].from, shape.hull->edges[number].to);
  }
  if (shape.kind == ShapeKind::box) {
    constexpr std::array<Index, 12> starts{0, 2, 4, 6, 0, 1, 4, 5, 0, 1, 2, 3};
    return between(starts[number], starts[number] + (1U << number / 4));
  }
  if (shape.kind == ShapeKind::cylinder && number < 2 * rim_points) {
    return between(number, (number + 2) % (2 * rim_points));
  }
  const Vec3 half = shape.half_length * axes_[1];
  return {.start = centre_ - half, .along = 2.0 * half, .rounding = shape.radius};
}

}  // namespace taut
