#pragma once

#include <cstdint>
#include <functional>

#include "physics/world.hpp"

namespace taut {

// What a change of the scene has done to an object.
enum class Fate : std::uint8_t { untouched, tuned, starts_afresh };

// Makes `rebuilt`, which is at its beginning, go on from where `old` is. Objects that start afresh,
// and any whose number of particles or bodies has changed, stay at their beginning.
void carry_motion(const World& old, World& rebuilt,
                  const std::function<Fate(Index object)>& fate_of);

// Gives an object the velocities, or else the spins, that it has in `fresh`, where it stands.
void launch(const State& fresh, World& world, Index object, bool spins);

// Checks a saved state against the world that it is meant for, and puts it there. Throws Fault.
void restore_motion(const State& saved, World& world);

}  // namespace taut
