#include "physics/solvers/contact/hexahedron_impacts.hpp"

#include <algorithm>

#include "physics/geometry/mass_properties.hpp"
#include "physics/solvers/contact/contact_law.hpp"

namespace taut {
namespace {

// A slower one is left to the particles.
double min_impact_speed(const Substep& substep) {
  return 0.3 + 4 * substep.h * length(substep.settings.gravity);
}

bool is_free_and_rigid(const Substep& substep, const Hexahedron& hexahedron) {
  return hexahedron.has_rigid_sticks && std::ranges::all_of(hexahedron.particles, [&](Index i) {
           return substep.inverse_mass[i] > 0;
         });
}

double gap_to(const Plane& boundary, const Substep& substep, Index particle) {
  return std::max(
      separation_from(boundary, substep.position[particle], substep.topology.owner_of(particle)),
      0.0);
}

// The triangle under the corner that is nearest to it, once that corner is about to land.
std::optional<Plane> plane_under(const Substep& substep, const Hexahedron& hexahedron,
                                 const Terrain& terrain) {
  const auto height = [&](Index i) {
    const Plane plane = plane_facing(terrain, substep.position[i]);
    return dot(substep.position[i] + substep.h * substep.velocity[i] - plane.point, plane.normal);
  };
  const Index lowest = *std::ranges::min_element(hexahedron.particles, {}, height);
  const Object& object = substep.topology.owner_of(lowest);
  if (height(lowest) >
      object.thickness / 2 + substep.h * substep.h * length(substep.settings.gravity))
    return std::nullopt;
  return plane_facing(terrain, substep.position[lowest]);
}

}  // namespace

void HexahedronImpacts::begin(const Substep& substep, std::size_t hexahedra) {
  states_.assign(substep.bodies->bodies.begin(), substep.bodies->bodies.end());
  mass_data_.assign(substep.bodies->mass_data.begin(), substep.bodies->mass_data.end());
  states_.resize(states_.size() + hexahedra);
  mass_data_.resize(states_.size());
  added_.clear();
  sides_.clear();
  bodies_.emplace(BodySubstep{.settings = substep.settings,
                              .topology = substep.topology,
                              .bodies = states_,
                              .mass_data = mass_data_,
                              .h = substep.h});
  substep_.emplace(substep).bodies = &*bodies_;
  list_.begin_substep(*substep_);
}

// The rigid body that the particles make. Returns its index among the list's inverse masses.
Index HexahedronImpacts::add_body(const Hexahedron& hexahedron) {
  const Substep& substep = *substep_;
  const auto body = static_cast<Index>(substep.topology.bodies.size() + added_.size());
  const Vec3 origin = substep.position[hexahedron.particles[0]];
  Moments moments;
  for (const Index i : hexahedron.particles)
    moments.add(1 / substep.inverse_mass[i], substep.position[i] - origin);
  states_[body] = {.position = origin + moments.centre()};
  mass_data_[body] = {.inverse_mass = 1 / moments.mass,
                      .inverse_inertia = inverse_inertia_of(moments.central_second())};
  added_.push_back(&hexahedron);
  list_.inverse_masses.push_back({.body = body,
                                  .linear = Mat3(mass_data_[body].inverse_mass),
                                  .angular = mass_data_[body].inverse_inertia});
  return static_cast<Index>(list_.inverse_masses.size() - 1);
}

ParticleContact& HexahedronImpacts::add_corner(Index body, Index particle, const Plane& boundary) {
  const Substep& substep = *substep_;
  const Vec3 arm = substep.position[particle] - states_[list_.inverse_masses[body].body].position;
  sides_.push_back(
      {{{.object = substep.topology.particles[particle].object}, {.object = boundary.object}}});
  list_.contacts.push_back(
      {.normal = boundary.normal,
       .target_velocity = -gap_to(boundary, substep, particle) / substep.h,
       .friction =
           combine_materials(boundary.material, substep.topology.owner_of(particle).material)
               .friction,
       .kinematic_velocity = substep.velocity[particle],
       .positive_body = {.mass_index = body, .arm = arm}});
  return list_.contacts[list_.end_contact()];
}

// Where a mass m is squeezed by a mass M, an iteration passes on about m/M of the impulse.
void HexahedronImpacts::solve() {
  constexpr double negligible_speed = 1e-5;  // m/s
  constexpr double max_iterations = 10'000;
  double mass = 0;
  double max_inverse_mass = 0;
  for (const ConstrainedInverseMass& each : list_.inverse_masses) {
    mass += 1 / mass_data_[each.body].inverse_mass;
    if (each.body >= substep_->topology.bodies.size())
      max_inverse_mass = std::max(max_inverse_mass, mass_data_[each.body].inverse_mass);
  }
  const auto iterations = static_cast<int>(std::min(20 * mass * max_inverse_mass, max_iterations));
  for (int iteration = 0; iteration < iterations; ++iteration) {
    double max_change = 0;
    for (ParticleContact& contact : list_.contacts)
      max_change = std::max(max_change, solve_contact(list_, contact));
    if (max_change < negligible_speed * negligible_speed) break;
  }
  const Substep& substep = *substep_;
  auto body = static_cast<Index>(substep.topology.bodies.size());
  for (const Hexahedron* hexahedron : added_) {
    for (const Index i : hexahedron->particles)
      substep.velocity[i] +=
          bodies_->velocity_at(body, substep.position[i] - states_[body].position);
    ++body;
  }
  if (substep.log != nullptr) log_impulses();
}

void HexahedronImpacts::log_impulses() const {
  for (std::size_t i = 0; i < list_.contacts.size(); ++i) {
    const ParticleContact& contact = list_.contacts[i];
    const BodyContactPoint& on = contact.positive_body.mass_index != no_index
                                     ? contact.positive_body
                                     : contact.negative_body;
    substep_->log->add(sides_[i][0], sides_[i][1],
                       states_[list_.inverse_masses[on.mass_index].body].position + on.arm,
                       contact.normal,
                       contact.normal_impulse * contact.normal + contact.friction_impulse);
  }
}

void HexahedronImpacts::resolve_on(const Substep& substep, const Hexahedron& hexahedron,
                                   const Plane& boundary) {
  const auto approach_speed = [&](Index i) { return -dot(substep.velocity[i], boundary.normal); };
  const double gravity_step = substep.h * length(substep.settings.gravity);
  double time_of_impact = infinity;  // s until the first fast corner touches
  for (const Index i : hexahedron.particles) {
    if (approach_speed(i) <= min_impact_speed(substep)) continue;
    const double gap = gap_to(boundary, substep, i);
    if (gap < substep.h * (approach_speed(i) + gravity_step))
      time_of_impact = std::min(time_of_impact, gap / approach_speed(i));
  }
  if (time_of_impact > substep.h) return;

  // The box is advanced to its time of impact. It gains less than a substep by that.
  for (const Index i : hexahedron.particles)
    substep.position[i] += time_of_impact * substep.velocity[i];

  begin(substep, 1);
  const Index body = add_body(hexahedron);
  const double restitution =
      combine_materials(boundary.material,
                        substep.topology.owner_of(hexahedron.particles[0]).material)
          .restitution;
  for (const Index i : hexahedron.particles) {
    ParticleContact& contact = add_corner(body, i, boundary);
    if (gap_to(boundary, substep, i) <= 1e-6 + 0.1 * substep.h * approach_speed(i))
      set_target_velocity(substep, list_, contact, 0, restitution, approach_speed(i));
  }
  solve();
}

void HexahedronImpacts::resolve_on_boundaries(const Substep& substep,
                                              const Boundaries& boundaries) {
  for (const Hexahedron& hexahedron : substep.topology.constraints.of_type<Hexahedron>()) {
    if (!is_free_and_rigid(substep, hexahedron)) continue;
    for (const Plane& boundary : boundaries.planes()) resolve_on(substep, hexahedron, boundary);
    for (const Terrain& terrain : substep.topology.terrains) {
      if (const std::optional<Plane> plane = plane_under(substep, hexahedron, terrain))
        resolve_on(substep, hexahedron, *plane);
    }
  }
}

// The positive side and the negative. None unless all its particles are of hexahedra.
std::optional<std::array<HexahedronImpacts::Side, 2>> HexahedronImpacts::sides_of(
    const Substep& substep, const ParticleContactList& contacts,
    const ParticleContact& contact) const {
  if (contact.on_boundary || contact.count == 0) return std::nullopt;
  std::array<Side, 2> sides;
  for (const ParticleTerm& term : contacts.terms(contact)) {
    if (hexahedron_of_[term.particle] == no_index) return std::nullopt;
    Side& side = sides[term.weight > 0 ? 0 : 1];
    side.hexahedron = hexahedron_of_[term.particle];
    side.point += std::abs(term.weight) * substep.position[term.particle];
    side.velocity += term.weight * substep.velocity[term.particle];
  }
  return sides[0].hexahedron != sides[1].hexahedron ? std::optional(sides) : std::nullopt;
}

void HexahedronImpacts::resolve_contacts(const Substep& substep, const Boundaries& boundaries,
                                         ParticleContactBuilder& builder) {
  ParticleContactList& contacts = builder.list;
  const std::span<const Hexahedron> hexahedra = substep.topology.constraints.of_type<Hexahedron>();
  if (hexahedra.empty()) return;
  hexahedron_of_.resize(substep.position.size(), no_index);
  for (Index k = 0; k < hexahedra.size(); ++k) {
    const Index own = is_free_and_rigid(substep, hexahedra[k]) ? k : no_index;
    for (const Index i : hexahedra[k].particles) hexahedron_of_[i] = own;
  }

  // A corner under load moves fast until its contact stops it, so an impact is told by the whole
  // box.
  const auto mean_velocity = [&](const Side& side) {
    return side.hexahedron == no_index
               ? Vec3(0)
               : centroid_of(substep.velocity, hexahedra[side.hexahedron].particles);
  };
  const auto for_each_contact = [&](const auto& visit) {
    for (ParticleContact& contact : contacts.contacts) {
      if (const auto sides = sides_of(substep, contacts, contact))
        visit(contact, *sides, std::min((*sides)[0].hexahedron, (*sides)[1].hexahedron));
    }
  };
  islands_.reset(hexahedra.size() + contacts.inverse_masses.size());
  is_struck_.assign(hexahedra.size(), false);
  for_each_contact([&](const ParticleContact& contact, const std::array<Side, 2>& sides,
                       Index own) {
    for (const Side& side : sides) {
      if (side.hexahedron != no_index) islands_.join(own, side.hexahedron);
    }
    if (contact.negative_body.mass_index != no_index)
      islands_.join(own, static_cast<Index>(hexahedra.size()) + contact.negative_body.mass_index);
    const Vec3 velocity = contacts.velocity(contact);
    const Vec3 of_centres = velocity - sides[0].velocity - sides[1].velocity +
                            mean_velocity(sides[0]) - mean_velocity(sides[1]);
    const double speed = dot(velocity, contact.normal);
    if (speed < contact.target_velocity &&
        std::max(speed, dot(of_centres, contact.normal)) < -min_impact_speed(substep))
      is_struck_[own] = true;
  });
  if (std::ranges::none_of(is_struck_, std::identity())) return;
  for (Index k = 0; k < hexahedra.size(); ++k) {
    if (is_struck_[k]) is_struck_[islands_.find(k)] = true;
  }

  // A direct solve leaves the corners that it presses on a boundary moving into it. That is no
  // motion of their box, and to stop it as one would throw the box.
  if (boundaries.count() > 0) builder.solve_boundary_contacts();
  begin(substep, hexahedra.size());
  list_.inverse_masses = contacts.inverse_masses;
  body_of_.assign(hexahedra.size(), no_index);
  for (Index k = 0; k < hexahedra.size(); ++k) {
    if (!is_struck_[islands_.find(k)]) continue;
    body_of_[k] = add_body(hexahedra[k]);
    for (const Index i : hexahedra[k].particles)
      boundaries.for_each_boundary(
          substep.position[i],
          [&](Index /*boundary*/, const Plane& plane) { add_corner(body_of_[k], i, plane); });
  }
  for_each_contact([&](ParticleContact& contact, const std::array<Side, 2>& sides, Index own) {
    if (body_of_[own] == no_index) return;
    contact.in_impact = true;
    const auto point_of = [&](const Side& side, const BodyContactPoint& otherwise) {
      if (side.hexahedron == no_index) return otherwise;
      const Index body = body_of_[side.hexahedron];
      return BodyContactPoint{
          .mass_index = body,
          .arm = side.point - states_[list_.inverse_masses[body].body].position};
    };
    const auto log_side = [&](const Side& side) -> ImpulseLog::Side {
      if (side.hexahedron != no_index)
        return {.object =
                    substep.topology.particles[hexahedra[side.hexahedron].particles[0]].object};
      const auto index = static_cast<Index>(&contact - contacts.contacts.data());
      const auto key =
          std::ranges::find(builder.keys, index, &ParticleContactBuilder::Key::contact);
      return key == builder.keys.end() ? ImpulseLog::Side()
                                       : ImpulseLog::side_under_particle(substep, key->other);
    };
    if (substep.log != nullptr) sides_.push_back({log_side(sides[0]), log_side(sides[1])});
    list_.contacts.push_back(
        {.normal = contact.normal,
         // An overlap is left to the particles: its speeds would add up through a rigid stack.
         .target_velocity =
             contact.bounces ? contact.target_velocity : std::min(contact.target_velocity, 0.0),
         .friction = contact.friction,
         .kinematic_velocity = contact.kinematic_velocity + sides[0].velocity + sides[1].velocity,
         .negative_body = point_of(sides[1], contact.negative_body),
         .positive_body = point_of(sides[0], contact.positive_body)});
    list_.end_contact();
  });
  solve();
  std::ranges::copy(std::span(states_).first(substep.bodies->bodies.size()),
                    substep.bodies->bodies.begin());
}

}  // namespace taut
