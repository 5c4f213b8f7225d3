#include "render/studio.hpp"

#include "lab/comparison.hpp"
#include "render/draw/launchers.hpp"

namespace taut {

Image Studio::picture(const Comparison& comparison, Size size) {
  const Camera camera = opening_camera(comparison.pane(0));
  Composer composer;
  return renderer_.picture(composer.compose(comparison, camera, {}), size);
}

}  // namespace taut
