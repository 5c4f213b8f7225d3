#include "physics/model/impulse_log.hpp"

namespace taut {

ImpulseLog::Side ImpulseLog::side_of_boundary(const Topology& topology,
                                              const WorldSettings& settings, std::size_t index) {
  const std::size_t planes = topology.planes.size() + (settings.bounds ? 6 : 0);
  if (index >= planes) return {.object = topology.terrains[index - planes].object};
  return {.object = index < topology.planes.size() ? topology.planes[index].object : no_index};
}

ImpulseLog::Side ImpulseLog::side_under_particle(const Substep& substep, Index other) {
  const Topology& topology = substep.topology;
  if (other < topology.bodies.size()) return side_of_body(topology, other);
  const std::size_t terrain = other - topology.bodies.size();
  if (terrain < topology.terrains.size()) return {.object = topology.terrains[terrain].object};
  return side_of_boundary(topology, substep.settings, terrain - topology.terrains.size());
}

ImpulseLog::Side ImpulseLog::side_under_body(const BodySubstep& substep, Index other) {
  if (other < substep.bodies.size()) return side_of_body(substep.topology, other);
  return side_of_boundary(substep.topology, substep.settings, other - substep.bodies.size());
}

void ImpulseLog::add(Side a, Side b, const Vec3& point, const Vec3& normal, const Vec3& impulse) {
  const Vec3 pressing = normal * dot(impulse, normal);
  add_sum(a, b, point, pressing, impulse - pressing);
}

void ImpulseLog::add(const Substep& substep, std::span<const ContactLoad> loads) {
  for (const ContactLoad& load : loads) {
    if (load.other == no_index && load.other_object <= load.object) continue;
    add_sum({.object = load.object},
            load.other == no_index ? Side{.object = load.other_object}
                                   : side_under_particle(substep, load.other),
            load.point, substep.h * load.normal_force, substep.h * load.friction);
  }
}

void ImpulseLog::add_sum(Side a, Side b, const Vec3& point, const Vec3& normal,
                         const Vec3& friction) {
  const double weight = length(normal);
  if (!(weight > 0)) return;
  const double sign = a < b ? 1 : -1;
  Sum& sum = sums_[a < b ? std::pair(a, b) : std::pair(b, a)];
  sum.normal += sign * normal;
  sum.friction += sign * friction;
  sum.weighted_point += weight * point;
  sum.weight += weight;
}

}  // namespace taut
