#pragma once

#include <optional>
#include <span>
#include <vector>

#include "app/model/app_state.hpp"
#include "app/model/readouts.hpp"
#include "render/renderer.hpp"

namespace taut::app {

// The 3D viewport: handles mouse input, and draws the panes.
class Viewport {
 public:
  void draw(AppState& app, const Rect& area);

  // Makes the frame that render() draws, with no OpenGL.
  const Frame& compose(Session& session);

  // Draws the scene into the window, under what ImGui will draw.
  void render(Session& session, Renderer& renderer, int window_height);

  // The viewport's contents at a higher resolution, antialiased.
  Image screenshot(const Session& session, Renderer& renderer);

  // Where a point of a pane's world is in the window.
  [[nodiscard]] std::optional<Vec2> locate(const Session& session, std::size_t pane,
                                           const Vec3& point) const;

  // The mouse, if it is within the viewport, whatever lies between.
  [[nodiscard]] std::optional<Pointer> pointer() const;
  // The numbers of the particle, link or body under the mouse.
  [[nodiscard]] const std::optional<Readout>& hovered() const { return hovered_; }
  // What the last frame left for draw_cards().
  [[nodiscard]] std::span<const PaneFrame> cards() const { return cards_; }
  [[nodiscard]] double energy_scale() const { return energy_scale_; }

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
  void show_hovered(Session& session, bool with_numbers);
  void highlight_edited_pane(const Session& session) const;

  Composer composer_;
  RenderTarget target_;
  Rect area_;
  Size size_;           // in pixels
  double density_ = 1;  // pixels for each unit of the window
  double scale_ = 1;    // of what the Renderer draws
  bool presenting_ = false;
  bool editing_ = false;
  bool previews_export_ = false;
  bool hides_selection_ = false;  // as the export will
  std::vector<Rect> panes_;       // in pixels, from the viewport's corner
  PaneMargins margins_;           // of the last frame
  std::optional<Press> press_;
  std::optional<std::size_t> camera_pane_;  // where the drag that moves the camera began
  bool camera_moved_ = false;
  std::optional<Readout> hovered_;
  std::vector<PaneFrame> cards_;
  double energy_scale_ = 1;  // J
};

}  // namespace taut::app
