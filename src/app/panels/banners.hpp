#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// What floats over the foot of the scene, one thing at a time: a notice, the way on after a
// blow-up, the progress of balancing, or the hint to drag something.
void draw_banner(Desk& desk, const Rect& stage);

}  // namespace taut::app
