// The Object tab: the settings and the numbers of the selection.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/model/editing.hpp"
#include "app/model/readouts.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"

namespace taut::app {
namespace {

// Names on the left, numbers on the right.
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

// The selection's name, to type over, and the buttons that copy and delete it.
void draw_object_heading(AppState& app) {
  Session& session = app.session;
  const std::string name = session.selected_object()->name;
  const std::size_t count = session.selection().size();
  const IdScope id(name);
  const float width = ImGui::GetContentRegionAvail().x - 2 * px(33);
  if (count > 1) {
    aligned_text(fmt::format("{} objects", count));
    probe_item("several");
  } else if (const auto typed = text_field("name", name, "name", width)) {
    session.notices.attempt([&] { rename_selection(session, *typed); });
  }
  if (count == 1) tooltip("Its name. Attachments, joints, events and plots follow a new one.");
  align_right(2 * px(28) + px(2));
  action_icon(app, ActionId::duplicate, icons::copy);
  ImGui::SameLine(0, px(2));
  action_icon(app, ActionId::delete_object, icons::trash);
}

// The readout of the selected particle, link or body, if there is one.
void draw_selected_part(AppState& app) {
  const Selection& selection = app.session.annotations.selected;
  const Readout readout = readout_of(app.session.active_pane().measured_world(), selection);
  if (readout.rows.empty()) return;
  separator();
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
}

void add_load_rows(Session& session, const std::string& path, std::vector<SettingRow>& rows) {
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
    rows.push_back(
        {&load_mass, fmt::format("{}.{}.mass", path, i),
         particle == -1 ? "Load on the end" : fmt::format("Load on particle {}", particle)});
  }
}

// Plain keys come first. Dotted ones follow, under a heading for each group.
void draw_object_settings(AppState& app, const SceneObject& object, bool live,
                          std::string_view shown_above, std::vector<SettingRow>& folded) {
  for (const SettingGroup& group : group_settings(object.settings, live)) {
    if (!group.name.empty()) {
      separator();
      if (std::exchange(app.scroll_to_first_group, false)) ImGui::SetScrollHereY(0);
      constexpr std::size_t max_expanded = 8;
      if (!section(key_label(group.name), group.settings.size() <= max_expanded)) continue;
    }
    std::vector<SettingRow> rows;
    for (const Setting* setting : group.settings) {
      const std::string path = fmt::format("{}.{}", object.name, setting->key);
      if (setting->kind == Kind::loads) add_load_rows(app.session, path, rows);
      if (path != shown_above) rows.push_back({setting, path});
    }
    // The colour and the diagram are declared last, where they would be out of view.
    const auto has_key = [](std::string_view key) {
      return [key](const SettingRow& row) { return row.setting->key == key; };
    };
    const auto mass = std::ranges::find_if(rows, has_key("mass"));
    if (mass != rows.end()) {
      const auto rest = std::stable_partition(mass + 1, rows.end(), has_key("color"));
      std::stable_partition(rest, rows.end(), has_key("free_body"));
    }
    draw_rows(app.session, rows, folded);
  }
}

// Each shows the first object's value, and sets them all.
void draw_common_settings(Session& session) {
  const std::vector<Index> objects = selected_for_tuning(session);
  const std::vector<const Setting*> settings = common_settings_of_selection(session);
  if (settings.empty()) footnote("These have no settings in common.");
  for (const Setting* setting : settings) {
    const auto value_of = [&](Index i) {
      return session.comparison.scene().objects[i].settings.value(setting->key);
    };
    const Value first = value_of(objects.front());
    const bool mixed = std::ranges::any_of(objects, [&](Index i) { return value_of(i) != first; });
    const std::string key(setting->key);
    setting_control(session,
                    {setting,
                     "selection." + key,
                     group_of(key).empty() ? setting_label(*setting) : key_label(key),
                     {first, mixed}},
                    [&](const std::optional<Value>& value) {
                      set_on_selection(session, key, value.value_or(Value()));
                    });
  }
}

}  // namespace

void draw_selection(AppState& app, std::string_view shown_above) {
  Session& session = app.session;
  if (session.selected_object() == nullptr) {
    footnote(
        "Click something in the scene, or in the list of objects, to see its settings and "
        "numbers.");
    return;
  }
  draw_object_heading(app);
  if (session.selected_object() == nullptr) return;
  if (!session.annotations.selected.others.empty()) {
    if (can_combine_selection(session)) action_button(app, ActionId::combine, {});
    draw_common_settings(session);
    return;
  }
  const SceneObject object = *session.selected_object();  // a change replaces the scene
  std::vector<SettingRow> folded;
  draw_object_settings(app, object, true, shown_above, folded);
  draw_selected_part(app);
  if (!std::ranges::all_of(object.type->settings, &Setting::live)) {
    separator();
    if (section("Shape and start")) {
      footnote("Changing these restarts the object.");
      draw_object_settings(app, object, false, shown_above, folded);
    }
  }
  draw_folded_rows(session, folded);
}

}  // namespace taut::app
