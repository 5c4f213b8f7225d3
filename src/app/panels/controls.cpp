#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "app/hooks.hpp"
#include "app/model/editing.hpp"
#include "app/model/plotting.hpp"
#include "app/model/readouts.hpp"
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

constexpr std::array tab_labels{"Try", "World", "Object", "View", "Measures"};

bool is_main_slider(std::string_view key) {
  return key == "solver" || key == "substeps" || key == "iterations";
}

// The selection's name, to type over, and the buttons that copy and delete it.
void draw_object_heading(AppState& app) {
  Session& session = app.session;
  const std::string name = session.selected_object()->name;
  const IdScope id(name);
  const float width = ImGui::GetContentRegionAvail().x - 2 * px(32);
  if (const auto typed = text_field("name", name, "name", width)) {
    session.notices.attempt([&] { rename_selection(session, *typed); });
  }
  tooltip("Its name. Attachments, joints, events and plots follow a new one.");
  ImGui::SameLine(0, px(4));
  action_icon(app, ActionId::duplicate, icons::copy);
  ImGui::SameLine(0, px(2));
  action_icon(app, ActionId::delete_object, icons::trash);
}

// The readout of the selected particle, link or body, if there is one.
void draw_selected_part(AppState& app) {
  const Selection selection = app.session.annotations.selected;
  const Readout readout = readout_of(app.session.active_pane().world(), selection);
  if (readout.rows.empty()) return;
  if (section(readout.title, true, "part")) {
    draw_readout_rows(readout, ImGui::GetContentRegionAvail().x);
    ImGui::Dummy({0, 0});
    action_button(app, ActionId::forces, {.label = "Forces"});
    if (trail_of(selection) != no_index) {
      ImGui::SameLine();
      action_button(app, ActionId::trail, {});
      ImGui::SameLine();
      action_button(app, ActionId::follow, {});
    }
  }
  separator();
}

void draw_setting(Session& session, const Setting& setting, const std::string& path,
                  std::string label = {}) {
  if (label.empty()) label = setting_label(setting);
  edit_setting(session, {&setting, path, std::move(label), SettingsEditor(session).read(path),
                         session.relevance.note(session, path)});
}

void draw_main_sliders(Session& session) {
  const SettingsEditor editor(session);
  if (const std::string path = editor.stiffness_path(); !path.empty()) {
    const std::string label =
        path.starts_with("*.") ? "Stiffness" : "Stiffness of " + session.selected_object()->name;
    draw_setting(session, setting_at(session.comparison.scene(), path), path, label);
  } else if (!session.active_topology().bodies.empty()) {
    text("Stiffness", colors().muted);
    ImGui::SetCursorScreenPos({ImGui::GetCursorScreenPos().x, ImGui::GetItemRectMax().y});
    footnote("No effect: bodies are rigid.");
  }
  if (const std::string path = editor.break_force_path(); !path.empty()) {
    draw_setting(session, setting_at(session.comparison.scene(), path), path,
                 "Break force of " + path.substr(0, path.rfind('.')));
  }
  const auto draw_world_setting = [&](const std::string& key) {
    draw_setting(session, *session.comparison.scene().world.find(key), "world." + key);
  };
  draw_world_setting("iterations");
  edit_magnitude(session, "world.gravity", session.relevance.note(session, "world.gravity"));
  draw_world_setting("substeps");
  draw_world_setting("solver");
}

void draw_loads(Session& session, const std::string& path) {
  static const Setting load_mass{.key = "mass",
                                 .unit = "kg",
                                 .slider = {0.01, 1e4},
                                 .logarithmic = true,
                                 .live = true,
                                 .help = "The mass that is added to this particle."};
  constexpr std::size_t max_sliders = 8;
  const Value loads = SettingsEditor(session).read(path).value;
  for (std::size_t i = 0; i < std::min(loads.list().size(), max_sliders); ++i) {
    const double particle = loads.list()[i].member("particle").number();
    draw_setting(session, load_mass, fmt::format("{}.{}.mass", path, i),
                 particle == -1 ? "Load on the end" : fmt::format("Load on particle {}", particle));
  }
}

// Plain keys come first. Dotted ones follow, under a heading for each group.
void draw_object_settings(AppState& app, const SceneObject& object, bool live) {
  Session& session = app.session;
  const std::string main_slider = SettingsEditor(session).stiffness_path();
  for (const SettingGroup& group : group_settings(object.settings, live)) {
    if (!group.name.empty()) {
      separator();
      if (std::exchange(app.scroll_to_first_group, false)) ImGui::SetScrollHereY(0);
      constexpr std::size_t max_expanded = 8;
      if (!section(key_label(group.name), group.settings.size() <= max_expanded)) continue;
    }
    for (const Setting* setting : group.settings) {
      const std::string path = fmt::format("{}.{}", object.name, setting->key);
      if (setting->kind == Kind::loads) draw_loads(session, path);
      if (path == main_slider) continue;
      draw_setting(session, *setting, path);
    }
  }
}

