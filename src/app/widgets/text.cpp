#include "app/widgets/text.hpp"

namespace taut::app {

float text_width(std::string_view str) {
  return str.empty() ? 0 : ImGui::CalcTextSize(str.data(), str.data() + str.size()).x;
}

std::string ellipsized(std::string_view str, float width) {
  constexpr std::size_t max_chars = 400;  // more than any line can show
  const std::string_view line = str.substr(0, std::min(str.find('\n'), max_chars));
  if (line.size() == str.size() && text_width(line) <= width) return std::string(line);
  std::size_t size = line.size();
  const auto splits_character = [&] { return size < str.size() && (str[size] & 0xC0) == 0x80; };
  const float available = width - text_width("…");
  while (size > 0 && (splits_character() || text_width(line.substr(0, size)) > available)) --size;
  return std::string(line.substr(0, size)) + "…";
}

std::string wrap_at_spaces(std::string str, float width) {
  constexpr std::size_t max_chars = 4000;  // the rest is left to ImGui, which is quicker
  std::size_t line = 0;
  for (std::size_t word = 0; word < std::min(str.size(), max_chars);) {
    const std::size_t end = std::min(str.find_first_of(" \n", word), str.size());
    if (word > line && text_width(std::string_view(str).substr(line, end - line)) > width) {
      str[word - 1] = '\n';
      line = word;
    }
    word = end + 1;
    if (str[end] == '\n') line = word;
  }
  return str;
}

void paint_text(ImVec2 top_left, ImU32 color, std::string_view str) {
  if (str.empty()) return;
  ImGui::GetWindowDrawList()->AddText(top_left, ImGui::GetColorU32(color), str.data(),
                                      str.data() + str.size());
}

void text(std::string_view str, ImU32 color) {
  if (str.empty()) str = " ";
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(str.data(), str.data() + str.size());
  ImGui::PopStyleColor();
}

void aligned_text(std::string_view str, ImU32 color) {
  ImGui::AlignTextToFramePadding();
  text(str, color);
}

void heading(std::string_view str) {
  const FontScope bold(ui().bold);
  text(str);
}

void paragraph(std::string_view str, ImU32 color) {
  ImGui::PushTextWrapPos(0);
  text(str, color);
  ImGui::PopTextWrapPos();
}

void footnote(std::string_view str, ImU32 color) {
  const FontScope small(ui().small);
  paragraph(str, color);
}

bool hover_delay_elapsed() {
  constexpr double delay = 0.45;  // s
  return ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsAnyMouseDown() &&
         ImGui::GetTime() - ui().pointer_moved > delay;
}

Scope begin_tooltip() {
  push_font(ImGui::GetIO().Fonts->Fonts[0]);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 8));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 5));
  ImGui::BeginTooltip();
  return Scope([] {
    ImGui::EndTooltip();
    ImGui::PopStyleVar(3);
    ImGui::PopFont();
  });
}

void show_tooltip(std::string_view str, std::string_view details) {
  const Scope window = begin_tooltip();
  ImGui::PushTextWrapPos(px(320));
  text(str);
  if (!details.empty()) {
    const FontScope small(ui().small);
    text(wrap_at_spaces(std::string(details), px(320) - ImGui::GetCursorPosX()), colors().muted);
  }
  ImGui::PopTextWrapPos();
}

void tooltip(std::string_view str, std::string_view details) {
  if (!str.empty() && hover_delay_elapsed()) show_tooltip(str, details);
}

}  // namespace taut::app
