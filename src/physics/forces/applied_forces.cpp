#include "physics/forces/applied_forces.hpp"

#include "physics/geometry/mass_properties.hpp"
#include "physics/math/elementary.hpp"

namespace taut {
namespace {

// The torque acts on the body that has the point, or else on the first.
void apply_to_bodies(const BodySubstep& substep, const AppliedForce& applied,
                     const Wrench& wrench) {
  const std::vector<Index>& bodies = substep.topology.objects[applied.target].bodies;
  const Index main = applied.point ? applied.point->body : bodies.front();
  BodyState& state = substep.bodies[main];
  state.angular_velocity += substep.mass_data[main].inverse_inertia * (substep.h * wrench.torque);
  if (applied.point) {
    substep.apply_impulse(main, state.orientation * applied.point->local_point,
                          substep.h * wrench.force);
    return;
  }
  double mass = 0;
  for (const Index i : bodies) mass += substep.topology.bodies[i].mass;
  for (const Index i : bodies)
    substep.apply_impulse(i, Vec3(0),
                          wrench.force * (substep.h * substep.topology.bodies[i].mass / mass));
}

// What is shared out moves the particles as it would a rigid body: fᵢ = mᵢ·(F/M + I⁻¹·τ × rᵢ).
void apply_to_particles(const Substep& substep, std::span<const Index> particles,
                        const AppliedForce& applied, const Wrench& wrench) {
  const Topology& topology = substep.topology;
  if (applied.point) applied.point->apply_impulse(substep.h * wrench.force, substep);
  if (particles.empty() || (applied.point && wrench.torque == Vec3(0))) return;

  const Vec3 origin = substep.position[particles.front()];
  Moments moments;
  for (const Index i : particles)
    moments.add(topology.particles[i].mass, substep.position[i] - origin);
  const Vec3 linear = applied.point ? Vec3(0) : wrench.force / moments.mass;
  const Vec3 angular = inverse_inertia_of(moments.central_second(), 1e-6) * wrench.torque;
  const Vec3 centre = origin + moments.centre();
  for (const Index i : particles) {
    substep.velocity[i] += (linear + cross(angular, substep.position[i] - centre)) *
                           (substep.h * topology.particles[i].mass * substep.inverse_mass[i]);
  }
}

}  // namespace

Wrench wrench_at(const World& world, const AppliedForce& applied, double time) {
  const double factor = oscillates(*world.topology, applied)
                            ? portable::sin_turns(world.cycles_at(applied.object, time))
                            : 1;
  const Quat axes = applied.turns_with == no_index
                        ? Quat(1, 0, 0, 0)
                        : world.state.bodies[applied.turns_with].orientation;
  return {.force = axes * (factor * applied.force), .torque = axes * (factor * applied.torque)};
}

void apply_applied_forces(const World& world, const BodySubstep& substep, int index) {
  for (const AppliedForce& applied : substep.topology.applied_forces) {
    if (substep.topology.objects[applied.target].bodies.empty()) continue;
    apply_to_bodies(substep, applied,
                    wrench_at(world, applied, world.state.clock.time() + index * substep.h));
  }
}

// A rod takes a torque on the frames of its segments, in its own solve.
void apply_applied_forces(const World& world, const Substep& substep) {
  for (std::size_t i = 0; i < substep.torques.size(); ++i) {
    const AppliedForce& applied = substep.topology.applied_forces[i];
    const Object& target = substep.topology.objects[applied.target];
    if (!target.bodies.empty()) continue;
    Wrench wrench = wrench_at(world, applied, world.state.clock.time() + substep.index * substep.h);
    substep.torques[i] = wrench.torque;
    if (target.is(Matter::rod)) wrench.torque = Vec3(0);
    apply_to_particles(substep, world.present_particles(applied.target), applied, wrench);
  }
}

}  // namespace taut
