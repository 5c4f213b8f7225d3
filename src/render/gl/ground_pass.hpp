#pragma once

#include "render/camera.hpp"
#include "render/draw_list.hpp"
#include "render/gl/objects.hpp"
#include "render/view.hpp"

namespace taut::gl {

// Draws the grounds of a perspective view, with their grid and the shadows on them.
class GroundPass {
 public:
  GroundPass();

  void draw(const DrawList& list, const Lens& lens, const View& view);

 private:
  Program program_{"ground.vert", "ground.frag"};
  Vertices vertices_;
};

}  // namespace taut::gl
