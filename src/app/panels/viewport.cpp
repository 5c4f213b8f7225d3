#include "app/panels/viewport.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/hooks.hpp"
#include "app/model/readouts.hpp"
#include "app/widgets/ui_context.hpp"
#include "app/widgets/widgets.hpp"

namespace taut::app {
namespace {

ImU32 color_of(ToolOverlay::Tint tint) {
  constexpr std::array axes{IM_COL32(238, 92, 84, 255), IM_COL32(96, 196, 96, 255),
                            IM_COL32(84, 148, 250, 255)};
  if (tint == ToolOverlay::Tint::highlighted) return colors().changed;
  return tint == ToolOverlay::Tint::plain ? colors().text : axes.at(static_cast<std::size_t>(tint));
}

// `outline` is the extra width to draw it with.
void paint_overlay(ToolOverlay::Shape shape, std::span<const ImVec2> points, ImU32 color,
                   float outline) {
  ImDrawList* list = ImGui::GetWindowDrawList();
  const ImVec2 tip = points.back();
  switch (shape) {
    case ToolOverlay::Shape::arrow: {
      const ImVec2 direction = tip - points.front();
      const ImVec2 along =
          direction * (px(1) / std::max(std::hypot(direction.x, direction.y), 1.0F));
      const ImVec2 across = ImVec2(-along.y, along.x) * (5 + outline);
      list->AddTriangleFilled(tip + along * (6 + outline), tip - along * 6 + across,
                              tip - along * 6 - across, color);
      [[fallthrough]];
    }
    case ToolOverlay::Shape::line:
      list->AddPolyline(points.data(), static_cast<int>(points.size()), color, 0, px(2 + outline));
      break;
    case ToolOverlay::Shape::dots:
      for (const ImVec2 point : points) list->AddCircleFilled(point, px(4 + outline), color);
      break;
    case ToolOverlay::Shape::square:
      list->AddRectFilled(tip - px(5 + outline, 5 + outline), tip + px(5 + outline, 5 + outline),
                          color, px(1));
      break;
    case ToolOverlay::Shape::rectangle:
      list->AddRectFilled(points.front(), tip, with_alpha(color, outline > 0 ? 0 : 0.15F));
      list->AddRect(points.front(), tip, color, 0, 0, px(1 + outline));
      break;
  }
}

// `corner` is the origin of their pixel coordinates, in the window.
// Each has an outline, so that it shows on a surface of any colour.
void draw_overlays(std::span<const ToolOverlay> overlays, Vec2 corner, double density) {
  for (const ToolOverlay& overlay : overlays) {
    if (overlay.points.empty()) continue;
    std::vector<ImVec2> points;
    points.reserve(overlay.points.size());
    for (const Vec2 point : overlay.points) points.push_back(to_imgui(corner + point / density));
    paint_overlay(overlay.shape, points, with_alpha(colors().bar, 0.7F), 1.5F);
    paint_overlay(overlay.shape, points, color_of(overlay.tint), 0);
    if (overlay.name.empty()) continue;
    ui().probe_rects.push_back(
        {std::string(overlay.name), {points.back().x, points.back().y, 0, 0}});
  }
}

// Whether the right button has stayed where it went down.
bool is_right_click() {
  return ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Right] < px(4) * px(4);
}

}  // namespace

Pointer Viewport::pointer_in(std::size_t pane) const {
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  return {pane, panes_[pane], Vec2(mouse.x - area_.x, mouse.y - area_.y) * density_, 10 * scale_,
          ImGui::GetIO().KeyCtrl};
}

std::optional<Pointer> Viewport::pointer() const {
  if (panes_.empty()) return std::nullopt;
  const Pointer mouse = pointer_in(pane_under_mouse());
  return mouse.area.contains(mouse.pixel) ? std::optional(mouse) : std::nullopt;
}

