#include "physics/math/elementary.hpp"

#include <cmath>
#include <numbers>

namespace taut::portable {
namespace {

using std::numbers::pi;

// ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
constexpr double ln2_leading = 0x1.62e42feep-1;
constexpr double ln2_remainder = 0x1.a39ef35793c76p-33;

// sin 2π(turns + quarters/4), by the series of whichever of sin and cos has its argument within
// π/4.
double shifted_sine(double turns, int quarters) {
  if (!std::isfinite(turns)) return std::numeric_limits<double>::quiet_NaN();
  const double fraction = turns - std::round(turns);
  const double nearest = std::round(4 * fraction);
  const double x = 2 * pi * (fraction - nearest / 4);
  const int quadrant = (static_cast<int>(nearest) + quarters + 4) % 4;
  const bool is_sine = quadrant % 2 == 0;
  double sum = 1;
  for (int n = is_sine ? 18 : 17; n > 0; n -= 2) sum = 1 - x * x / (n * (n + 1)) * sum;
  const double value = is_sine ? x * sum : sum;
  return quadrant < 2 ? value : 0 - value;
}

// x·(1 + s/3 + s²/5 + …), which is atan x for s = -x², and atanh x for s = x². For |x| up to √2
// - 1. Alternate terms are summed side by side.
double odd_series(double x, double s) {
  double first = 0;
  double second = 0;
#pragma GCC unroll 10
  for (int n = 39; n > 0; n -= 4) {
    first = 1.0 / n + s * s * first;
    second = 1.0 / (n + 2) + s * s * second;
  }
  return x + x * s * (first + s * second);
}

// For 0 ≤ rise < run, from the nearer of 0° and 45°.
double arctangent(double rise, double run) {
  const bool diagonal = rise > (std::numbers::sqrt2 - 1) * run;
  const double t = diagonal ? (rise - run) / (rise + run) : rise / run;
  return odd_series(t, -t * t) + (diagonal ? pi / 4 : 0);
}

}  // namespace

double sin_turns(double turns) {
  return shifted_sine(turns, 0);
}

double cos_turns(double turns) {
  return shifted_sine(turns, 1);
}

double sin(double radians) {
  return sin_turns(radians / (2 * pi));
}

double cos(double radians) {
  return cos_turns(radians / (2 * pi));
}

double atan2(double y, double x) {
  const double rise = std::abs(y);
  const double run = std::abs(x);
  double angle = rise == 0 ? 0 : pi / 4;
  if (rise != run) angle = rise < run ? arctangent(rise, run) : pi / 2 - arctangent(run, rise);
  return std::copysign(std::signbit(x) ? pi - angle : angle, y);
}

// eˣ = 2ᵏ·eʳ, with r = x - k·ln 2.
double exp(double x) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -750.0, 750.0);
  const double k = std::round(x / std::numbers::ln2);
  const double r = x - k * ln2_leading - k * ln2_remainder;
  double sum = 1;
  for (int n = 14; n > 0; --n) sum = 1 + r / n * sum;
  return std::ldexp(sum, static_cast<int>(k));
}

// ln(2ᵏ·m) = k·ln 2 + 2·atanh((m - 1)/(m + 1)), with m from 1/√2 to √2.
double log(double x) {
  if (x == 0) return -infinity;
  if (x < 0) return std::numeric_limits<double>::quiet_NaN();
  if (!std::isfinite(x)) return x;
  int k = 0;
  double m = std::frexp(x, &k);
  if (m < std::numbers::sqrt2 / 2) {
    m *= 2;
    --k;
  }
  const double t = (m - 1) / (m + 1);
  return k * ln2_leading + (2 * odd_series(t, t * t) + k * ln2_remainder);
}

// With one step of Newton's method.
double cbrt(double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  const double root = std::copysign(exp(log(std::abs(x)) / 3), x);
  return root - (root - x / (root * root)) / 3;
}

Quat rotation_about(const Vec3& axis, double degrees) {
  return {cos_turns(degrees / 720), sin_turns(degrees / 720) * axis};
}

Quat euler_rotation(const Vec3& degrees) {
  return rotation_about({0, 0, 1}, degrees.z) * rotation_about({0, 1, 0}, degrees.y) *
         rotation_about({1, 0, 0}, degrees.x);
}

}  // namespace taut::portable
