#include "app/panels/export_marks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/widgets/buttons.hpp"
#include "app/widgets/text.hpp"

namespace taut::app {

Rect draw_crop(const Desk& desk, const Rect& stage) {
  const std::optional<Size> crop = desk.exporter.crop(desk.session);
  const double margin = px(26);
  if (!crop || std::min(stage.width, stage.height) < 4 * margin) return stage;
  const Size whole = desk.exporter.framing(desk.session).size;
  const double fit =
      std::min((stage.width - margin) / whole.width, (stage.height - 2 * margin) / whole.height);
  const auto side = [&](int pixels) { return std::max(1.0, std::round(fit * pixels)); };
  const Vec2 size(side(whole.width), side(whole.height));
  const Vec2 corner = floor(stage.center() - size / 2.0);
  const Rect inside{corner.x, corner.y, size.x, side(crop->height)};

  ImDrawList* list = ImGui::GetBackgroundDrawList();
  const ImU32 color = desk.exporter.recording() ? colors().error : colors().accent;
  list->AddRect(to_imgui(corner) - px(2, 2), to_imgui(corner + size) + px(2, 2), color, 0, 0,
                px(2));
  const std::string caption = fmt::format("{} × {}", whole.width, whole.height);
  list->AddText(to_imgui(corner) - px(0, 22), colors().muted, caption.c_str());
  if (*crop != whole) {
    const char* note = "The plot goes here";
    const Vec2 middle(inside.center().x, (inside.bottom() + corner.y + size.y) / 2);
    list->AddText(to_imgui(floor(middle - Vec2(text_width(note) / 2, px(8)))), colors().muted,
                  note);
  }
  return inside;
}

void draw_export_progress(Desk& desk) {
  Exporter& exporter = desk.exporter;
  const Take& take = *exporter.take();
  ImGui::AlignTextToFramePadding();
  if (exporter.recording()) {
    const bool paused = desk.session.playback.paused();
    text(fmt::format("{} {:.1f} s", paused ? "Paused at" : "Recording", take.seconds()),
         colors().error);
    ImGui::SameLine(px(140));
    if (button({.label = "Stop and save", .emphasis = Emphasis::primary, .shortcut = "F9"}))
      exporter.stop(desk.session);
  } else {
    text(fmt::format("Exporting {:.0f}%", 100 * take.progress()));
    ImGui::SameLine(px(130));
    const ImVec2 start = ImGui::GetCursorScreenPos() + px(0, 10);
    ImDrawList* list = ImGui::GetWindowDrawList();
    list->AddRectFilled(start, start + px(140, 4), colors().field_hovered, px(2));
    list->AddRectFilled(start, start + px(140 * static_cast<float>(take.progress()), 4),
                        colors().accent, px(2));
    ImGui::Dummy(px(140, 0));
  }
  ImGui::SameLine();
  if (button({.label = "Cancel", .help = "Stop, and keep nothing."})) exporter.cancel();
}

void draw_export_range(Session& session, Range& range, ImVec2 start, float length) {
  const double first = session.comparison.earliest().time();
  const double span = session.comparison.latest().time() - first;
  if (span <= 0) return;
  const auto place = [&](double time) {
    return start +
           ImVec2(length * static_cast<float>(std::clamp((time - first) / span, 0., 1.)), 0);
  };
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddRectFilled(place(range.low) - px(0, 9), place(range.high) + px(0, 9),
                      faded(colors().changed, 0.25F));
  // Each handle lies outside the range, so both can be reached however short it is.
  for (const auto& [name, end, offset] : {std::tuple{"range start", &range.low, -px(9)},
                                          std::tuple{"range end", &range.high, 0.0F}}) {
    ImGui::SetCursorScreenPos(place(*end) + ImVec2(offset, -px(11)));
    ImGui::InvisibleButton(name, px(9, 22));
    landmark(name);
    list->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), colors().changed, px(3));
    if (ImGui::IsItemHovered() || ImGui::IsItemActive())
      ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) continue;
    const float x = ImGui::GetIO().MousePos.x - offset - px(9) / 2 - start.x;
    const double time = first + span * std::clamp(x / length, 0.0F, 1.0F);
    *end = std::round(100 * time) / 100;
    if (range.low > range.high) range = {*end, *end};
    session.playback.seek_time(session.comparison, *end);
  }
}

}  // namespace taut::app
