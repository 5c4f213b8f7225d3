#pragma once

#include "app/panels/controls.hpp"
#include "app/panels/drawer.hpp"
#include "app/panels/file_picker.hpp"
#include "app/panels/lectern.hpp"
#include "app/panels/library.hpp"
#include "app/panels/stage.hpp"

namespace taut::app {

// Everything in the window.
struct Panels {
  LibraryPanel library;
  ControlsPanel controls;
  StagePanel stage;
  DrawerPanel drawer;
  Lectern lectern;  // in a presentation, in place of the library, the controls and the drawer
  FilePicker file_picker;
  Layout layout;  // of the last frame

  // Lays out the panels for ImGui, and does what the user asks of them.
  void draw(Desk& desk, Renderer& renderer);

 private:
  void draw_workbench(Desk& desk, Renderer& renderer);
};

}  // namespace taut::app
