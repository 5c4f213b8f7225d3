#pragma once

#include "app/panels/plots.hpp"
#include "app/panels/profiler.hpp"
#include "app/panels/throw_results.hpp"

namespace taut::app {

// Under the scene: the plots, the table of a comparison, a launcher's experiments, the events or
// the profiler. Its top edge can be dragged.
class DrawerPanel {
 public:
  ProfilerPanel profiler;

  void draw(Desk& desk, Renderer& renderer, const Rect& area);

 private:
  PlotsPanel plots_;
  ThrowResults throw_results_;
};

}  // namespace taut::app
