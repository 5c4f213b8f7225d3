#include "physics/solvers/contact/particle_contact_builder.hpp"

#include <algorithm>
#include <utility>

#include "physics/model/point_ref.hpp"
#include "physics/solvers/contact/contact_law.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

// An overlap that iterations leave is corrected at once. One that a contact began with, as between
// boxes built flush, is allowed for, and shrinks exponentially: the speeds of depenetration add up
// through a stack, and must fall off more slowly than gravity would stop it.
double allowed_overlap(double depth, const CachedParticleContact* cached, double h) {
  constexpr double time = 0.2;        // s
  constexpr double min_speed = 0.01;  // m/s
  const double before = cached == nullptr ? depth : std::min(depth, cached->overlap);
  return std::max(before - h * (min_speed + before / time), 0.0);
}

bool has_static_friction(const Topology& topology, const Boundaries& boundaries) {
  const auto grips = [](const auto& thing) {
    return thing.material.static_friction > thing.material.friction;
  };
  return !topology.particles.empty() && (std::ranges::any_of(topology.objects, grips) ||
                                         std::ranges::any_of(topology.bodies, grips) ||
                                         std::ranges::any_of(topology.terrains, grips) ||
                                         std::ranges::any_of(boundaries.planes(), grips));
}

}  // namespace

void ParticleContactBuilder::begin_substep(const Substep& substep,
                                           const ConstrainedInverseMasses& inverse_masses,
                                           Boundaries& boundaries,
                                           const ParticleBroadPhase* broad_phase) {
  substep_ = &substep;
  boundaries_ = &boundaries;
  broad_phase_ = broad_phase;
  list.begin_substep(substep);
  keys.clear();
  cache.begin_substep(substep.position.size());
  for (auto* indices : {&with_features, &with_bodies, &with_boundaries, &of_crossings,
                        &with_dynamic_, &with_static_}) {
    indices->clear();
  }
  const std::size_t particle_count = boundaries.count() > 0 ? substep.position.size() : 0;
  for (const BoundaryContact& old : boundary_contacts_)
    first_boundary_contact_[old.particle] = no_index;
  boundary_contacts_.clear();
  embedded_count_ = 0;
  first_boundary_contact_.resize(particle_count, no_index);

  if (broad_phase != nullptr) {
    use_pairs(inverse_masses, *broad_phase);
    boundaries_checked_.assign(particle_count, 0);
  }
  if ((broad_phase != nullptr && broad_phase->collision_mesh.has_restitution) ||
      has_static_friction(substep.topology, boundaries)) {
    initial_velocity_.assign(substep.velocity.begin(), substep.velocity.end());
    initial_bodies_.assign(substep.bodies->bodies.begin(), substep.bodies->bodies.end());
  } else if (boundaries.has_restitution()) {
    initial_velocity_.resize(substep.velocity.size());
    for (const Index i : substep.moving) initial_velocity_[i] = substep.velocity[i];
  }
}

void ParticleContactBuilder::use_pairs(const ConstrainedInverseMasses& inverse_masses,
                                       const ParticleBroadPhase& broad_phase) {
  broad_phase_ = &broad_phase;
  feature_narrow_phase_.begin_substep(broad_phase);
  body_narrow_phase_.begin_substep(*substep_, inverse_masses, broad_phase, list);
}

void ParticleContactBuilder::add_crossings(std::span<const Crossing> crossings) {
  for (const Crossing& crossing : crossings) {
    for (Index i = 0; i < crossing.count; ++i) add_term(crossing.particles[i], crossing.weights[i]);
    ParticleContact added{.normal = crossing.normal,
                          .target_velocity = -crossing.slack / substep_->h,
                          .friction = crossing.friction(substep_->topology)};
    if (crossing.body != no_index) {
      added.negative_body = body_narrow_phase_.body_point_at(crossing.body, crossing.point);
      if (added.negative_body.mass_index == no_index)
        added.kinematic_velocity = -substep_->bodies->velocity_at(
            crossing.body, crossing.point - substep_->bodies->bodies[crossing.body].position);
    }
    list.contacts.push_back(added);
    if (const Index contact = list.end_contact(); contact != no_index)
      of_crossings.push_back(contact);
  }
}

void ParticleContactBuilder::find_embedded_contacts() {
  for (const std::span<const Embedded> corners : boundaries_->embedded_groups())
    add_embedded_contacts(corners);
  embedded_count_ = boundary_contacts_.size();
}

// These are needed before the links are solved, so they are found with a margin: an impact on one
// corner can give another a few times the body's speed. A corner's own entries in the state are
// those of the start of the substep, before any force.
void ParticleContactBuilder::add_embedded_contacts(std::span<const Embedded> corners) {
  const Substep& substep = *substep_;
  const Object& object = substep.topology.owner_of(corners.front().particle);
  double max_speed = 0;
  for (const Embedded& corner : corners)
    max_speed = std::max(max_speed, length(substep.velocity[corner.particle]));
  const double margin =
      0.01 + 4 * substep.h * (max_speed + substep.h * length(substep.settings.gravity));
  for (Index boundary = 0; boundary < boundaries_->count(); ++boundary) {
    for (const Embedded& corner : corners) {
      const Vec3 position = corner.point.interpolate(substep.position);
      const Plane plane = boundaries_->plane_at(boundary, position);
      const double separation = separation_from(plane, position, object);
      if (separation > margin || substep.topology.particles[corner.particle].pinned) continue;
      list.add_point(corner.point, 1);
      const Index contact = end_on_boundary(corner.particle, boundary, plane,
                                            std::max(separation, -embedded_slop(substep)));
      if (contact != no_index) add_boundary_key(contact, corner.particle, boundary);
    }
  }
}

