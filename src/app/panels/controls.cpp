#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "app/hooks.hpp"
#include "app/model/measure_groups.hpp"
#include "app/model/plotting.hpp"
#include "app/model/readouts.hpp"
#include "app/model/scene_details.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"
#include "render/view.hpp"
#include "scene/setting_paths.hpp"

namespace taut::app {
namespace {

// A single value is drawn large. With several panes, values are stacked beside the panes' colours.
void draw_reading(const KeyReading& reading, const Style& style) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 0));
  text(ellipsized(reading.label, ImGui::GetContentRegionAvail().x), colors().muted);
  probe_item("readout " + reading.label);
  const bool several = reading.values.size() > 1;
  const FontScope font(several ? ui().bold : ui().large);
  for (std::size_t pane = 0; pane < reading.values.size(); ++pane) {
    if (several) {
      ImGui::GetWindowDrawList()->AddCircleFilled(ImGui::GetCursorScreenPos() + px(5, 8), px(5),
                                                  packed(style.series_color(pane)));
      ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(18));
    }
    text(reading.values[pane]);
  }
  ImGui::PopStyleVar();
  ImGui::Dummy(px(0, 2));
}

// The components of angular momentum are indented under it, since their names would not fit.
std::string short_label(const Measure& measure) {
  const std::string_view label = measure.label;
  const bool part = measure.key.starts_with("angular_momentum_");
  return part ? "   " + std::string(label.substr(label.find("about"))) : std::string(label);
}

void draw_measure_row(AppState& app, MeasureId id) {
  Session& session = app.session;
  const Measure& measure = measure_of(id.quantity);
  const std::string reading =
      measure_text(session.active_topology(), id, session.active_pane().readings()[id]);
  const bool plotted = is_plotted(session, id);
  const float width = ImGui::GetContentRegionAvail().x - px(18);
  const bool clicked = list_row({short_label(measure), plotted, reading, icons::none, width});
  const std::string path = path_of(session, id);
  const ImVec2 star = ImGui::GetItemRectMax() + ImVec2(px(10), -ImGui::GetFrameHeight() / 2);
  if (star_toggle(path, star, is_key_item(session, KeyList::readouts, path), true))
    session.notices.attempt([&] { toggle_key_item(session, KeyList::readouts, path); });
  tooltip(measure.help, plotted ? "Click to stop plotting it." : "Click to plot it.");
  if (clicked && session.notices.attempt([&] { toggle_plot_of(session, id); }) && !plotted)
    app.show(DrawerTab::plots);
}

constexpr std::array tab_labels{"Try", "World", "Object", "View", "Measures"};

void draw_row(Session& session, const SettingRow& row, Note note) {
  if (row.setting == nullptr) {
    edit_magnitude(session, row.path, std::move(note));
    return;
  }
  // The star of a vector that also has a slider for its magnitude is on that slider.
  const bool starred = row.setting->kind <= Kind::choice && magnitude_setting(row.path) == nullptr;
  edit_setting(session,
               {row.setting, row.path, row.label.empty() ? setting_label(*row.setting) : row.label,
                SettingsEditor(session).read(row.path), std::move(note), starred ? row.path : ""});
}

SettingRow world_row(const Session& session, const std::string& key) {
  return {session.comparison.scene().world.find(key), "world." + key};
}

void draw_main_sliders(Session& session) {
  const IdScope id("main");
  std::vector<SettingRow> rows{world_row(session, "iterations"),
                               {nullptr, "world.gravity", "Gravity"}};
  if (const std::string path = SettingsEditor(session).stiffness_path(); !path.empty()) {
    const std::string label =
        path.starts_with("*.") ? "Stiffness" : "Stiffness of " + session.selected_object()->name;
    rows.insert(rows.begin(), {&setting_at(session.comparison.scene(), path), path, label});
  }
  std::vector<SettingRow> folded;
  draw_rows(session, rows, folded);
  draw_folded_rows(session, folded);
}

