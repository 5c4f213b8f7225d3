#pragma once

#include <cstddef>
#include <optional>

#include "app/model/document.hpp"
#include "app/model/layout.hpp"
#include "scene/scene.hpp"

namespace taut::app {

class Desk;

// The mode for a projector, while it lasts. In it, the folds of the library, the settings and the
// drawer stand for the scene's text, its key sliders and its plots.
struct Presentation {
  // To give back at the end.
  Folds folds;
  DrawerTab drawer_tab = DrawerTab::plots;
  float zoom = 1;

  int opening = 0;  // the session's count at the start
  bool began_unsaved = false;
  // A scene from a file comes before the gallery, and waits here while a preset is shown.
  std::optional<Scene> own_scene;
  std::optional<Document> own_document;
};

void start_presenting(Desk& desk);
void stop_presenting(Desk& desk);

// Where the open scene is among those that Page Up and Page Down reach, counting from 0.
struct Page {
  std::size_t index = 0;
  std::size_t count = 0;
};
Page current_page(const Desk& desk);

// Opens the scene that is `by` pages on, if there is one. It asks first about unsaved work, but
// not about a preset's settings that were changed during the presentation. Does nothing outside
// one.
void turn_page(Desk& desk, int by);

// The size of text and panels on a screen of so many pixels. They take the same share of any
// screen, since the back row sees it at the same angle whatever its resolution.
float presentation_scale(int width, int height, float zoom);

// On top of that scale, for the lines of the scene.
inline constexpr double presentation_line_weight = 1.6;

}  // namespace taut::app
