#include "scene/variant.hpp"

#include "scene/fault.hpp"
#include "scene/paths.hpp"

namespace taut {

Scene variant_of(const Scene& shared, std::size_t pane) {
  Scene scene = shared;
  scene.compare.clear();
  if (scene.progress.size() > 1) scene.progress = {shared.progress[pane]};
  if (shared.compare.empty()) return scene;
  try {
    for (const Change& change : shared.compare[pane].changes) change_scene(scene, change);
  } catch (const Fault& fault) {
    throw fault.in_file(shared.source);
  }
  return scene;
}

}  // namespace taut
