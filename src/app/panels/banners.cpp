#include "app/panels/banners.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/model/throwing.hpp"
#include "app/panels/export_marks.hpp"
#include "app/widgets/action_controls.hpp"
#include "app/widgets/text.hpp"

namespace taut::app {
namespace {

// Returns the width at which to wrap its text.
float begin_banner(const char* id, const Rect& stage, ImU32 edge, ImGuiWindowFlags flags = 0) {
  ImGui::SetNextWindowPos(to_imgui({std::floor(stage.center().x), stage.bottom() - px(14)}),
                          ImGuiCond_Always, {0.5F, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(14, 8));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, colors().popup);
  ImGui::PushStyleColor(ImGuiCol_Border, edge);
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleColor(2);
  ImGui::PopStyleVar(3);
  return std::clamp(static_cast<float>(stage.width) - px(80), px(100), px(560));
}

void wrapped(std::string_view words, float width) {
  constexpr std::size_t longest = 600;  // an error may quote a great deal
  ImGui::PushTextWrapPos(width);
  std::string shown(words.substr(0, longest));
  if (words.size() > longest) shown += "…";
  text(shown);
  ImGui::PopTextWrapPos();
}

void draw_notice(Session& session, const Rect& stage) {
  const Notice& notice = *session.notices.current();
  const float width = begin_banner("notice", stage, notice.error ? colors().error : colors().line);
  ImGui::AlignTextToFramePadding();
  wrapped(notice.text, width);
  ImGui::SameLine();
  if (icon_button(Icon::close, "Dismiss", "Esc")) session.notices.dismiss();
  ImGui::End();
}

// The pane itself shows the advice.
void draw_blow_up(Desk& desk, const Rect& stage) {
  begin_banner("blow-up", stage, colors().error);
  heading("Paused at the last good moment");
  if (button({.label = "Restart and play", .emphasis = Emphasis::primary})) {
    perform(desk, ActionId::restart);
  }
  ImGui::SameLine();
  action_button(desk, ActionId::reset, {});
  ImGui::SameLine();
  if (button({.label = "Dismiss"})) desk.session.playback.dismiss_blow_up();
  ImGui::End();
}

void draw_balancing(Session& session, const Rect& stage) {
  begin_banner("balancing", stage, colors().line);
  ImGui::AlignTextToFramePadding();
  text("Trying substeps…");
  ImGui::SameLine();
  const ImVec2 start = ImGui::GetCursorScreenPos() + px(0, 10);
  const auto done = static_cast<float>(session.balancer->progress());
  ImGui::GetWindowDrawList()->AddRectFilled(start, start + px(140, 4), colors().field_hovered,
                                            px(2));
  ImGui::GetWindowDrawList()->AddRectFilled(start, start + px(140 * done, 4), colors().accent,
                                            px(2));
  ImGui::Dummy(px(140, 0));
  ImGui::SameLine();
  if (button({.label = "Cancel", .shortcut = "Esc"})) session.balancer.reset();
  ImGui::End();
}

void draw_hint(const Rect& stage, Icon icon, std::string_view words) {
  const float width = begin_banner("hint", stage, colors().line, ImGuiWindowFlags_NoInputs);
  draw_icon(icon, ImGui::GetCursorScreenPos() + px(7, 8), colors().accent);
  ImGui::Dummy(px(14, 0));
  ImGui::SameLine();
  wrapped(words, width);
  landmark("hint");
  ImGui::End();
}

void draw_dashboard(Desk& desk, Index car, const Rect& stage) {
  Session& session = desk.session;
  begin_banner("dashboard", stage, colors().line);
  const long speed = std::lround(3.6 * road_speed(session.shown().world(), car));
  ImGui::AlignTextToFramePadding();
  heading(fmt::format("{} km/h", speed));
  landmark("road speed");
  ImGui::SameLine(px(96));
  if (!session.driving.has_driven() && stage.width > px(560)) {
    text("Drive with the arrow keys", colors().accent);
    ImGui::SameLine(0, px(16));
  }
  action_button(desk, ActionId::follow, {.label = "Chase"});
  ImGui::SameLine();
  if (!desk.presentation &&
      button({.label = "Tune", .help = "Show the car's suspension. Its motor is just above."})) {
    session.select({.object = car});
    desk.folds.controls = true;
    desk.wants_first_group = true;
  }
  ImGui::End();
}

}  // namespace

void draw_banner(Desk& desk, const Rect& stage) {
  Session& session = desk.session;
  if (desk.exporter.take()) {
    begin_banner("exporting", stage, desk.exporter.recording() ? colors().error : colors().line);
    draw_export_progress(desk);
    ImGui::End();
  } else if (session.balancer) {
    draw_balancing(session, stage);
  } else if (session.notices.current()) {
    draw_notice(session, stage);
  } else if (session.playback.blow_up()) {
    draw_blow_up(desk, stage);
  } else if (const std::optional<Index> car = session.car()) {
    if (stage.height > px(200) && stage.width > px(280)) draw_dashboard(desk, *car, stage);
  } else if (session.comparison.scene().objects.empty()) {
    if (desk.tool_kind != ToolKind::rope && !desk.presentation)
      draw_hint(stage, Icon::plus, "Add an object or draw a rope with the buttons on the left.");
  } else if (!session.has_ever_grabbed() && desk.tool_kind == ToolKind::grab &&
             !desk.presentation && session.comparison.size() == 1 && !current_launcher(session) &&
             stage.height > px(200)) {
    draw_hint(stage, Icon::grab, "Drag anything to pull it. Let go to throw.");
  }
}

}  // namespace taut::app
