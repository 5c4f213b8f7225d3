#pragma once

#include "physics/world.hpp"

namespace taut {

// Whether everything lies, moves and is pulled in one xy plane, and looks well from straight ahead:
// the only bodies that do are balls.
bool is_planar(const World& world);

// The box around all that moves, with such walls and fixed bodies as do not dwarf it, for
// Camera::frame().
Bounds occupied_bounds(const World& world);

// The same around one object.
Bounds object_bounds(const World& world, Index object);

// The occupied box, grown to where pinned things can swing and loose things will land.
Bounds likely_bounds(const World& world);

}  // namespace taut
