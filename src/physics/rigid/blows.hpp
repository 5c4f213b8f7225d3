#pragma once

#include <vector>

#include "physics/rigid/contact_packs.hpp"
#include "physics/rigid/joints/joint_solver.hpp"

namespace taut {

// The world's joints, as a blow needs them.
struct Joints {
  const JointSolver& solver;
  std::span<JointState> states;
};

// Deals the blows that bounce, by Poisson's law: what it took to stop the two is given again, times
// the restitution. Their joints and what they rest on hold through both halves, so a crate on the
// floor is as hard to move as the floor. A heavy body that lands on a light one is stopped so too.
class Blows {
 public:
  // Notes what each body touches and is joined to.
  void survey(const BodySubstep& substep, const ContactPacks& packs, const Joints& joints);

  // Goes once through the contacts, and deals the blows that wait and those that follow from them.
  // Returns whether there were any.
  bool deal_waiting(const BodySubstep& substep, const ContactPacks& packs, const Joints& joints);

 private:
  // An entry in one body's list: a contact, or else a joint.
  struct Link {
    Seat contact;
    Index joint = no_index;
    Index other = no_index;  // the body at its far end, if that moves
    Index next = no_index;
  };

  struct Member {
    Index body = 0;
    Motion before;
    Motion stopped;
    Motion last;  // at the end of the last sweep
  };

  // A joint works on a copy of its state, since the next substep must not repeat the blow.
  struct Brace {
    Index joint = 0;
    JointState state;
  };

  void deal(const BodySubstep& substep, const ContactPacks& packs, Seat seat, const Joints& joints);
  void gather(const BodySubstep& substep, const ContactPacks& packs, Seat seat,
              const Contact& struck, const Joints& joints);
  void enrol(const BodySubstep& substep, Index body);

  template <typename Solve>
  void settle(const BodySubstep& substep, const Joints& joints, const Solve& solve_blow);

  [[nodiscard]] bool break_joints(const BodySubstep& substep, const Joints& joints) const;
  void cap_energy(const BodySubstep& substep) const;

  std::vector<Index> first_links_;  // for each body
  std::vector<bool> jolted_;        // for each body, whether a blow of this sweep has reached it
  std::vector<Link> links_;
  std::vector<Member> members_;
  std::vector<Contact> supports_;
  std::vector<Brace> braces_;
};

}  // namespace taut
