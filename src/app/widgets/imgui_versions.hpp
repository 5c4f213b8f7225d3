#pragma once

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <array>

// All that differs between the releases of Dear ImGui from 1.86 to 1.92.
namespace taut::app {

// At the size that it was loaded with.
inline void push_font(ImFont* font) {
#if IMGUI_VERSION_NUM < 19200
  ImGui::PushFont(font);
#else
  ImGui::PushFont(font, font->LegacySize);
#endif
}

// Call it when fonts that have been drawn with are replaced. From 1.92, ImGui sees to it.
inline void upload_fonts_again() {
#if IMGUI_VERSION_NUM < 19200
  // Only the texture may be replaced: ImGui 1.86 remembers the size of buffers that it has
  // destroyed, and would then draw nothing.
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

// Call it after replacing the style, which holds the factor from 1.92.
inline void scale_all_text(float factor) {
#if IMGUI_VERSION_NUM < 19200
  ImGui::GetIO().FontGlobalScale = factor;
#else
  ImGui::GetStyle().FontScaleMain = factor;
#endif
}

// Call it between the backends' new frame and ImGui's.
inline void set_mouse(ImVec2 pointer, const std::array<bool, 3>& buttons) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
  io.MousePos = pointer;
  for (int button = 0; button < 3; ++button) io.MouseDown[button] = buttons.at(button);
#else
  io.ConfigInputTrickleEventQueue = false;  // the caller has already spread them over frames
  io.AddMousePosEvent(pointer.x, pointer.y);
  for (int button = 0; button < 3; ++button) io.AddMouseButtonEvent(button, buttons.at(button));
#endif
}

// Call it after giving the backend a key. From 1.87 the backend asks which modifiers are down now,
// not which were down with that key.
inline void set_modifiers([[maybe_unused]] bool control, [[maybe_unused]] bool shift,
                          [[maybe_unused]] bool alt) {
#if IMGUI_VERSION_NUM >= 18900
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, control);
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, shift);
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Alt, alt);
#endif
}

inline void begin_padded_child(const char* id, ImVec2 size) {
#if IMGUI_VERSION_NUM < 19000
  ImGui::BeginChild(id, size, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
#else
  ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding);
#endif
}

}  // namespace taut::app
