#include "physics/solvers/contact/particle_contact_solver.hpp"

#include <algorithm>
#include <glm/mat3x3.hpp>

#include "physics/constraints/hexahedron_volume.hpp"
#include "physics/geometry/mass_properties.hpp"
#include "physics/geometry/terrain.hpp"
#include "physics/solvers/contact/contact_law.hpp"

namespace taut {
namespace {

constexpr double min_impact_speed = 0.3;  // m/s
constexpr int impact_iterations = 20;

void resolve_impact(const Substep& substep, const Hexahedron& hexahedron, const Plane& boundary) {
  const Object& object = substep.topology.owner_of(hexahedron.particles[0]);
  const auto separation = [&](Index i) {
    return std::max(separation_from(boundary, substep.position[i], object), 0.0);
  };
  const auto approach_speed = [&](Index i) { return -dot(substep.velocity[i], boundary.normal); };
  const double gravity_step = substep.h * length(substep.settings.gravity);

  double time_of_impact = infinity;  // s until the first fast corner touches
  for (const Index i : hexahedron.particles) {
    if (substep.inverse_mass[i] == 0) return;
    if (approach_speed(i) > min_impact_speed + 4 * gravity_step &&
        separation(i) < substep.h * (approach_speed(i) + gravity_step)) {
      time_of_impact = std::min(time_of_impact, separation(i) / approach_speed(i));
    }
  }
  if (time_of_impact > substep.h) return;

  // The box is advanced to its time of impact. It gains less than a substep by that.
  for (const Index i : hexahedron.particles)
    substep.position[i] += time_of_impact * substep.velocity[i];
  const ContactMaterial material = combine_materials(boundary.material, object.material);

  // The rigid body that the particles make. Its velocities are what the impact adds to theirs.
  const Vec3 origin = substep.position[hexahedron.particles[0]];
  Moments moments;
  for (const Index i : hexahedron.particles)
    moments.add(1 / substep.inverse_mass[i], substep.position[i] - origin);
  BodyState body{.position = origin + moments.centre()};
  const BodyMassData mass_data{.inverse_mass = 1 / moments.mass,
                               .inverse_inertia = inverse_inertia_of(moments.central_second())};
  const BodySubstep bodies{.settings = substep.settings,
                           .topology = substep.topology,
                           .bodies = {&body, 1},
                           .mass_data = {&mass_data, 1},
                           .h = substep.h};
  Substep as_body = substep;
  as_body.bodies = &bodies;
  ParticleContactList list;
  list.begin_substep(as_body);
  list.inverse_masses.push_back(
      {.linear = glm::dmat3(mass_data.inverse_mass), .angular = mass_data.inverse_inertia});
  const auto arm = [&](Index i) { return substep.position[i] - body.position; };
  for (const Index i : hexahedron.particles) {
    list.contacts.push_back({.normal = boundary.normal,
                             .friction = material.friction,
                             .kinematic_velocity = substep.velocity[i],
                             .positive_body = {.mass_index = 0, .arm = arm(i)}});
    list.end_contact();
    const bool hits = separation(i) <= 1e-6 + 0.1 * substep.h * approach_speed(i);
    set_target_velocity(substep, list, list.contacts.back(), hits ? 0 : separation(i),
                        hits ? material.restitution : 0, approach_speed(i));
  }
  for (int iteration = 0; iteration < impact_iterations; ++iteration) {
    for (ParticleContact& contact : list.contacts) solve_contact(list, contact);
  }
  for (const Index i : hexahedron.particles) substep.velocity[i] += bodies.velocity_at(0, arm(i));
}

// Against the triangle under the corner that is nearest to it, once that corner is about to land.
void resolve_impact(const Substep& substep, const Hexahedron& hexahedron, const Terrain& terrain) {
  const auto height = [&](Index i) {
    const Plane plane = plane_facing(terrain, substep.position[i]);
    return dot(substep.position[i] + substep.h * substep.velocity[i] - plane.point, plane.normal);
  };
  const Index lowest = *std::ranges::min_element(hexahedron.particles, {}, height);
  const Object& object = substep.topology.owner_of(lowest);
  if (height(lowest) >
      object.thickness / 2 + substep.h * substep.h * length(substep.settings.gravity))
    return;
  resolve_impact(substep, hexahedron, plane_facing(terrain, substep.position[lowest]));
}

}  // namespace

void resolve_hexahedron_impacts(const Substep& substep, const Boundaries& boundaries) {
  for (const Hexahedron& hexahedron : substep.topology.constraints.of_type<Hexahedron>()) {
    if (!hexahedron.has_rigid_sticks) continue;
    for (const Plane& boundary : boundaries.planes()) resolve_impact(substep, hexahedron, boundary);
    for (const Terrain& terrain : substep.topology.terrains)
      resolve_impact(substep, hexahedron, terrain);
  }
}

}  // namespace taut
