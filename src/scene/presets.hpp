#pragma once

#include <span>
#include <string>
#include <string_view>

#include "scene/scene.hpp"

namespace taut {

// A scene file from assets/scenes/, compiled into the program.
struct Preset {
  std::string name;
  std::string topic;
  std::string_view json;

  // If so, it is too large for a processor. A search costs far less than parsing.
  [[nodiscard]] bool needs_gpu() const { return json.find(R"("backend": "gpu")") != json.npos; }
};

// In the order of assets/gallery.json. The window opens on the first.
std::span<const Preset> presets();

Scene read_preset(const Preset& preset);

// The preset of that name, or else the scene file or the model at that path. Throws InputError.
Scene load_scene(const std::string& preset_or_path);

}  // namespace taut
