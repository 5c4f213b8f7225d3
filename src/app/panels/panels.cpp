#include "app/panels/panels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/hooks.hpp"
#include "app/widgets/widgets.hpp"

namespace taut::app {
namespace {

constexpr float side_margin = 14;
constexpr float top_margin = 8;

std::string about_text(const AppState& app, float window_width) {
  constexpr std::size_t max_chars = 2000;  // more than a quarter of any screen holds
  if (!app.panel_state.library) return {};
  return wrap_at_spaces(app.session.comparison.scene().about.substr(0, max_chars),
                        window_width - 2 * px(side_margin));
}

float heading_height(const std::string& about) {
  const float text_height = about.empty() ? 0 : px(4) + ImGui::CalcTextSize(about.c_str()).y;
  const FontScope large(ui().large);
  return 2 * px(top_margin) + ImGui::GetFontSize() + text_height;
}

void draw_heading(const AppState& app, const std::string& about, const Rect& area) {
  const Scope panel = begin_panel("heading", area, colors().bar, px(side_margin, top_margin),
                                  ImGuiWindowFlags_NoScrollbar);
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(8, 2));
  {
    const FontScope large(ui().large);
    text(ellipsized(app.session.title(), ImGui::GetContentRegionAvail().x));
    probe_item("title");
  }
  if (!about.empty()) {
    paragraph(about);  // which still breaks a word that is longer than a line
    probe_item("about");
  }
}

void draw_pages(AppState& app) {
  const Page page = current_page(app);
  const std::string page_text = fmt::format("{} / {}", page.index + 1, page.count);

  align_right(3 * px(30) + text_width(page_text) + px(2));
  action_icon(app, ActionId::previous_scene, icons::chevron_left, page.index > 0);
  ImGui::SameLine();
  text(page_text, colors().muted);
  ImGui::SameLine();
  action_icon(app, ActionId::next_scene, icons::chevron_right, page.index + 1 < page.count);
  ImGui::SameLine();
  if (icon_button(icons::close, "Leave the presentation", "Esc")) perform(app, ActionId::present);
}

void draw_presentation_buttons(AppState& app, const Rect& area) {
  const Session& session = app.session;
  const Scope panel = begin_panel("buttons", area, colors().bar, px(8, 6), no_scrolling);
  const StyleScope padding(ImGuiStyleVar_FramePadding, px(8, 6));
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(2, 6));
  action_icon(app, ActionId::restart, icons::restart);
  ImGui::SameLine();
  action_button(app, ActionId::play,
                {.icon = session.playback.paused() ? icons::play : icons::pause,
                 .show_label = false,
                 .width = px(44)});
  ImGui::SameLine();
  action_button(app, ActionId::reset, {.emphasis = Emphasis::flat});
  ImGui::SameLine(0, px(10));
  const float clock_start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  heading(fmt::format("{:.2f} s", session.comparison.time()));
  // The audience should know when what it sees is not real time.
  const double achieved =
      session.playback.speed_fraction() < 0.9 ? session.playback.speed_fraction() : 1;
  if (const double speed = achieved * session.playback.speed; speed != 1) {
    ImGui::SameLine(0, px(8));
    text(fmt::format("{:.2g}×", speed), colors().changed);
  }
  ImGui::SameLine(clock_start + px(112));
  const float timeline = ImGui::GetContentRegionAvail().x - px(400);
  if (timeline >= px(60)) draw_timeline(app.session, timeline - px(12), false);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(12));
  if (area.width > px(700)) draw_tools(app, false);
  draw_pages(app);
}

void draw_borders(const Layout& layout) {
  const auto line = [](double x, double y, double width, double height) {
    ImGui::GetBackgroundDrawList()->AddRectFilled(to_imgui({x, y}),
                                                  to_imgui({x + width, y + height}), colors().line);
  };
  const double thickness = px(1);
  const auto& [toolbar, library, viewport, drawer, controls, transport, status] = layout;
  line(0, toolbar.bottom(), toolbar.width, thickness);
  line(0, transport.y - thickness, transport.width, thickness);
  if (has_area(library)) line(library.right() - thickness, library.y, thickness, library.height);
  if (has_area(controls)) line(controls.x, controls.y, thickness, controls.height);
  if (has_area(drawer)) line(drawer.x, drawer.y, drawer.width, thickness);
}

}  // namespace

