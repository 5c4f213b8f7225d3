#pragma once

#include <functional>

#include "physics/world.hpp"

namespace taut {

// Makes `rebuilt`, which is at its beginning, go on from where `old` is. Objects for which
// `starts_afresh` holds, and any whose number of particles has changed, stay at their beginning.
void carry_motion(const World& old, World& rebuilt,
                  const std::function<bool(Index object)>& starts_afresh);

// Checks a saved state against the world that it is meant for, and puts it there. Throws Fault.
void restore_motion(const State& saved, World& world);

}  // namespace taut
