#pragma once

#include <memory>

#include "render/renderer.hpp"

namespace taut {

// Takes pictures where there is no window. Make it before a long run, so that a machine without
// OpenGL fails at once, with a SystemError that says what to install. Its context is current on
// this thread while it lives, so it is not for a process that has a window open.
class OffscreenRenderer {
 public:
  OffscreenRenderer();

  Image picture(const Plot& plot, Size size) { return renderer_.picture(plot, size); }

  [[nodiscard]] Renderer& renderer() { return renderer_; }

 private:
  std::shared_ptr<void> context_;  // whichever kind was made; it must outlive the renderer
  Renderer renderer_;
};

}  // namespace taut
