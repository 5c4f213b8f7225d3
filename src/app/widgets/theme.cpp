#include "app/widgets/ui_context.hpp"

namespace taut::app {
namespace {

ImU32 opaque(unsigned hex) {
  return packed(rgb(hex));
}

void set_sizes(ImGuiStyle& style) {
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 6};
  style.ItemInnerSpacing = {6, 4};
  style.CellPadding = {6, 2};
  style.ScrollbarSize = 9;
  style.WindowBorderSize = 0;
  style.ChildBorderSize = 0;
  style.PopupBorderSize = 1;
  style.FrameRounding = 5;
  style.PopupRounding = 7;
  style.ScrollbarRounding = 5;
  style.DisabledAlpha = 0.4F;
  // A software renderer fills plain triangles faster than it samples a texture for each line.
  style.AntiAliasedLinesUseTex = false;
}

void set_colors(ImGuiStyle& style, const PanelColors& palette) {
  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> slots) {
    for (const ImGuiCol slot : slots) style.Colors[slot] = ImGui::ColorConvertU32ToFloat4(color);
  };
  paint(palette.text, {ImGuiCol_Text});
  paint(palette.muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  paint(palette.panel, {ImGuiCol_WindowBg});
  paint(palette.popup, {ImGuiCol_PopupBg});
  paint(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
  paint(palette.line, {ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  paint(palette.field, {ImGuiCol_FrameBg});
  paint(palette.field_hovered,
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
  paint(with_alpha(palette.muted, 0.6F), {ImGuiCol_ScrollbarGrabHovered});
  paint(with_alpha(palette.accent, 0.4F), {ImGuiCol_TextSelectedBg});
  paint(IM_COL32(0, 0, 0, 120), {ImGuiCol_ModalWindowDimBg});
}

PanelColors dark_colors() {
  return {.bar = opaque(0x16191f),
          .panel = opaque(0x1c2027),
          .popup = opaque(0x252b35),
          .line = opaque(0x2e343f),
          .field = opaque(0x2e3541),
          .field_hovered = opaque(0x39414f),
          .text = opaque(0xe6e9ef),
          .muted = opaque(0x98a1b1),
          .accent = opaque(0x5aa9ff),
          .accent_soft = opaque(0x263d5a),
          .on_accent = opaque(0x0c1522),
          .changed = opaque(0xf2b54c),
          .error = opaque(0xff7b72)};
}

PanelColors light_colors() {
  return {.bar = opaque(0xeef0f4),
          .panel = opaque(0xf8f9fb),
          .popup = opaque(0xffffff),
          .line = opaque(0xd9dde5),
          .field = opaque(0xe5e8ee),
          .field_hovered = opaque(0xd5dae3),
          .text = opaque(0x1a1f29),
          .muted = opaque(0x5b6475),
          .accent = opaque(0x1769d2),
          .accent_soft = opaque(0xd3e4fa),
          .on_accent = opaque(0xffffff),
          .changed = opaque(0xb26a00),
          .error = opaque(0xc62f28)};
}

}  // namespace

void set_theme(bool dark, float scale) {
  ui().scale = scale;
  ui().colors = dark ? dark_colors() : light_colors();
  ImGuiStyle style;
  set_sizes(style);
  set_colors(style, colors());
  style.ScaleAllSizes(scale);
  style.WindowMinSize = {1, 1};
  ImGui::GetStyle() = style;
}

}  // namespace taut::app
