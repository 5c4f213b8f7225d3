#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// The menus, the tools and the photo button.
void draw_toolbar(Desk& desk, const Rect& area);

// The tools and Compare, continuing the line.
void draw_tools(Desk& desk, bool labelled);

}  // namespace taut::app
