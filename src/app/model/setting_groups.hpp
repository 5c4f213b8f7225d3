#pragma once

#include <string_view>
#include <vector>

#include "scene/setting.hpp"

namespace taut::app {

// Settings that the inspector shows together: `suspension.rest` belongs to "suspension".
struct SettingGroup {
  std::string_view name;  // empty for the keys with no dot
  std::vector<const Setting*> settings;
};

// The live settings, or the others, without those that do not apply just now. The group with no
// name comes first.
std::vector<SettingGroup> group_settings(const Settings& settings, bool live);

}  // namespace taut::app
