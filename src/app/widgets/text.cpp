#include "app/widgets/text.hpp"

namespace taut::app {

float text_width(std::string_view words) {
  return words.empty() ? 0 : ImGui::CalcTextSize(words.data(), words.data() + words.size()).x;
}

std::string fitted(std::string_view words, float width) {
  constexpr std::size_t longest = 400;  // more than any line can show
  const std::string_view line = words.substr(0, std::min(words.find('\n'), longest));
  if (line.size() == words.size() && text_width(line) <= width) return std::string(line);
  std::size_t size = line.size();
  const auto splits_character = [&] { return size < words.size() && (words[size] & 0xC0) == 0x80; };
  const float room = width - text_width("…");
  while (size > 0 && (splits_character() || text_width(line.substr(0, size)) > room)) --size;
  return std::string(line.substr(0, size)) + "…";
}

std::string broken_at_spaces(std::string words, float width) {
  constexpr std::size_t longest = 4000;  // the rest is left to ImGui, which is quicker
  std::size_t line = 0;
  for (std::size_t word = 0; word < std::min(words.size(), longest);) {
    const std::size_t end = std::min(words.find_first_of(" \n", word), words.size());
    if (word > line && text_width(std::string_view(words).substr(line, end - line)) > width) {
      words[word - 1] = '\n';
      line = word;
    }
    word = end + 1;
    if (words[end] == '\n') line = word;
  }
  return words;
}

void paint_text(ImVec2 top_left, ImU32 color, std::string_view words) {
  if (words.empty()) return;
  ImGui::GetWindowDrawList()->AddText(top_left, ImGui::GetColorU32(color), words.data(),
                                      words.data() + words.size());
}

void text(std::string_view words, ImU32 color) {
  if (words.empty()) words = " ";
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
}

void heading(std::string_view words) {
  const FontScope bold(look().bold);
  text(words);
}

void paragraph(std::string_view words, ImU32 color) {
  ImGui::PushTextWrapPos(0);
  text(words, color);
  ImGui::PopTextWrapPos();
}

void footnote(std::string_view words, ImU32 color) {
  const FontScope small(look().small);
  paragraph(words, color);
}

bool lingering() {
  constexpr double delay = 0.45;  // s
  return ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsAnyMouseDown() &&
         ImGui::GetTime() - look().pointer_moved > delay;
}

void begin_tooltip() {
  push_font(ImGui::GetIO().Fonts->Fonts[0]);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 8));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 5));
  ImGui::BeginTooltip();
}

void end_tooltip() {
  ImGui::EndTooltip();
  ImGui::PopStyleVar(3);
  ImGui::PopFont();
}

void show_tooltip(std::string_view words, std::string_view small_print) {
  begin_tooltip();
  ImGui::PushTextWrapPos(px(320));
  text(words);
  if (!small_print.empty()) {
    const FontScope small(look().small);
    text(broken_at_spaces(std::string(small_print), px(320) - ImGui::GetCursorPosX()),
         colors().muted);
  }
  ImGui::PopTextWrapPos();
  end_tooltip();
}

void tooltip(std::string_view words, std::string_view small_print) {
  if (!words.empty() && lingering()) show_tooltip(words, small_print);
}

}  // namespace taut::app
