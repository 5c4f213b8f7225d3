#pragma once

#include "physics/world.hpp"

namespace taut {

// Whether everything lies, moves and is pulled in one xy plane.
bool is_planar(const World& world);

// The box around the particles and the world's bounds, for Camera::frame().
Bounds occupied_bounds(const World& world);

// The same around one object.
Bounds object_bounds(const World& world, Index object);

// The occupied box, grown to where pinned things can swing and loose things will land.
Bounds likely_bounds(const World& world);

}  // namespace taut
