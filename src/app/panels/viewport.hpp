#pragma once

#include <optional>

#include "app/model/app_state.hpp"
#include "render/renderer.hpp"

namespace taut::app {

// The 3D viewport: handles mouse input, and draws the panes.
class Viewport {
 public:
  void draw(AppState& app, const Rect& area);

  // Draws the scene into the window, under what ImGui will draw.
  void render(Session& session, Renderer& renderer, int window_height);

  // The viewport's contents at a higher resolution, antialiased.
  Image screenshot(const Session& session, Renderer& renderer);

  // Where a point of a pane's world is in the window.
  [[nodiscard]] std::optional<Vec2> locate(const Session& session, std::size_t pane,
                                           const Vec3& point) const;

 private:
  struct Press {
    ToolKind tool = ToolKind::grab;
    std::size_t pane = 0;
  };

  [[nodiscard]] Pointer pointer_in(std::size_t pane) const;
  [[nodiscard]] std::size_t pane_under_mouse() const;
  [[nodiscard]] Vec2 in_window(Vec2 pixel) const;
  [[nodiscard]] Composer::Options frame_options(const Session& session) const;
  void use_tool(AppState& app, bool hovered);
  void move_camera(Session& session, bool hovered);
  void show_hovered(Session& session, bool with_numbers) const;
  void highlight_edited_pane(const Session& session) const;

  Composer composer_;
  RenderTarget target_;
  Rect area_;
  Size size_;           // in pixels
  double density_ = 1;  // pixels for each unit of the window
  double scale_ = 1;    // of what the Renderer draws
  bool presenting_ = false;
  bool editing_ = false;
  bool hides_selection_ = false;  // as the export will
  std::vector<Rect> panes_;       // in pixels, from the viewport's corner
  std::optional<Press> press_;
  std::optional<std::size_t> camera_pane_;  // where the drag that moves the camera began
  bool camera_moved_ = false;
};

// The banner at the bottom of the viewport. It shows one of: a notice, the options after a blow-up,
// the progress of balancing, or the hint to drag something.
void draw_banner(AppState& app, const Rect& viewport);

}  // namespace taut::app
