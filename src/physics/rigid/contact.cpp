#include "physics/rigid/contact.hpp"

#include <algorithm>
#include <cmath>

namespace taut {
namespace {

constexpr double push_out_speed = 3;  // m/s
constexpr double overlapping = 1e-3;  // m; what is deeper than this is being eased out, not struck

}  // namespace

[[gnu::always_inline]] inline Motion Contact::relative(const Motion& a, const Motion& b) const {
  return {.velocity = a.velocity + cross(a.spin, arm_a_) - b.velocity - cross(b.spin, arm_b_),
          .spin = a.spin - b.spin};
}

[[gnu::always_inline]] inline Motion Contact::relative(const BodySubstep& substep) const {
  Motion motion{.velocity = substep.velocity_at(name_.a, arm_a_),
                .spin = substep.bodies[name_.a].spin};
  if (name_.b_moves) {
    motion.velocity -= substep.velocity_at(name_.b, arm_b_);
    motion.spin -= substep.bodies[name_.b].spin;
  }
  return motion;
}

// How fast each point's gap opens.
[[gnu::always_inline]] inline Contact::Speeds Contact::speeds(const Motion& motion) const {
  const double middle = dot(motion.velocity, normal_);
  Speeds speeds{};
  for (Index i = 0; i < count_; ++i) speeds[i] = middle + dot(motion.spin, points_[i].lever);
  return speeds;
}

// On a at the middle, and the opposite on b.
[[gnu::always_inline]] inline void Contact::apply(const BodySubstep& substep, const Vec3& impulse,
                                                  const Vec3& torque) const {
  BodyState& a = substep.bodies[name_.a];
  const BodyYield& yield_a = substep.yields[name_.a];
  a.velocity += yield_a.inverse_mass * impulse;
  a.spin += yield_a.inverse_inertia * (cross(arm_a_, impulse) + torque);
  if (!name_.b_moves) return;
  BodyState& b = substep.bodies[name_.b];
  const BodyYield& yield_b = substep.yields[name_.b];
  b.velocity -= yield_b.inverse_mass * impulse;
  b.spin -= yield_b.inverse_inertia * (cross(arm_b_, impulse) + torque);
}

void Contact::warm_start(const BodySubstep& substep) const {
  double push = 0;
  Vec3 torque = twist_ * normal_;
  for (Index i = 0; i < count_; ++i) {
    push += points_[i].push;
    torque += points_[i].push * points_[i].lever;
  }
  if (push > 0) apply(substep, push * normal_ + friction_, torque);
}

// The pushes come last here, since the bodies move next. In relax(), friction comes last, so that
// it is left within what the real pushes allow.
void Contact::solve(const BodySubstep& substep, const ContactSoftness& softness) {
  solve_friction(substep);
  solve_pushes(substep, softness, infinity);
}

void Contact::relax(const BodySubstep& substep, std::span<const Motion> moved) {
  const Speeds opened = speeds(relative(moved[name_.a], name_.b_moves ? moved[name_.b] : Motion{}));
  for (Index i = 0; i < count_; ++i) points_[i].gap += substep.h * opened[i];
  solve_pushes(substep, {}, impact_speed_);
  solve_friction(substep);
}

// Sweeps the points there and back among themselves, which favours none and is cheap: the bodies
// are read and written once. A point that arrives `too_fast` is left for resolve_impact().
void Contact::solve_pushes(const BodySubstep& substep, const ContactSoftness& softness,
                           double too_fast) {
  Speeds excess = speeds(relative(substep));  // over the least speed that is allowed
  Speeds give{};
  Speeds before{};
  bool idle = true;
  const double per_h = 1 / substep.h;
  for (Index i = 0; i < count_; ++i) {
    const Point& point = points_[i];
    before[i] = point.push;
    if (excess[i] < -too_fast && point.gap > -overlapping) {
      excess[i] = 0;
    } else if (point.gap > 0) {
      excess[i] += point.gap * per_h;
    } else {
      excess[i] += std::max(softness.rate * point.gap, -push_out_speed);
      give[i] = softness.give;
    }
    idle = idle && point.push == 0 && excess[i] >= 0;
  }
  if (idle) return;

  const auto settle = [&](Index i) {
    Point& point = points_[i];
    const double push = std::max((1 - give[i]) * (point.push - point.mass * excess[i]), 0.0);
    const double change = push - point.push;
    for (Index j = 0; j < 4; ++j) excess[j] += change * point.coupling[j];
    point.push = push;
  };
  for (Index i = 0; i < count_; ++i) settle(i);
  for (Index i = count_ - 1; i-- > 0;) settle(i);

  double push = 0;
  Vec3 torque(0);
  unsigned pushing = 0;
  for (Index i = 0; i < count_; ++i) {
    push += points_[i].push - before[i];
    torque += (points_[i].push - before[i]) * points_[i].lever;
    pushing |= points_[i].push > 0 ? 1U << i : 0;
  }
  apply(substep, push * normal_, torque);
  if (pushing != 0 && pushing != centred_on_) centre_on(substep, pushing);
}

void Contact::solve_friction(const BodySubstep& substep) {
  double most = 0;
  double most_twist = 0;
  for (Index i = 0; i < count_; ++i) {
    most += surface_.friction * points_[i].push;
    most_twist += surface_.friction * points_[i].push * points_[i].radius;
  }
  if (most == 0 && friction_ == Vec3(0) && twist_ == 0) return;

  const Motion motion = relative(substep);
  const Vec3 sideways = cross(normal_, traction_.tangent);
  const double along = dot(motion.velocity, traction_.tangent);
  const double across = dot(motion.velocity, sideways);
  Vec3 friction = friction_ -
                  (traction_.along * along + traction_.mixed * across) * traction_.tangent -
                  (traction_.mixed * along + traction_.across * across) * sideways;
  if (length_squared(friction) > most * most) {
    // It slides. Only with one mass for all directions does friction end up against the sliding.
    friction = friction_ - traction_.least * (along * traction_.tangent + across * sideways);
    const double size = length(friction);
    if (size > most) friction *= most / size;
  }
  const double twist =
      std::clamp(twist_ - traction_.twist * dot(motion.spin, normal_), -most_twist, most_twist);
  apply(substep, friction - friction_, (twist - twist_) * normal_);
  friction_ = friction;
  twist_ = twist;
}

// Until it settles: an error in a blow would be left as a spin.
void Contact::solve_fully(const BodySubstep& substep) {
  constexpr int most_rounds = 24;
  for (int round = 0; round < most_rounds; ++round) {
    const Motion before = relative(substep);
    solve(substep, {});
    const Motion after = relative(substep);
    const Vec3 rim = cross(after.spin - before.spin, arm_a_);
    constexpr double settled = 1e-3;  // m/s
    if (length_squared(after.velocity - before.velocity) + length_squared(rim) < settled * settled)
      break;
  }
}

// Poisson's law: what it took to stop them is given again, times the restitution.
bool Contact::resolve_impact(const BodySubstep& substep) const {
  const Speeds opening = speeds(relative(substep));
  double first_gap = infinity;
  for (Index i = 0; i < count_; ++i) {
    const double gap = points_[i].gap;
    if (opening[i] < -impact_speed_ && gap + substep.h * opening[i] < 0)
      first_gap = std::min(first_gap, gap);
  }
  if (first_gap == infinity) return false;

  // What bounces turns round where it is, less than a substep early. All else is left to arrive.
  const bool bounces = surface_.restitution > 0;
  Contact blow = *this;
  blow.friction_ = Vec3(0);
  blow.twist_ = 0;
  for (Point& point : blow.points_) {
    point.push = 0;
    if (bounces) point.gap -= std::max(first_gap, 0.0);
  }
  blow.solve_fully(substep);
  if (!bounces) return false;

  double push = 0;
  Vec3 torque(0);
  for (Point& point : blow.points_) {
    push += surface_.restitution * point.push;
    torque += surface_.restitution * point.push * point.lever;
    point.push *= 1 + surface_.restitution;
  }
  blow.apply(substep, push * normal_, torque);
  blow.solve_friction(substep);
  return true;
}

}  // namespace taut
