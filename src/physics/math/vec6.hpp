#pragma once

#include <array>

#include "physics/math/math.hpp"
#include "platform/short_vector.hpp"

namespace taut {

// A linear and an angular part, in the world's axes and about a body's centre of mass: its velocity
// and angular velocity, a force and a torque on it, or its share of a Jacobian row.
//
// It is kept as three pairs, which any 64-bit processor has instructions for. Left to itself, the
// compiler works out dot products one term at a time.
struct Vec6 {
  using Pair = TwoDoubles;

  Vec6() = default;
  Vec6(Pair first, Pair second, Pair third) : pairs{first, second, third} {}
  Vec6(const Vec3& linear, const Vec3& angular)
      : pairs{Pair{linear.x, linear.y}, Pair{linear.z, angular.x}, Pair{angular.y, angular.z}} {}

  [[nodiscard]] double operator[](std::size_t i) const { return pairs[i / 2][i % 2]; }
  [[nodiscard]] Vec3 linear() const { return {pairs[0][0], pairs[0][1], pairs[1][0]}; }
  [[nodiscard]] Vec3 angular() const { return {pairs[1][1], pairs[2][0], pairs[2][1]}; }

  Pair pairs[3]{};  // a template's argument would lose the attribute
};

inline Vec6 operator+(const Vec6& u, const Vec6& v) {
  return {u.pairs[0] + v.pairs[0], u.pairs[1] + v.pairs[1], u.pairs[2] + v.pairs[2]};
}

inline Vec6 operator-(const Vec6& u, const Vec6& v) {
  return {u.pairs[0] - v.pairs[0], u.pairs[1] - v.pairs[1], u.pairs[2] - v.pairs[2]};
}

inline Vec6 operator*(double s, const Vec6& v) {
  return {s * v.pairs[0], s * v.pairs[1], s * v.pairs[2]};
}

// Element by element.
inline Vec6 operator*(const Vec6& u, const Vec6& v) {
  return {u.pairs[0] * v.pairs[0], u.pairs[1] * v.pairs[1], u.pairs[2] * v.pairs[2]};
}

inline Vec6& operator+=(Vec6& u, const Vec6& v) {
  return u = u + v;
}

inline Vec6& operator-=(Vec6& u, const Vec6& v) {
  return u = u - v;
}

inline double sum(const Vec6& v) {
  const Vec6::Pair both = v.pairs[0] + v.pairs[1] + v.pairs[2];
  return both[0] + both[1];
}

inline double dot(const Vec6& u, const Vec6& v) {
  return sum(u * v);
}

// By columns.
using Mat6 = std::array<Vec6, 6>;

inline Vec6 operator*(const Mat6& m, const Vec6& v) {
  Vec6 product;
#pragma GCC unroll 6
  for (std::size_t i = 0; i < 6; ++i) product += v[i] * m[i];
  return product;
}

// mᵀ·v
inline Vec6 transposed_times(const Mat6& m, const Vec6& v) {
  return {Vec3(dot(m[0], v), dot(m[1], v), dot(m[2], v)),
          Vec3(dot(m[3], v), dot(m[4], v), dot(m[5], v))};
}

}  // namespace taut
