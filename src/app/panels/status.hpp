#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// The clock, the cost and size of the scene, and what the tool does.
void draw_status(Desk& desk, const Rect& area);

}  // namespace taut::app