void PresentationPanel::draw_column(AppState& app, const Rect& area) {
  Session& session = app.session;
  const Scope panel = begin_panel("column", area, 0, px(0, 10), ImGuiWindowFlags_NoScrollbar);
  begin_scroll_area("keys", 0);
  if (session.opened_since(scene_generation_)) ImGui::SetScrollY(0);
  if (const FeaturePanel* feature = feature_panel(session)) {
    const IdScope id(feature->tab);
    feature->draw_compact_controls(app);
    separator();
  }
  draw_pane_selector(session);
  keys_.draw(session, key_controls(session));
  ImGui::EndChild();
}

Layout PresentationPanel::draw(AppState& app, Renderer& renderer) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  PanelState panel_state = app.panel_state;
  const bool experiments = app.drawer_tab == DrawerTab::experiments;
  panel_state.drawer =
      panel_state.drawer && (experiments || !app.session.comparison.plots().empty());
  const std::string about = about_text(app, window.x);
  const Layout layout = compute_presentation_layout(window.x, window.y, ui().scale,
                                                    heading_height(about), panel_state);
  if (has_area(layout.toolbar)) draw_heading(app, about, layout.toolbar);
  if (has_area(layout.controls)) draw_column(app, layout.controls);
  if (has_area(layout.drawer)) {
    const Scope panel = begin_panel("charts", layout.drawer, 0, px(6, 6), no_scrolling);
    const FeaturePanel* feature = feature_panel(app.session);
    if (experiments && feature != nullptr) feature->draw_drawer(app, renderer, kept_);
    if (!experiments) plots_.draw(app, renderer);
  }
  if (has_area(layout.transport)) draw_presentation_buttons(app, layout.transport);
  return layout;
}

void Panels::draw(AppState& app, Renderer& renderer) {
  const ProfileScope timed(Phase::panels);
  app.session.annotations.hovered = {};
  library.thumbnails.clear_queue();
  app.session.notices.attempt([&] { drawer.plots.update_sweep(app.session); });
  if (app.presentation) {
    layout = presentation.draw(app, renderer);
  } else {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    layout = compute_layout(window.x, window.y, ui().scale, app.fitted_panel_state());
    draw_editor_toolbar(app, layout.viewport);
    if (has_area(layout.toolbar)) draw_toolbar(app, layout.toolbar);
    if (has_area(layout.library)) library.draw(app, layout.library);
    if (has_area(layout.controls) && !app.exporter.open) controls.draw(app, layout.controls);
    if (has_area(layout.drawer)) drawer.draw(app, renderer, layout.drawer);
    if (has_area(layout.transport)) draw_transport(app, layout.transport);
    if (has_area(layout.status)) draw_status(app, layout.status);
  }
  if (app.exporter.open) {
    if (app.presentation || !has_area(layout.controls))
      layout.controls =
          cut_right(layout.viewport, std::min<double>(px(300), layout.viewport.width));
    draw_export_panel(app, layout.controls);
  }
  draw_borders(layout);
  if (has_area(layout.viewport)) {
    const Rect messages = cut_message_bar(app, layout.viewport);
    draw_cards(app, viewport, layout.viewport);
    if (const FeaturePanel* feature = feature_panel(app.session))
      feature->draw_above_viewport(app.session, layout.viewport);
    layout.viewport = draw_crop(app, layout.viewport);
    viewport.draw(app, layout.viewport);
    if (has_area(messages)) draw_message_bar(app, messages, viewport.hovered());
  }
  add_menu.draw(app, viewport);
  draw_question(app);
  if (app.question) return;
  draw_file_picker(app);
  draw_import_dialog(app);
  draw_help(app);
  library.draw_full_gallery(app);
  details.draw(app);
  manual.draw(app);
}

}  // namespace taut::app
