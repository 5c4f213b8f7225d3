#include "physics/solvers/rigid_solver.hpp"

#include <atomic>
#include <cmath>

#include "physics/forces/applied_forces.hpp"
#include "physics/math/elementary.hpp"
#include "physics/model/integration.hpp"
#include "physics/model/step_inputs.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {

void RigidSolver::begin_step(World& world, std::span<const Plane> boundaries) {
  const ProfileScope scope(world.state.bodies.empty() ? Phase::setup : Phase::body_collision);
  const Topology& topology = *world.topology;
  world_ = &world;
  mass_data_.assign(topology.bodies.size(), {});
  integrated_.resize(topology.bodies.size());
  substep_.emplace(BodySubstep{.settings = world.settings,
                               .topology = topology,
                               .bodies = world.state.bodies,
                               .mass_data = mass_data_,
                               .h = world.substep_length(),
                               .count = world.substeps(),
                               .joints = &articulations_,
                               .log = world.caches.log});
  substeps_left_ = world.substeps();
  contact_strain_ = 0;
  islands_.begin_step(world);
  find_awake();
  if (!awake()) return;

  articulations_.begin_step(topology, world.state);
  stiffness_.begin_step(world, mass_data_);
  activate(awake_);
  manager_.begin_step(substep(), world.state, boundaries);
  contacts_.begin_step(substep());
  articulated_contacts_.update_candidates(batches_, articulations_);
}

void RigidSolver::collide() {
  if (awake()) update_contacts();
}

// Velocities lag positions by half a substep, as in leapfrog. Reflecting them as they are would
// lose energy at each bounce, so an impact sees them half a substep of gravity later.
void RigidSolver::resolve_impacts() {
  if (!awake()) return;
  const ProfileScope scope(Phase::bodies);
  apply_gravity(substep().h / 2);
  contacts_.resolve_impacts(substep(), articulations_);
  apply_gravity(-substep().h / 2);
}

void RigidSolver::apply_forces(Buoyancy& buoyancy, BodyAir& air) {
  if (!awake()) return;
  const ProfileScope scope(Phase::bodies);
  apply_damping();
  air.begin_substep(substep());
  apply_applied_forces(*world_, substep(), substep().count - substeps_left_);
  apply_input_forces(world_->state.inputs, substep());
  buoyancy.apply(substep());
  air.apply(substep(), buoyancy.submerged());
  stiffness_.damp_attached(substep());
  apply_gravity(substep().h);
}

void RigidSolver::warm_start() {
  if (!awake()) return;
  const ProfileScope scope(Phase::bodies);
  for (const Attachment& attachment : substep().topology.attachments) {
    if (attachment.other.body == no_index) continue;
    const Articulation* articulation = articulations_.of(attachment.other.body);
    const BodyState& body = substep().bodies[attachment.other.body];
    mass_data_[attachment.other.body].unconstrained = {body.velocity, body.angular_velocity};
    mass_data_[attachment.other.body].joint_count = articulation ? articulation->joint_count() : 0;
  }
  articulations_.for_each(
      [&](Articulation& each) { each.warm_start(substep(), substeps_left_ == 1); });
  contacts_.warm_start(substep());
  if (world_->state.clock.steps == 0 && substeps_left_ == substep().count)
    contacts_.cold_start(substep());
}

void RigidSolver::solve() {
  if (!awake()) return;
  const ProfileScope scope(Phase::bodies);
  solve_velocities();
  // A body that has just been hit may now reach something that the narrow phase left out.
  constexpr int max_rounds = 4;
  for (int round = 0; round < max_rounds && manager_.needs_update(substep(), awake_); ++round) {
    // Those impulses have been applied, and the contacts that hold them may be replaced.
    articulated_contacts_.remove_impulses(batches_);
    if (stiffness_.any_raised()) contacts_.copy_mass_data(substep());
    update_contacts();
    contacts_.resolve_impacts(substep(), articulations_);
    solve_velocities();
  }
  articulations_.for_each([&](Articulation& each) { each.before_integration(substep()); });
}

