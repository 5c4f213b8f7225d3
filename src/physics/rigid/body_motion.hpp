#pragma once

#include "physics/rigid/body_substep.hpp"

namespace taut {

// How a body that is free to move gives way, as it lies now.
BodyYield yield_of(double mass, const Vec3& inertia, const Quat& orientation);

// Whether it turns so far in `h` that its inertia, in the world's axes, changes much.
bool tumbles(const Body& body, const BodyState& state, double h);

// Flies a body freely for h seconds. It keeps its angular momentum and its energy of rotation.
void fly(const Body& body, BodyState& state, double h);

// The hand: a critically damped spring on the held point, taken implicitly and made to suit
// `carried_mass`, the mass of the body and of all that is joined to it.
void pull_body_by_hand(const BodySubstep& substep, const Hand& hand, double carried_mass);

// How fast turning moves its surface, which is at most `reach` from its centre. Turning about an
// axis of symmetry leaves a surface where it is.
double rim_speed(const Shape& shape, const BodyState& body, double reach);

inline void wake(BodyState& state) {
  state.asleep = false;
  state.still_time = 0;
}

}  // namespace taut
