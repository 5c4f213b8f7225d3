// A limit is an inequality constraint on a function C of four particles. C is invariant under
// translation and rotation, so its corrections conserve momentum.

#include "physics/constraints/limits.hpp"
#include "physics/math/elementary.hpp"

#include <algorithm>
#include <cmath>

namespace taut {
namespace {

using LimitVectors = std::array<Vec3, 4>;

constexpr double max_limit_rotation = 0.5;  // rad in an iteration; past it the linearisation fails

struct LimitFunction {
  double value = 0;
  LimitVectors gradient{};  // all zero where C is undefined
};

// C = θ, the angle between two sticks. Jakobsen (2001) bounds their dot product, |u||v|·cos θ, but
// its gradient would stretch the sticks, and vanishes when they are in line. The gradient of θ at
// each stick's end is perpendicular to the stick, in the plane of the two.
LimitFunction evaluate_angle_limit(const LimitVectors& points) {
  const Vec3 u = points[1] - points[0];
  const Vec3 v = points[3] - points[2];
  const double uu = dot(u, u);
  const double vv = dot(v, v);
  if (uu * vv < 1e-60) return {};
  const Vec3 normal = cross(u, v);
  const double sine = length(normal);
  const Vec3 axis = sine * sine > 1e-20 * uu * vv ? normal / sine
                                                  : perpendicular_to(normalize(u), {0, 0, 1}, 0.7);
  const Vec3 at_u = cross(u, axis) / uu;
  const Vec3 at_v = cross(axis, v) / vv;
  return {.value = portable::atan2(sine, dot(u, v)), .gradient = {-at_u, at_u, -at_v, at_v}};
}

// C = n·(x₀ - x₁). The other three particles share the reaction by the barycentric weights of the
// projection of x₀ on their plane.
LimitFunction evaluate_plane_limit(const LimitVectors& points) {
  const Vec3 p = points[0] - points[1];
  const Vec3 u = points[2] - points[1];
  const Vec3 v = points[3] - points[1];
  const Vec3 normal = cross(u, v);
  const double squared = dot(normal, normal);
  if (squared <= 1e-12 * dot(u, u) * dot(v, v)) return {};  // three in a line make no plane
  const double along_u = dot(cross(p, v), normal) / squared;
  const double along_v = dot(cross(u, p), normal) / squared;
  const Vec3 n = normal / std::sqrt(squared);
  return {.value = dot(p, n),
          .gradient = {n, (along_u + along_v - 1) * n, -along_u * n, -along_v * n}};
}

LimitFunction evaluate_limit(Limit::Kind kind, const LimitVectors& points) {
  return kind == Limit::Kind::angle ? evaluate_angle_limit(points) : evaluate_plane_limit(points);
}

// Where the particles will be `time` seconds into the substep, seen from the first.
LimitVectors limit_points(const Substep& substep, const Limit& limit, double time) {
  const Vec3& origin = substep.position[limit.particles[0]];
  LimitVectors points;
  for (std::size_t i = 0; i < 4; ++i) {
    const Index particle = limit.particles[i];
    points[i] = substep.position[particle] - origin + time * substep.velocity[particle];
  }
  return points;
}

double limit_violation(const Limit& limit, double value) {
  return value - std::clamp(value, limit.low, limit.high);
}

// Corrections along the gradient at the start of the substep conserve angular momentum and energy,
// as in SHAKE (Ryckaert et al. 1977), so that a frame held square keeps spinning. This needs a
// short substep, in which the gradient hardly turns. An inequality, which should not bounce, does
// not use it.
bool can_use_start_gradient(const Substep& substep, const Limit& limit, const LimitVectors& start,
                            const LimitVectors& end) {
  if (limit.low != limit.high || substep.settings.solver != Method::xpbd) return false;
  double change = 0;
  double size = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    change += length_squared(end[i] - start[i]);
    size += length_squared(end[i]);
  }
  return change < 0.05 * 0.05 * size;
}

}  // namespace

double limit_value(Limit::Kind kind, const std::array<Vec3, 4>& points) {
  return evaluate_limit(kind, points).value;
}

ParticleRow Limit::linearise(const Substep& substep) const {
  const LimitFunction end = evaluate_limit(kind, limit_points(substep, *this, substep.h));
  ParticleRow row{.value = end.value, .low = low, .high = high};
  std::ranges::copy(end.gradient, row.gradient.begin());

  // Correcting an existing error at once would launch the particles, so most of it is deferred.
  const LimitFunction start = evaluate_limit(kind, limit_points(substep, *this, 0));
  const double start_error = limit_violation(*this, start.value);
  const double max_gradient = std::max(length(end.gradient[0]), length(end.gradient[3]));
  const double deferred = std::max(
      std::abs(start_error) - tolerances.limit_stabilisation_speed * substep.h * max_gradient, 0.0);
  double error = limit_violation(*this, end.value);
  if (start_error * error > 0) error -= std::copysign(std::min(deferred, std::abs(error)), error);
  if (kind == Limit::Kind::angle)
    error = std::clamp(error, -max_limit_rotation, max_limit_rotation);
  row.value = std::clamp(end.value, low, high) + error;

  if (can_use_start_gradient(substep, *this, start.gradient, end.gradient))
    std::ranges::copy(start.gradient, row.gradient.begin());
  return row;
}

bool Limit::is_converged(const Substep& substep) const {
  const LimitVectors points = limit_points(substep, *this, substep.h);
  const double unit = kind == Kind::angle ? 1 : distance(points[1], points[2]);
  return std::abs(limit_violation(*this, evaluate_limit(kind, points).value)) <=
         substep.settings.tolerance * unit;
}

}  // namespace taut