void RigidSolver::integrate() {
  if (!awake()) return;
  const ProfileScope scope(Phase::bodies);
  manager_.add_rotation_travel(substep(), awake_);
  manager_.add_rotation_travel(substep(), substep().topology.kinematic_bodies);
  constexpr std::size_t grain = 256;
  std::atomic<bool> tumbled = false;
  parallel_ranges(awake_.size(), grain, [&](std::size_t begin, std::size_t end) {
    for (const Index i : std::span(awake_).subspan(begin, end - begin)) {
      const Body& body = substep().topology.bodies[i];
      BodyState& state = substep().bodies[i];
      integrated_[i] = {state.velocity, state.angular_velocity};
      if (tumbles(body, state, substep().h)) tumbled.store(true, std::memory_order_relaxed);
      integrate_body(stiffness_.inertia(i), state, substep().h);
      mass_data_[i] = mass_data_of(body.mass, stiffness_.inertia(i), state.orientation);
    }
  });
  for (const Index i : substep().topology.kinematic_bodies)
    integrated_[i] = {substep().bodies[i].velocity, substep().bodies[i].angular_velocity};
  stiffness_.update_attachments(*world_, substep());
  articulations_.for_each(
      [&](Articulation& each) { each.project_positions(substep(), integrated_); });
  if (tumbled) contacts_.update_effective_masses(substep(), stiffness_.any_raised());
  --substeps_left_;
}

void RigidSolver::relax() {
  if (!awake()) return;
  const ProfileScope scope(Phase::bodies);
  articulated_contacts_.remove_impulses(batches_);
  contacts_.relax(substep(), integrated_);
  articulated_contacts_.restore_impulses(batches_);
  contacts_.log_impulses(substep());
  articulations_.for_each(
      [&](Articulation& each) { each.end_substep(substep(), substeps_left_ == 0); });
}

void RigidSolver::end_step(std::span<const Index> near_particles) {
  if (!awake()) return;
  const ProfileScope scope(Phase::bodies);
  manager_.store_cache(substep(), world_->state.contacts);
  if (world_->settings.controls_error())
    contact_strain_ = contacts_.strain(substep(), articulations_);
  islands_.update_sleep(*world_, awake_, manager_.swept_bodies(), near_particles);
}

void RigidSolver::solve_velocities() {
  contacts_.solve(substep());
  articulations_.for_each([&](Articulation& each) { each.solve_velocities(substep()); });
  articulated_contacts_.solve(substep(), batches_, articulations_);
}

// A body that was woken from outside wakes the rest of its island.
void RigidSolver::find_awake() {
  const Topology& topology = *world_->topology;
  awake_.clear();
  to_wake_.clear();
  bool any_asleep = false;
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    if (topology.bodies[i].is_static) continue;
    const BodyState& body = world_->state.bodies[i];
    any_asleep = any_asleep || body.asleep;
    if (!body.asleep) to_wake_.push_back(i);
  }
  awake_ = to_wake_;
  if (any_asleep && !awake_.empty()) islands_.wake(topology, world_->state, to_wake_, awake_);
}

void RigidSolver::activate(std::span<const Index> woken) {
  for (const Index i : woken) stiffness_.assign(substep(), i);
  articulations_.start_awake(substep(), world_->state, stiffness_);
}

void RigidSolver::apply_damping() {
  if (world_->settings.damping == 0) return;
  const double decay = portable::exp(-world_->settings.damping * substep().h);
  for (const Index i : awake_) {
    substep().bodies[i].velocity *= decay;
    substep().bodies[i].angular_velocity *= decay;
  }
}

void RigidSolver::apply_gravity(double time) {
  const Vec3 kick = time * world_->settings.gravity;
  for (const Index i : awake_) substep().bodies[i].velocity += kick;
}

void RigidSolver::update_contacts() {
  const ProfileScope scope(Phase::body_collision);
  bool changed = false;
  while (true) {
    to_wake_.clear();
    changed = manager_.update(substep(), awake_, substeps_left_ * substep().h, to_wake_) || changed;
    if (to_wake_.empty()) break;
    const std::size_t known = awake_.size();
    islands_.wake(substep().topology, world_->state, to_wake_, awake_);
    activate(std::span(awake_).subspan(known));
  }
  if (!changed) return;
  contacts_.update_batches(substep(), articulations_, stiffness_.any_raised());
  articulated_contacts_.update_candidates(batches_, articulations_);
}

}  // namespace taut
