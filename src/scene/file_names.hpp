#pragma once

#include <filesystem>

#include "scene/scene.hpp"

namespace taut {

// The scene with every `file` and `texture` named so that it is found from a scene file at
// `destination`: relative to that, unless the two have no folder in common. With no destination,
// the names are given in full.
Scene with_files_seen_from(Scene scene, const std::filesystem::path& destination);

}  // namespace taut