std::size_t Viewport::pane_under_mouse() const {
  const Vec2 pixel = pointer_in(0).pixel;
  const auto found =
      std::ranges::find_if(panes_, [&](const Rect& pane) { return pane.contains(pixel); });
  return found == panes_.end() ? 0 : found - panes_.begin();
}

Vec2 Viewport::in_window(Vec2 pixel) const {
  return Vec2(area_.x, area_.y) + pixel / density_;
}

std::optional<Vec2> Viewport::locate(const Session& session, std::size_t pane,
                                     const Vec3& point) const {
  if (pane >= panes_.size()) return std::nullopt;
  const std::optional<Vec2> pixel =
      ViewProjection(session.camera_in(pane), panes_[pane]).project(point);
  return pixel ? std::optional(in_window(*pixel)) : std::nullopt;
}

void Viewport::use_tool(AppState& app, bool hovered) {
  Session& session = app.session;
  const ImGuiIO& io = ImGui::GetIO();
  if (!press_ && hovered && !io.KeyAlt && !io.KeyShift &&
      ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    press_ = Press{app.tool_kind, pane_under_mouse()};
    app.tool(press_->tool).press(session, pointer_in(press_->pane));
    return;
  }
  if (!press_) return;
  const Press press = *press_;
  const bool ends = !ImGui::IsMouseDown(ImGuiMouseButton_Left) || press.pane >= panes_.size();
  if (ends) press_.reset();
  if (press.pane < panes_.size() && ImGui::IsMousePosValid()) {
    app.tool(press.tool).drag(session, pointer_in(press.pane));
  }
  if (ends) app.tool(press.tool).release(session);
}

// For a touchpad, Alt and Shift make the left button stand in for the other two.
void Viewport::move_camera(Session& session, bool hovered) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool left = !press_ && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  const bool right = ImGui::IsMouseDown(ImGuiMouseButton_Right);
  const bool pans = ImGui::IsMouseDown(ImGuiMouseButton_Middle) || ((left || right) && io.KeyShift);
  const bool orbits = right || (left && io.KeyAlt);
  const Vec2 drag = Vec2(io.MouseDelta.x, io.MouseDelta.y) * density_;
  const Camera before = session.camera;

  if (!pans && !orbits) {
    camera_pane_.reset();
  } else if (!camera_pane_) {
    if (ImGui::IsItemActive()) camera_pane_ = pane_under_mouse();
  } else if (*camera_pane_ < panes_.size() && drag != Vec2(0) && !(right && is_right_click())) {
    constexpr double degrees_per_pixel = 0.35;
    const Vec2 turn = drag * (degrees_per_pixel / scale_);
    if (pans && session.following()) session.set_following(false);
    pans ? session.camera.pan(drag, panes_[*camera_pane_]) : session.camera.orbit(-turn.x, turn.y);
  }
  if (hovered && io.MouseWheel != 0) {
    const Pointer pointer = pointer_in(pane_under_mouse());
    const Vec2 toward = session.following() ? pointer.area.center() : pointer.pixel;
    session.camera.zoom(std::pow(0.88, io.MouseWheel), toward, pointer.area);
  }
  camera_moved_ = camera_moved_ || session.camera != before;
  if (!camera_pane_ && std::exchange(camera_moved_, false)) session.store_camera();
}

void Viewport::show_hovered(Session& session, bool with_numbers) {
  const Pointer pointer = pointer_in(pane_under_mouse());
  if (const std::optional<Handle> handle = find_handle(session, pointer)) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    show_tooltip(handle->help);
    return;
  }
  const std::optional<Pick> picked = pointer.pick_in(session);
  if (!picked) return;
  session.annotations.hovered = selection_of(*picked);
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (with_numbers)
    hovered_ =
        readout_of(session.comparison.pane(pointer.pane).measured_world(), selection_of(*picked));
}

void Viewport::highlight_edited_pane(const Session& session) const {
  if (!session.edited_pane || *session.edited_pane >= panes_.size()) return;
  const Rect& pane = panes_[*session.edited_pane];
  ImGui::GetWindowDrawList()->AddRect(to_imgui(in_window({pane.x, pane.y})) + px(1, 1),
                                      to_imgui(in_window({pane.right(), pane.bottom()})) - px(1, 1),
                                      colors().accent, 0, 0, px(2));
}

