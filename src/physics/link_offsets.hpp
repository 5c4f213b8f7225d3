#pragma once

#include "physics/model/substep.hpp"

namespace taut {

// A link that is made stiffer while it is stretched would gain energy. So the error that its new
// stiffness does not account for becomes an offset to its rest length, which then decays. That
// lifts its load gently, by what it had sunk.

// How much longer the default solver has left a link than its tension accounts for, in m: without
// its offset, and with it.
double net_error(const World& world, Index id);
double link_error(const World& world, Index link);

// For when the substep that sets the stiffness of an object's links is scaled by these ratios. A
// rigid link keeps its tension, and the energy that this takes out makes the snap of a sheet
// inelastic. A spring keeps its energy.
void stiffen(World& world, Index object, double rigid_ratio, double spring_ratio);

// The same for each iterated object, after the user has shortened the substep.
void stiffen_iterated_links(World& world, double previous_h);

// The factor by which the next step scales the offsets. They wait while a load is at a peak:
// shrinking against the force of an impact, they would do far more work than the load has lost.
// For the same reason their power is capped, by the last step's tensions, at that of lifting all
// things slowly. So under a swinging load they shrink mostly while the links are slack.
double offset_decay(const World& world);

// Scales the offsets by a step's decay, and drops them once all are negligible.
void decay_link_offsets(World& world, double decay);

}  // namespace taut
