#pragma once

#include "physics/model/world.hpp"

namespace taut {

// Whether an object is a tap that is open, and has water left.
bool is_pouring(const World& world, Index object);

// Before a step: releases the layers that are due. Until then a particle waits at the tap, and
// nothing acts on it. An outlet that has liquid in front of it pours none.
void pour_taps(World& world);

}  // namespace taut
