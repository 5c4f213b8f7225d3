#include "physics/solvers/contact/particle_contact_solver.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "physics/model/impulse_log.hpp"
#include "physics/model/integration.hpp"
#include "physics/solvers/contact/contact_law.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

bool has_particle_collisions(const Substep& substep) {
  const Topology& topology = substep.topology;
  const auto is_asleep = [&](const Object& object) {
    return object.particles.empty() ||
           substep.is_asleep(topology.particles[object.particles[0]].object);
  };
  if (std::ranges::all_of(topology.objects, is_asleep)) return false;
  const Index first = topology.particles.front().object;
  return !topology.bodies.empty() || !topology.terrains.empty() ||
         topology.objects[first].self_collision ||
         topology.objects[first].particles.size() < topology.particles.size();
}

Vec3 impulse_of(const ParticleContact& contact) {
  return contact.normal_impulse * contact.normal + contact.friction_impulse;
}

}  // namespace

void ParticleContactSolver::begin_step(const Substep& substep, State& state, int substeps_done) {
  motion_bound.solves = 0;
  builder_.cache.begin_step(substep.topology, state);
  boundaries.begin_step(substep.topology, substep.settings);
  embedded_points_.begin_step(substep);
  if (!broad_phase_ && has_particle_collisions(substep)) broad_phase_.emplace(substep);
  if (!broad_phase_) return;
  const ProfileScope timed(Phase::broad_phase);
  broad_phase_->search(substep, state.bodies, substeps_done, true);
  if (substeps_done > 0) return;
  for (const Index body : broad_phase_->body_pairs.near_bodies) {
    if (!substep.topology.bodies[body].is_static && state.bodies[body].asleep)
      wake(state.bodies[body]);
  }
}

bool ParticleContactSolver::out_of_date(const Substep& substep, bool with_particles) {
  if (!broad_phase_) return false;
  const ProfileScope timed(Phase::broad_phase);
  return broad_phase_->out_of_date(substep, substep.bodies->bodies, substep.index) ||
         (with_particles && broad_phase_->has_drifted(substep));
}

void ParticleContactSolver::search(const Substep& substep) {
  const ProfileScope timed(Phase::broad_phase);
  broad_phase_->search(substep, substep.bodies->bodies, substep.index, false);
}

void ParticleContactSolver::collide(const Substep& substep) {
  substep_ = &substep;
  has_pairs_ = broad_phase_ && !broad_phase_->empty();
  pass_through_found_ = false;
  rigid_impacts_ = false;
  pass_through_.clear();
  started_keys_ = 0;
  motion_bound.begin_substep(substep, has_pairs_);
  if (boundaries.count() > 0) {
    const ProfileScope timed(Phase::boundaries);
    boundaries.depenetrate(substep);
  }
  const ProfileScope timed(has_pairs_ ? Phase::narrow_phase : Phase::links);
  builder_.begin_substep(substep, constrained_masses, boundaries,
                         has_pairs_ ? &*broad_phase_ : nullptr);
}

void ParticleContactSolver::resolve_impacts() {
  rigid_impacts_ = true;
  impacts_.resolve_on_boundaries(*substep_, boundaries);
}

void ParticleContactSolver::prepare() {
  builder_.find_embedded_contacts();
  embedded_points_.prepare(*substep_);
}

ParticleContactList* ParticleContactSolver::find_contacts() {
  if (!has_pairs_) return nullptr;
  const std::size_t known = builder_.keys.size();
  builder_.find_contacts();
  ParticleContactList& list = builder_.list;
  list.slips.resize(list.contacts.size());
  for (const ParticleContactBuilder::Key& key : std::span(builder_.keys).subspan(known)) {
    if (key.cached != nullptr) list.slips[key.contact].before = key.cached->slip;
  }
  return &list;
}

