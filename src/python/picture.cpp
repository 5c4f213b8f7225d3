#include "python/picture.hpp"

#include "lab/comparison.hpp"
#include "render/frame.hpp"
#include "render/video/video.hpp"
#include "scene/scene_file.hpp"

namespace taut::python {

Image picture_of(std::string_view json, int width, int height) {
  OffscreenRenderer offscreen;
  const Comparison comparison(read_scene(json, "scene"), zero_memory_budget);
  Composer composer;
  return draw_picture(offscreen.renderer(), composer, comparison,
                      initial_camera(comparison.pane(0)), {.size = {width, height}});
}

}  // namespace taut::python
