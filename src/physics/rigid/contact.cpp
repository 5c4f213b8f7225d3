#include "physics/rigid/contact.hpp"

#include <algorithm>
#include <cmath>

namespace taut {
namespace {

constexpr double push_out_speed = 3;  // m/s
constexpr double overlapping = 1e-3;  // m; what is deeper than this is being eased out, not struck
constexpr double least_patch = 1e-6;  // m; what is smaller is a point, and spins freely
constexpr double level = 1e-3;        // m within which points count as touching together

}  // namespace

[[gnu::always_inline]] inline Motion Contact::relative(const Motion& a, const Motion& b) const {
  return {.velocity = a.velocity + cross(a.spin, arm_a_) - b.velocity - cross(b.spin, arm_b_),
          .spin = a.spin - b.spin};
}

[[gnu::always_inline]] inline Motion Contact::relative(const BodySubstep& substep) const {
  Motion motion{.velocity = substep.velocity_at(name_.a, arm_a_),
                .spin = substep.bodies[name_.a].spin};
  if (name_.b_moves || name_.b_driven) {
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

[[gnu::always_inline]] inline void Contact::set_friction(const BodySubstep& substep,
                                                         const Vec3& friction, double twist) {
  apply(substep, friction - friction_, (twist - twist_) * normal_);
  friction_ = friction;
  twist_ = twist;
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
  const Speeds opened =
      speeds(relative(moved[name_.a], name_.b_moves || name_.b_driven ? moved[name_.b] : Motion{}));
  for (Index i = 0; i < count_; ++i) points_[i].gap += substep.h * opened[i];
  relax_again(substep);
}

void Contact::relax_again(const BodySubstep& substep) {
  solve_pushes(substep, {}, impact_speed_);
  solve_friction(substep);
}

// Sweeps the points there and back among themselves, which favours none and is cheap: the bodies
// are read and written once. A point that arrives `too_fast` is left for a blow.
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

// Sliding and spinning draw on one budget, the ellipsoid f² + (τ/r)² ≤ (μN)², where the force f and
// the torque τ are taken at the centre of pressure and r is the patch's mean radius about it.
void Contact::solve_friction(const BodySubstep& substep) {
  double push = 0;
  double spread = 0;
  Vec3 lever(0);  // of the centre of pressure
  for (const Point& point : std::span(points_).first(count_)) {
    push += point.push;
    spread += point.push * point.radius_squared;
    lever += point.push * point.lever;
  }
  const double most = surface_.friction * push;
  if (most == 0) {
    if (friction_ != Vec3(0) || twist_ != 0) set_friction(substep, Vec3(0), 0);
    return;
  }
  const double per_push = 1 / push;
  lever *= per_push;
  // The points are on the patch's rim, and a disc's mean radius is two thirds of that.
  const double radius_squared = 4.0 / 9 * std::max(spread * per_push - length_squared(lever), 0.0);

  const Motion motion = relative(substep);
  const Vec3 sideways = cross(normal_, traction_.tangent);
  const double along = dot(motion.velocity, traction_.tangent);
  const double across = dot(motion.velocity, sideways);
  const double spin = dot(motion.spin, normal_);
  Vec3 friction = friction_ -
                  (traction_.along * along + traction_.mixed * across) * traction_.tangent -
                  (traction_.mixed * along + traction_.across * across) * sideways;
  const bool patch = radius_squared > least_patch * least_patch;
  double torque = patch ? twist_ - traction_.twist * spin + dot(friction, lever) : 0;
  const double per_radius_squared = patch ? 1 / radius_squared : 0;
  const auto demand = [&] {
    return length_squared(friction) + torque * torque * per_radius_squared;
  };
  if (demand() > most * most) {
    // It slips. Only with one mass for all directions does friction end up against the slipping.
    const double mass = traction_.least * traction_.twist /
                        std::max(traction_.twist + traction_.least * length_squared(lever),
                                 traction_.least * (radius_squared + length_squared(lever)));
    friction = friction_ - mass * (along * traction_.tangent + across * sideways - spin * lever);
    if (patch) torque = twist_ + dot(friction_, lever) - mass * radius_squared * spin;
    if (const double size = std::sqrt(demand()); size > most) {
      friction *= most / size;
      torque *= most / size;
    }
  }
  set_friction(substep, friction, torque - dot(friction, lever));
}

// The least gap of the points that are about to meet at speed, or infinity.
double Contact::first_struck_gap(const BodySubstep& substep) const {
  const Speeds opening = speeds(relative(substep));
  // Gravity is still to come. A bounce that it hid from this test would be stopped dead.
  const double slack = surface_.restitution > 0 ? impact_speed_ / 2 : 0;
  double first = infinity;
  for (Index i = 0; i < count_; ++i) {
    const double gap = points_[i].gap;
    if (opening[i] < -impact_speed_ && gap + substep.h * (opening[i] - slack) < 0)
      first = std::min(first, gap);
  }
  return first;
}

bool Contact::struck(const BodySubstep& substep) const {
  return first_struck_gap(substep) < infinity;
}

bool Contact::resting(const BodySubstep& substep) const {
  const Speeds opening = speeds(relative(substep));
  bool touches = false;
  for (Index i = 0; i < count_; ++i) {
    if (points_[i].gap > level) continue;
    if (opening[i] < -impact_speed_) return false;
    touches = touches || opening[i] < impact_speed_;
  }
  return touches;
}

Contact Contact::unloaded() const {
  Contact copy = *this;
  copy.friction_ = Vec3(0);
  copy.twist_ = 0;
  for (Point& point : copy.points_) point.push = 0;
  return copy;
}

// What bounces turns round where it is, less than a substep early. A face that is nearly level
// lands all at once: otherwise each bounce would multiply the least tilt a thousandfold. Points
// further off get blows of their own, since slowing them to close their gaps would lose energy.
Contact Contact::as_blow(const BodySubstep& substep) const {
  Contact blow = unloaded();
  if (surface_.restitution == 0) return blow;  // it is left to arrive
  const double early = std::max(first_struck_gap(substep), 0.0);
  for (Point& point : blow.points_) point.gap = point.gap < early + level ? 0 : infinity;
  return blow;
}

// Until it settles: an error in a blow would be left as a spin.
void Contact::absorb(const BodySubstep& substep) const {
  constexpr int most_rounds = 24;
  constexpr double settled = 1e-3;  // m/s
  Contact blow = unloaded();
  for (int round = 0; round < most_rounds; ++round) {
    const Motion before = relative(substep);
    blow.solve(substep, {});
    const Motion after = relative(substep);
    const Vec3 rim = cross(after.spin - before.spin, arm_a_);
    if (length_squared(after.velocity - before.velocity) + length_squared(rim) < settled * settled)
      break;
  }
}

void Contact::rebound(const BodySubstep& substep) {
  double push = 0;
  Vec3 torque(0);
  for (Point& point : points_) {
    push += surface_.restitution * point.push;
    torque += surface_.restitution * point.push * point.lever;
    point.push *= 1 + surface_.restitution;
  }
  apply(substep, push * normal_, torque);
}

}  // namespace taut