// A cloth on the floor has a contact for every particle, so all that this calls is inlined.
[[gnu::flatten]] void ParticleContactBuilder::solve_boundary_contacts() {
  const Substep& substep = *substep_;
  for (const Index i : boundaries_->find_near(substep, substep.h)) {
    const Object& object = substep.topology.owner_of(i);
    const Vec3 position = substep.position[i];
    const Vec3 velocity = substep.velocity[i];
    boundaries_->for_each_boundary(position, [&](Index boundary, const Plane& plane) {
      const double separation = std::max(separation_from(plane, position, object), 0.0);
      const double predicted = separation + substep.h * dot(velocity, plane.normal);
      if (predicted >= tolerances.touching_distance || find_on_boundary(i, boundary) != no_index)
        return;
      list.add_term(i, 1);
      end_on_boundary(i, boundary, plane, separation);
    });
  }
  // Where two boundaries meet at an angle, stopping at one can drive a particle into the other.
  for (Index i = 0; i < std::min(boundaries_->count(), Index{2}); ++i) {
    for (const BoundaryContact& each : boundary_contacts())
      solve_contact(list, list.contacts[each.contact]);
  }
}

Index ParticleContactBuilder::find_on_boundary(Index particle, Index boundary) const {
  for (Index i = first_boundary_contact_[particle]; i != no_index; i = boundary_contacts_[i].next) {
    if (boundary_contacts_[i].boundary == boundary) return boundary_contacts_[i].contact;
  }
  return no_index;
}

Index ParticleContactBuilder::end_on_boundary(Index particle, Index boundary, const Plane& plane,
                                              double separation) {
  const ContactMaterial material =
      combine_materials(plane.material, substep_->topology.owner_of(particle).material);
  ParticleContact& added = list.begin_contact();
  added.normal = plane.normal;

  if (!substep_->settings.has_classic_friction()) {
    added.friction = material.friction;
    added.static_friction = material.static_friction;
  }
  added.on_boundary = true;
  added.coupled = false;
  const Index contact = end_contact(separation, material.restitution);
  if (contact == no_index) return no_index;
  const auto index = static_cast<Index>(boundary_contacts_.size());
  BoundaryContact& entry = boundary_contacts_.emplace_back();
  entry.contact = contact;
  entry.particle = particle;
  entry.boundary = boundary;
  entry.next = std::exchange(first_boundary_contact_[particle], index);
  entry.separation = separation;
  entry.restitution = material.restitution;
  return contact;
}

void ParticleContactBuilder::add_boundary_key(Index contact, Index particle, Index boundary) {
  const Topology& topology = substep_->topology;
  const std::array particles{particle, particle, particle, particle};
  const auto other =
      static_cast<Index>(topology.bodies.size() + topology.terrains.size()) + boundary;
  keys.push_back({contact, particles, other, cache.find(particles, other)});
}

bool ParticleContactBuilder::find_contacts() {
  const ProfileScope timed(Phase::narrow_phase);
  const std::size_t old_count = list.contacts.size();
  if (with_features.empty() && broad_phase_->recovery.any())
    broad_phase_->recovery.add_contacts(*substep_, list, with_features);
  for (const ContactCandidate& candidate : feature_narrow_phase_.find(*substep_, *broad_phase_)) {
    const Index contact = add(candidate, no_index);
    if (contact != no_index) with_features.push_back(contact);
  }
  overlaps_.clear();
  body_narrow_phase_.find(
      [&](const ContactCandidate& candidate, Index body) { add_on_body(candidate, body); });
  depenetrate();
  // A particle that is pressed against a boundary needs that contact in the same iterations.
  const std::size_t new_count = boundaries_checked_.empty() ? old_count : list.contacts.size();
  for (std::size_t i = old_count; i < new_count; ++i) {
    for (Index k = 0; k < list.contacts[i].count; ++k) {
      const Index particle = list.terms(list.contacts[i])[k].particle;
      if (boundaries_checked_[particle] == 0) couple_with_boundaries(particle);
    }
  }
  for (const Embedded& embedded : substep_->topology.embedded) {
    if (new_count > old_count && boundaries_checked_[embedded.point.particles[0]] != 0)
      couple_with_boundaries(embedded.particle);
  }
  with_bodies = with_dynamic_;
  with_bodies.insert(with_bodies.end(), with_static_.begin(), with_static_.end());
  with_bodies.insert(with_bodies.end(), with_boundaries.begin(), with_boundaries.end());
  return list.contacts.size() > old_count;
}

