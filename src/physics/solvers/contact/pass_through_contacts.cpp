#include "physics/solvers/contact/pass_through_contacts.hpp"

#include "physics/solvers/contact/contact_law.hpp"

namespace taut {
namespace {

constexpr double collinear_cosine = 0.95;  // at which two normals count as collinear
// m/s at which compressed layers lift their top. Faster, a wrinkle would throw a clamp open.
constexpr double recovery_speed = 0.002;
constexpr double pass_through_mass_ratio = 8;  // of the effective masses, pass-through to layer

}  // namespace

void PassThroughContacts::find(const Substep& substep, ParticleContactList& list,
                               std::span<const Index> with_features,
                               std::span<const Index> with_bodies) {
  for (const Index i : supported_) supports_[i] = {};
  supports_.resize(substep.position.size());
  supported_.clear();
  pass_throughs_.clear();
  foundations_.clear();
  if (with_bodies.empty() || (list.inverse_masses.empty() && with_features.empty())) return;

  support_on_bodies(list, with_bodies);
  for (std::size_t round = 1; round < max_layers; ++round) {
    if (!support_on_layers(list, with_features)) break;
  }
  for (const Index i : with_bodies) {
    if (list.contacts[i].negative_body.mass_index != no_index) add(substep, list, i, 1);
  }
  for (const Index i : with_features) {
    add(substep, list, i, 1);
    add(substep, list, i, -1);
  }
}

void PassThroughContacts::set_support(Index particle, const LayerSupport& support) {
  if (supports_[particle].contact == no_index) supported_.push_back(particle);
  supports_[particle] = support;
}

// Of several supports, a particle takes that of least inverse effective mass, then the nearest.
void PassThroughContacts::support_on_bodies(const ParticleContactList& list,
                                            std::span<const Index> with_bodies) {
  for (const Index i : with_bodies) {
    const ParticleContact& contact = list.contacts[i];
    if (contact.count != 1 || list.terms(contact)[0].weight != 1) continue;
    const BodyContactPoint& base = contact.negative_body;
    const double inverse_effective_mass =
        base.mass_index == no_index
            ? 0
            : list.inverse_masses[base.mass_index].inverse_effective_mass(base.arm, contact.normal);
    const Index particle = list.terms(contact)[0].particle;
    const LayerSupport& current = supports_[particle];
    if (inverse_effective_mass > current.inverse_effective_mass ||
        (inverse_effective_mass == current.inverse_effective_mass &&
         contact.target_velocity < current.target_velocity)) {
      continue;
    }
    set_support(particle, {.contact = i,
                           .layers = 1,
                           .target_velocity = contact.target_velocity,
                           .base = base,
                           .kinematic_velocity = -contact.kinematic_velocity,
                           .inverse_effective_mass = inverse_effective_mass});
  }
}

// A particle that lies on a supported triangle is supported too. Returns whether any more are.
bool PassThroughContacts::support_on_layers(const ParticleContactList& list,
                                            std::span<const Index> with_features) {
  bool changed = false;
  for (const Index i : with_features) {
    const ParticleContact& contact = list.contacts[i];
    if (contact.count < 2 || list.terms(contact)[0].weight != 1) continue;
    const Index particle = list.terms(contact)[0].particle;
    if (supports_[particle].layers > 1 || supports_[particle].inverse_effective_mass == 0) continue;
    const Side side = supported_side(list, contact, -1);
    if (side.particle == no_index) continue;
    LayerSupport support = supports_[side.particle];
    if (support.layers == max_layers ||
        support.inverse_effective_mass >= supports_[particle].inverse_effective_mass)
      continue;
    support.contact = i;
    support.below = side.particle;
    support.target_velocity = contact.target_velocity + side.target_velocity;
    ++support.layers;
    set_support(particle, support);
    changed = true;
  }
  return changed;
}

PassThroughContacts::Side PassThroughContacts::supported_side(const ParticleContactList& list,
                                                              const ParticleContact& contact,
                                                              double sign) const {
  Side side;
  double max_weight = 0;
  for (const ParticleTerm& term : list.terms(contact)) {
    const double weight = sign * term.weight;
    if (weight < 0.02) continue;
    const LayerSupport& support = supports_[term.particle];
    if (support.contact == no_index) return {};
    const ParticleContact& under = list.contacts[support.contact];
    // A wedge on the base cannot be squeezed out if its angle is within that of friction.
    const double friction = support.layers == 1 && contact.on_body
                                ? std::min(under.friction + contact.friction, 1.0)
                                : 0;
    const double cosine = -sign * dot(under.normal, contact.normal);
    if (cosine < collinear_cosine &&
        (cosine <= 0 || cosine * cosine * (1 + friction * friction) < 1))
      return {};
    side.target_velocity += weight * support.target_velocity;
    side.inverse_effective_mass += term.weight * term.weighted_inverse_mass.x;
    if (weight <= max_weight) continue;
    max_weight = weight;
    side.particle = term.particle;
  }
  return side;
}

// A top that is no body has one of its own.
Index PassThroughContacts::foundation_of(const ParticleContact& contact, const Vec3& normal) {
  const std::array bodies{contact.negative_body.mass_index, contact.positive_body.mass_index};
  for (Index i = 0; contact.count == 0 && i < foundations_.size(); ++i) {
    if (foundations_[i].bodies == bodies && dot(foundations_[i].normal, normal) > collinear_cosine)
      return i;
  }
  foundations_.push_back({.bodies = bodies, .normal = contact.count == 0 ? normal : Vec3(0)});
  return static_cast<Index>(foundations_.size() - 1);
}

void PassThroughContacts::add(const Substep& substep, ParticleContactList& list, Index top,
                              double sign) {
  const Side side = supported_side(list, list.contacts[top], sign);
  if (side.particle == no_index) return;
  ParticleContact pass_through = list.contacts[top];
  const LayerSupport& support = supports_[side.particle];
  const double inverse_effective_mass = 1 / pass_through.effective_mass -
                                        side.inverse_effective_mass +
                                        support.inverse_effective_mass;
  if (pass_through_mass_ratio * inverse_effective_mass > side.inverse_effective_mass) return;
  if (pass_through.negative_body.mass_index != no_index &&
      pass_through.negative_body.mass_index == support.base.mass_index)
    return;

  (sign > 0 ? pass_through.positive_body : pass_through.negative_body) = support.base;
  pass_through.kinematic_velocity += sign * support.kinematic_velocity;
  pass_through.target_velocity += side.target_velocity;
  const double thickness =
      std::max(substep.topology.owner_of(side.particle).thickness, tolerances.min_clearance);
  const double compression_speed = tolerances.speculative_fraction * thickness / substep.h;
  if (!pass_through.bounces) {
    pass_through.target_velocity =
        std::min(pass_through.target_velocity,
                 std::max(pass_through.target_velocity - compression_speed, recovery_speed));
  }
  pass_through.normal_impulse = 0;
  pass_through.friction_impulse = Vec3(0);
  for (Index i = 0; i < pass_through.count; ++i) {
    const ParticleTerm term = list.terms(pass_through)[i];
    if (sign * term.weight < 0) list.add_term(term.particle, term.weight);
  }
  list.contacts.push_back(pass_through);
  const Index contact = list.end_contact();
  if (contact == no_index) return;
  pass_throughs_.push_back(
      {.contact = contact,
       .top = top,
       .particle = side.particle,
       .sign = sign,
       .foundation = foundation_of(list.contacts[contact], list.contacts[support.contact].normal),
       .compression_speed = compression_speed});
}

void PassThroughContacts::solve(ParticleContactList& list) {
  for (const PassThrough& pass_through : pass_throughs_) {
    ParticleContact& contact = list.contacts[pass_through.contact];
    const double delta = normal_impulse_change(contact, list.velocity(contact));
    contact.normal_impulse += delta;
    if (delta != 0) list.apply_impulse(contact, delta * contact.normal);
  }
  for (Foundation& foundation : foundations_) foundation.impulse = foundation.shares = 0;
  for (PassThrough& pass_through : pass_throughs_) {
    const ParticleContact& contact = list.contacts[pass_through.contact];
    const double parting = dot(list.velocity(contact), contact.normal) - contact.target_velocity;
    pass_through.share = contact.normal_impulse > 0
                             ? 1
                             : std::clamp(1 - parting / pass_through.compression_speed, 0.0, 1.0);
    foundations_[pass_through.foundation].impulse += contact.normal_impulse;
    foundations_[pass_through.foundation].shares += pass_through.share;
  }
  for (PassThrough& pass_through : pass_throughs_) {
    // Visits the layers' contacts, with the sign that the pass-through impulse has in each.
    const auto for_each_layer = [&](const auto& visit) {
      visit(list.contacts[pass_through.top], 1.0);
      Index i = pass_through.particle;
      for (std::size_t layer = 0; layer < max_layers && i != no_index; ++layer) {
        visit(list.contacts[supports_[i].contact], -pass_through.sign);
        i = supports_[i].below;
      }
    };
    const Foundation& foundation = foundations_[pass_through.foundation];
    const double load =
        foundation.impulse > 0 ? foundation.impulse * pass_through.share / foundation.shares : 0;
    const double delta = load - std::exchange(pass_through.load, load);
    if (delta == 0 && load == 0) continue;

    const ParticleContact& contact = list.contacts[pass_through.contact];
    Vec3 friction_impulse = friction_impulse_change(list, contact, list.velocity(contact));
    for_each_layer([&](ParticleContact& layer, double sign) {
      layer.transmitted_impulse += delta;
      friction_impulse =
          sign * (clamp_to_cone(layer, layer.friction_impulse + sign * friction_impulse) -
                  layer.friction_impulse);
    });
    for_each_layer([&](ParticleContact& layer, double sign) {
      layer.friction_impulse += sign * friction_impulse;
    });
    list.apply_impulse(contact, friction_impulse);
  }
}

}  // namespace taut
