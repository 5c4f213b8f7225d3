#include "physics/constraints/mouse_constraint.hpp"

#include "physics/math/graph.hpp"

namespace taut {
namespace {

bool grabs_particles(const std::optional<MouseConstraint>& mouse) {
  return mouse && mouse->grabbed.body == no_index;
}

}  // namespace

double mass_with_attachments(const Topology& topology, Index object) {
  DisjointSets attached(topology.objects.size());
  for (const Attachment& attachment : topology.attachments) {
    attached.join(topology.particles[attachment.particle].object,
                  topology.object_of(attachment.other));
  }
  double mass = 0;
  for (const Particle& particle : topology.particles) {
    if (attached.find(particle.object) == attached.find(object)) mass += particle.mass;
  }
  for (const Body& body : topology.bodies) {
    if (!body.is_static && attached.find(body.object) == attached.find(object)) mass += body.mass;
  }
  return mass;
}

double mouse_mass_ratio(double h) {
  const double omega_h = mouse_frequency * h;
  return 2 * omega_h + omega_h * omega_h;
}

Vec3 mouse_stretch(const Vec3& error) {
  constexpr double max_stretch = 2;  // m
  return error * length_clamp_factor(error, max_stretch);
}

Vec3 mouse_target_velocity(const Vec3& error, double h) {
  return mouse_stretch(error) * (mouse_frequency / (2 + mouse_frequency * h));
}

void add_mouse_mass(const Topology& topology, const PointRef& grab, double h,
                    std::span<double> inverse_mass) {
  for (int i = 0; grab.body == no_index && i < 4; ++i) {
    const Index particle = grab.particles[i];
    if (grab.weights[i] <= 0 || inverse_mass[particle] == 0) continue;
    const double object_mass = mass_with_attachments(topology, topology.particles[particle].object);
    const double added = grab.weights[i] * object_mass * mouse_mass_ratio(h);
    inverse_mass[particle] = 1 / (1 / inverse_mass[particle] + added);
  }
}

void apply_mouse_constraint(const Substep& substep) {
  if (!grabs_particles(substep.mouse)) return;
  const PointRef& grab = substep.mouse->grabbed;
  const Vec3 error = substep.mouse->target - grab.interpolate(substep.position);
  const Vec3 target_velocity = mouse_target_velocity(error, substep.h);
  for (int i = 0; i < 4; ++i) {
    const Index particle = grab.particles[i];
    if (grab.weights[i] <= 0 || substep.inverse_mass[particle] == 0) continue;
    const double mass_fraction =
        substep.topology.particles[particle].mass * substep.inverse_mass[particle];
    substep.velocity[particle] =
        mass_fraction * substep.velocity[particle] + (1 - mass_fraction) * target_velocity;
  }
}

}  // namespace taut
