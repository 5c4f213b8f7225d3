#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "app/model/readouts.hpp"
#include "app/model/relevance.hpp"
#include "app/model/settings_editor.hpp"

namespace taut::app {

// Each returns a new value in the frame in which the user enters one. Typed text is passed on
// unchecked, since the scene validates it.

// A slider in the space of a number: drag it sideways, or click it to type.
std::optional<Value> number_field(std::string_view name, const Setting& setting, const Value& value,
                                  float width);

// Three of those, which share `width`.
std::optional<Value> vector_field(std::string_view name, const Setting& setting, const Value& value,
                                  float width);

// Returns the new text once Enter is pressed or the field is left.
std::optional<std::string> text_field(std::string_view name, const std::string& current,
                                      std::string_view placeholder, float width);

// A control, made from a setting's declaration.
struct Control {
  const Setting* setting = nullptr;
  std::string name;  // unique in its panel
  std::string label;
  ControlState state;
  Note note;
  std::string key_path;  // if given, a star beside the label makes this path a key slider
};

// Calls `apply` with the value that the user gives, or with none for a reset. If that fails, the
// failure becomes a notice.
void setting_control(Session& session, const Control& control,
                     const std::function<void(const std::optional<Value>&)>& apply);

// The control's name is the setting's path.
void edit_setting(Session& session, const Control& control);
// For a path that has a magnitude_setting().
void edit_magnitude(Session& session, const std::string& path, Note note);

// The choices of a setting in a list that drops from a field.
std::optional<Value> choice_field(std::string_view name, const Setting& setting, const Value& value,
                                  float width);

}  // namespace taut::app
