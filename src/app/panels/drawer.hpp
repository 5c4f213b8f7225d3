#pragma once

#include "app/panels/plots.hpp"
#include "app/panels/throw_results.hpp"

namespace taut::app {

// Under the scene: the plots, the table of a comparison, or a launcher's experiments. Its top edge
// can be dragged.
class DrawerPanel {
 public:
  void draw(Desk& desk, Renderer& renderer, const Rect& area);

 private:
  PlotsPanel plots_;
  ThrowResults throw_results_;
};

}  // namespace taut::app
