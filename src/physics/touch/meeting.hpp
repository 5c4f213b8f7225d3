#pragma once

#include <algorithm>
#include <array>

#include "physics/touch/solid.hpp"
#include "physics/touch/touch_list.hpp"

namespace taut {

// Where a pair is headed to meet in this substep: all that a touch is made from.
//
// It takes its point, its normal and its gap from the start of the substep, when the two are known
// to be on the right sides of each other, and its touch lets them approach only as fast as closes
// that gap. So a small ball does not pass a coarse cloth at any speed.
struct Meeting {
  std::array<Index, 4> particles{};
  std::array<double, 4> weights{};
  Index count = 4;  // fewer on a body or on terrain
  Gap gap;
  Surface surface;
  Lever lever;
  Vec3 driven{0};     // the velocity of a body that a track moves
  double leeway = 0;  // m that it may close beyond the gap
};

// What is blowing up must not take its neighbours with it, or they would get the blame.
inline bool is_wild(const Vec3& velocity) {
  constexpr double too_fast = 1e4;  // m/s
  return !(length_squared(velocity) < too_fast * too_fast);
}

// A touch is a plane, but the edge or the particle that it stands for is round. What slides over a
// flat cloth would trip on the planes of the edges ahead. So where a pair moves more across its
// normal than along it, the gap is measured again where it is headed, and the plane set back by
// as much as that is wider.
inline bool glances(const Gap& gap, const Vec3& move) {
  const double closing = -dot(move, gap.normal);
  return gap.distance > 1e-7 && closing > gap.distance &&
         length_squared(move) > 2 * closing * closing;
}

inline double leeway_of(const Gap& now, double headed, const Gap& then) {
  const bool same_side = dot(now.normal, then.normal) > 0.3;
  return same_side ? std::clamp(then.distance - headed, 0.0, std::max(-headed, 0.0)) : 0;
}

inline const Object& owner_of(const Substep& substep, Index particle) {
  return substep.topology.objects[substep.topology.particles[particle].object];
}

}  // namespace taut