void draw_world(Session& session) {
  std::vector<SettingRow> rows{world_row(session, "substeps"), world_row(session, "solver")};
  if (const std::string path = SettingsEditor(session).break_force_path(); !path.empty()) {
    rows.insert(rows.begin(), {&setting_at(session.comparison.scene(), path), path,
                               "Break force of " + path.substr(0, path.rfind('.'))});
  }
  for (const Setting& setting : world_settings()) {
    if (setting.key == "solver" || setting.key == "substeps" || setting.key == "iterations")
      continue;
    SettingRow row = world_row(session, std::string(setting.key));
    if (setting.key == "wind") rows.push_back({nullptr, row.path, "Wind speed"});
    if (setting.kind == Kind::vector) row.label = setting_label(setting) + " along x, y, z";
    rows.push_back(std::move(row));
  }
  std::vector<SettingRow> folded;
  draw_rows(session, rows, folded);
  draw_folded_rows(session, folded);
}

void draw_view(AppState& app) {
  std::vector<SettingRow> folded;
  const auto draw_matching = [&](const auto& matches) {
    std::vector<SettingRow> rows;
    for (const Setting& setting : view_settings()) {
      if (matches(setting.key) && setting.key != "sliders" && setting.key != "readouts")
        rows.push_back({&setting, fmt::format("view.{}", setting.key)});
    }
    draw_rows(app.session, rows, folded);
  };
  const auto is_main_color = [](std::string_view key) { return key == "theme" || key == "color"; };
  const auto is_legend = [](std::string_view key) {
    return key == "palette" || key.starts_with("color_");
  };
  draw_matching(is_main_color);
  draw_matching(is_legend);
  draw_matching([&](std::string_view key) {
    return !is_main_color(key) && !is_legend(key) && !is_camera_key(key);
  });
  action_button(app, ActionId::details, {.icon = icons::pencil});
  separator();
  if (section("Camera", false)) draw_matching(is_camera_key);
  draw_folded_rows(app.session, folded);
}

}  // namespace

void draw_rows(Session& session, std::span<const SettingRow> rows,
               std::vector<SettingRow>& folded) {
  for (const SettingRow& row : rows) {
    Note note = session.relevance.note(session, row.path);
    note.inactive ? folded.push_back(row) : draw_row(session, row, std::move(note));
  }
}

void draw_folded_rows(Session& session, std::span<const SettingRow> folded) {
  if (folded.empty()) return;
  std::string title = "No effect here:";
  for (const SettingRow& row : folded) {
    title += (&row == folded.data() ? " " : ", ") +
             (row.label.empty() ? setting_label(*row.setting) : row.label);
  }
  if (!minor_section(title, "no effect")) return;
  for (const SettingRow& row : folded)
    draw_row(session, row, session.relevance.note(session, row.path));
}

void KeyPanel::draw(Session& session, std::span<const KeyControl> controls) {
  for (const KeyControl& control : controls) {
    const Note note = session.relevance.note(session, control.path);
    setting_control(session, {&control.setting, control.path, control.label, control.state, note},
                    [&](const auto& value) { set_key_control(session, control, value); });
  }
  const bool opened = session.opened_since(scene_generation_);
  // Digits that changed in every frame could not be read.
  if (opened || session.playback.paused() || ImGui::GetTime() >= readings_due_) {
    readings_ = key_readings(session);
    readings_due_ = ImGui::GetTime() + 0.2;
  }
  if (!readings_.empty()) separator();
  const Style& style = style_of(read_view(session.comparison.scene().view).theme);
  for (const KeyReading& reading : readings_) draw_reading(reading, style);
}

// The live measures of the selected object, or else of the world. A click on one plots it.
void ControlsPanel::draw_measures(AppState& app) {
  Session& session = app.session;
  const SceneObject* selected = session.selected_object();
  const Index object = selected != nullptr ? session.annotations.selected.object : whole_world;
  const std::vector<MeasureGroup> groups = group_measures(session.active_topology(), object);
  heading(ellipsized(selected != nullptr ? selected->name : "The whole world",
                     ImGui::GetContentRegionAvail().x));
  footnote(groups.empty() ? "Nothing about it can be measured."
                          : "Click a measure to plot it. Its star makes it a readout.");
  if (groups.empty()) return;

  if (ImGui::GetTime() >= period_due_ || object != period_object_) {
    period_ = period_of_motion(session.active_pane(), object);
    period_due_ = ImGui::GetTime() + 0.5;
    period_object_ = object;
  }
  list_row({.label = "Period", .detail = period_ ? period_text(*period_, false) : "none yet"});
  tooltip("How long the centre of mass takes to repeat its motion.",
          period_ ? period_text(*period_, true) : "It needs about two steady swings.");

  for (const MeasureGroup& group : groups) {
    if (!section(group.title, &group == groups.data())) continue;
    for (const MeasureId id : group.measures) draw_measure_row(app, id);
  }
}

