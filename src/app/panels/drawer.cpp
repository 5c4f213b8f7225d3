#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "app/hooks.hpp"
#include "app/model/readouts.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/widgets.hpp"

namespace taut::app {
namespace {

constexpr double profile_span = 0.5;  // s

// A bar behind the text shows the row's fraction of the total.
void draw_phase(const ProfileRow& row, bool is_total) {
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight() + px(4));
  if (!is_total) {
    const float width = std::max(static_cast<float>(row.fraction) * size.x, px(2));
    ImGui::GetWindowDrawList()->AddRectFilled(low, low + ImVec2(width, size.y),
                                              colors().accent_soft, px(3));
  }
  const ImU32 color = is_total || row.fraction >= 0.01 ? colors().text : colors().muted;
  const std::string time = milliseconds_text(row.seconds);
  const float available = size.x - text_width(time) - px(4);
  paint_text(low + px(6, 2), color, ellipsized(row.name, available - px(10)));
  paint_text(low + ImVec2(available, px(2)), color, time);
  ImGui::Dummy(size);
  probe_item(row.name);
  tooltip(row.help, fmt::format("{:.0f}% of the whole. Threads can share {:.0f}% of this.",
                                100 * row.fraction, 100 * row.parallel_fraction));
}

bool drawer_tab_button(std::string_view label, bool selected) {
  return button({.label = label,
                 .emphasis = selected_if(selected),
                 .width = std::floor(text_width(label)) + px(12)});
}

void draw_resize_handle(AppState& app, const Rect& area) {
  const ImVec2 start = ImGui::GetCursorPos();
  ImGui::SetCursorPos({0, 0});
  ImGui::InvisibleButton("edge", {ImGui::GetWindowWidth(), px(6)});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (ImGui::IsItemActive() && ImGui::IsMousePosValid()) {
    app.panel_state.drawer_height =
        (area.bottom() - ImGui::GetIO().MousePos.y + px(3)) / ui().scale;
  }
  ImGui::SetCursorPos(start);
}

}  // namespace

void ProfilerPanel::update_averages(const Session& session) {
  if (scene_generation_ != session.scene_generation()) *this = ProfilerPanel();
  scene_generation_ = session.scene_generation();
  if (since_update_.seconds() < profile_span && !frame_.rows.empty()) return;
  if (samples.steps > 0) step_ = step_section(samples);
  frame_ = frame_section(samples);
  samples = {};
  since_update_ = {};
}

void ProfilerPanel::draw_buttons(AppState& app) const {
  if (!button({.label = "Copy table", .help = "Copy these figures as a Markdown table."})) return;
  ImGui::SetClipboardText(profile_table(step_, frame_).c_str());
  app.session.notices.show_info("Copied the table.");
}

// A step has many phases, so it takes two of the three columns.
void ProfilerPanel::draw(const AppState& app) {
  update_averages(app.session);
  const StyleScope padding(ImGuiStyleVar_CellPadding, px(8, 2));
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(0, 2));
  if (ImGui::BeginTable("phases", 3, ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingStretchSame)) {
    ImGui::TableNextColumn();
    step_.rows.empty() ? paragraph("Play to time a step.", colors().muted)
                       : draw_phase(step_.total, true);
    ImGui::TableSetColumnIndex(2);
    if (!frame_.rows.empty()) draw_phase(frame_.total, true);
    const std::span<const ProfileRow> rows = step_.rows;
    const std::size_t half = (rows.size() + 1) / 2;
    for (const auto part :
         {rows.first(half), rows.subspan(half), std::span(std::as_const(frame_.rows))}) {
      ImGui::TableNextColumn();
      const FontScope small(ui().small);
      for (const ProfileRow& row : part) draw_phase(row, false);
    }
    ImGui::EndTable();
  }
}

// Where they would crowd out the buttons, they are a list that drops down.
void DrawerPanel::draw_tabs(AppState& app, bool as_list) {
  struct Tab {
    std::string_view label;
    DrawerTab tab;
    bool sweep = false;
  };
  std::vector<Tab> tabs{{"Plots", DrawerTab::plots},
                        {"Sweep", DrawerTab::plots, true},
                        {"Panes", DrawerTab::compare},
                        {"Events", DrawerTab::events},
                        {"Profiler", DrawerTab::profiler}};
  if (feature_panel(app.session) != nullptr)
    tabs.insert(tabs.begin() + 3, {"Experiments", DrawerTab::experiments});
  const bool sweep = app.drawer_tab == DrawerTab::plots && plots.shows_sweep(app.session);
  const auto is_shown = [&](const Tab& each) {
    return each.tab == app.drawer_tab && each.sweep == sweep;
  };
  const auto choose = [&](const Tab& each) {
    plots.show_sweep(app.session, each.sweep);
    app.drawer_tab = each.tab;
    if (!each.sweep) app.session.notices.attempt([&] { app.show(each.tab); });
  };
  if (!as_list) {
    for (const Tab& each : tabs) {
      if (drawer_tab_button(each.label, is_shown(each))) choose(each);
      ImGui::SameLine(0, px(2));
    }
    return;
  }
  const auto shown = std::ranges::find_if(tabs, is_shown);
  const std::string_view label = shown == tabs.end() ? "" : shown->label;
  if (const Scope popup = begin_dropdown("drawer tab", label, text_width(label) + px(34))) {
    for (const Tab& each : tabs) {
      if (menu_row({.label = each.label, .selected = is_shown(each), .width = px(120)}))
        choose(each);
    }
  }
  ImGui::SameLine(0, 0);
}

void DrawerPanel::draw(AppState& app, Renderer& renderer, const Rect& area) {
  const Scope panel = begin_panel("drawer", area, 0, px(10, 8), no_scrolling);
  if (app.drawer_tab != DrawerTab::compare) draw_resize_handle(app, area);
  const FeaturePanel* feature = feature_panel(app.session);
  draw_tabs(app, area.width < px(560));
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(10));
  const DrawerTab shown = app.drawer_tab;
  const bool experiments = shown == DrawerTab::experiments && feature != nullptr;
  if (shown == DrawerTab::plots) plots.draw_buttons(app, renderer);
  if (shown == DrawerTab::compare) draw_compare_buttons(app);
  if (experiments) feature->draw_drawer_buttons(app);
  if (shown == DrawerTab::events) draw_event_buttons(app);
  if (shown == DrawerTab::profiler) profiler.draw_buttons(app);
  align_right(px(28));
  if (icon_button(icons::chevron_down, "Collapse")) app.panel_state.drawer = false;

  if (shown == DrawerTab::plots) plots.draw(app, renderer);
  if (shown == DrawerTab::compare) draw_compare_table(app);
  if (experiments) feature->draw_drawer(app, renderer, kept_);
  if (shown == DrawerTab::events) draw_events(app);
  if (shown == DrawerTab::profiler) profiler.draw(app);
}

}  // namespace taut::app
