#pragma once

#include "physics/collision/wall_contacts.hpp"

namespace taut {

// A box of rigid, braced sticks meets a wall as one rigid body. Left to the particles' contacts,
// a fast one would be crushed for a few substeps and spring back whatever its restitution, and a
// bouncy one would lose its bounce to the corners that had not yet touched. Resting contact is
// still theirs.
void resolve_cell_impacts(const Substep& substep, const WallContacts& walls);

}  // namespace taut
