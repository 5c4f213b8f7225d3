#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// Chooses what to export. It stands in for the settings panel, so the view and the timeline stay
// within reach.
void draw_export_panel(Desk& desk, const Rect& area);

}  // namespace taut::app
