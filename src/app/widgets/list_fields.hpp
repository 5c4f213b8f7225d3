#pragma once

#include <optional>
#include <string>

#include "scene/setting.hpp"

// Controls for the settings that are lists. Each continues the line that has its label, and returns
// the new list in the frame in which the user changes it.
namespace taut::app {

// Whether edit_rows() suits it: loads or points, and few enough to show.
bool has_rows(const Setting& setting, const Value& list);

// A button that adds an item, and then a row for each, with a button that removes it. A new load is
// on `particle`.
std::optional<Value> edit_rows(const std::string& name, const Setting& setting, const Value& list,
                               int particle);

// The particles' numbers, as "0, 20", and if there is a `particle`, a button that adds or removes
// it.
std::optional<Value> edit_particles(const std::string& name, const Value& list,
                                    std::string_view unset, std::optional<int> particle,
                                    float width);

}  // namespace taut::app
