#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace taut {

// How the command line names a scene and amends it.
struct SceneOptions {
  std::string name;                  // a preset or a file
  std::vector<std::string> changes;  // --set
  std::vector<std::string> panes;    // --pane
  bool compare = false;              // --compare
};

// Throws InputError.
Scene open_scene(const SceneOptions& options);

}  // namespace taut
