#include "app/panels/lectern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/panels/compare.hpp"
#include "app/panels/object_panels.hpp"
#include "app/panels/toolbar.hpp"
#include "app/panels/transport.hpp"
#include "app/widgets/action_controls.hpp"
#include "app/widgets/text.hpp"

namespace taut::app {
namespace {

constexpr ImGuiWindowFlags no_scrolling =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
constexpr float side_margin = 14;
constexpr float top_margin = 8;

std::string about_text(const Desk& desk, float window_width) {
  constexpr std::size_t longest = 2000;  // more than a quarter of any screen holds
  if (!desk.folds.library) return {};
  return broken_at_spaces(desk.session.comparison.scene().about.substr(0, longest),
                          window_width - 2 * px(side_margin));
}

float heading_height(const std::string& about) {
  const float text_height = about.empty() ? 0 : px(4) + ImGui::CalcTextSize(about.c_str()).y;
  const FontScope large(look().large);
  return 2 * px(top_margin) + ImGui::GetFontSize() + text_height;
}

void draw_heading(const Desk& desk, const std::string& about, const Rect& area) {
  begin_panel("heading", area, colors().bar, px(side_margin, top_margin),
              ImGuiWindowFlags_NoScrollbar);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 2));
  {
    const FontScope large(look().large);
    text(fitted(desk.session.title(), ImGui::GetContentRegionAvail().x));
    landmark("title");
  }
  if (!about.empty()) {
    paragraph(about);  // which still breaks a word that is longer than a line
    landmark("about");
  }
  ImGui::PopStyleVar();
  ImGui::End();
}

void draw_pages(Desk& desk) {
  const Page page = current_page(desk);
  const std::string place = fmt::format("{} / {}", page.index + 1, page.count);
  const auto arrow = [&](ActionId id, Icon icon, bool enabled) {
    action_button(
        desk, id,
        {.icon = icon, .emphasis = Emphasis::quiet, .show_label = false, .enabled = enabled});
    ImGui::SameLine();
  };
  align_right(3 * px(30) + text_width(place) + px(2));
  arrow(ActionId::previous_scene, Icon::previous, page.index > 0);
  text(place, colors().muted);
  ImGui::SameLine();
  arrow(ActionId::next_scene, Icon::folded, page.index + 1 < page.count);
  if (icon_button(Icon::close, "Leave the presentation", "Esc")) perform(desk, ActionId::present);
}

void draw_lectern_buttons(Desk& desk, const Rect& area) {
  const Session& session = desk.session;
  begin_panel("buttons", area, colors().bar, px(8, 6), no_scrolling);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(8, 6));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(2, 6));
  action_icon(desk, ActionId::restart, Icon::restart);
  ImGui::SameLine();
  action_button(desk, ActionId::play,
                {.icon = session.playback.paused() ? Icon::play : Icon::pause,
                 .show_label = false,
                 .width = px(44)});
  ImGui::SameLine();
  action_button(desk, ActionId::reset, {.emphasis = Emphasis::quiet});
  ImGui::SameLine(0, px(10));
  const float clock_start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  heading(fmt::format("{:.2f} s", session.comparison.time()));
  // The audience should know when what it sees is not real time.
  const double pace = session.playback.pace() < 0.9 ? session.playback.pace() : 1;
  if (const double speed = pace * session.playback.speed; speed != 1) {
    ImGui::SameLine(0, px(8));
    text(fmt::format("{:.2g}×", speed), colors().changed);
  }
  ImGui::SameLine(clock_start + px(112));
  const float timeline = ImGui::GetContentRegionAvail().x - px(370);
  if (timeline >= px(60)) draw_timeline(desk.session, timeline - px(12), false);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(12));
  if (area.width > px(700)) draw_tools(desk, false);
  draw_pages(desk);
  ImGui::PopStyleVar(2);
  ImGui::End();
}

}  // namespace

void Lectern::draw_column(Desk& desk, const Rect& area) {
  Session& session = desk.session;
  begin_panel("column", area, 0, px(0, 10), ImGuiWindowFlags_NoScrollbar);
  begin_scroller("keys", 0);
  if (std::exchange(opening_, session.opening()) != session.opening()) ImGui::SetScrollY(0);
  draw_object_panels(desk);
  draw_pane_choice(session);
  keys_.draw(session, key_controls(session));
  ImGui::EndChild();
  ImGui::End();
}

Layout Lectern::draw(Desk& desk, Renderer& renderer) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  Folds folds = desk.folds;
  const bool throwing = desk.drawer_tab == DrawerTab::throwing;
  folds.drawer = folds.drawer && (throwing || !desk.session.comparison.plots().empty());
  const std::string about = about_text(desk, window.x);
  const Layout layout =
      lay_out_presentation(window.x, window.y, look().scale, heading_height(about), folds);
  if (has_area(layout.toolbar)) draw_heading(desk, about, layout.toolbar);
  if (has_area(layout.controls)) draw_column(desk, layout.controls);
  if (has_area(layout.drawer)) {
    begin_panel("charts", layout.drawer, 0, px(6, 6), no_scrolling);
    throwing ? throw_results_.draw(desk, renderer) : plots_.draw(desk, renderer);
    ImGui::End();
  }
  if (has_area(layout.transport)) draw_lectern_buttons(desk, layout.transport);
  return layout;
}

}  // namespace taut::app
