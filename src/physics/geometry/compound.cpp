#include "physics/geometry/compound.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/geometry/posed_shape.hpp"

namespace taut {
namespace {

// Points that fill the unit cube evenly: the R₃ sequence (Roberts 2018).
Vec3 quasirandom_point(int index) {
  constexpr Vec3 step(0.8191725133961645, 0.6710436067037893, 0.5497004779019703);
  return fract(0.5 + static_cast<double>(index) * step);
}

// Adds a part's moments, in which a point that n parts contain counts 1/n. With s that share and s̄
// its mean, they are s̄ times the exact ones, plus those of s - s̄ by quasi-Monte Carlo integration.
// So a part that overlaps no other is exact. The points are mirrored to keep its symmetry. Returns
// s̄.
double add_part_moments(const ShapePart& part, std::span<const ShapePart* const> neighbours,
                        Moments& moments) {
  constexpr int octant_samples = 512;
  const Aabb box = aabb_of(part.shape, {});
  const Vec3 half = max(box.high, -box.low);
  std::vector<std::pair<Vec3, double>> samples;
  double total = 0;
  for (int i = 0; !neighbours.empty() && i < 8 * octant_samples; ++i) {
    const Vec3 octant(i % 2 == 0 ? 1 : -1, i % 4 < 2 ? 1 : -1, i % 8 < 4 ? 1 : -1);
    const Vec3 point =
        part.pose.position + part.pose.orientation * (octant * half * quasirandom_point(i / 8));
    if (!part_contains(part, point)) continue;
    const auto others = std::ranges::count_if(
        neighbours, [&](const ShapePart* other) { return part_contains(*other, point); });
    total += samples.emplace_back(point, 1 / static_cast<double>(1 + others)).second;
  }
  const auto count = static_cast<double>(samples.size());
  const double share = samples.empty() ? 1 : total / count;
  const double volume = volume_of(part.shape);
  for (const auto& [point, own] : samples) moments.add(volume * (own - share) / count, point);

  moments.add(share * volume, part.pose.position);
  const Mat3 axes = mat3_cast(part.pose.orientation);
  const Vec3 squares = share * volume * mean_squares(part.shape);
  for (int i = 0; i < 3; ++i) moments.second += outerProduct(squares[i] * axes[i], axes[i]);
  return share;
}

// Also sets their shares.
Moments moments_of_union(std::span<ShapePart> parts) {
  std::vector<Aabb> boxes;
  for (const ShapePart& part : parts) {
    const Aabb box = aabb_of(part.shape, part.pose);
    const double inset = 1e-6 * part.inner_radius;  // flush parts do not overlap
    boxes.push_back({box.low + inset, box.high - inset});
  }
  Moments moments;
  std::vector<const ShapePart*> neighbours;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    neighbours.clear();
    for (std::size_t j = 0; j < parts.size(); ++j) {
      if (j != i && overlap(boxes[i], boxes[j])) neighbours.push_back(&parts[j]);
    }
    parts[i].share = add_part_moments(parts[i], neighbours, moments);
  }
  return moments;
}

Shape scaled_part(Shape shape, double scale) {
  shape.radius *= scale;
  shape.half_length *= scale;
  shape.half_size *= scale;
  if (!shape.hull) return shape;
  Hull hull = *shape.hull;
  for (Vec3& point : hull.points) point *= scale;
  for (Hull::Face& face : hull.faces) face.offset *= scale;
  shape.hull = std::make_shared<const Hull>(std::move(hull));
  return shape;
}

}  // namespace

bool part_contains(const ShapePart& part, const Vec3& point) {
  const Vec3 offset = point - part.pose.position;
  if (length_squared(offset) > part.radius * part.radius) return false;
  const Vec3 local = conjugate(part.pose.orientation) * offset;
  if (part.shape.kind != ShapeKind::hull)
    return local_signed_distance(part.shape, local, {1, 0, 0}).distance < 0;
  return std::ranges::all_of(part.shape.hull->faces, [&](const Hull::Face& face) {
    return dot(face.normal, local) < face.offset;
  });
}

CentredHull centre_compound(std::vector<ShapePart> parts, const std::optional<Moments>& moments) {
  // Measuring from a part keeps the digits of a compound that is far from its origin.
  const Vec3 origin = moments ? Vec3(0) : parts.front().pose.position;
  for (ShapePart& part : parts) {
    part.pose.position -= origin;
    part.radius = bounding_radius(part.shape);
    part.inner_radius = inner_radius(part.shape);
  }
  const Moments of_parts = moments_of_union(parts);
  const Moments solid = moments.value_or(of_parts);
  const Pose frame = principal_frame(solid);
  const Mat3 axes = mat3_cast(frame.orientation);
  const Mat3 second = transpose(axes) * solid.central_second() * axes;

  Compound compound{.inner_radius = infinity,
                    .volume = solid.mass,
                    .mean_squares = Vec3(second[0][0], second[1][1], second[2][2]) / solid.mass};
  for (ShapePart& part : parts) {
    part.pose = relative_pose(frame, part.pose);
    part.share *= solid.mass / of_parts.mass;
    compound.radius = std::max(compound.radius, length(part.pose.position) + part.radius);
    compound.inner_radius = std::min(compound.inner_radius, part.inner_radius);
  }
  compound.parts = std::move(parts);
  return {.shape = {.kind = ShapeKind::compound,
                    .compound = std::make_shared<const Compound>(std::move(compound))},
          .pose = {.position = origin + frame.position, .orientation = frame.orientation}};
}

Compound scaled_compound(Compound compound, double scale) {
  for (ShapePart& part : compound.parts) {
    part.shape = scaled_part(part.shape, scale);
    part.pose.position *= scale;
    part.radius *= scale;
    part.inner_radius *= scale;
  }
  compound.radius *= scale;
  compound.inner_radius *= scale;
  compound.volume *= scale * scale * scale;
  compound.mean_squares *= scale * scale;
  compound.surface_scale *= scale;
  compound.surface_pose.position *= scale;
  return compound;
}

// Rays are cast along the axis, evenly over its bounding box.
Vec3 exposed_fractions(const Shape& shape) {
  constexpr int rays = 512;
  const Aabb box = aabb_of(shape, {});
  Vec3 fractions(1);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 direction = Mat3(1)[axis];
    double on_whole = 0;
    double on_parts = 0;
    for (int i = 0; i < rays; ++i) {
      Vec3 origin = mix(box.low, box.high, quasirandom_point(i));
      origin[axis] = -2 * shape.compound->radius;
      const auto hits = std::ranges::count_if(shape.compound->parts, [&](const ShapePart& part) {
        return length_squared(cross(part.pose.position - origin, direction)) <
                   part.radius * part.radius &&
               cast_ray(origin, direction, part.shape, part.pose);
      });
      on_whole += hits > 0 ? 1 : 0;
      on_parts += static_cast<double>(hits);
    }
    if (on_parts > 0) fractions[axis] = on_whole / on_parts;
  }
  return fractions;
}

}  // namespace taut
