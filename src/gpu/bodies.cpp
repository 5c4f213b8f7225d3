#include "gpu/bodies.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace taut::gpu {
namespace {

// As in pass_through.comp.
struct PassThrough {
  glm::vec3 arm{0};
  float gap = 0;
  glm::vec3 normal{0};
  float friction = 0;
  glm::uvec4 bodies{0};
};
static_assert(sizeof(PassThrough) == Bodies::pass_through_bytes);

// A contact between two bodies, either of which may be the world, with the law of contact_law.hpp.
class BodyContact {
 public:
  BodyContact(const BodySubstep& substep, const PassThrough& found)
      : normal_(found.normal),
        friction_(found.friction),
        target_(found.gap > 0 ? -found.gap / substep.h
                              : std::min(-0.1 * found.gap / substep.h, max_recovery_speed)) {
    const auto centre = [&](Index body) {
      return body < substep.bodies.size() ? substep.bodies[body].position : Vec3(0);
    };
    const Vec3 point = centre(found.bodies.x) + Vec3(found.arm);
    for (int k = 0; k < 2; ++k) {
      if (found.bodies[k] < substep.bodies.size())
        sides_[count_++] = {.body = found.bodies[k],
                            .arm = point - centre(found.bodies[k]),
                            .sign = k == 0 ? 1.0 : -1.0};
    }
  }

  // One step of projected Gauss–Seidel. Returns the change of speed.
  double solve(const BodySubstep& substep) {
    const Vec3 before = velocity(substep);
    const double pressing = std::max(
        pressing_ + (target_ - dot(before, normal_)) / inverse_mass(substep, normal_), 0.0);
    apply(substep, normal_ * (pressing - std::exchange(pressing_, pressing)));
    Vec3 slip = velocity(substep);
    slip -= normal_ * dot(slip, normal_);
    if (length_squared(slip) > 0) {
      Vec3 friction = friction_impulse_ - slip / inverse_mass(substep, normalize(slip));
      friction *= length_clamp_factor(friction, friction_ * pressing);
      apply(substep, friction - std::exchange(friction_impulse_, friction));
    }
    return distance(before, velocity(substep));
  }

  struct Side {
    Index body = 0;
    Vec3 arm{0};
    double sign = 1;
  };
  [[nodiscard]] std::span<const Side> sides() const { return std::span(sides_).first(count_); }
  [[nodiscard]] double pressing() const { return pressing_; }

 private:
  static constexpr double max_recovery_speed = 0.05;  // m/s, which the body keeps

  [[nodiscard]] Vec3 velocity(const BodySubstep& substep) const {
    Vec3 sum(0);
    for (const Side& side : sides()) sum += side.sign * substep.velocity_at(side.body, side.arm);
    return sum;
  }
  [[nodiscard]] double inverse_mass(const BodySubstep& substep, const Vec3& direction) const {
    double sum = 0;
    for (const Side& side : sides()) {
      const BodyMassData& mass = substep.mass_data[side.body];
      const Vec3 moment = cross(side.arm, direction);
      sum += mass.inverse_mass + dot(moment, mass.inverse_inertia * moment);
    }
    return sum;
  }
  void apply(const BodySubstep& substep, const Vec3& impulse) const {
    for (const Side& side : sides())
      substep.apply_impulse(side.body, side.arm, side.sign * impulse);
  }

  std::array<Side, 2> sides_;
  std::size_t count_ = 0;
  Vec3 normal_;
  double friction_;
  double target_;
  double pressing_ = 0;
  Vec3 friction_impulse_{0};
};

}  // namespace

Bodies::Bodies(Device& device, const Topology& topology)
    : device_(device),
      bodies_(topology.bodies.size() + 1),
      sums_(bodies_.size()),
      transmitted_(bodies_.size()) {
  device.upload("body", bodies_);
  device.upload("body_sum", sums_);
}

void Bodies::send(const BodySubstep& substep) {
  if (substep.bodies.empty()) return;
  for (std::size_t i = 0; i < substep.bodies.size(); ++i) {
    const BodyState& state = substep.bodies[i];
    const BodyMassData mass = are_dynamic ? substep.mass_data[i] : BodyMassData();
    const Quat& q = state.orientation;
    bodies_[i] = {.position = {state.position, 0},
                  .orientation = {q.x, q.y, q.z, q.w},
                  .velocity = state.velocity,
                  .inverse_mass = to_float(mass.inverse_mass),
                  .spin = state.angular_velocity,
                  .transmitted = to_float(transmitted_[i]),
                  .inverse_inertia = glm::mat3(mass.inverse_inertia),
                  .given_velocity = {state.velocity, 0},
                  .given_spin = {state.angular_velocity, 0}};
  }
  device_.upload("body", bodies_);
}

void Bodies::exchange(const BodySubstep& substep) {
  if (!are_dynamic) return;
  device_.download("body_sum", sums_);
  device_.fill("body_sum");
  for (std::size_t i = 0; i < substep.bodies.size(); ++i) {
    const std::span<const Index> words = sums_[i];
    for (int axis = 0; axis < 3; ++axis) {
      const auto at = 2 * static_cast<std::size_t>(axis);
      substep.bodies[i].velocity[axis] += wide_sum(words.subspan(at));
      substep.bodies[i].angular_velocity[axis] += wide_sum(words.subspan(6 + at));
    }
  }
  send(substep);
}

// The particles under a body share its load equally, for their friction.
void Bodies::solve_pass_through(const BodySubstep& substep, std::size_t count) {
  constexpr int max_iterations = 30;
  if (count == 0) return;
  using Words = std::array<Index, pass_through_bytes / sizeof(Index)>;
  std::vector<Words> found(count);
  device_.download("pass_through", found);
  // Their order on the card differs from run to run. This one does not, and it scatters neighbours,
  // which makes the iterations converge sooner.
  std::ranges::sort(found, {}, [](const Words& words) {
    return std::pair((words[0] ^ words[1] * 3 ^ words[2] * 5) * 0x9e3779b1U, words);
  });
  std::vector<BodyContact> contacts;
  contacts.reserve(count);
  for (const Words& words : found)
    contacts.emplace_back(substep, std::bit_cast<PassThrough>(words));
  double change = infinity;
  for (int i = 0; i < max_iterations && change > tolerances.contact_velocity; ++i) {
    change = 0;
    for (BodyContact& contact : contacts) change = std::max(change, contact.solve(substep));
  }

  std::vector<double> counts(transmitted_.size());
  for (const BodyContact& contact : contacts) {
    for (const BodyContact::Side& side : contact.sides()) {
      transmitted_[side.body] += contact.pressing();
      ++counts[side.body];
    }
  }
  for (std::size_t i = 0; i < counts.size(); ++i) transmitted_[i] /= std::max(counts[i], 1.0);
  send(substep);
}

}  // namespace taut::gpu
