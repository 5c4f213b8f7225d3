#pragma once

#include "physics/substep.hpp"

namespace taut {

// The iterations may stop as soon as a pass leaves everything within `tolerance`. The test comes
// after the whole pass: in free fall the sticks are content until the floor has pushed. It gives up
// at the first link that fails, so a pass that is needed costs little more.

inline bool may_stop_early(const WorldSettings& settings, int passes_made) {
  return settings.tolerance > 0 && passes_made < settings.iterations;
}

// Whether a link of this length has a strain of no more than `tolerance`.
inline bool is_within(const Link& link, double length, double tolerance) {
  const double extension = link.extension(length);
  return std::abs(extension) <= tolerance * (length - extension);
}

// The mean number of passes in a substep of the last step; 0 if this copy of the world has made
// none.
double passes_made(const World& world);

}  // namespace taut
