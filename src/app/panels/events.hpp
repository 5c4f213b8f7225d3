#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// The drawer's page of timed events: the buttons that add one, and a row for each.
void draw_event_buttons(Desk& desk);
void draw_events(Desk& desk);

}  // namespace taut::app