void draw_object(AppState& app) {
  Session& session = app.session;
  if (session.selected_object() == nullptr) {
    footnote(
        "Click something in the scene, or in the list of objects, to see its settings and "
        "numbers.");
    return;
  }
  draw_object_heading(app);
  if (session.selected_object() == nullptr) return;
  const SceneObject object = *session.selected_object();  // a change replaces the scene
  draw_selected_part(app);
  if (section(object.name, true, "settings")) draw_object_settings(app, object, true);
  if (!std::ranges::all_of(object.type->settings, &Setting::live)) {
    separator();
    if (section("Shape and start")) {
      footnote("Changing these restarts the object.");
      draw_object_settings(app, object, false);
    }
  }
}

// Settings that affect few scenes come last.
void draw_world(Session& session) {
  for (const bool last : {false, true}) {
    for (const Setting& setting : world_settings()) {
      if (is_main_slider(setting.key) || (setting.key == "floor_friction") != last) continue;
      const std::string path = fmt::format("world.{}", setting.key);
      if (setting.key == "wind")
        edit_magnitude(session, path, session.relevance.note(session, path));
      draw_setting(session, setting, path,
                   setting.kind == Kind::vector ? setting_label(setting) + " along x, y, z" : "");
    }
  }
}

void draw_view(AppState& app) {
  const auto draw_matching = [&](const auto& matches) {
    for (const Setting& setting : view_settings()) {
      if (matches(setting.key))
        draw_setting(app.session, setting, fmt::format("view.{}", setting.key));
    }
  };
  const auto is_main_color = [](std::string_view key) { return key == "theme" || key == "color"; };
  const auto is_legend = [](std::string_view key) {
    return key == "palette" || key.starts_with("color_");
  };
  draw_matching(is_main_color);
  if (app.session.comparison.scene().view.text("color") != "object") draw_matching(is_legend);
  draw_matching([&](std::string_view key) {
    return !is_main_color(key) && !is_legend(key) && !is_camera_key(key);
  });
  separator();
  if (section("Camera", false)) draw_matching(is_camera_key);
}

}  // namespace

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

void draw_readout_rows(const Readout& readout, float width) {
  const FontScope small(ui().small);
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(8, 3));
  for (const auto& [name, number] : readout.rows) {
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const std::string shown = ellipsized(number, width - text_width(name) - px(6));
    paint_text(start, colors().muted, name);
    paint_text(start + ImVec2(width - text_width(shown), 0), colors().text, shown);
    ImGui::Dummy({width, ImGui::GetFontSize()});
  }
}

// The live measures of the selected object, or else of the world. A click on one plots it.
void ControlsPanel::draw_measures(AppState& app) {
  Session& session = app.session;
  const SceneObject* selected = session.selected_object();
  const Index object = selected != nullptr ? session.annotations.selected.object : whole_world;
  const Topology& topology = session.active_topology();
  const std::vector<MeasureId> ids = measures_of(topology, object);
  heading(ellipsized(selected != nullptr ? selected->name : "The whole world",
                     ImGui::GetContentRegionAvail().x));
  footnote(ids.empty() ? "Nothing about it can be measured." : "Click a measure to plot it.");
  if (ids.empty()) return;

  if (ImGui::GetTime() >= period_due_ || object != period_object_) {
    period_ = period_of_motion(session.active_pane(), object);
    period_due_ = ImGui::GetTime() + 0.5;
    period_object_ = object;
  }
  list_row({.label = "Period", .detail = period_ ? period_text(*period_, false) : "none yet"});
  tooltip("How long the centre of mass takes to repeat its motion.",
          period_ ? period_text(*period_, true) : "It needs about two steady swings.");

  for (const MeasureId id : ids) {
    const Measure& measure = measure_of(id.quantity);
    const std::string reading = measure_text(topology, id, session.active_pane().readings()[id]);
    const bool plotted = is_plotted(session, id);
    const bool clicked = list_row({short_label(measure), plotted, reading});
    tooltip(measure.help, plotted ? "Click to stop plotting it." : "Click to plot it.");
    if (clicked && session.notices.attempt([&] { toggle_plot_of(session, id); }) && !plotted) {
      app.show(DrawerTab::plots);
    }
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
  // In a short window the main sliders scroll with the rest, or they would leave it no room.
  const bool split = area.height >= px(480);
  begin_scroll_area("main", split ? main_height_ : 0);
  draw_pane_selector(app.session);
  // A feature's sliders need the room, so the main ones go under World.
  const FeaturePanel* feature = feature_panel(app.session);
  if (feature == nullptr) {
    draw_main_sliders(app.session);
    separator();
  }
  const std::vector<KeyControl> custom =
      feature != nullptr ? std::vector<KeyControl>() : custom_controls(app.session);
  draw_tabs(app.session, !custom.empty());
  if (app.scroll_to_first_group) tab_ = Tab::object;
  main_height_ = ImGui::GetCursorPosY();
  if (split) {
    ImGui::EndChild();
    begin_scroll_area(tab_labels.at(static_cast<std::size_t>(tab_)), 0);
  }
  if (tab_ == Tab::object) draw_object(app);
  app.scroll_to_first_group = false;
  if (tab_ == Tab::custom)
    feature != nullptr ? feature->draw_controls(app) : keys_.draw(app.session, custom);
  if (tab_ == Tab::world && feature != nullptr) draw_main_sliders(app.session);
  if (tab_ == Tab::world) draw_world(app.session);
  if (tab_ == Tab::view) draw_view(app);
  if (tab_ == Tab::measures) draw_measures(app);
  ImGui::EndChild();
}

}  // namespace taut::app
