#include "joints/readings.hpp"

#include <glm/gtc/quaternion.hpp>

namespace taut::test {
namespace {

template <typename Term>
auto sum_over_bodies(const World& world, Term term) {
  decltype(term(Body(), BodyState())) sum(0);
  for (std::size_t i = 0; i < world.state.bodies.size(); ++i) {
    sum += term(world.topology->bodies[i], world.state.bodies[i]);
  }
  return sum;
}

Vec3 own_momentum(const Body& body, const BodyState& state) {
  return state.orientation * (body.inertia * (conjugate(state.orientation) * state.spin));
}

}  // namespace

double energy_of(const World& world) {
  return sum_over_bodies(world, [&](const Body& body, const BodyState& state) {
    return body.mass *
               (length_squared(state.velocity) / 2 - dot(world.settings.gravity, state.position)) +
           dot(state.spin, own_momentum(body, state)) / 2;
  });
}

Vec3 momentum_of(const World& world) {
  return sum_over_bodies(
      world, [](const Body& body, const BodyState& state) { return body.mass * state.velocity; });
}

Vec3 angular_momentum_of(const World& world) {
  return sum_over_bodies(world, [](const Body& body, const BodyState& state) {
    return body.mass * cross(state.position, state.velocity) + own_momentum(body, state);
  });
}

void set(Sandbox& sandbox, const std::string& path, const Value& value) {
  sandbox.apply(Change{.path = path, .value = value});
}

void Period::note(const World& world, double signal) {
  if (last_ < 0 && signal >= 0) {
    crossings_.push_back(world.state.clock.time() -
                         world.settings.timestep * signal / (signal - last_));
  }
  last_ = signal;
}

double Period::mean() const {
  if (crossings_.size() < 2) return infinity;
  return (crossings_.back() - crossings_.front()) / static_cast<double>(crossings_.size() - 1);
}

}  // namespace taut::test
