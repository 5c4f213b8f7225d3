#pragma once

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "render/pixels.hpp"

namespace taut::app {

struct PanelColors {
  ImU32 bar, panel, popup, line;
  ImU32 field, field_hovered;
  ImU32 text, muted;
  ImU32 accent, accent_soft, on_accent;
  ImU32 changed, error;
};

// A control's name and rectangle, which Probe reports so that a test can find it.
struct ProbeRect {
  std::string name;
  Rect area;
};

// The widgets' state beyond ImGui's own style. It is the ImGui context's user data.
struct UiContext {
  PanelColors colors{};
  ImFont* bold = nullptr;
  ImFont* small = nullptr;
  ImFont* large = nullptr;  // bold, for a presentation's title and numbers
  float scale = 1;
  double pointer_moved = 0;  // time of the last move, by ImGui's clock
  std::vector<ProbeRect> probe_rects;
  ImGuiID editing_id = 0;  // the field that the user is typing in
  int editing_since = 0;   // a frame number
  std::string edit_buffer;
};

inline UiContext& ui() {
  return *static_cast<UiContext*>(ImGui::GetIO().UserData);
}

inline const PanelColors& colors() {
  return ui().colors;
}

// Converts a length at 100% UI scale to the current scale.
inline float px(float length) {
  return std::round(length * ui().scale);
}

inline ImVec2 px(float x, float y) {
  return {px(x), px(y)};
}

// Calls ImGui's matching End or Pop when it is destroyed. It is false if nothing was begun.
class [[nodiscard]] Scope {
 public:
  explicit Scope(void (*end)()) : end_(end) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    if (end_ != nullptr) end_();
  }
  explicit operator bool() const { return end_ != nullptr; }

 private:
  void (*end_)();
};

struct StyleScope : Scope {
  StyleScope(ImGuiStyleVar variable, ImVec2 value) : Scope([] { ImGui::PopStyleVar(); }) {
    ImGui::PushStyleVar(variable, value);
  }
};

// Records the last item's name and rectangle, if it is visible.
inline void probe_item(std::string_view name) {
  if (!ImGui::IsItemVisible()) return;
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 size = ImGui::GetItemRectSize();
  ui().probe_rects.push_back({std::string(name), {low.x, low.y, size.x, size.y}});
}

inline ImVec2 operator+(ImVec2 a, ImVec2 b) {
  return {a.x + b.x, a.y + b.y};
}

inline ImVec2 operator-(ImVec2 a, ImVec2 b) {
  return {a.x - b.x, a.y - b.y};
}

inline ImVec2 operator*(ImVec2 a, float factor) {
  return {a.x * factor, a.y * factor};
}

inline ImVec2 to_imgui(Vec2 point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

inline ImU32 packed(Color color) {
  return IM_COL32(color.r, color.g, color.b, 255);
}

inline ImU32 with_alpha(ImU32 color, float opacity) {
  return (color & ~IM_COL32_A_MASK) | (static_cast<ImU32>(opacity * 255) << IM_COL32_A_SHIFT);
}

// Sets the scale, the colours and ImGui's style, in the present context.
void set_theme(bool dark, float scale);

// The framebuffer size of an area of the window.
inline Size pixel_size(ImVec2 size) {
  const float density = ImGui::GetIO().DisplayFramebufferScale.x;
  return {std::max(1, static_cast<int>(size.x * density)),
          std::max(1, static_cast<int>(size.y * density))};
}

// What the Renderer should multiply its sizes by.
inline double render_scale() {
  return ui().scale * ImGui::GetIO().DisplayFramebufferScale.x;
}

// Draws a RenderTarget's texture, which is upside down.
inline void paint_texture(unsigned texture, ImVec2 low, ImVec2 high, float rounding) {
  // ImTextureID is a pointer in some releases and an integer in others; only this cast suits both.
  const auto id = (ImTextureID) static_cast<std::uintptr_t>(texture);
  ImGui::GetWindowDrawList()->AddImageRounded(id, low, high, {0, 1}, {1, 0}, IM_COL32_WHITE,
                                              rounding);
}

}  // namespace taut::app
