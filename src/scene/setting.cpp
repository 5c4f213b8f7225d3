#include "scene/setting.hpp"

#include <algorithm>
#include <stdexcept>

#include "io/json.hpp"
#include "scene/checks.hpp"

namespace taut {
namespace {

std::string_view key_in_group(std::string_view key) {
  return key.substr(key.find('.') + 1);
}

}  // namespace

Setting numeric_setting(std::string_view key, const std::variant<Value, Unset>& default_value,
                        const Domain& domain, const SliderRange& slider, std::string_view help) {
  const Unset* unset = std::get_if<Unset>(&default_value);
  return {.key = key,
          .kind = domain.kind,
          .unit = domain.unit,
          .default_value = unset == nullptr ? std::get<Value>(default_value) : Value(),
          .unset = unset == nullptr ? std::string_view() : unset->meaning,
          .valid = domain.valid,
          .slider = slider.range,
          .logarithmic = slider.logarithmic,
          .help = help};
}

Setting flag_setting(std::string_view key, bool default_value, std::string_view help) {
  return {.key = key, .kind = Kind::flag, .default_value = default_value, .help = help};
}

Setting choice_setting(std::string_view key, std::vector<Value> choices, std::string_view help) {
  return {.key = key,
          .kind = Kind::choice,
          .default_value = choices.front(),
          .choices = std::move(choices),
          .help = help};
}

Setting name_setting(std::string_view key, std::string_view help, std::string_view unset) {
  return {.key = key,
          .kind = Kind::text,
          .unset = unset,
          .required = unset.empty(),
          .names_object = true,
          .help = help};
}

Setting as_live(Setting setting) {
  setting.live = true;
  return setting;
}

Setting only_where(std::string_view when, std::vector<Value> when_in, Setting setting) {
  setting.when = when;
  setting.when_in = std::move(when_in);
  return setting;
}

std::vector<Setting> all_live(std::vector<Setting> settings) {
  for (Setting& setting : settings) setting.live = true;
  return settings;
}

std::vector<Setting> join_settings(std::initializer_list<std::vector<Setting>> lists) {
  std::vector<Setting> settings;
  for (const auto& list : lists) settings.insert(settings.end(), list.begin(), list.end());
  return settings;
}

const Setting* Settings::find(std::string_view key) const {
  const auto found = std::ranges::find(declarations_, key, &Setting::key);
  return found == declarations_.end() ? nullptr : &*found;
}

const Value& Settings::value(std::string_view key) const {
  const Value& given = given_.member(key);
  if (!given.is_null()) return given;
  const Setting* setting = find(key);
  if (setting == nullptr) throw std::logic_error("no setting is declared as " + std::string(key));
  return setting->default_value;
}

double Settings::number(std::string_view key) const {
  const Value& found = value(key);
  return found.is_string() ? infinity : found.number();
}

int Settings::integer(std::string_view key) const {
  return static_cast<int>(value(key).number());
}

std::size_t Settings::choice(std::string_view key) const {
  const Value& chosen = value(key);
  const std::vector<Value>& choices = find(key)->choices;
  return static_cast<std::size_t>(std::ranges::find(choices, chosen) - choices.begin());
}

void Settings::set(std::string_view key, const Value& value) {
  const Setting& setting =
      declarations_[checked_name(key, value, names_of(declarations_, &Setting::key), "key")];
  const bool to_default = value.is_null() && !setting.required;
  const auto checked = [&] { return checked_setting(setting, value); };
  given_ = given_.with(setting.key, to_default ? value : under_key(setting.key, 0, checked));
}

Vec3 to_vector(const Value& value) {
  const Value::List& list = value.list();
  return {list[0].number(), list[1].number(), list[2].number()};
}

Value to_value(const Vec3& vector) {
  return Value::List{vector.x, vector.y, vector.z};
}

std::string_view group_of(std::string_view key) {
  const std::size_t dot = key.find('.');
  return dot == std::string_view::npos ? std::string_view() : key.substr(0, dot);
}

std::vector<std::string_view> keys_and_groups(const Settings& settings) {
  std::vector<std::string_view> keys;
  for (const Setting& setting : settings.declarations()) {
    const std::string_view group = group_of(setting.key);
    if (!group.empty() && std::ranges::find(keys, group) == keys.end()) keys.push_back(group);
    keys.push_back(setting.key);
  }
  return keys;
}

std::vector<const Setting*> settings_in_group(const Settings& settings, std::string_view group) {
  std::vector<const Setting*> parts;
  for (const Setting& setting : settings.declarations()) {
    if (!group.empty() && group_of(setting.key) == group) parts.push_back(&setting);
  }
  return parts;
}

Value setting_or_group_value(const Settings& settings, std::string_view key) {
  if (settings.find(key) != nullptr) return settings.value(key);
  Value map = Value::Map{};
  for (const Setting* part : settings_in_group(settings, key)) {
    map = map.with(key_in_group(part->key), settings.value(part->key));
  }
  return map;
}

void set_setting_or_group(Settings& settings, std::string_view key, const Value& value) {
  if (settings.find(key) != nullptr) {
    settings.set(key, value);
    return;
  }
  const std::vector<const Setting*> parts = settings_in_group(settings, key);
  const auto words = names_of(parts, [](const Setting* part) { return key_in_group(part->key); });
  const Value map =
      value.is_null() ? value : under_key(key, 0, [&] { return checked_map(value, words); });
  for (const Setting* part : parts) settings.set(part->key, map.member(key_in_group(part->key)));
}

bool applies(const Settings& settings, const Setting& setting) {
  return setting.when.empty() ||
         std::ranges::find(setting.when_in, settings.value(setting.when)) != setting.when_in.end();
}

std::string describe_condition(const Setting& setting) {
  std::string text = std::string(setting.when) + " is ";
  for (std::size_t i = 0; i < setting.when_in.size(); ++i) {
    if (i > 0) text += i + 1 < setting.when_in.size() ? ", " : " or ";
    text += to_json(setting.when_in[i]);
  }
  return text;
}

Value::Map as_written(const Settings& settings) {
  Value::Map map;
  for (const auto& [key, value] : settings.given().map()) {
    if (!applies(settings, *settings.find(key))) continue;
    const std::string_view group = group_of(key);
    if (group.empty()) {
      map.emplace_back(key, value);
      continue;
    }
    auto group_entry = std::ranges::find(map, group, &Value::Member::first);
    if (group_entry == map.end()) group_entry = map.emplace(group_entry, group, Value::Map{});
    group_entry->second = group_entry->second.with(key_in_group(key), value);
  }
  return map;
}

}  // namespace taut