void ParticleContactBuilder::add_on_body(const ContactCandidate& candidate, Index body) {
  const Index contact = add(candidate, body);
  if (contact == no_index) return;
  (candidate.body_point.mass_index != no_index ? with_dynamic_ : with_static_).push_back(contact);
  const double depth = -candidate.separation.distance;
  if (depth < tolerances.unrelaxed_depenetration_speed * substep_->h) return;
  const Index object = substep_->topology.particles[candidate.particles[0]].object;
  overlaps_.push_back({.key = {object, body},
                       .contact = contact,
                       .depth = depth,
                       .deep = depth > substep_->topology.objects[object].thickness / 2 + 2e-3});
}

// Depenetrating each point of a cloth from a ball along its own normal would stretch the cloth, or
// eject the ball at speed. Where an object is deep in a body, all of it leaves in one direction:
// the mean of the normals, weighted by depth.
void ParticleContactBuilder::depenetrate() {
  if (std::ranges::none_of(overlaps_, &Overlap::deep)) return;
  std::ranges::stable_sort(overlaps_, {}, &Overlap::key);
  for (auto begin = overlaps_.begin(); begin != overlaps_.end();) {
    const auto group = std::ranges::equal_range(overlaps_, begin->key, {}, &Overlap::key);
    begin = group.end();
    if (std::ranges::none_of(group, &Overlap::deep)) continue;
    Vec3 direction = 1e-9 * Vec3(0.3, 1, 0.2);
    for (const Overlap& overlap : group)
      direction += overlap.depth * list.contacts[overlap.contact].normal;
    direction = normalize(direction);
    for (const Overlap& overlap : group) {
      ParticleContact& contact = list.contacts[overlap.contact];
      contact.target_velocity =
          tolerances.unrelaxed_depenetration_speed * dot(contact.normal, direction);
      contact.friction = contact.static_friction = 0;
    }
  }
}

void ParticleContactBuilder::couple_with_boundaries(Index particle) {
  if (std::exchange(boundaries_checked_[particle], 1) != 0) return;
  const Substep& substep = *substep_;
  const Index owner = substep.topology.particles[particle].object;
  const Vec3& position = substep.position[particle];
  for (Index boundary = 0; boundary < boundaries_->count(); ++boundary) {
    const Plane plane = boundaries_->plane_at(boundary, position);
    const double separation =
        std::max(separation_from(plane, position, substep.topology.objects[owner]), 0.0);
    const double closing = std::max(-dot(substep.velocity[particle], plane.normal), 0.0);
    if (separation - substep.h * closing > broad_phase_->collision_mesh.clearances[owner] / 2)
      continue;
    Index contact = find_on_boundary(particle, boundary);
    if (contact == no_index && substep.inverse_mass[particle] > 0) {
      list.add_term(particle, 1);
      contact = end_on_boundary(particle, boundary, plane, separation);
      if (contact != no_index) add_boundary_key(contact, particle, boundary);
    }
    if (contact == no_index) continue;
    list.contacts[contact].coupled = true;
    with_boundaries.push_back(contact);
  }
}

// An impulse on an embedded particle acts on its parents.
void ParticleContactBuilder::add_term(Index particle, double weight) {
  const std::vector<Index>& embedded_index = broad_phase_->collision_mesh.embedded_index;
  if (embedded_index.empty() || embedded_index[particle] == no_index) {
    list.add_term(particle, weight);
    return;
  }
  const Embedded& embedded = substep_->topology.embedded[embedded_index[particle]];
  list.add_point(embedded.point, weight);
}

Index ParticleContactBuilder::end_contact(double separation, double restitution) {
  const Index index = list.end_contact();
  if (index == no_index) return no_index;
  ParticleContact& contact = list.contacts[index];
  const auto initial = [&] { return list.velocity(contact, initial_velocity_, initial_bodies_); };
  if (contact.static_friction > contact.friction) choose_friction(*substep_, contact, initial());
  const double approach_speed = restitution > 0 ? -dot(initial(), contact.normal) : 0;
  set_target_velocity(*substep_, list, contact, separation, restitution, approach_speed);
  return index;
}

Index ParticleContactBuilder::add(const ContactCandidate& candidate, Index other) {
  for (std::size_t i = 0; i < candidate.count; ++i) {
    add_term(candidate.particles[i], candidate.weights[i]);
  }
  ParticleContact& added = list.begin_contact();
  added.normal = candidate.separation.normal;
  added.friction = candidate.material.friction;
  added.static_friction = candidate.material.static_friction;
  added.on_body = candidate.count < 4;
  added.kinematic_velocity = -candidate.kinematic_velocity;
  added.negative_body = candidate.body_point;
  const CachedParticleContact* cached = cache.find(candidate.particles, other);
  const double separation = candidate.separation.distance + candidate.plane_offset;
  const double overlap = allowed_overlap(-separation, cached, substep_->h);
  const Index contact = end_contact(separation + overlap, candidate.material.restitution);
  if (contact != no_index) keys.push_back({contact, candidate.particles, other, cached, overlap});
  return contact;
}

}  // namespace taut
