#pragma once

#include <functional>

#include "io/image.hpp"
#include "render/pixels.hpp"
#include "scene/scene.hpp"

namespace taut {

class Comparison;
class Renderer;

// Shows a scene in the window until the user closes it, and returns the exit status. Throws
// InputError if the scene cannot be built, and SystemError if there is no display or no OpenGL 3.3.
// When `interrupted` returns true, it saves any recording and leaves unsaved work for recovery.
// In a browser it returns at once, and the window lives on.
int run_window(Scene scene, bool presenting, const std::function<bool()>& interrupted);

// What the window would show of a run, with its panels. It needs OpenGL, but no display.
Image picture_of_window(const Comparison& comparison, Renderer& renderer, Size size);

}  // namespace taut
