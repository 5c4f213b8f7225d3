#include "app/app.hpp"
#include "cli/commands.hpp"
#include "scene/presets.hpp"

namespace taut {

int execute(const WindowCommand& command) {
  SceneOptions scene = command.scene;
  if (scene.name.empty()) scene.name = presets().front().name;
  const Execution execution(command.limits);
  return run_window(open_scene(scene), command.present);
}

}  // namespace taut
