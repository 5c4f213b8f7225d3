#pragma once

#include "app/model/desk.hpp"
#include "app/widgets/look.hpp"

// What an export adds to the view and the timeline.
namespace taut::app {

// Draws a frame of the export's shape in `stage`, and returns its inside. With the scene drawn just
// there, the view is what the file will show.
Rect draw_crop(const Desk& desk, const Rect& stage);

// The contents of the banner during an export: how far it is, and the ways to end it.
void draw_export_progress(Desk& desk);

// The range, with a handle at each end, on a timeline that runs from `start` for `length`.
void draw_export_range(Session& session, Range& range, ImVec2 start, float length);

}  // namespace taut::app
