#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// Play, pause, step, the speed and the timeline.
void draw_transport(Desk& desk, const Rect& area);

}  // namespace taut::app
