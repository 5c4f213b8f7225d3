#include "app/model/setting_groups.hpp"

#include <algorithm>

namespace taut::app {
namespace {

bool applies(const Setting& setting, const Settings& settings) {
  return setting.when.empty() ||
         std::ranges::find(setting.when_in, settings.value(setting.when)) != setting.when_in.end();
}

}  // namespace

std::vector<SettingGroup> group_settings(const Settings& settings, bool live) {
  std::vector<SettingGroup> groups(1);
  for (const Setting& setting : settings.declarations()) {
    if (setting.live != live || !applies(setting, settings)) continue;
    const std::size_t dot = setting.key.find('.');
    const std::string_view name = dot == std::string_view::npos ? "" : setting.key.substr(0, dot);
    auto group = std::ranges::find(groups, name, &SettingGroup::name);
    if (group == groups.end()) group = groups.insert(group, {name, {}});
    group->settings.push_back(&setting);
  }
  return groups;
}

}  // namespace taut::app
