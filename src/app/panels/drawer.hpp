#pragma once

#include "app/panels/plots.hpp"

namespace taut::app {

// Under the scene: the plots, or the table of a comparison. Its top edge can be dragged.
class DrawerPanel {
 public:
  void draw(Desk& desk, Renderer& renderer, const Rect& area);

 private:
  PlotsPanel plots_;
};

}  // namespace taut::app
