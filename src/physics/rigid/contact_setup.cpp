// Makes a contact from a manifold, and carries its forces from one to the next.

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "physics/rigid/contact.hpp"

namespace taut {
namespace {

constexpr double touching = 1e-3;  // m

Vec3 any_perpendicular(const Vec3& unit) {
  return normalize(std::abs(unit.x) > 0.6 ? Vec3(unit.y, -unit.x, 0) : Vec3(0, unit.z, -unit.y));
}

// Slower than this, things settle rather than bounce: it is what gravity adds in a few substeps.
double impact_speed(const BodySubstep& substep, const Surface& surface) {
  const double settling = 1e-3 + 4 * substep.h * length(substep.settings.gravity);
  return surface.restitution > 0 ? settling : std::max(settling, 0.5);
}

}  // namespace

ContactSoftness ContactSoftness::for_substep(double h) {
  constexpr double damping_ratio = 10;
  // With fewer than about 6 substeps to a period, a tall stack shivers.
  const double frequency = 2 * std::numbers::pi * std::min(120.0, 0.125 / h);
  const double damping = 2 * damping_ratio + h * frequency;
  return {.rate = frequency / damping, .give = 1 / (1 + h * frequency * damping)};
}

Contact::Contact(const BodySubstep& substep, Name name, const Manifold& manifold,
                 const Surface& surface, const ContactMemory* earlier)
    : name_(name),
      count_(manifold.count),
      surface_(surface),
      impact_speed_(impact_speed(substep, surface)),
      normal_(manifold.normal),
      part_(manifold.part) {
  const std::span<const Manifold::Point> found = std::span(manifold.points).first(count_);
  const Manifold::Point& nearest =
      *std::ranges::min_element(found, {}, &Manifold::Point::separation);
  const BodyState& a = substep.bodies[name.a];
  arm_a_ = nearest.position - a.position;
  if (name.b_moves) {
    arm_b_ = nearest.position - nearest.separation * normal_ - substep.bodies[name.b].position;
  }
  unsigned foremost = 0;
  for (Index i = 0; i < count_; ++i) {
    points_[i].lever = cross(found[i].position - nearest.position, normal_);
    points_[i].gap = found[i].separation;
    features_[i] = found[i].feature;
    anchors_[i] = conjugate(a.orientation) * (found[i].position - a.position);
    if (found[i].separation <= nearest.separation + touching) foremost |= 1U << i;
  }
  if (earlier != nullptr) recall(*earlier, substep.h);

  unsigned pushing = 0;
  for (Index i = 0; i < count_; ++i) pushing |= points_[i].push > 0 ? 1U << i : 0;
  traction_.tangent = any_perpendicular(normal_);
  centre_on(substep, pushing != 0 ? pushing : foremost);
  couple_points(substep);
}

// A point that has gone leaves its load to the nearest, so that the whole load is kept.
void Contact::recall(const ContactMemory& earlier, double h) {
  for (const ContactMemory::Point& old : std::span(earlier.points).first(earlier.count)) {
    Index heir = 0;
    double best = infinity;
    for (Index i = 0; i < count_; ++i) {
      const double apart =
          features_[i] == old.feature ? 0 : length_squared(anchors_[i] - old.anchor);
      if (apart >= best) continue;
      best = apart;
      heir = i;
    }
    points_[heir].push += h * old.push;
  }
  friction_ = h * (earlier.friction - dot(earlier.friction, normal_) * normal_);
  twist_ = h * earlier.twist;
}

ContactMemory Contact::memory(double h) const {
  ContactMemory memory{.a = name_.a,
                       .b = name_.b,
                       .part = part_,
                       .count = count_,
                       .friction = friction_ / h,
                       .twist = twist_ / h};
  for (Index i = 0; i < count_; ++i) {
    memory.points[i] = {
        .feature = features_[i], .push = points_[i].push / h, .anchor = anchors_[i]};
  }
  return memory;
}

void Contact::couple_points(const BodySubstep& substep) {
  const auto add_body = [&](const BodyYield& yield, const Vec3& arm) {
    std::array<Vec3, 4> torques{};
    for (Index i = 0; i < count_; ++i) {
      torques[i] = cross(arm, normal_) + points_[i].lever;
      const Vec3 spin = yield.inverse_inertia * torques[i];
      for (Index j = 0; j <= i; ++j) {
        points_[i].coupling[j] += yield.inverse_mass + dot(spin, torques[j]);
        points_[j].coupling[i] = points_[i].coupling[j];
      }
    }
  };
  add_body(substep.yields[name_.a], arm_a_);
  if (name_.b_moves) add_body(substep.yields[name_.b], arm_b_);
  for (Index i = 0; i < count_; ++i) points_[i].mass = 1 / points_[i].coupling[i];
}

void Contact::centre_on(const BodySubstep& substep, unsigned points) {
  centred_on_ = points;
  Vec3 lever(0);
  for (Index i = 0; i < count_; ++i) {
    if ((points >> i & 1U) != 0) lever += points_[i].lever;
  }
  lever /= std::max(std::popcount(points), 1);
  arm_a_ += cross(normal_, lever);
  arm_b_ += cross(normal_, lever);
  for (Point& point : std::span(points_).first(count_)) {
    point.lever -= lever;
    point.radius_squared = length_squared(point.lever);
  }

  // The speeds that a unit impulse gives, whose inverse is the mass.
  double along = 0;
  double across = 0;
  double mixed = 0;
  double twist = 0;
  const Vec3 sideways = cross(normal_, traction_.tangent);
  const auto add_body = [&](const BodyYield& yield, const Vec3& arm) {
    const Vec3 first = cross(arm, traction_.tangent);
    const Vec3 second = cross(arm, sideways);
    const Vec3 spin = yield.inverse_inertia * first;
    along += yield.inverse_mass + dot(spin, first);
    mixed += dot(spin, second);
    across += yield.inverse_mass + dot(yield.inverse_inertia * second, second);
    twist += dot(yield.inverse_inertia * normal_, normal_);
  };
  add_body(substep.yields[name_.a], arm_a_);
  if (name_.b_moves) add_body(substep.yields[name_.b], arm_b_);
  const double scale = 1 / (along * across - mixed * mixed);
  const double spread = std::sqrt((along - across) * (along - across) + 4 * mixed * mixed);
  traction_.along = across * scale;
  traction_.across = along * scale;
  traction_.mixed = -mixed * scale;
  traction_.least = 2 / (along + across + spread);
  traction_.twist = 1 / twist;
}

}  // namespace taut
