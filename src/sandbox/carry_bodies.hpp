#pragma once

#include <span>

#include "sandbox/carry_motion.hpp"

namespace taut {

// The rigid part of carry_motion.hpp.

// Joints and ties are built from the starting poses, so what they join starts afresh together.
void spread_fresh_starts(const Topology& topology, std::span<Fate> fates);

// Also wakes the bodies that the change may disturb.
void carry_bodies(const World& old, World& rebuilt, std::span<const Fate> fates);

// Fits the rigid parts of a state that has just been loaded to its world. Throws Fault.
void fit_saved_bodies(World& world);

}  // namespace taut
