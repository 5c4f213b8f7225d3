#pragma once

#include "app/model/desk.hpp"
#include "render/renderer.hpp"

namespace taut::app {

// The whole window, laid out afresh for a picture of this size, so its text is sharp at any. It
// needs OpenGL but no display. Call it between ImGui's frames. Throws InputError for a size in
// which the panels do not fit.
Image picture_with_panels(Desk& desk, Renderer& renderer, Size size);

}  // namespace taut::app
