#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/session.hpp"
#include "scene/setting.hpp"

namespace taut::app {

// What a control shows of a setting.
struct ControlState {
  Value value;
  bool mixed = false;    // the objects differ, or each pane has a value of its own
  bool changed = false;  // since the scene was opened
};

// Reads and changes settings in one pane of a session, or in all. The view is always shared.
// A change that the scene refuses throws InputError.
class SettingsEditor {
 public:
  explicit SettingsEditor(Session& session) : SettingsEditor(session, session.edited_pane) {}
  SettingsEditor(Session& session, std::optional<std::size_t> pane)
      : session_(session), pane_(pane) {}

  [[nodiscard]] ControlState read(const std::string& path) const;
  void set(const std::string& path, const Value& value) const;
  void reset(const std::string& path) const;  // to what it was when the scene was opened
  [[nodiscard]] Value initial_value(const std::string& path) const;

  // That of the selection if it has links, or else `*.stiffness`; empty if nothing has links.
  [[nodiscard]] std::string stiffness_path() const;
  // The break force of the selection, or else of the first object of particles that has one.
  [[nodiscard]] std::string break_force_path() const;

  // Of a vector that has a magnitude_setting(). Setting the magnitude keeps the direction.
  [[nodiscard]] ControlState read_magnitude(const std::string& path) const;
  void set_magnitude(const std::string& path, const Value& magnitude) const;

 private:
  [[nodiscard]] bool is_shared(std::string_view path) const;
  [[nodiscard]] Value value(const std::string& path) const;
  [[nodiscard]] Value effective_value(const std::string& path) const;  // includes materials
  [[nodiscard]] const Change* initial_override(std::string_view path) const;
  [[nodiscard]] std::vector<std::string> expand(const std::string& path, std::size_t limit) const;

  Session& session_;
  std::optional<std::size_t> pane_;
};

// What a control shows while its setting has no value: what that means, such as "it never breaks".
std::string unset_text(const Setting& setting);

// The values that a text setting at a path can take, where they can be listed: the names of the
// other objects, or of a figure's parts.
std::vector<std::string> text_choices(const Session& session, const Setting& setting,
                                      std::string_view path);

// Gravity and the wind have a slider for their magnitude. Null for any other path.
const Setting* magnitude_setting(std::string_view path);

// Settings that the inspector shows together: `suspension.rest` belongs to "suspension".
struct SettingGroup {
  std::string_view name;  // empty for the keys with no dot
  std::vector<const Setting*> settings;
};

// The live settings, or the others, without those that do not apply just now. The group with no
// name comes first.
std::vector<SettingGroup> group_settings(const Settings& settings, bool live);

// A key slider of the open scene, ready to be drawn.
struct KeyControl {
  std::string path;
  std::string label;
  Setting setting;  // of the one number, where the path reaches into a vector or a list
  bool restarts = false;
  ControlState state;
};

// Those of `view.sliders`, or else stiffness and gravity. One that a change to the scene has left
// with no setting is left out.
std::vector<KeyControl> key_controls(Session& session);

// Those of `view.sliders` that are not among the main sliders, which the window shows in any case.
std::vector<KeyControl> custom_controls(Session& session);

// With no value, resets it. Throws InputError if the scene refuses the value.
void set_key_control(Session& session, const KeyControl& control,
                     const std::optional<Value>& value);

// A measure of `view.readouts`, with its present value in each pane.
struct KeyReading {
  std::string label;
  std::vector<std::string> values;
};
std::vector<KeyReading> key_readings(const Session& session);

}  // namespace taut::app