void Viewport::draw(AppState& app, const Rect& area) {
  Session& session = app.session;
  area_ = area;
  const ImVec2 size = to_imgui({area.width, area.height});
  size_ = pixel_size(size);
  density_ = ImGui::GetIO().DisplayFramebufferScale.x;
  scale_ = render_scale();
  presenting_ = app.presentation.has_value();
  editing_ = app.tool_kind >= ToolKind::arrange && session.comparison.steps() == 0;
  previews_export_ = static_cast<bool>(app.exporter.crop(session));
  hides_selection_ = previews_export_ && !app.exporter.choices.image.selection;
  panes_ =
      layout_panes(session.comparison.size(), full_rect(size_), session.camera, margins_, scale_);

  const Scope panel = begin_panel("stage", area, 0, {0, 0}, no_scrolling);
  ImGui::InvisibleButton("scene", size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  probe_item("stage");
  const bool hovered = ImGui::IsItemHovered();
  app.pointer = hovered ? pointer() : std::nullopt;
  hovered_.reset();
  if (hovered && camera_pane_ && !presenting_ && ImGui::IsMouseReleased(ImGuiMouseButton_Right) &&
      is_right_click())
    app.add_menu_requested = true;
  session.notices.attempt([&] { use_tool(app, hovered); });
  session.notices.attempt([&] { move_camera(session, hovered); });
  if (hovered && !ImGui::IsAnyMouseDown()) show_hovered(session, app.tool_kind < ToolKind::arrange);
  if (session.dragging()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (const std::size_t pane = press_ ? press_->pane : pane_under_mouse(); pane < panes_.size()) {
    draw_overlays(app.tool(app.tool_kind).overlays(session, pointer_in(pane)), {area.x, area.y},
                  density_);
  }
  highlight_edited_pane(session);
}

Composer::Options Viewport::frame_options(const Session& session) const {
  Composer::Options options{session.playback.interpolation_alpha(session.comparison),
                            session.annotations};
  if (editing_) options.annotations.forces = false;  // force arrows look like the gizmo
  if (hides_selection_) options.annotations.selected = {};
  if (presenting_) options.line_weight = presentation_line_weight;
  return options;
}

const Frame& Viewport::compose(Session& session) {
  Composer::Options options = frame_options(session);
  options.margins = !previews_export_;
  const Frame& frame = composer_.compose(session.comparison, session.camera, options);
  margins_ = frame.margins;
  session.drawn_cameras.clear();
  for (const PaneFrame& pane : frame.panes) session.drawn_cameras.push_back(pane.camera);
  cards_ = previews_export_ ? std::vector<PaneFrame>() : composer_.take_cards();
  energy_scale_ = frame.scales.energy;
  return frame;
}

void Viewport::render(Session& session, Renderer& renderer, int window_height) {
  if (!session.playback.seeking() || target_.size() != size_) {
    target_.resize(size_, renderer.live_samples());
    renderer.draw(compose(session), target_, scale_);
  }
  target_.present(static_cast<int>(area_.x * density_), static_cast<int>(area_.y * density_),
                  window_height);
}

Image Viewport::screenshot(const Session& session, Renderer& renderer) {
  constexpr double target_side = 2048;
  const double longest = std::max({size_.width, size_.height, 1});
  const double factor =
      std::min(std::clamp(std::floor(target_side / longest), 1.0, 4.0), max_picture_side / longest);
  const auto scaled = [&](int side) { return std::max(1, static_cast<int>(side * factor)); };
  Composer::Options options = frame_options(session);
  options.annotations.hovered = {};
  return renderer.picture(composer_.compose(session.comparison, session.camera, options),
                          {scaled(size_.width), scaled(size_.height)}, scale_ * factor);
}

}  // namespace taut::app
