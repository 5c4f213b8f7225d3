#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/model/app_state.hpp"
#include "app/shell/window.hpp"
#include "app/widgets/ui_context.hpp"
#include "render/renderer.hpp"

namespace taut::app {

// A key that went down or repeated.
struct KeyPress {
  std::string shortcut;  // such as "Ctrl+O"
  bool repeat = false;
};

// An ImGui context that draws with OpenGL, and is the current one while it lives.
class GuiContext {
 public:
  GuiContext();  // throws SystemError
  GuiContext(const GuiContext&) = delete;
  GuiContext& operator=(const GuiContext&) = delete;
  ~GuiContext();

 private:
  void destroy();

  ImGuiContext* previous_ = ImGui::GetCurrentContext();
  UiContext ui_;
};

// Dear ImGui, set up for a window.
class Gui {
 public:
  explicit Gui(Window& window);
  ~Gui();

  // Takes the window's events and starts a frame. `scale` is in pixels for each one at 100%.
  void begin_frame(bool dark, float scale, const Rect& stage);
  void end_frame(bool synchronised);

  // Those of this frame that no text field took.
  [[nodiscard]] const std::vector<KeyPress>& keys() const { return keys_; }
  [[nodiscard]] ArrowKeys arrows() const { return arrows_; }

 private:
  void restyle(bool dark, float scale);
  void feed_events();
  void feed(const InputEvent& event);

  Window& window_;
  GuiContext context_;
  bool dark_ = true;
  float font_scale_ = 0;
  std::vector<KeyPress> keys_;
  ArrowKeys arrows_;
  ImVec2 pointer_{-FLT_MAX, -FLT_MAX};
  std::array<bool, 3> buttons_{};
};

void clear_to_panel_color();

// Renders the whole window offscreen, laid out for this size so that text is sharp. It needs OpenGL
// but no display. Call it between ImGui's frames. Throws InputError for a size in which the panels
// do not fit.
Image picture_with_panels(AppState& app, Renderer& renderer, Size size);

}  // namespace taut::app
