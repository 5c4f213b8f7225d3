#pragma once

#include "app/model/desk.hpp"

namespace taut::app {

// The tools that build a scene, in a column at the left of `stage`, which gives up that room.
void draw_build_bar(Desk& desk, Rect& stage);

// The items of the Add menu, inside its popup.
void draw_add_items(Desk& desk);

// The selection's name, to type over, and the buttons that copy and delete it.
void draw_object_heading(Desk& desk);

// What the tool shows over the scene. `corner` is where its pixels count from, in the window.
void draw_marks(std::span<const Mark> marks, Vec2 corner, double density);

}  // namespace taut::app
