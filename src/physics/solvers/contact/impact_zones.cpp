#include "physics/solvers/contact/impact_zones.hpp"

#include <algorithm>

#include "physics/geometry/mass_properties.hpp"
#include "physics/solvers/contact/contact_law.hpp"

namespace taut {
namespace {

constexpr double pin_mass_ratio = 1e8;  // to the rest of its zone
constexpr int max_zone_iterations = 30;

// The rigid body that has a zone's mass, momentum and angular momentum.
struct RigidZone {
  BodyState state;
  BodyMassData mass_data;
};

RigidZone rigid_zone_of(const Substep& substep, std::span<const Index> zone) {
  const auto particles = static_cast<Index>(substep.position.size());
  const auto mass_of = [&](Index member) {
    const double inverse_mass = member < particles
                                    ? substep.inverse_mass[member]
                                    : substep.bodies->mass_data[member - particles].inverse_mass;
    return inverse_mass > 0 ? 1 / inverse_mass : 0;
  };
  double free_mass = 0;
  for (const Index member : zone) free_mass += mass_of(member);
  // Moments are taken about a pin, if there is one, or its mass would round the others away.
  const Vec3 origin =
      substep
          .position[std::ranges::min(zone, {}, [&](Index member) { return mass_of(member) > 0; })];
  Moments moments;
  Mat3 inertia(0);
  Vec3 momentum(0);
  Vec3 angular_momentum(0);
  for (const Index member : zone) {
    const double mass = mass_of(member) > 0 ? mass_of(member) : pin_mass_ratio * free_mass;
    const BodyState* body =
        member < particles ? nullptr : &substep.bodies->bodies[member - particles];
    const Vec3 arm = (body != nullptr ? body->position : substep.position[member]) - origin;
    const Vec3& velocity = body != nullptr ? body->velocity : substep.velocity[member];
    moments.add(mass, arm);
    momentum += mass * velocity;
    angular_momentum += mass * cross(arm, velocity);
    if (body == nullptr) continue;
    const Mat3 own = inverse(substep.bodies->mass_data[member - particles].inverse_inertia);
    inertia += own;
    angular_momentum += own * body->angular_velocity;
  }
  if (free_mass == 0) return {};
  // The second moment of a solid whose inertia is I is tr(I)/2 - I.
  const Mat3 second = moments.central_second() +
                      Mat3((inertia[0][0] + inertia[1][1] + inertia[2][2]) / 2) - inertia;
  const Mat3 inverse_inertia = inverse_inertia_of(second, 1e-12);
  return {.state = {.position = origin + moments.centre(),
                    .velocity = momentum / moments.mass,
                    .angular_velocity =
                        inverse_inertia * (angular_momentum - cross(moments.centre(), momentum))},
          .mass_data = {.inverse_mass = 1 / moments.mass, .inverse_inertia = inverse_inertia}};
}

}  // namespace

bool ImpactZones::join(Index first, Index member) {
  const bool is_new = !is_member_[member];
  if (is_new) members_.push_back(member);
  is_member_[member] = true;
  const bool differs = zones_.find(first) != zones_.find(member);
  zones_.join(first, member);
  return is_new || differs;
}

bool ImpactZones::add(const Substep& substep, const ParticleBroadPhase& broad_phase,
                      const Boundaries& boundaries, std::span<const Crossing> crossings,
                      bool stop) {
  const Topology& topology = substep.topology;
  const auto particles = static_cast<Index>(topology.particles.size());
  if (members_.empty()) {
    is_member_.assign(particles + topology.bodies.size(), false);
    zones_.reset(is_member_.size());
  }
  const std::vector<Index>& embedded_index = broad_phase.collision_mesh.embedded_index;
  changed_.clear();
  for (const Crossing& crossing : crossings) {
    Index first = no_index;
    bool changed = false;
    const auto take = [&](Index member) {
      if (first == no_index) first = member;
      changed = join(first, member) || changed;
    };
    for (const Index i : crossing.particles) {
      if (embedded_index.empty() || embedded_index[i] == no_index) {
        take(i);
      } else {
        std::ranges::for_each(topology.embedded[embedded_index[i]].point.particles, take);
      }
    }
    if (crossing.body != no_index && substep.bodies->mass_data[crossing.body].inverse_mass > 0) {
      take(particles + crossing.body);
    } else if (crossing.body != no_index) {
      const auto has_stopped = [&](const Support& each) {
        return each.stops && zones_.find(each.member) == zones_.find(first);
      };
      if (!stop || std::ranges::none_of(supports_, has_stopped)) {
        supports_.push_back({.member = first, .crossing = crossing, .stops = stop});
        changed = true;
      }
    }
    if (changed) changed_.push_back(first);
  }

  const auto zone_of = [&](Index member) { return zones_.find(member); };
  for (Index& member : changed_) member = zone_of(member);
  sort_distinct(changed_);
  std::ranges::sort(members_, {}, [&](Index member) { return std::pair(zone_of(member), member); });
  for (const Index zone : changed_)
    move_rigidly(substep, boundaries, std::ranges::equal_range(members_, zone, {}, zone_of));
  return !changed_.empty();
}

void ImpactZones::move_rigidly(const Substep& substep, const Boundaries& boundaries,
                               std::span<const Index> zone) {
  const Topology& topology = substep.topology;
  RigidZone whole = rigid_zone_of(substep, zone);
  if (whole.mass_data.inverse_mass == 0) return;
  const BodySubstep as_bodies{.settings = substep.settings,
                              .topology = topology,
                              .bodies = {&whole.state, 1},
                              .mass_data = {&whole.mass_data, 1},
                              .h = substep.h};
  Substep as_body = substep;
  as_body.bodies = &as_bodies;
  contacts_.begin_substep(as_body);
  contacts_.inverse_masses.push_back(
      {.linear = Mat3(whole.mass_data.inverse_mass), .angular = whole.mass_data.inverse_inertia});

  const BodyState* stopper = nullptr;
  for (const auto& [member, crossing, stops] : supports_) {
    if (zones_.find(member) != zone.front()) continue;
    const BodyState& body = substep.bodies->bodies[crossing.body];
    if (stops) stopper = &body;
    contacts_.contacts.push_back(
        {.normal = crossing.normal,
         .target_velocity = -crossing.slack / substep.h,
         .friction = crossing.friction(topology),
         .kinematic_velocity =
             -substep.bodies->velocity_at(crossing.body, crossing.point - body.position),
         .positive_body = {.mass_index = 0, .arm = crossing.point - whole.state.position}});
    contacts_.end_contact();
  }
  add_boundary_contacts(substep, boundaries, zone, whole.state);
  for (int iteration = 0; iteration < max_zone_iterations; ++iteration) {
    double max_change = 0;
    for (ParticleContact& contact : contacts_.contacts)
      max_change = std::max(max_change, solve_contact(contacts_, contact));
    solves += contacts_.contacts.size();
    if (std::sqrt(max_change) * substep.h < 1e-3 * tolerances.min_clearance) break;
  }
  if (stopper != nullptr) whole.state = {.velocity = stopper->velocity};

  for (const Index member : zone) {
    if (member >= topology.particles.size()) {
      BodyState& body = substep.bodies->bodies[member - topology.particles.size()];
      body.velocity = as_bodies.velocity_at(0, body.position - whole.state.position);
      body.angular_velocity = whole.state.angular_velocity;
    } else if (substep.inverse_mass[member] > 0) {
      substep.velocity[member] =
          as_bodies.velocity_at(0, substep.position[member] - whole.state.position);
    }
  }
}

// An impact at one point can give another a few times the zone's speed.
void ImpactZones::add_boundary_contacts(const Substep& substep, const Boundaries& boundaries,
                                        std::span<const Index> zone, const BodyState& whole) {
  const auto particles =
      zone.first(std::ranges::lower_bound(zone, substep.position.size()) - zone.begin());
  double max_speed = 0;
  for (const Index i : particles)
    max_speed =
        std::max(max_speed, length(whole.velocity + cross(whole.angular_velocity,
                                                          substep.position[i] - whole.position)));
  for (const Index i : particles) {
    const Object& object = substep.topology.owner_of(i);
    boundaries.for_each_boundary(substep.position[i], [&](Index /*boundary*/, const Plane& plane) {
      const double separation = std::max(separation_from(plane, substep.position[i], object), 0.0);
      if (separation > 4 * substep.h * max_speed || substep.inverse_mass[i] == 0) return;
      contacts_.contacts.push_back(
          {.normal = plane.normal,
           .target_velocity = -separation / substep.h,
           .friction = combine_materials(plane.material, object.material).friction,
           .positive_body = {.mass_index = 0, .arm = substep.position[i] - whole.position}});
      contacts_.end_contact();
    });
  }
}

}  // namespace taut