// Gives the new contacts a fraction β of the impulses that they had in the last substep (Catto
// 2005). That delays their response by β/(1 - β) substeps. The target -d/h looks one substep ahead,
// so with β > ½ layers of cloth would oscillate.
//
// The solve minimises E(λ) = ½·λᵀ·J·M⁻¹·Jᵀ·λ + λ·(J·v - target), which is the kinetic energy that
// contacts add, and E(0) = 0. So a warm start with E > 0, as after an impact, is worse than none,
// and is taken back. E is λ times the mean of the velocity errors before and after.
void ParticleContactSolver::warm_start() {
  constexpr double warm_start_factor = 0.5;
  ParticleContactList& list = builder_.list;
  const auto keys = std::span(builder_.keys).subspan(started_keys_);
  started_keys_ = builder_.keys.size();

  const auto work = [&](const ParticleContact& contact) {
    return dot(impulse_of(contact), list.velocity(contact)) -
           contact.normal_impulse * contact.target_velocity;
  };
  double energy = 0;
  warm_.clear();
  for (const ParticleContactBuilder::Key& key : keys) {
    ParticleContact& contact = list.contacts[key.contact];
    if (key.cached == nullptr || (contact.on_boundary && contact.normal_impulse > 0)) continue;
    const Vec3 impulse = key.cached->force * (warm_start_factor * substep_->h);
    const double along_normal = dot(impulse, contact.normal);
    if (along_normal <= 0) continue;
    contact.normal_impulse = along_normal;
    contact.friction_impulse = clamp_to_cone(contact, impulse - along_normal * contact.normal);
    energy += work(contact) / 2;
    warm_.push_back(key.contact);
  }
  for (const Index i : warm_) list.apply_impulse(list.contacts[i], impulse_of(list.contacts[i]));
  for (const Index i : warm_) energy += work(list.contacts[i]) / 2;
  if (energy <= 0) return;
  for (const Index i : warm_) {
    ParticleContact& contact = list.contacts[i];
    list.apply_impulse(contact, -impulse_of(contact));
    contact.normal_impulse = 0;
    contact.friction_impulse = Vec3(0);
  }
}

// Static contacts come last, so that they end up satisfied.
void ParticleContactSolver::solve() {
  if (has_pairs_) solve_coupled();
  // Corners share their parents, so stopping one moves the others.
  constexpr int max_embedded_iterations = 16;
  for (int i = 0; i < max_embedded_iterations; ++i) {
    if (iterate_embedded() < tolerances.contact_velocity) break;
  }
  if (boundaries.count() == 0) return;
  const ProfileScope timed(Phase::boundaries);
  builder_.solve_boundary_contacts();
}

// Two iterations are enough at rest. After an impact there are more, and the changed velocities may
// call for new contacts.
void ParticleContactSolver::solve_coupled() {
  const ProfileScope timed(Phase::contact_solver);
  builder_.find_contacts();
  if (builder_.with_features.empty() && builder_.with_bodies.empty()) return;
  if (rigid_impacts_) impacts_.resolve_contacts(*substep_, boundaries, builder_);
  warm_start();
  // The direct solve leaves the particles that it presses on a boundary moving into it.
  iterate_contacts(builder_.list, builder_.with_boundaries);
  if (!std::exchange(pass_through_found_, true))
    pass_through_.find(*substep_, builder_.list, builder_.with_features, builder_.with_bodies);

  const auto displacement = [&] {
    const double of_features = iterate_contacts(builder_.list, builder_.with_features);
    pass_through_.solve(builder_.list);
    return substep_->h *
           std::max(of_features, iterate_contacts(builder_.list, builder_.with_bodies));
  };
  constexpr int max_rounds = 4;
  const double clearance = broad_phase_->collision_mesh.min_clearance;
  for (int round = 1; round <= max_rounds; ++round) {
    const double first = displacement();
    const double second = displacement();
    const bool more = round < max_rounds && first > clearance / 4 && builder_.find_contacts();
    if (!more && second < clearance / 8) break;
    warm_start();
  }
  // The layers have nudged their top since, which would make it creep.
  pass_through_.solve(builder_.list);
  iterate_stick_bodies();
}

// A closed frame moves as one body on a few contacts, and the residual of two iterations would
// shift it on its stack. A sheet or a skin with gas yields at each contact instead.
void ParticleContactSolver::iterate_stick_bodies() {
  constexpr int max_iterations = 12;
  const ParticleContactList& list = builder_.list;
  const auto of_stick_body = [&](const ParticleTerm& term) {
    const Object& object = substep_->topology.owner_of(term.particle);
    return object.euler_characteristic && object.chamber == no_index && !object.continuum;
  };
  stick_body_contacts_.clear();
  for (const auto* group : {&builder_.with_features, &builder_.with_bodies}) {
    for (const Index i : *group) {
      if (std::ranges::all_of(list.terms(list.contacts[i]), of_stick_body))
        stick_body_contacts_.push_back(i);
    }
  }
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    if (iterate_contacts(builder_.list, stick_body_contacts_) < tolerances.contact_velocity) break;
  }
}

