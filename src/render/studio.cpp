#include "render/studio.hpp"

#include "lab/comparison.hpp"

namespace taut {

Image Studio::picture(const Comparison& comparison, Size size) {
  const Camera camera = read_camera(comparison.scene().view, comparison.pane(0).world());
  Composer composer;
  return renderer_.picture(composer.compose(comparison, camera, {}), size);
}

}  // namespace taut
