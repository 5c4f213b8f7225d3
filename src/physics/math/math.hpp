#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <glm/common.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <numbers>
#include <span>
#include <vector>

namespace taut {

using Vec3 = glm::dvec3;
using Mat3 = glm::dmat3;
using Quat = glm::dquat;

// The index of a particle, link, triangle or object in the world's list of them.
using Index = std::uint32_t;

inline constexpr Index no_index = std::numeric_limits<Index>::max();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

// An axis-aligned bounding box.
struct Aabb {
  Vec3 low{0};
  Vec3 high{0};
};

inline Aabb merged(const Aabb& a, const Aabb& b) {
  return {.low = min(a.low, b.low), .high = max(a.high, b.high)};
}

// Coefficients of Coulomb friction, of restitution and of rolling resistance.
struct ContactMaterial {
  double friction = 0.5;  // while it slides
  double restitution = 0;
  double static_friction = 0;  // while it sticks; it acts as no less than `friction`
  double rolling_resistance = 0;
  bool is_inelastic = false;  // whatever it meets, as a liquid is
};

// The material of a pair: μ = √(μ_a·μ_b) for each friction, and the larger of each other number.
inline ContactMaterial combine_materials(const ContactMaterial& a, const ContactMaterial& b) {
  const double friction = std::sqrt(a.friction * b.friction);
  const double sticking =
      std::max(a.static_friction, a.friction) * std::max(b.static_friction, b.friction);
  return {
      .friction = friction,
      .restitution = a.is_inelastic || b.is_inelastic ? 0 : std::max(a.restitution, b.restitution),
      .static_friction = sticking > a.friction * b.friction ? std::sqrt(sticking) : friction,
      .rolling_resistance = std::max(a.rolling_resistance, b.rolling_resistance)};
}

inline double length_squared(const Vec3& v) {
  return dot(v, v);
}

// The factor that shortens v to `max_length`; 1 if it is no longer.
inline double length_clamp_factor(const Vec3& v, double max_length) {
  return length_squared(v) > max_length * max_length ? max_length / length(v) : 1;
}

// A unit vector perpendicular to the unit vector v, and to `axis`. Where the cosine between those
// two reaches `max_cosine`, x takes the place of `axis`.
inline Vec3 perpendicular_to(const Vec3& v, const Vec3& axis, double max_cosine) {
  return normalize(cross(v, std::abs(dot(v, axis)) < max_cosine ? axis : Vec3(1, 0, 0)));
}

// The axis of the greatest component; of equals, the first.
inline int greatest_axis(const Vec3& v) {
  const int axis = v.x >= v.y ? 0 : 1;
  return v.z > v[axis] ? 2 : axis;
}

// The mean of some of the points.
inline Vec3 centroid_of(std::span<const Vec3> points, std::span<const Index> indices) {
  Vec3 sum(0);
  for (const Index i : indices) sum += points[i];
  return sum / static_cast<double>(indices.size());
}

// A unit vector for a link whose ends coincide, and so give it no direction. Links get different
// ones, or three particles at one point would separate along a line and never make a triangle.
inline Vec3 fallback_direction(Index link) {
  return normalize(Vec3(1, (link % 3) * 0.7, (link * link % 5) * 0.4));
}

// Sorts a list by `key`, and leaves one of each item.
template <typename Item, typename Key = std::identity>
void sort_distinct(std::vector<Item>& list, const Key& key = {}) {
  std::ranges::sort(list, {}, key);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace taut
