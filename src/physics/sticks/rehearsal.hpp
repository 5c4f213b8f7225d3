#pragma once

#include <span>
#include <vector>

#include "physics/sticks/carried_contacts.hpp"

namespace taut {

// For each particle, whether a limit acts on it or it carries others. Empty if none does.
std::vector<bool> framed_particles(const Topology& topology);

// Finds what limits and the contacts of carried particles must push with, before chains are solved.
//
// A chain's sticks are solved exactly, but once. A corner that met the floor only afterwards would
// stop one particle's worth of the body, and the rest would squash and spring back. So the pushes
// are first found against the nearby sticks, by a few passes of plain relaxation. The sticks' own
// pushes are then taken back, for the chain to find them again with no loss of energy.
class Rehearsal {
 public:
  // `relaxed` lists, in order, the links that are no part of a chain.
  Rehearsal(const Topology& topology, std::span<const Index> relaxed);

  void run(const Substep& substep, CarriedContacts& contacts);

 private:
  struct Stick {
    Index link = 0;
    Vec3 pull{0};  // on its first end, so far
  };

  std::vector<Stick> sticks_;
};

}  // namespace taut
