#include "physics/model/step_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <vector>

#include "physics/math/elementary.hpp"
#include "physics/model/integration.hpp"
#include "physics/model/kinematic_trajectory.hpp"

namespace taut {
namespace {

// Sorts by a member, and replaces each run that has one value of it by the result of
// combine(earlier, later).
template <typename T>
void merge_repeats(std::vector<T>& items, Index T::* key, const auto& combine) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::stable_sort(items, {}, key);
  std::size_t kept = 0;
  for (const T& item : items) {
    if (kept > 0 && items[kept - 1].*key == item.*key) {
      combine(items[kept - 1], item);
    } else {
      items[kept++] = item;
    }
  }
  items.resize(kept);
}

// The ω with which so many Cayley rotations of h·ω turn one orientation into another, the short
// way.
Vec3 spin_between(const Quat& from, const Quat& to, int substeps, double h) {
  const Quat turn = to * conjugate(from);
  const Vec3 axis = Vec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -1.0 : 1.0);
  const double sine = length(axis);
  if (sine == 0) return Vec3(0);
  const double half_angle = portable::atan2(sine, std::abs(turn.w)) / substeps;
  return axis *
         (2 * portable::sin(half_angle) / (std::max(portable::cos(half_angle), 0.1) * sine * h));
}

}  // namespace

void add_inputs(World& world, const StepInputs& added) {
  const Topology& topology = *world.topology;
  StepInputs& inputs = world.state.inputs;
  const auto has_particle = [&](Index i) { return i < topology.particles.size(); };
  const auto has_body = [&](Index i) { return i < topology.bodies.size(); };
  for (const StepInputs::PinMove& move : added.pins) {
    if (has_particle(move.particle) && topology.particles[move.particle].pinned &&
        !is_on_trajectory(topology, move.particle, no_index))
      inputs.pins.push_back(move);
  }
  for (const StepInputs::BodyMove& move : added.bodies) {
    if (has_body(move.body) && topology.bodies[move.body].kinematic &&
        !is_on_trajectory(topology, no_index, move.body))
      inputs.bodies.push_back(move);
  }
  for (const auto& [particle, force] : added.particle_forces) {
    if (!has_particle(particle)) continue;
    const PointRef point =
        on_parents(topology, {.particles = {particle, particle, particle, particle}});
    for (std::size_t k = 0; k < 4; ++k) {
      if (point.weights[k] != 0)
        inputs.particle_forces.push_back({point.particles[k], point.weights[k] * force});
    }
  }
  for (const StepInputs::BodyForce& force : added.body_forces) {
    if (!has_body(force.body) || topology.bodies[force.body].is_static) continue;
    inputs.body_forces.push_back(force);
    wake(world.state.bodies[force.body]);
  }
  const auto replace = [](auto& earlier, const auto& later) { earlier = later; };
  merge_repeats(inputs.pins, &StepInputs::PinMove::particle, replace);
  merge_repeats(inputs.bodies, &StepInputs::BodyMove::body, replace);
  merge_repeats(inputs.particle_forces, &StepInputs::ParticleForce::particle,
                [](auto& earlier, const auto& later) { earlier.force += later.force; });
}

void set_input_velocities(World& world, int substeps_done) {
  State& state = world.state;
  const double h = world.substep_length();
  const int left = world.substeps() - substeps_done;
  for (const auto& [particle, target] : state.inputs.pins)
    state.velocity[particle] = (target - state.position[particle]) / (left * h);
  for (const auto& [index, target] : state.inputs.bodies) {
    BodyState& body = state.bodies[index];
    body.velocity = (target.position - body.position) / (left * h);
    body.angular_velocity = spin_between(body.orientation, target.orientation, left, h);
  }
}

void apply_input_forces(const StepInputs& inputs, const Substep& substep) {
  for (const auto& [particle, force] : inputs.particle_forces)
    substep.velocity[particle] += force * (substep.h * substep.inverse_mass[particle]);
}

void apply_input_forces(const StepInputs& inputs, const BodySubstep& substep) {
  for (const auto& [body, local_point, force, torque] : inputs.body_forces) {
    BodyState& state = substep.bodies[body];
    substep.apply_impulse(body, state.orientation * local_point, substep.h * force);
    state.angular_velocity += substep.mass_data[body].inverse_inertia * (substep.h * torque);
  }
}

void finish_inputs(World& world) {
  State& state = world.state;
  for (const auto& [particle, target] : state.inputs.pins) {
    state.position[particle] = target;
    state.velocity[particle] = Vec3(0);
  }
  for (const auto& [body, target] : state.inputs.bodies)
    state.bodies[body] = {.position = target.position, .orientation = target.orientation};
  state.inputs.pins.clear();
  state.inputs.bodies.clear();
  state.inputs.particle_forces.clear();
  state.inputs.body_forces.clear();
}

}  // namespace taut