double ParticleContactSolver::iterate_embedded() {
  warm_start();
  const double of_points = embedded_points_.iterate(*substep_);
  const auto corners = builder_.embedded_contacts() |
                       std::views::transform(&ParticleContactBuilder::BoundaryContact::contact);
  return std::max(of_points, iterate_contacts(builder_.list, corners));
}

void ParticleContactSolver::reduce_embedded_slip(double fraction) const {
  const ParticleContactList& list = builder_.list;
  for (const auto& each : builder_.embedded_contacts()) {
    const ParticleContact& contact = list.contacts[each.contact];
    if (contact.normal_impulse == 0) continue;
    list.apply_impulse(contact,
                       fraction * friction_impulse_change(list, contact, list.velocity(contact)));
  }
}

bool ParticleContactSolver::begin_bounding() {
  if (broad_phase_) motion_bound.begin(*substep_, *broad_phase_);
  return broad_phase_.has_value();
}

void ParticleContactSolver::search_again() {
  search(*substep_);
  has_pairs_ = !broad_phase_->empty();
  builder_.use_pairs(constrained_masses, *broad_phase_);
  motion_bound.use_new_pairs();
}

// A particle that has just arrived still has the velocity that closed its separation d. The impulse
// that removes it is an impact's, so it is not kept for the warm start. One that has bounced did so
// d early, and is moved back by (1 + e)·d, with the speed that it would gain by falling so far.
void ParticleContactSolver::relax() {
  motion_bound.end_substep();
  if (builder_.boundary_contacts().empty()) return;
  const ProfileScope timed(Phase::boundaries);
  const Substep& substep = *substep_;
  const ParticleContactList& list = builder_.list;
  for (const auto& each : builder_.boundary_contacts()) {
    const Vec3& normal = list.contacts[each.contact].normal;
    const double speed = dot(substep.velocity[each.particle], normal);
    const double height = each.separation + substep.h * speed;
    const bool bounced = list.contacts[each.contact].bounces;
    if (!bounced && (each.restitution > 0 || speed >= 0 || height > tolerances.touching_distance))
      continue;
    ParticleContact impact = list.contacts[each.contact];
    const double early =
        bounced ? std::clamp(height, 0.0, (1 + each.restitution) * each.separation) : 0;
    const double target = std::max(impact.target_velocity, 0.0);
    impact.target_velocity = std::sqrt(
        std::max(target * target - 2 * early * dot(substep.settings.gravity, normal), 0.0));
    substep.position[each.particle] -=
        list.terms(impact)[0].weighted_inverse_mass * normal * (impact.effective_mass * early);
    solve_contact(list, impact);
    if (substep.log == nullptr) continue;
    substep.log->add(
        {.object = substep.topology.particles[each.particle].object},
        ImpulseLog::side_of_boundary(substep.topology, substep.settings, each.boundary),
        substep.position[each.particle], normal,
        impulse_of(impact) - impulse_of(list.contacts[each.contact]));
  }
}

// The impulses of a layer that a pass-through contact acts across are not its own. A contact of
// an impact begins anew, so that what it has sunk in is not thrown back.
void ParticleContactSolver::store() {
  builder_.cache.clear();
  const double inverse_h = 1 / substep_->h;
  for (const ParticleContactBuilder::Key& key : builder_.keys) {
    const ParticleContact& contact = builder_.list.contacts[key.contact];
    if (contact.in_impact) continue;
    const bool is_loaded = contact.normal_impulse > 0 && contact.transmitted_impulse == 0;
    const Vec3 slip =
        key.contact < builder_.list.slips.size() ? builder_.list.slips[key.contact].after : Vec3(0);
    if (is_loaded || contact.transmitted_impulse > 0 || slip != Vec3(0) || key.overlap > 0 ||
        contact.target_velocity > 0)
      builder_.cache.add({key.particles, key.other,
                          is_loaded ? impulse_of(contact) * inverse_h : Vec3(0), slip,
                          key.overlap});
  }
}

}  // namespace taut
