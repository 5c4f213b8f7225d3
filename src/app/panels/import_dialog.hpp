#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// Asks what a mesh is to be, and says what reading it has done.
void draw_import_dialog(Desk& desk);

}  // namespace taut::app
