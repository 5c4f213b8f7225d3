#include "lab/free_body.hpp"

#include <algorithm>

#include "physics/forces/particle_air.hpp"
#include "physics/queries.hpp"

namespace taut {
namespace {

// A pin supplies whatever balances the rest of the forces on its particle.
void add_pin_forces(const World& world, Index index, std::vector<Force>& forces) {
  const Topology& topology = *world.topology;
  const Object& object = topology.objects[index];
  if (std::ranges::none_of(object.particles, [&](Index i) { return topology.particles[i].pinned; }))
    return;
  std::vector<Vec3> loads(object.particles.size(), Vec3(0));
  for (const Force& force : forces) {
    if (force.object == index && force.particle != no_index)
      loads[local_index(object, force.particle)] += force.newtons;
  }
  const std::vector<Vec3> elastic =
      object.continuum ? object.continuum->forces(world, index) : std::vector<Vec3>();
  for (std::size_t k = 0; k < elastic.size(); ++k) loads[k] += elastic[k];
  for (const Index link :
       object.continuum || object.is_spring ? std::span<const Index>() : object.links) {
    for (const Index end : {topology.links[link].a, topology.links[link].b}) {
      if (topology.particles[end].pinned)
        loads[local_index(object, end)] += link_force(world, link, end);
    }
  }
  const std::vector<Vec3> of_bends = bending_forces(world);
  const std::vector<Vec3> of_air = air_forces_on_particles(world, object);
  const std::vector<Vec3> of_pool = hydrostatic_forces(world, object);
  const std::vector<Vec3> of_gas = object.chamber == no_index
                                       ? std::vector<Vec3>()
                                       : gas_forces(world, topology.chambers[object.chamber]);
  for (std::size_t k = 0; k < loads.size(); ++k) {
    const Index i = object.particles[k];
    if (!topology.particles[i].pinned) continue;
    loads[k] += of_air[k];
    if (!of_gas.empty()) loads[k] += of_gas[k];
    if (!of_bends.empty()) loads[k] += of_bends[i];
    if (!of_pool.empty()) loads[k] += of_pool[i];
    forces.push_back({ForceKind::pin, index, no_index, i, no_index, world.state.position[i],
                      -loads[k] - topology.particles[i].mass * world.settings.gravity});
  }
}

// Its share of what is spread over its object, and the forces of the rest of that object.
void add_particle_forces(const World& world, const FreeBody& part, std::span<const Force> of_object,
                         std::vector<Force>& diagram) {
  const Topology& topology = *world.topology;
  const Object& object = topology.objects[part.object];
  const Index i = part.particle;
  const auto add = [&](ForceKind kind, const Vec3& newtons) {
    diagram.push_back({kind, part.object, no_index, i, no_index, world.state.position[i], newtons});
  };
  const double mass = topology.particles[i].mass;
  add(ForceKind::weight, mass * world.settings.gravity);
  add(ForceKind::drag, air_forces_on_particles(world, object)[local_index(object, i)] -
                           world.settings.damping * mass * world.state.velocity[i]);
  if (const std::vector<Vec3> of_pool = hydrostatic_forces(world, object); !of_pool.empty())
    add(ForceKind::lift, of_pool[i]);
  for (const Force& force : of_object) {
    if (force.object == part.object && force.kind == ForceKind::applied &&
        force.particle == no_index)
      add(ForceKind::applied, force.newtons * (mass / particle_mass(topology, object)));
  }
  for (const Index link : object.links) {
    if (topology.links[link].a == i || topology.links[link].b == i)
      add(ForceKind::tension, link_force(world, link, i));
  }
  if (const std::vector<Vec3> of_bends = bending_forces(world);
      !of_bends.empty() && of_bends[i] != Vec3(0))
    add(ForceKind::bending, of_bends[i]);
  if (object.chamber != no_index)
    add(ForceKind::gas,
        gas_forces(world, topology.chambers[object.chamber])[local_index(object, i)]);
}

}  // namespace

std::vector<FreeBody> free_bodies_of(const Topology& topology, Index object) {
  constexpr std::size_t max_parts = 8;
  const Object& parts = topology.objects[object];
  if (parts.particles.empty() || parts.continuum) return {{object}};
  const auto mass = [&](Index i) { return topology.particles[i].mass; };
  const double lightest = mass(std::ranges::min(parts.particles, {}, mass));
  std::vector<FreeBody> chosen;
  for (const Index i : parts.particles) {
    if (parts.triangles.empty() && !topology.particles[i].pinned &&
        (parts.links.empty() || mass(i) > 1.5 * lightest))
      chosen.push_back({.object = object, .particle = i});
  }
  if (chosen.empty() || chosen.size() > max_parts) return {{object}};
  return chosen;
}

// Forces that are added act at the mean of their points, weighted by their sizes.
std::vector<Force> free_body_diagram(const World& world, const FreeBody& part,
                                     std::span<const Force> forces) {
  const Object& object = world.topology->objects[part.object];
  const bool is_whole = part.body == no_index && part.particle == no_index;
  std::vector<Force> all(forces.begin(), forces.end());
  add_pin_forces(world, part.object, all);
  std::vector<Force> diagram;
  for (const Force& force : all) {
    const bool acts = is_whole ? force.source != part.object
                               : force.body == part.body && force.particle == part.particle;
    if (force.object != part.object || !acts || force.newtons == Vec3(0)) continue;
    const auto same = std::ranges::find_if(diagram, [&](const Force& other) {
      const bool is_apart = (force.kind == ForceKind::joint || force.kind == ForceKind::pin) &&
                            distance(other.point, force.point) > 0.25;
      return other.kind == force.kind && other.source == force.source && !is_apart;
    });
    if (same == diagram.end()) {
      diagram.push_back(force);
      continue;
    }
    const double added = length(force.newtons);
    same->point = mix(same->point, force.point, added / (added + length(same->newtons)));
    same->newtons += force.newtons;
  }
  if (part.particle != no_index) add_particle_forces(world, part, forces, diagram);
  if (diagram.empty()) return diagram;

  Force net{.kind = ForceKind::net, .object = part.object};
  net.point = is_whole
                  ? moments_of(world, object).centre()
                  : PointRef{.particles = {part.particle, 0, 0, 0}, .body = part.body}.position(
                        world.state);
  for (const Force& force : diagram) net.newtons += force.newtons;
  diagram.push_back(net);
  return diagram;
}

}  // namespace taut
