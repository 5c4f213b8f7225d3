#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// The menus, the tools and the photo button.
void draw_toolbar(Desk& desk, const Rect& area);

}  // namespace taut::app
