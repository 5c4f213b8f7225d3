#pragma once

#include "scene/scene.hpp"

namespace taut {

// Shows a scene in the window until the user closes it, and returns the exit status. Throws
// InputError if the scene cannot be built, and SystemError if there is no display or no OpenGL 3.3.
int run_window(Scene scene, bool presenting);

}  // namespace taut