void ControlsPanel::draw_tabs(const Session& session, bool has_custom_controls) {
  const FeaturePanel* feature = feature_panel(session);
  const Tab default_tab = feature != nullptr || has_custom_controls ? Tab::custom : Tab::world;
  const bool opened = session.opened_since(scene_generation_);
  if (tab_ < default_tab || (opened && (feature != nullptr || tab_ == Tab::world)))
    tab_ = default_tab;
  std::array labels = tab_labels;
  if (feature != nullptr) labels.front() = feature->tab;
  const Selection& selected = session.annotations.selected;
  const SceneObject* object = session.selected_object();
  const bool shown_in_tab =
      tab_ == Tab::custom && object != nullptr && feature != nullptr && feature->edits(*object);
  if (std::exchange(last_selected_, selected) != selected && !shown_in_tab) {
    if (selected.object != no_index && tab_ != Tab::measures) {
      tab_ = Tab::object;
    } else if (tab_ == Tab::object) {
      tab_ = default_tab;
    }
  }
  float spare = ImGui::GetContentRegionAvail().x;
  const auto first = static_cast<std::size_t>(default_tab);
  for (const char* label : std::span(labels).subspan(first)) spare -= text_width(label);
  spare /= static_cast<float>(labels.size() - first);
  for (std::size_t i = first; i < labels.size(); ++i) {
    if (i > first) ImGui::SameLine(0, 0);
    const auto tab = static_cast<Tab>(i);
    const float width = std::floor(text_width(labels.at(i)) + spare);
    if (button({.label = labels.at(i), .emphasis = selected_if(tab_ == tab), .width = width}))
      tab_ = tab;
  }
}

void ControlsPanel::draw(AppState& app, const Rect& area) {
  const Scope panel = begin_panel("controls", area, 0, px(0, 10), ImGuiWindowFlags_NoScrollbar);
  // In a short window the main sliders scroll with the rest, and start folded above the selection's
  // settings, or they would leave those no room.
  const bool split = area.height >= px(480);
  begin_scroll_area("main", split ? main_height_ : 0);
  if (!split && last_selected_ != app.session.annotations.selected) ImGui::SetScrollY(0);
  draw_pane_selector(app.session);
  // A feature's sliders need the room, so the main ones go under World.
  const FeaturePanel* feature = feature_panel(app.session);
  const bool shows_main =
      feature == nullptr && (split || tab_ != Tab::object ||
                             minor_section("Stiffness, Iterations, Gravity", "main sliders"));
  if (shows_main) {
    draw_main_sliders(app.session);
    separator();
  }
  const std::vector<KeyControl> custom =
      feature != nullptr ? std::vector<KeyControl>() : custom_controls(app.session);
  draw_tabs(app.session, !custom.empty() || app.session.comparison.scene().view.has("readouts"));
  if (app.scroll_to_first_group) tab_ = Tab::object;
  main_height_ = ImGui::GetCursorPosY();
  if (split) {
    ImGui::EndChild();
    begin_scroll_area(tab_labels.at(static_cast<std::size_t>(tab_)), 0);
  }
  if (tab_ == Tab::object)
    draw_selection(app, shows_main ? SettingsEditor(app.session).stiffness_path() : "");
  app.scroll_to_first_group = false;
  if (tab_ == Tab::custom)
    feature != nullptr ? feature->draw_controls(app) : keys_.draw(app.session, custom);
  if (tab_ == Tab::custom && feature == nullptr)
    action_button(app, ActionId::details, {.icon = icons::pencil, .emphasis = Emphasis::flat});
  if (tab_ == Tab::world && feature != nullptr) draw_main_sliders(app.session);
  if (tab_ == Tab::world) draw_world(app.session);
  if (tab_ == Tab::view) draw_view(app);
  if (tab_ == Tab::measures) draw_measures(app);
  ImGui::EndChild();
}

}  // namespace taut::app
