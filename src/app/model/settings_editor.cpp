#include "app/model/settings_editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/model/editing.hpp"
#include "app/model/plotting.hpp"
#include "app/model/readouts.hpp"
#include "io/errors.hpp"
#include "lab/variants.hpp"
#include "render/frame.hpp"
#include "scene/edits.hpp"
#include "scene/references.hpp"
#include "scene/setting_paths.hpp"
#include "scene/view_settings.hpp"

namespace taut::app {
namespace {

// Bounds the per-frame cost of a slider's "mixed" and "changed" indicators.
constexpr std::size_t max_objects_read = 64;

// An item of a list may be in one pane alone, or not have been there when the scene was opened.
template <typename Read>
Value or_null(const Read& read) {
  try {
    return read();
  } catch (const InputError&) {
    return {};
  }
}

// Wind parallel to a flat sheet exerts no force on it, at any speed.
bool has_sheet_in_xy_plane(const World& world) {
  const std::vector<Vec3>& position = world.state.position;
  return std::ranges::any_of(world.topology->objects, [&](const Object& object) {
    return !object.triangles.empty() && std::ranges::all_of(object.particles, [&](Index i) {
      return position[i].z == position[object.particles.front()].z;
    });
  });
}

// "Substeps" for `world.substeps`, "Mass of ball" for `ball.mass`.
std::string label_of(std::string_view path, std::string_view key) {
  const std::string_view owner = path.substr(0, path.find('.'));
  const bool global = owner == "world" || owner == "view" || owner == "*";
  return global ? key_label(key) : fmt::format("{} of {}", key_label(key), owner);
}

Setting setting_for(const Scene& scene, const std::string& path) {
  if (const Setting* magnitude = magnitude_setting(path)) return *magnitude;
  Setting setting = setting_at(scene, path);
  const bool has_components = setting.kind == Kind::vector || setting.kind >= Kind::bounds;
  if (!has_components || !value_at(scene, path).is_number()) return setting;
  if (setting.kind == Kind::loads) {
    setting.unit = "kg";
    setting.slider = {0.01, 1e4};
    setting.logarithmic = true;
  }
  setting.kind = Kind::number;
  return setting;
}

KeyControl control_for(Session& session, const KeySlider& slider) {
  const SettingsEditor editor(session);
  KeyControl control{.path = slider.path,
                     .label = slider.label,
                     .setting = setting_for(session.active_pane().scene(), slider.path),
                     .restarts = slider.restarts};
  if (control.label.empty()) {
    const Setting& declared = control.setting;
    control.label = label_of(slider.path, declared.label.empty() ? declared.key : declared.label);
  }
  if (slider.range) control.setting.slider = *slider.range;
  if (control.setting.slider.low < 0) control.setting.logarithmic = false;
  control.state = magnitude_setting(slider.path) != nullptr ? editor.read_magnitude(slider.path)
                                                            : editor.read(slider.path);
  return control;
}

}  // namespace

std::string unset_text(const Setting& setting) {
  std::string text(setting.unset.empty() ? "none" : setting.unset);
  std::erase(text, '`');
  return text;
}

std::vector<std::string> text_choices(const Session& session, const Setting& setting,
                                      std::string_view path) {
  const Scene& scene = session.comparison.scene();
  const std::vector<Object>& built = session.active_topology().objects;
  const std::optional<Index> owner = index_of(scene, object_in_path(scene, path));
  std::vector<std::string> choices;
  for (Index i = 0; setting.names_object && i < built.size(); ++i) {
    if (i != owner && has_particles_or_bodies(built[i])) choices.push_back(built[i].name);
  }
  if (setting.key != "part" || !owner) return choices;
  const std::vector<std::vector<Index>> connected = connected_objects(scene);
  for (const Index i : connected[*owner]) {
    for (std::size_t k = 0; built[i].figure != nullptr && k < built[i].bodies.size(); ++k) {
      std::string part = built[i].figure->part_name(k);
      if (std::ranges::count(choices, part) == 0) choices.push_back(std::move(part));
    }
  }
  return choices;
}

const Setting* magnitude_setting(std::string_view path) {
  static const Setting gravity{
      .key = "gravity",
      .unit = "m/s²",
      .valid = {0, 1e6},
      .slider = {0, 30},
      .live = true,
      .help =
          "How hard things are pulled: 9.81 on Earth, 3.71 on Mars, 1.62 on the Moon. Its "
          "direction is under World."};
  static const Setting wind{
      .key = "wind_speed",
      .unit = "m/s",
      .valid = {0, 1e4},
      .slider = {0, 30},
      .live = true,
      .help = "The mean speed of the air: 5 is a breeze, 20 a gale. It pushes whatever has drag."};
  if (path == "world.gravity") return &gravity;
  return path == "world.wind" ? &wind : nullptr;
}

bool SettingsEditor::is_shared(std::string_view path) const {
  return !pane_ || path.starts_with("view.");
}

Value SettingsEditor::value(const std::string& path) const {
  const Comparison& comparison = session_.comparison;
  return or_null([&] {
    return is_shared(path) ? comparison.shared_value(path)
                           : value_at(comparison.pane(*pane_).scene(), path);
  });
}

Value SettingsEditor::effective_value(const std::string& path) const {
  if (Value given = value(path); !given.is_null()) return given;
  const Comparison& comparison = session_.comparison;
  std::size_t pane = pane_.value_or(0);
  while (!pane_ && pane + 1 < comparison.size() && comparison.pane_overrides(pane, path)) ++pane;
  if (!pane_ && comparison.pane_overrides(pane, path)) return {};
  return or_null([&] { return effective_value_at(comparison.pane(pane).scene(), path); });
}

const Change* SettingsEditor::initial_override(std::string_view path) const {
  const std::vector<PaneSpec>& specs = session_.comparison.original().compare;
  if (is_shared(path) || specs.size() != session_.comparison.size()) return nullptr;
  const std::vector<Change>& changes = specs[*pane_].changes;
  const auto found = std::ranges::find(changes, path, &Change::path);
  return found == changes.end() ? nullptr : &*found;
}

Value SettingsEditor::initial_value(const std::string& path) const {
  if (const Change* change = initial_override(path)) return change->value;
  const Comparison& comparison = session_.comparison;
  if (!is_shared(path)) return or_null([&] { return comparison.shared_value(path); });
  try {
    return value_at(comparison.original(), path);
  } catch (const InputError&) {
    // An object that has been added since counts from its defaults.
    return or_null([&] {
      const Setting& setting = setting_at(comparison.scene(), path);
      if (!path.ends_with(setting.key)) return Value();
      return setting.required ? comparison.shared_value(path) : setting.default_value;
    });
  }
}

std::vector<std::string> SettingsEditor::expand(const std::string& path, std::size_t limit) const {
  if (!path.starts_with("*.")) return {path};
  const std::string key = path.substr(2);
  std::vector<std::string> paths;
  for (const SceneObject& object : session_.comparison.scene().objects) {
    if (paths.size() == limit) break;
    if (object.settings.find(key) != nullptr) paths.push_back(object.name + "." + key);
  }
  return paths;
}

ControlState SettingsEditor::read(const std::string& path) const {
  const Comparison& comparison = session_.comparison;
  ControlState state{.value = effective_value(path),
                     .mixed = is_shared(path) && comparison.size() > 1};
  for (std::size_t pane = 0; pane < comparison.size(); ++pane) {
    state.mixed = state.mixed && comparison.pane_overrides(pane, path);
  }
  for (const std::string& object_path : expand(path, max_objects_read)) {
    state.mixed = state.mixed || effective_value(object_path) != state.value;
    // What a material supplies is not the user's change, whatever it was before there was one.
    const Value now = value(object_path);
    const bool supplied = now.is_null() && !effective_value(object_path).is_null();
    state.changed = state.changed || (!supplied && now != initial_value(object_path));
  }
  return state;
}

void SettingsEditor::set(const std::string& path, const Value& value) const {
  Comparison& comparison = session_.comparison;
  if (!is_shared(path)) {
    comparison.change_pane(*pane_, {path, value});
    return;
  }
  // What the view leaves unset would otherwise be framed afresh, and the picture would jump.
  if (path.starts_with("view.") && is_camera_key(path.substr(5))) session_.store_camera();
  const bool had_trails = comparison.scene().view.number("trails") > 0;
  comparison.apply(Change{path, value});
  if (had_trails == (comparison.scene().view.number("trails") > 0)) return;
  comparison.clear_trails();
  start_view_trails(comparison);
}

void SettingsEditor::reset(const std::string& path) const {
  if (initial_override(path) != nullptr) {
    set(path, initial_value(path));
  } else if (!is_shared(path)) {
    session_.comparison.clear_pane_change(*pane_, path);
  } else {
    // One change serves all the objects that began alike.
    const Value common = initial_value(path);
    set(path, common);
    for (const std::string& object_path : expand(path, SIZE_MAX)) {
      if (const Value initial = initial_value(object_path); initial != common)
        set(object_path, initial);
    }
  }
}

std::string SettingsEditor::stiffness_path() const {
  if (is_all_bodies(session_.active_topology())) return "";
  const auto stiff = [](const SceneObject& object) {
    const Setting* setting = object.settings.find("stiffness");
    return setting != nullptr && (object.settings.given().member("as") != Value("solid"));
  };
  const SceneObject* selected = session_.selected_object();
  if (selected != nullptr && stiff(*selected)) return selected->name + ".stiffness";
  return std::ranges::any_of(session_.comparison.scene().objects, stiff) ? "*.stiffness" : "";
}

std::string SettingsEditor::break_force_path() const {
  const auto breaks = [](const SceneObject& object) {
    return object.type->count_particles != nullptr &&
           object.settings.find("break_force") != nullptr && object.settings.has("break_force");
  };
  const SceneObject* selected = session_.selected_object();
  if (selected != nullptr && breaks(*selected)) return selected->name + ".break_force";
  const std::vector<SceneObject>& objects = session_.comparison.scene().objects;
  const auto first = std::ranges::find_if(objects, breaks);
  return first != objects.end() ? first->name + ".break_force" : "";
}

ControlState SettingsEditor::read_magnitude(const std::string& path) const {
  const double magnitude = length(to_vector(value(path)));
  const double initial = length(to_vector(initial_value(path)));
  return {.value = magnitude, .changed = std::abs(magnitude - initial) > 1e-12 * initial};
}

void SettingsEditor::set_magnitude(const std::string& path, const Value& magnitude) const {
  const bool is_wind = path == "world.wind";
  Vec3& direction = is_wind ? session_.wind_direction : session_.gravity_direction;
  const World& world = session_.active_pane().world();
  if (is_wind && world.settings.wind == Vec3(0) && direction == Vec3(1, 0, 0) &&
      has_sheet_in_xy_plane(world)) {
    direction = {0.8, 0, -0.6};
  }
  const Setting& slider = *magnitude_setting(path);
  if (!magnitude.is_number() || magnitude.number() < slider.valid.low ||
      magnitude.number() > slider.valid.high) {
    throw InputError(fmt::format("{} must be a number from 0 to {} {}, not {}.",
                                 key_label(slider.key), number_text(slider.valid.high), slider.unit,
                                 value_text(magnitude, "")));
  }
  const Vec3 vector = to_vector(value(path));
  if (length(vector) > 0) direction = vector / length(vector);
  set(path, to_value(magnitude.number() * direction + 0.0));
}

std::vector<SettingGroup> group_settings(const Settings& settings, bool live) {
  std::vector<SettingGroup> groups(1);
  for (const Setting& setting : settings.declarations()) {
    if (setting.live != live || !applies(settings, setting)) continue;
    const std::string_view name = group_of(setting.key);
    auto group = std::ranges::find(groups, name, &SettingGroup::name);
    if (group == groups.end()) group = groups.insert(group, {name, {}});
    group->settings.push_back(&setting);
  }
  return groups;
}

std::vector<KeyControl> key_controls(Session& session) {
  const Settings& view = session.comparison.scene().view;
  std::vector<KeySlider> sliders = key_sliders(view);
  if (!view.has("sliders")) {
    if (std::string path = SettingsEditor(session).stiffness_path(); !path.empty()) {
      sliders.push_back({.path = std::move(path)});
    }
    sliders.push_back({.path = "world.gravity"});
  }
  std::vector<KeyControl> controls;
  for (const KeySlider& slider : sliders) {
    Notices().attempt([&] { controls.push_back(control_for(session, slider)); });
  }
  return controls;
}

std::vector<KeyControl> custom_controls(Session& session) {
  if (!session.comparison.scene().view.has("sliders")) return {};
  constexpr std::array<std::string_view, 3> main_paths{"*.stiffness", "world.iterations",
                                                       "world.gravity"};
  std::vector<KeyControl> controls = key_controls(session);
  std::erase_if(controls, [&](const KeyControl& control) {
    return std::ranges::find(main_paths, control.path) != main_paths.end();
  });
  return controls;
}

void set_key_control(Session& session, const KeyControl& control,
                     const std::optional<Value>& value) {
  const SettingsEditor editor(session);
  if (!value) {
    editor.reset(control.path);
  } else if (magnitude_setting(control.path) != nullptr) {
    editor.set_magnitude(control.path, *value);
  } else {
    editor.set(control.path, *value);
  }
  if (control.restarts) session.restart();
}

std::vector<KeyReading> key_readings(const Session& session) {
  std::vector<KeyReading> readings;
  for (const KeyReadout& readout : key_readouts(session.comparison.scene().view)) {
    KeyReading reading{.label = readout.label};
    for (const Pane& pane : session.comparison.panes()) {
      std::string& shown = reading.values.emplace_back("–");
      const Topology& topology = *pane.world().topology;
      // A change may have left the object without this measure.
      Notices().attempt([&] {
        const MeasureId id = find_measure(topology, readout.path);
        if (reading.label.empty()) {
          reading.label =
              label_of(readout.path, readout.period ? "period" : measure_of(id.quantity).label);
        }
        if (pane.blow_up()) return;
        if (!readout.period) {
          shown = measure_text(topology, id, pane.readings()[id]);
        } else if (const std::optional<Period> period = period_of(pane, id)) {
          const std::optional<Repetition> within = repetition_of(pane, {{readout.path}});
          shown = within && within->times > 1 ? repetition_text(within->period, within->times)
                                              : period_text(*period, false);
        }
      });
    }
    if (reading.label.empty()) reading.label = readout.path;
    readings.push_back(std::move(reading));
  }
  return readings;
}

}  // namespace taut::app
