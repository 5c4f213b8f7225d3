#pragma once

#include <span>
#include <vector>

#include "physics/collision/boundaries.hpp"
#include "physics/collision/crossing_search.hpp"
#include "physics/collision/particle_contact_list.hpp"
#include "physics/math/graph.hpp"

namespace taut {

// Rigid impact zones (Provot 1997; Bridson et al. 2002), for the crossings that contacts have not
// stopped. The particles and bodies of each are joined into a zone, which moves for this substep as
// one rigid body with their momentum and angular momentum:
//   vᵢ = v + ω × rᵢ.
// That is an invertible affine map at every moment, so nothing in a zone can cross anything else in
// it. Zones only grow, so this ends; and it can only remove kinetic energy.
//
// What does not move in response to forces has contacts with the zone instead. Those converge at
// any mass ratio, as there is a single body. A pin is a member of very great mass.
class ImpactZones {
 public:
  void clear() {
    members_.clear();
    supports_.clear();
  }

  // Joins the sides of the crossings, and gives the zones their velocities. If `stop`, a zone that
  // still meets a static body takes that body's velocity. Returns whether it changed any.
  bool add(const Substep& substep, const ParticleBroadPhase& broad_phase,
           const Boundaries& boundaries, std::span<const Crossing> crossings, bool stop);

  std::size_t solves = 0;  // of contacts, as a measure of work

 private:
  // A contact of a zone with a static or kinematic body.
  struct Support {
    Index member = 0;
    Crossing crossing;
    bool stops = false;
  };

  bool join(Index first, Index member);
  void move_rigidly(const Substep& substep, const Boundaries& boundaries,
                    std::span<const Index> zone);
  void add_boundary_contacts(const Substep& substep, const Boundaries& boundaries,
                             std::span<const Index> zone, const BodyState& whole);

  // The members are the particles, and then the bodies.
  std::vector<Index> members_;
  std::vector<bool> is_member_;
  DisjointSets zones_;
  std::vector<Index> changed_;  // a member of each zone that has changed
  std::vector<Support> supports_;
  ParticleContactList contacts_;
};

}  // namespace taut
