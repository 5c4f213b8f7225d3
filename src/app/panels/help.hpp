#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// Lists what the mouse and the keys do, while `desk.help_open`.
void draw_help(Desk& desk);

}  // namespace taut::app
