#pragma once

#include <string>

#include "scene/scene.hpp"

namespace taut {

// The web player is the browser's build of this program, as one file. Empty if it is at hand; or
// else this says how to add it.
std::string web_page_unavailable_reason();

// The web player, with a scene in it, and that scene's meshes and images. It holds no folder's name
// from outside a model's own. Throws SystemError, or InputError for a file that cannot be read.
std::string web_page(Scene scene);

}  // namespace taut
