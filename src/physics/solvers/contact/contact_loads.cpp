#include "physics/solvers/contact/contact_loads.hpp"

#include <algorithm>
#include <tuple>

namespace taut {
namespace {

auto key_of(const ContactLoad& load) {
  return std::tuple(load.object, load.particle, load.other, load.other_object);
}

// Adds a load to the one before it, if that is between the same two things.
bool merge(ContactLoad& last, const ContactLoad& load) {
  if (key_of(last) != key_of(load)) return false;
  const double added = length(load.normal_force);
  last.point = mix(last.point, load.point, added / (added + length(last.normal_force)));
  last.normal_force += load.normal_force;
  last.friction += load.friction;
  return true;
}

void append(std::vector<ContactLoad>& loads, const ContactLoad& load) {
  if (loads.empty() || !merge(loads.back(), load)) loads.push_back(load);
}

// Of the positive side.
Vec3 point_of(const Substep& substep, const ParticleContactList& list,
              const ParticleContact& contact, Index particle) {
  Vec3 sum(0);
  double weight = 0;
  for (const ParticleTerm& term : list.terms(contact)) {
    if (term.weight <= 0) continue;
    sum += term.weight * substep.position[term.particle];
    weight += term.weight;
  }
  return weight > 0 ? sum / weight : substep.position[particle];
}

}  // namespace

// A pass-through contact's impulse is counted in the layers that it acts across.
void sum_contact_loads(const Substep& substep, const ParticleContactBuilder& builder,
                       std::vector<ContactLoad>& loads) {
  const Topology& topology = substep.topology;
  std::erase_if(loads, [&](const ContactLoad& load) { return !substep.is_asleep(load.object); });
  const auto add = [&](Index index, Index particle, Index other, Index other_particle) {
    const ParticleContact& contact = builder.list.contacts[index];
    const double impulse = contact.normal_impulse + contact.transmitted_impulse;
    if (!(impulse > 0)) return;
    const Vec3 point = point_of(substep, builder.list, contact, particle);
    const auto add_side = [&](Index own, Index opposite, double sign) {
      const Object& owner = topology.owner_of(own);
      append(loads,
             {.object = topology.particles[own].object,
              .particle = owner.triangles.empty() && !owner.is(Matter::liquid) ? own : no_index,
              .other = other,
              .other_object = other == no_index ? topology.particles[opposite].object : no_index,
              .point = point,
              .normal_force = contact.normal * (sign * impulse / substep.h),
              .friction = contact.friction_impulse * (sign / substep.h)});
    };
    add_side(particle, other_particle, 1);
    if (other == no_index) add_side(other_particle, particle, -1);
  };

  const auto first_boundary = static_cast<Index>(topology.bodies.size() + topology.terrains.size());
  for (const ParticleContactBuilder::Key& key : builder.keys) {
    const auto [first, second, third, last] = key.particles;
    if (key.other == no_index ? topology.particles[first].object != topology.particles[last].object
                              : key.other < first_boundary)
      add(key.contact, first, key.other, last);
  }
  for (const auto contacts : {builder.embedded_contacts(), builder.boundary_contacts()}) {
    for (const auto& each : contacts)
      add(each.contact, each.particle, first_boundary + each.boundary, no_index);
  }
  // Ties are broken, or the order of the sums would depend on the standard library.
  std::ranges::sort(loads, {}, [](const ContactLoad& load) {
    const Vec3& force = load.normal_force;
    return std::tuple(key_of(load), force.x, force.y, force.z, load.point.x, load.point.y,
                      load.point.z);
  });
  std::size_t kept = 0;
  for (const ContactLoad& load : loads) {
    if (kept == 0 || !merge(loads[kept - 1], load)) loads[kept++] = load;
  }
  loads.resize(kept);
}

}  // namespace taut
