#include "scene/scene.hpp"

namespace taut {

std::span<const Setting> view_settings() {
  static const std::vector<Setting> settings = {
      {.key = "theme",
       .kind = Kind::choice,
       .fallback = "dark",
       .choices = {"dark", "light", "paper"},
       .live = true,
       .help = "The colours of the scene."},
  };
  return settings;
}

}  // namespace taut
