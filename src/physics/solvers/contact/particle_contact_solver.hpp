#pragma once

#include <optional>

#include "physics/collision/boundaries.hpp"
#include "physics/constraints/attachments.hpp"
#include "physics/solvers/contact/contact_loads.hpp"
#include "physics/solvers/contact/hexahedron_impacts.hpp"
#include "physics/solvers/contact/motion_bound.hpp"
#include "physics/solvers/contact/particle_contact_builder.hpp"
#include "physics/solvers/contact/pass_through_contacts.hpp"

namespace taut {

// Every contact of particles, links and triangles: with boundaries, with bodies and with each
// other. They are in one list, and obey one law (contact_law.hpp).
class ParticleContactSolver {
 public:
  // Runs the broad phase, and wakes the bodies that have particles near them. `substeps_done`
  // counts those of this step: after a tear, the rest of a step begins with a new topology.
  void begin_step(const Substep& substep, State& state, int substeps_done);

  // If the last search will not last this substep, bring every particle up to date and search
  // again. The classic methods have no bound on motion, and so test their particles here too.
  [[nodiscard]] bool out_of_date(const Substep& substep, bool with_particles);
  void search(const Substep& substep);

  // Whether a contact with a body or a particle may act on this one before the next search.
  [[nodiscard]] bool may_touch(Index particle) const {
    return broad_phase_ && broad_phase_->may_touch(particle);
  }

  [[nodiscard]] const ParticleBroadPhase& broad_phase() const { return *broad_phase_; }
  [[nodiscard]] std::span<const SweptPath> paths() const {
    return broad_phase_ ? broad_phase_->paths() : std::span<const SweptPath>();
  }
  [[nodiscard]] std::span<const Index> near_bodies() const {
    return broad_phase_ ? broad_phase_->body_pairs.near_bodies : std::span<const Index>();
  }
  [[nodiscard]] std::optional<Index> crowded_particle() const {
    return broad_phase_ ? broad_phase_->feature_pairs.crowded : std::nullopt;
  }

  // The pairs that the last search found, each of which costs a test in every substep.
  [[nodiscard]] std::size_t pair_count() const {
    if (!broad_phase_) return 0;
    return broad_phase_->feature_pairs.pairs.size() + broad_phase_->body_pairs.pairs.size();
  }

  // Begins a substep, before any force has acted, and moves particles out of boundaries.
  void collide(const Substep& substep);

  // Solves the impacts of stick boxes as those of rigid bodies: now on boundaries, and in solve()
  // on all else. Without this call they are left to their particles.
  void resolve_impacts();

  // Sets up the constraints of embedded particles, once the forces have acted.
  void prepare();

  // The contacts that the current velocities call for, not yet solved. Null if nothing is near.
  ParticleContactList* find_contacts();

  // Finds the contacts, warm starts the new ones, and iterates over them.
  void solve();

  // One iteration over the contacts, pins and mouse constraint of embedded particles. Returns the
  // largest change of speed.
  double iterate_embedded();

  // The bound on motion, once all velocities are solved. Begins it; false if nothing can collide.
  bool begin_bounding();
  // A search within the substep, for when its pairs have gone out of date.
  void search_again();

  // Stops the particles that have just reached a boundary.
  void relax();

  // Keeps the contacts' forces in the state, for the next warm start.
  void store();
  void report_loads(std::vector<ContactLoad>& loads) const {
    sum_contact_loads(*substep_, builder_, loads);
  }

  // Removes a fraction of the tangential velocity of each embedded particle on a boundary.
  void reduce_embedded_slip(double fraction) const;

  Boundaries boundaries;
  ConstrainedInverseMasses constrained_masses;
  MotionBound motion_bound{builder_, boundaries};

 private:
  void warm_start();
  void solve_coupled();

  void iterate_stick_bodies();

  std::optional<ParticleBroadPhase> broad_phase_;  // none if nothing in this topology can collide
  ParticleContactBuilder builder_;
  PassThroughContacts pass_through_;

  HexahedronImpacts impacts_;
  EmbeddedPoints embedded_points_;
  std::vector<Index> stick_body_contacts_;

  std::vector<Index> warm_;  // the contacts that the last warm start gave an impulse

  // In this substep.
  const Substep* substep_ = nullptr;
  bool has_pairs_ = false;
  bool rigid_impacts_ = false;
  bool pass_through_found_ = false;
  std::size_t started_keys_ = 0;
};

}  // namespace taut
