#pragma once

#include "physics/math/math.hpp"

// The elementary functions, from the operations that IEEE 754 rounds exactly. The system's differ
// in their last bits from one machine to the next, so nothing that builds or steps a world calls
// them. Each reduces its argument and sums a Taylor series (Muller 2016), to a few units in the
// last place.
namespace taut::portable {

// Of an angle in turns, so that they are exact at each quarter.
double sin_turns(double turns);
double cos_turns(double turns);

double sin(double radians);
double cos(double radians);
double atan2(double y, double x);
double exp(double x);
double log(double x);
double cbrt(double x);

// About a unit axis.
Quat rotation_about(const Vec3& axis, double degrees);
// About x, then y, then z, which do not turn.
Quat euler_rotation(const Vec3& degrees);

}  // namespace taut::portable
