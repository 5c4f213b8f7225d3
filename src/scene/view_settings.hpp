#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace taut {

// What a scene offers in a presentation: `view.sliders` and `view.readouts`.

struct KeySlider {
  std::string path;
  std::string label;           // if empty, one is made from the path
  std::optional<Range> range;  // in place of the setting's own
  bool restarts = false;       // a change starts the scene again
};

struct KeyReadout {
  std::string path;     // of a measure
  std::string label;    // if empty, one is made from the path
  bool period = false;  // show the measure's period instead of its value
};

std::vector<KeySlider> key_sliders(const Settings& view);
std::vector<KeyReadout> key_readouts(const Settings& view);

// Calls `update` with the path of each slider and readout. It may rewrite the path, and returns
// false to remove the item.
void update_view_paths(Settings& view, const std::function<bool(std::string& path)>& update);

// Throws SceneError if a slider names no setting of the scene, or its range exceeds the setting's
// valid range.
void check_key_sliders(const Scene& scene, const Settings& view);

}  // namespace taut
