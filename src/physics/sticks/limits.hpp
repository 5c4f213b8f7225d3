#pragma once

#include <array>

#include "physics/substep.hpp"

namespace taut {

// The angle or the distance that a limit bounds, were its four particles at `points`.
double measure_limit(Limit::Kind kind, const std::array<Vec3, 4>& points);

// One pass over the angle and plane limits. Returns whether any of them pushed.
bool keep_limits(const Substep& substep);

// Whether no particle is headed past a limit by more than `tolerance`: in rad for an angle, and as
// a share of the distance between the plane's first two particles for a plane.
bool limits_within(const Substep& substep, double tolerance);

}  // namespace taut
