#pragma once

#include <vector>

#include "physics/solvers/contact/contact_batches.hpp"
#include "physics/solvers/direct/articulation.hpp"

namespace taut {

// Sequential impacts with Poisson restitution (Stronge 2000). A compression phase finds the normal
// impulse λ that stops the approach, and a restitution phase then applies e·λ. Joints and resting
// contacts are solved in both phases, so a crate on the floor is as hard to move as the floor. A
// heavy body that lands on a light one is stopped in the same way.
class ImpactSolver {
 public:
  // Lists each body's contacts.
  void build_adjacency(const BodySubstep& substep, const ContactBatches& batches);

  // One iteration over the contacts: solves the pending impacts and those that they cause. Returns
  // whether there were any.
  bool solve_pending(const BodySubstep& substep, const ContactBatches& batches,
                     const Articulations& articulations);

 private:
  // An entry in one body's list of contacts.
  struct ContactEdge {
    ContactSlot contact;
    Index other = no_index;  // the other body, if it is dynamic
    Index next = no_index;
  };

  struct Participant {
    Index body = 0;
    Vec6 before;
    Vec6 compressed;
    Vec6 last;  // at the end of the last iteration
  };

  void solve_impact(const BodySubstep& substep, const ContactBatches& batches, ContactSlot slot,
                    const Articulations& articulations);
  void gather_impacts(const BodySubstep& substep, const ContactBatches& batches, ContactSlot slot);
  void gather_supports(const BodySubstep& substep, const ContactBatches& batches, ContactSlot slot,
                       const ScalarContact& impact, const Articulations& articulations);
  void add_body(const BodySubstep& substep, Index body, const Articulations& articulations);

  template <typename Solve>
  void iterate(const BodySubstep& substep, const Solve& solve_contact);

  [[nodiscard]] std::size_t broken_joints() const;
  void limit_energy(const BodySubstep& substep) const;

  std::vector<Index> first_edges_;  // for each body
  std::vector<bool> reached_;       // for each body, whether this iteration's impacts reached it
  std::vector<ContactEdge> edges_;
  std::vector<Participant> participants_;
  std::vector<ScalarContact> impacts_;  // between the same two
  std::vector<ScalarContact> supports_;
  std::vector<ScalarContact> compressed_supports_;  // with the first phase's impulses, for a log
  std::vector<Articulation*> articulations_;
};

}  // namespace taut
