#include "physics/impulses.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "physics/rigid/body_motion.hpp"

namespace taut {
namespace {

Vec3 blast_velocity(const Vec3& offset, double speed) {
  constexpr double nearest = 0.25;  // m
  const double distance = length(offset);
  const Vec3 away = distance > 1e-9 ? offset / distance : Vec3(0, 1, 0);
  return away * (speed / std::max(distance * distance, nearest * nearest));
}

void push_body(const Body& body, BodyState& state, const Vec3& point, const Vec3& impulse) {
  if (body.fixed) return;
  const BodyYield yield = yield_of(body, state.orientation);
  state.velocity += yield.inverse_mass * impulse;
  state.spin += yield.inverse_inertia * cross(state.orientation * point, impulse);
  wake(state);
}

}  // namespace

void push(World& world, const Grip& grip, const Vec3& impulse) {
  const Topology& topology = *world.topology;
  if (grip.body != no_index) {
    push_body(topology.bodies[grip.body], world.state.bodies[grip.body], grip.point, impulse);
    return;
  }
  for (int i = 0; i < 3; ++i) {
    const Particle& particle = topology.particles[grip.particles[i]];
    if (particle.pinned) continue;
    world.state.velocity[grip.particles[i]] += impulse * (grip.weights[i] / particle.mass);
  }
}

void blast(World& world, const Vec3& point, double speed) {
  const Topology& topology = *world.topology;
  State& state = world.state;
  for (Index i = 0; i < topology.particles.size(); ++i) {
    if (topology.particles[i].pinned) continue;
    state.velocity[i] += blast_velocity(state.position[i] - point, speed);
  }
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    if (topology.bodies[i].fixed) continue;
    state.bodies[i].velocity += blast_velocity(state.bodies[i].position - point, speed);
    wake(state.bodies[i]);
  }
}

}  // namespace taut
