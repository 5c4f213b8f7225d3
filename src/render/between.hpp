#pragma once

#include <span>
#include <vector>

#include "sandbox/sandbox.hpp"

namespace taut {

// Where things are between two steps: `blend` runs from 0 at the previous step to 1 at the present
// one. The result may be kept in `room`.
std::span<const Vec3> positions_between(const Sandbox& sandbox, double blend,
                                        std::vector<Vec3>& room);
std::span<const Pose> poses_between(const Sandbox& sandbox, double blend, std::vector<Pose>& room);

// `step` is the time between the two states.
Quat turned_between(const BodyState& before, const BodyState& after, double blend, double step);

}  // namespace taut
