#pragma once

#include <string>
#include <string_view>

#include "app/widgets/imgui_versions.hpp"
#include "app/widgets/ui_context.hpp"

namespace taut::app {

// ImGui reads `%` in a text and `##` in a label. These show whatever they are given as it is.

// Uses another font within a scope.
struct FontScope : Scope {
  explicit FontScope(ImFont* font) : Scope(ImGui::PopFont) { push_font(font); }
};

float text_width(std::string_view str);

// Cut short with an ellipsis if it is wider than `width`.
std::string ellipsized(std::string_view str, float width);

// With line breaks in place of some spaces, to fit `width`. ImGui would also break after the point
// of "1.327" and the comma of "1,000".
std::string wrap_at_spaces(std::string str, float width);

// At a place, with no effect on the layout.
void paint_text(ImVec2 top_left, ImU32 color, std::string_view str);

void text(std::string_view str, ImU32 color = colors().text);
// Level with the text of the controls on its line.
void aligned_text(std::string_view str, ImU32 color = colors().text);
void heading(std::string_view str);
void paragraph(std::string_view str, ImU32 color = colors().text);
void footnote(std::string_view str, ImU32 color = colors().muted);

// Whether the pointer has hovered over the last item for long enough to show a tooltip.
bool hover_delay_elapsed();
Scope begin_tooltip();
void show_tooltip(std::string_view str, std::string_view details = {});

// Shows a tooltip for the last item, after the hover delay.
void tooltip(std::string_view str, std::string_view details = {});

}  // namespace taut::app
