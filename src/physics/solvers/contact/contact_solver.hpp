#pragma once

#include <vector>

#include "physics/solvers/contact/contact_batches.hpp"
#include "physics/solvers/contact/impact_solver.hpp"
#include "physics/solvers/direct/articulation.hpp"

namespace taut {

// The two stages of a soft step (Catto 2024). The soft stage has a bias that corrects position
// errors; after integration, the relax stage removes the velocity that the bias added.
enum class SolverStage : std::uint8_t { soft, relax };

// Gauss–Seidel converges slowly at high mass ratios, so contacts under a much heavier body get n
// extra iterations. That lets them be stiffer: their impulse scale is divided by max(n/2, 1).
class MassRatioSolver {
 public:
  void begin_step(const Topology& topology);

  // Marks the contacts that pass a heavy body's weight through a light one.
  void find(const BodySubstep& substep, ContactBatches& batches,
            const Articulations& articulations);

  [[nodiscard]] ContactSoftness softness(double h) const;

  // Runs the extra iterations.
  void iterate(const BodySubstep& substep, ContactBatches& batches, SolverStage stage);

 private:
  // Returns whether any body supports a much heavier one.
  bool propagate_loads(const BodySubstep& substep, const ContactBatches& batches,
                       const Articulations& articulations);

  bool possible_ = false;               // whether the masses differ enough
  std::vector<double> supported_mass_;  // for each body, the greatest mass that it supports
  std::vector<ContactSlot> slots_;
  std::vector<ScalarContact> copies_;
  int extra_iterations_ = 0;
};

// Runs the SIMD kernels over the contacts, colour by colour. They work in floats, on records of the
// bodies; only an iteration's velocity changes go back to the bodies' own doubles.
class ContactSolver {
 public:
  explicit ContactSolver(ContactBatches& batches) : batches_(batches) {}

  void begin_step(const BodySubstep& substep);

  // Call when contacts have been added or removed.
  void update_batches(const BodySubstep& substep, const Articulations& articulations,
                      bool any_inertia_raised);

  // Call when a long body has rotated far. With effective masses that are too great, each iteration
  // would overshoot further than the last.
  void update_effective_masses(const BodySubstep& substep, bool any_inertia_raised);

  // Propagates impacts from body to body, one contact at a time, as in Newton's cradle.
  void resolve_impacts(const BodySubstep& substep, const Articulations& articulations);

  // Call when inertias have changed within a substep.
  void copy_mass_data(const BodySubstep& substep, std::size_t first = 0);

  void warm_start(const BodySubstep& substep);
  // For a scene's first substep, which has no impulses to apply again. If they were found over the
  // next few, that jolt would topple a small body near its balance.
  void cold_start(const BodySubstep& substep);
  void solve(const BodySubstep& substep);
  // `integrated` is the velocity with which each body has just been integrated.
  void relax(const BodySubstep& substep, std::span<const Motion> integrated);

  // After that, if the substep has a log.
  void log_impulses(const BodySubstep& substep) const;

  // The greatest depth that its load gives a contact at rest, over its thickness. It falls as h².
  // Contacts on articulations are left out: they have a rigid stop.
  [[nodiscard]] double strain(const BodySubstep& substep, const Articulations& articulations);

 private:
  // Calls visit(body, record) from the record `first` on.
  template <typename Visit>
  void for_each_record(std::size_t first, const Visit& visit);

  void log_inelastic_impacts(const BodySubstep& substep);
  void copy_velocities(const BodySubstep& substep);
  void prepare(const BodySubstep& substep, bool any_inertia_raised);

  // These return whether an impact is left pending.
  bool run_kernel(const ContactPass& pass);
  bool run_on_bodies(const BodySubstep& substep, const ContactPass& pass);

  ContactBatches& batches_;
  std::size_t known_records_ = 0;  // so many have their masses
  MassRatioSolver mass_ratio_;
  ImpactSolver impacts_;
  DisjointSets islands_;  // of the bodies that contacts connect
  std::vector<double> island_mass_;
};

}  // namespace taut
