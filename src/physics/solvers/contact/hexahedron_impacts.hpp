#pragma once

#include <optional>
#include <vector>

#include "physics/collision/boundaries.hpp"
#include "physics/collision/particle_contact_list.hpp"
#include "physics/constraints/hexahedron_volume.hpp"
#include "physics/math/graph.hpp"
#include "physics/model/impulse_log.hpp"
#include "physics/solvers/contact/particle_contact_builder.hpp"

namespace taut {

// Solves the impacts of hexahedra of rigid, braced sticks as those of rigid bodies. Left to the
// particles' contacts, a fast one would be crushed for a few substeps and spring back whatever its
// restitution, and a bouncy one would lose its bounce to the corners that had not yet touched. The
// particles still handle resting contact.
class HexahedronImpacts {
 public:
  void resolve_on_boundaries(const Substep& substep, const Boundaries& boundaries);

  // With bodies and with each other. All that they touch takes part, so that a stack is struck as
  // one.
  void resolve_contacts(const Substep& substep, const Boundaries& boundaries,
                        ParticleContactBuilder& builder);

 private:
  // A contact's side that is on one hexahedron.
  struct Side {
    Index hexahedron = no_index;
    Vec3 point{0};
    Vec3 velocity{0};
  };

  void resolve_on(const Substep& substep, const Hexahedron& hexahedron, const Plane& boundary);
  [[nodiscard]] std::optional<std::array<Side, 2>> sides_of(const Substep& substep,
                                                            const ParticleContactList& contacts,
                                                            const ParticleContact& contact) const;
  void begin(const Substep& substep, std::size_t hexahedra);
  Index add_body(const Hexahedron& hexahedron);
  ParticleContact& add_corner(Index body, Index particle, const Plane& boundary);
  void solve();
  void log_impulses() const;

  std::vector<Index> hexahedron_of_;  // for each particle, if that is rigid and has no pin
  std::vector<Index> body_of_;        // for each hexahedron, in `list_`
  DisjointSets islands_;              // of the hexahedra, and then the bodies
  std::vector<bool> is_struck_;       // for each island

  // The world's bodies, and then the hexahedra's. The velocities of those are what the impact adds
  // to their particles'.
  std::vector<BodyState> states_;
  std::vector<BodyMassData> mass_data_;
  std::vector<const Hexahedron*> added_;
  std::optional<BodySubstep> bodies_;
  std::optional<Substep> substep_;
  ParticleContactList list_;
  std::vector<std::array<ImpulseLog::Side, 2>> sides_;  // for each of its contacts
};

}  // namespace taut
